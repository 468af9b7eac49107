"""The `bayeslab` program. Commands only parse, call and show."""

import errno
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from bayeslab.errors import UserError

# Summaries live here so that `--help` imports no command. Command `x` is `command` in x.py.
SECTIONS = {
    "Learning": {
        "list": "Show exercises, quizzes and your progress.",
        "fetch": "Get starter files.",
        "check": "Judge your work.",
        "hint": "Give the next hint.",
        "solution": "Show the worked answer.",
        "quiz": "Take a quiz.",
        "submit": "Hand in your work.",
        "status": "Show your due dates and scores on a course server.",
    },
    "Teaching": {
        "demo": "Run the whole flow on a made-up class.",
        "init": "Start a course.",
        "roster": "Show or update the class list.",
        "handout": "Write an assignment's zip for the class.",
        "grade": "Grade folders and zips of submissions.",
        "report": "Write the class report and the feedback pages.",
        "export": "Write grades, feedback or quizzes for an LMS.",
        "regrade": "Grade the stored submissions again.",
        "replay": "Show the cases that a student was dealt.",
        "extend": "Give a student more time.",
        "mark": "Override a part or mark a written answer.",
        "rubric": "Show or edit a question's rubric.",
        "requests": "Answer requests to look at a part again.",
        "comment": "Write to everyone who is wrong in the same way.",
        "credit": "Give the whole class a flawed part.",
        "withdraw": "Take back work that was graded by mistake.",
        "groups": "Show or set an assignment's groups.",
        "rename": "Carry work over to a renamed assignment.",
        "backup": "Copy the course, even while it is in use.",
        "similarity": "List work that looks copied.",
        "serve": "Run the course server.",
        "tokens": "Issue or revoke private links to the server.",
        "lti": "Connect the server to an LMS.",
    },
    "Authoring": {
        "new": "Scaffold a pack or an exercise.",
        "verify": "Prove a pack over many seeds.",
    },
}
SUMMARIES = {name: text for section in SECTIONS.values() for name, text in section.items()}
NEXT_STEPS = {
    errno.EACCES: "Use a file or folder that you have the rights to.",
    errno.EROFS: "The disk is mounted read-only. Use a folder that can be written to.",
    errno.ENOSPC: "The disk is full. Free some space, and run this again.",
    errno.EDQUOT: "Your share of the disk is full. Free some space, and run this again.",
    errno.EIO: "The disk failed to read or write. Check that it is connected and sound.",
    errno.ENOMEM: "Close other programs, and run this again.",
    errno.ENOENT: "Check the path, and that its folder exists.",
    errno.EISDIR: "Name a file, not a folder.",
    errno.ENOTDIR: "Check the path: a part of it is a file.",
}
DISK_FAULTS = (errno.EROFS, errno.ENOSPC, errno.EDQUOT)


class Refusal(click.ClickException):
    exit_code = 2


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(list(section.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            # Whatever was blamed on the way up, a full or read-only disk is the thing to mend.
            cause = error.__cause__
            is_disk = isinstance(cause, OSError) and cause.errno in DISK_FAULTS
            raise Refusal(explained(cause) if is_disk else str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Refusal(explained(error)) from error


def explained(error: Any) -> str:
    where = f"{error.filename}: " if error.filename else ""
    step = NEXT_STEPS.get(error.errno, "")
    if str(error.strerror).startswith("No usable temporary directory"):
        step = "They are full or read-only. Free some space, or point TMPDIR elsewhere."
    return f"{where}{error.strerror or error}. {step}".rstrip()


def show_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from bayeslab.resources import project

        click.echo(f"bayeslab {project()['version']}")
        ctx.exit()


@click.group("bayeslab", cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "course",
    type=click.Path(file_okay=False, path_type=Path),
    help="The course folder. By default, the one that holds the current folder.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=show_version,
    help="Show the version and exit.",
)
@click.pass_context
def program(ctx: click.Context, course: Path | None) -> None:
    """Auto-graded exercises and quizzes for Bayesian inference."""
    ctx.obj = course
    if os.environ.get("NO_COLOR"):
        ctx.color = False


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A terminal that can't show θ should get a question mark, not a traceback.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Most of a short command is imports, which make no garbage, and at exit it no longer matters.
    gc.set_threshold(50_000)
    try:
        program(prog_name="bayeslab")
    finally:
        gc.freeze()
