import re
import subprocess
import sys
from pathlib import Path

import pytest

from bayeslab.authoring.scaffold import new_exercise, new_pack

ROOT = Path(__file__).parent.parent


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
        command = [sys.executable, "-m", "bayeslab", *map(str, args)]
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
