"""What the command line says when the machine is at fault, and how it quotes what it suggests."""

import errno
import os
import sys

import pytest
from click.testing import CliRunner

from bayeslab.commands import demo, program
from bayeslab.errors import PackError
from bayeslab.files import write_atomically
from bayeslab.judge import pool
from bayeslab.shell import quoted


@pytest.mark.parametrize(
    ("code", "said"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "mounted read-only")]
)
@pytest.mark.parametrize("blamed", [False, True])
def test_a_disk_that_cannot_be_written_is_named(code, said, blamed, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    def write(folder):
        try:
            write_atomically(tmp_path / "key", b"x")
        except OSError as error:
            if blamed:
                raise PackError("The pack is broken.") from error
            raise

    monkeypatch.setattr(os, "fsync", refuse)
    monkeypatch.setattr(demo.command, "callback", write)
    result = CliRunner().invoke(program, ["demo"])
    assert (
        result.exit_code == 2 and said in result.output and str(tmp_path / "key") in result.output
    )
    assert not list(tmp_path.iterdir())


def test_a_demo_with_grader_errors_fails_and_shows_why(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "can_fork", lambda: False)  # so that one exercise is set
    monkeypatch.setattr(pool.WorkerProcess, "ask", lambda *_: pool.Done(failure="no such call"))
    monkeypatch.setattr(pool, "default_jobs", lambda: 1)
    result = CliRunner().invoke(program, ["demo", str(tmp_path / "demo")])
    assert result.exit_code == 2
    assert "no such call" in result.output and "The demo failed" in result.output
    assert "Open these" not in result.output


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("linux", r"""-C 'my course' 'C:\a' 'a&b' 'x y\' 'O'"'"'Neil=s1'"""),
        ("win32", r'''-C "my course" C:\a "a&b" "x y\\" "O'Neil=s1"'''),
    ],
)
def test_suggested_commands_use_the_shells_own_quotes(platform, expected, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert quoted("-C", "my course", r"C:\a", "a&b", "x y\\", "O'Neil=s1") == expected
