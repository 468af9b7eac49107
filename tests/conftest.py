import re
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bayeslab.authoring.scaffold import new_exercise, new_pack
from bayeslab.judge.grader import Grader
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from bayeslab.parts.called import CalledPart
from bayeslab.sandbox import limits
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import LIBRARIES
from bayeslab.sandbox.session import Errand
from support_judge import judge_text

ROOT = Path(__file__).parent.parent

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def usual_recursion_limit():
    """Importing PyTensor raises it, which would make tests depend on their order."""
    sys.setrecursionlimit(1000)


@pytest.fixture(scope="session")
def coin_pack(tmp_path_factory):
    """The authoring guide's exercise `coin`, as the assignment `first`, and its quiz `coins`."""
    root = tmp_path_factory.mktemp("packs") / "coins"
    new_pack(root)
    new_exercise(root, "coin")
    with (root / "pack.toml").open("a") as manifest:
        manifest.write('first = ["coin"]\n')
    guide = (ROOT / "docs" / "authors.md").read_text("utf-8")
    quiz = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[-1]
    (root / "quizzes" / "coins.py").write_text(quiz, "utf-8")
    return root


@pytest.fixture(scope="session")
def run():
    """The real command line, in a process of its own."""

    def run(*args, cwd=None, input="", env=None):
        command = [sys.executable, "-P", "-m", "bayeslab", *map(str, args)]
        return subprocess.run(
            command,
            cwd=cwd,
            input=input,
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture(scope="session")
def keyring(coin_pack, tmp_path_factory):
    """A course's keys for the coin pack and the built-in one, with only a few variants."""
    folder = tmp_path_factory.mktemp("private")
    return Keyring(Library.open([coin_pack]), b"secret", folder, range(4))


@pytest.fixture(scope="session")
def sandbox(keyring):
    with closing(Sandbox(LIBRARIES, [keyring.folder], own_code=False)) as sandbox:
        yield sandbox


@pytest.fixture
def short_limits(monkeypatch):
    """So that tests of endless loops end soon."""
    monkeypatch.setattr(limits, "STATEMENT_SECONDS", 0.4)
    monkeypatch.setattr(limits, "LATER_STATEMENT_SECONDS", 0.2)
    original = CalledPart.jobs
    monkeypatch.setattr(
        CalledPart, "jobs", lambda *args: [Errand(errand.job, 0.4) for errand in original(*args)]
    )


@pytest.fixture
def grade(keyring, sandbox):
    """Judges source text on the hidden cases, as a course does."""

    def grade(text, exercise="coin", variant=1, **more):
        return judge_text(sandbox, Grader.for_grading(keyring, exercise), text, variant, **more)

    return grade
