"""A self-learner, through the real command line."""

import json
import os
import select
import subprocess
import sys

import nbformat
import pytest

from support_judge import RIGHT


@pytest.fixture
def home(tmp_path, run, coin_pack):
    folder = tmp_path / "mes études"
    assert run("fetch", "--pack", coin_pack, "--dir", folder).returncode == 0
    return folder


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def parts(done):
    return {p["id"]: p for result in json.loads(done.stdout)["results"] for p in result["parts"]}


def test_from_stub_to_full_marks(home, run):
    untouched = run("check", "--json", cwd=home)
    assert untouched.returncode == 1
    assert {part["status"] for part in parts(untouched).values()} == {"not_attempted"}

    append(home / "coin.py", RIGHT + "def coin_mean(k, n, a, b):\n    return k / (n - n)\n")
    failing = run("check", cwd=home)
    assert failing.returncode == 1
    for words in ("ZeroDivisionError", "return k / (n - n)", "coin_mean(", "4 of 5 points"):
        assert words in failing.stdout
    assert "\x1b" not in failing.stdout
    assert "4/5" in run("list", cwd=home).stdout

    append(home / "coin.py", RIGHT)
    assert run("check", "coin", "--fresh", cwd=home).returncode == 0
    assert run("check", home / "coin.py").returncode == 0
    assert "5/5 done" in run("list", cwd=home).stdout
    assert "return a + k, b + n - k" in run("solution", cwd=home).stdout


def test_check_takes_a_parts_name_and_suggests_a_near_one(cli, coin_pack):
    cli("fetch", "coin", "--pack", coin_pack)
    assert "0 of 5 points" in cli("check", "coin_mean")
    assert "Did you mean coin?" in cli("check", "coim")
    assert "Did you mean coin_odds?" in cli("check", "coin_ods")
    assert "`bayeslab fetch shrinkage`" in cli("check", "data_weight")


def test_the_next_exercise_is_to_be_fetched_or_opened(cli, here, coin_pack):
    cli("fetch", "coin", "--pack", coin_pack)
    append(here / "coin.py", RIGHT)
    assert "Run `bayeslab fetch discrete_updating` to get it." in cli("check", "coin")
    cli("fetch", "discrete_updating")
    assert "Open `discrete_updating.py` to work on it." in cli("check", "coin")


def test_fetching_again_keeps_work_and_numbers(home, run):
    append(home / "coin.py", "# mine\n")
    before = (home / "coin.py").read_text("utf-8")
    assert "kept" in run("fetch", "coin", cwd=home).stdout
    run("fetch", "coin", "--format", "ipynb", cwd=home)
    assert (home / "coin.py").read_text("utf-8") == before
    notebook = nbformat.read(home / "coin.ipynb", 4)
    nbformat.validate(notebook)
    assert next(cell.source for cell in notebook.cells if "heads = " in cell.source) in before


def test_classic_numbers_are_the_stubs(tmp_path, run, coin_pack):
    run("fetch", "--pack", coin_pack, "--classic", cwd=tmp_path)
    assert "heads = 7\nflips = 10\n" in (tmp_path / "coin.py").read_text()


def test_hints_come_one_at_a_time(tmp_path, run):
    run("fetch", "shrinkage", cwd=tmp_path)
    first, second = (run("hint", "n_for_weight", cwd=tmp_path).stdout for _ in "ab")
    assert ("  1. " in first, "  2. " in first, "  2. " in second) == (True, False, True)
    assert "hint 1 of" in run("hint", cwd=tmp_path).stdout


def test_a_solution_is_asked_for_once(home, run):
    refused = run("solution", "coin_mean", cwd=home, input="n\n")
    assert (refused.returncode, "return" in refused.stdout) == (1, False)
    assert "def coin_mean" in run("solution", "coin_mean", cwd=home, input="y\n").stdout
    assert "anyway" not in run("solution", "coin_mean", cwd=home).stdout


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["fetch", "shrinkag"], "Did you mean shrinkage?"),
        (["fetch", "--from", "nothing.zip", "--student", "a"], "no handout"),
        (["fetch", "--from", "notes.py", "--student", "a"], "not a bayeslab handout"),
        (["check", "nothing.py"], "no file nothing.py"),
        (["check", "notes.py"], "defines none"),
        (["check", "torn.ipynb"], "damaged notebook"),
        (["check"], "bayeslab fetch"),
        (["hint"], "bayeslab fetch"),
    ],
)
def test_bad_calls_name_their_cause(tmp_path, run, words, told):
    (tmp_path / "notes.py").write_text("x = 1\n")
    (tmp_path / "torn.ipynb").write_text('{"cells": [')
    done = run(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert told in done.stderr


def test_without_fork_utf8_or_posix_modules(home, tmp_path):
    """As near to Windows as this machine gets."""
    append(home / "coin.py", RIGHT + "def coin_odds(k, n, a, b): print('θ')\n")
    (home / "coin.py").write_bytes((home / "coin.py").read_bytes().replace(b"\n", b"\r\n"))
    absent = ["resource", "fcntl", "termios", "pwd", "grp", "landlock", "pyseccomp"]
    code = f"import os, psutil, sys; sys.modules.update(dict.fromkeys({absent})); del os.fork"
    code += "; import bayeslab.sandbox.child; from bayeslab.commands import main; main()"
    plain = {"BAYESLAB_CONFINEMENT": "plain", "LC_ALL": "C", "PYTHONUTF8": "0"}
    environment = os.environ | plain | {"PYTHONCOERCECLOCALE": "0"}
    for words, expected in (
        (["check"], b"4 of 5 points"),
        (["list"], b"4/5"),
        (["submit"], b"Receipt"),
    ):
        command = [sys.executable, "-c", code, *words]
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True)
        assert (expected in done.stdout, done.stderr) == (True, b"")


def test_watch_sees_plain_and_atomic_saves(home):
    command = [sys.executable, "-m", "bayeslab", "check", "--watch", "--json"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, bufsize=0) as watcher:

        def score():
            assert select.select([watcher.stdout], [], [], 120)[0]
            return json.loads(watcher.stdout.readline())["results"][0]["score"]

        try:
            assert score() == 0
            append(home / "coin.py", RIGHT)
            assert score() == 5
            (home / "draft").write_bytes(
                (home / "coin.py").read_bytes() + b"def coin_odds(k, n, a, b): return 3\n"
            )
            (home / "coin.py").unlink()
            (home / "draft").rename(home / "coin.py")
            assert score() == 4
        finally:
            watcher.send_signal(2)
    assert watcher.returncode == 0


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["list"], ["hint", "coin_update"]])
def test_quick_commands_import_nothing_heavy(home, run, words):
    done = run(*words, cwd=home, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "click" in imported) == (0, True)
    assert not imported & {"numpy", "scipy", "matplotlib", "pytest", "jinja2", "flask", "nbformat"}


def test_a_numpy_only_file_pays_for_nothing_more(home, run):
    probe = "import sys\nassert not {'scipy', 'matplotlib'} & set(sys.modules)\n"
    append(home / "coin.py", "import numpy\n" + RIGHT + probe)
    done = run("check", "--json", cwd=home, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert json.loads(done.stdout)["results"][0]["notes"] == []
    assert "scipy" not in done.stderr
    assert "matplotlib" not in done.stderr


def test_the_shell_can_complete_commands(run):
    asking = {"_BAYESLAB_COMPLETE": "bash_complete", "COMP_WORDS": "bayeslab s", "COMP_CWORD": "1"}
    assert "plain,submit" in run(env=os.environ | asking).stdout
