"""The authoring guide's example, and what `verify` catches."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bayeslab.authoring.as_files import try_as_files
from bayeslab.authoring.scaffold import new_pack
from bayeslab.errors import PackError
from bayeslab.pack import Exercise
from support_judge import RIGHT, odds

GUIDE = (Path(__file__).parents[2] / "docs" / "authors.md").read_text("utf-8")


def test_the_guides_commands_make_the_guides_example_and_it_passes(tmp_path, run):
    for line in re.findall(r"^\$ bayeslab (.*)", GUIDE, re.MULTILINE):
        done = run(*shlex.split(line), cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    coin = Exercise(tmp_path / "mypack", "coin")
    files = [path.read_text() for path in (coin.stub_path, coin.grader_path, coin.reference_path)]
    assert files == re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[:3]
    assert sum(text.count("\n") for text in files) < 100


def test_scaffolding_overwrites_nothing(coin_pack, run):
    assert "not empty" in run("new", "pack", coin_pack).stderr
    assert "already" in run("new", "exercise", "coin", "--pack", coin_pack).stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("reference/coin.py", "a + k, b + n\n", "a + k, b + n - k\n", "is not far from right"),
        ("reference/coin.py", "return a / b", "return 2.5", "a constant passes"),
        ("reference/coin.py", "return a / b", "return a / c", "NameError"),
        ("graders/test_coin.py", "def test_coin_odds", "def test_odds", "disagree about"),
        ("exercises/coin.py", '0.375."""', '0.375."""\n    return 0.5', "stub is failed"),
        ("exercises/coin.py", "{{ heads }}", "{{heads}}", "with those spaces"),
        ("exercises/coin.py", "after = []", "require = []", "Did you mean requires"),
        ("graders/test_coin.py", "\ntest_coin_e", "    got == want\n\ntest_coin_e", "an `assert`"),
        ("exercises/coin.py", "# 1. How", "# 1. It is 0.6429. How", "classic answer is public"),
    ],
)
def test_verify_finds_a_fault(coin_pack, tmp_path, sandbox, file, old, new, told):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    assert old in (pack / file).read_text()
    (pack / file).write_text((pack / file).read_text().replace(old, new))
    try:
        problems = list(try_as_files(Exercise(pack, "coin"), sandbox))
    except PackError as error:
        problems = [str(error)]
    assert told in " ".join(problems)


def test_verify_fails_when_it_finds_a_fault(coin_pack, tmp_path, run):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    (pack / "reference" / "coin.py").write_text("")
    done = run("verify", pack, "--only", "coin", "--seeds", 1, "--jobs", 1)
    assert (done.returncode, "does not define" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("text", "summary"),
    [(None, "4 passed"), (RIGHT, "4 passed"), (odds("return 1"), "1 failed, 3 passed")],
)
def test_graders_are_plain_pytest_tests(coin_pack, tmp_path, text, summary):
    command = [sys.executable, "-m", "pytest", "graders/", "-q", "-p", "no:cacheprovider"]
    if text:
        (tmp_path / "mine.py").write_text(text)
        command += ["--submission", tmp_path / "mine.py"]
    done = subprocess.run(command, cwd=coin_pack, capture_output=True, text=True)
    assert summary in done.stdout.splitlines()[-1], done.stdout + done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_ends_verify_quietly_while_its_workers_are_busy(coin_pack, tmp_path):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    with (pack / "reference" / "coin.py").open("a") as reference:
        reference.write(
            "import multiprocessing, os, signal, time\n"
            "if multiprocessing.parent_process():\n"
            "    time.sleep(0.5)\n"
            "    os.killpg(0, signal.SIGINT)\n"
            "    time.sleep(600)\n"
        )
    done = subprocess.run(
        [sys.executable, "-m", "bayeslab", "verify", pack, "--jobs", "1"],
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
    )
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")


def test_the_homework_guides_exercises_verify(tmp_path, run):
    guide = (Path(__file__).parents[2] / "docs" / "homework.md").read_text("utf-8")
    new_pack(tmp_path)
    files = dict(re.findall(r"\*\*(\S+/\S+)\*\*\n\n```\w+\n(.*?)```", guide, re.DOTALL))
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = run("verify", tmp_path, "--seeds", 1, "--jobs", 1)
    assert (done.returncode, done.stdout.count("ok  ")) == (0, 2), done.stdout + done.stderr
    assert sum(text.count("\n") for name, text in files.items() if "trial.py" in name) < 60
