"""The command line, in this process."""

from click.testing import CliRunner

from bayeslab.commands import program
from bayeslab.errors import UserError


def command(*args):
    """What it printed. A refusal is raised."""
    done = CliRunner().invoke(program, list(map(str, args)), catch_exceptions=False)
    if done.exit_code:
        raise UserError(done.output)
    return done.output
