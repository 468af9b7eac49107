"""New packs and exercises, which pass `verify` as they are."""

import json
import keyword
import re
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.pack import Exercise, Library, Pack
from bayeslab.resources import TEMPLATES

SAMPLES = TEMPLATES / "new"


def new_pack(root: Path) -> list[Path]:
    if root.exists() and any(root.iterdir()):
        raise UserError(f"{root} is not empty. Give a new folder.")
    manifest = (SAMPLES / "pack.txt").read_text("utf-8").replace('"NAME"', json.dumps(root.name))
    files = {
        root / "pack.toml": manifest,
        root / "graders" / "conftest.py": (SAMPLES / "conftest.txt").read_text("utf-8"),
    }
    for folder in ("exercises", "reference", "quizzes"):
        (root / folder).mkdir(parents=True)
    return _write(files)


def new_exercise(root: Path, name: str) -> list[Path]:
    if (
        not re.fullmatch("[a-z][a-z0-9_]*", name)
        or keyword.iskeyword(name)
        or name.startswith("quiz_")
    ):
        raise UserError(f"{name!r} can't name an exercise. Use a name like coin_flips.")
    if name in Library.open([Pack.open(root).root]).exercises:
        raise UserError(f"There is already an exercise called {name}. Choose another name.")
    exercise = Exercise(root, name)
    paths = {
        "stub": exercise.stub_path,
        "grader": exercise.grader_path,
        "reference": exercise.reference_path,
    }
    # Part ids are unique across a pack, so the sample's take the exercise's name.
    return _write(
        {
            path: (SAMPLES / f"{sample}.txt").read_text("utf-8").replace("coin_", f"{name}_")
            for sample, path in paths.items()
        }
    )


def _write(files: dict[Path, str]) -> list[Path]:
    if taken := [path for path in files if path.exists()]:
        raise UserError(f"{taken[0]} is already there, so nothing was written.")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return list(files)
