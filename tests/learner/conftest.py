import pytest
from click.testing import CliRunner

from bayeslab.commands import program
from bayeslab.learner import notebook


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder to work in, and a kernel that has seen nothing."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(notebook, "_kernel", notebook._Kernel())
    return folder


@pytest.fixture
def cli(here):
    """The command line, in this process. Gives what it said, with its line breaks taken out."""

    def cli(*words):
        done = CliRunner().invoke(program, list(map(str, words)), catch_exceptions=False)
        return " ".join(done.output.split())

    return cli
