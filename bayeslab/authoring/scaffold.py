"""New packs and exercises, which pass `verify` as they are."""

import json
import keyword
import re
import shutil
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.pack import Exercise, Library, Pack
from bayeslab.pack.library import unknown_name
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


def _unused(root: Path, name: str) -> Exercise:
    if (
        not re.fullmatch("[a-z][a-z0-9_]*", name)
        or keyword.iskeyword(name)
        or name.startswith("quiz_")
    ):
        raise UserError(f"{name!r} can't name an exercise. Use a name like coin_flips.")
    if name in Library.open([Pack.open(root).root]).exercises:
        raise UserError(f"There is already an exercise called {name}. Choose another name.")
    exercise = Exercise(root.resolve(), name)
    _refuse_taken(_places_of(exercise))
    return exercise


def _places_of(exercise: Exercise) -> list[Path]:
    code = [exercise.stub_path, exercise.grader_path, exercise.reference_path]
    return [*code, exercise.hidden_tests_path, exercise.files_path]


def exercise_from(root: Path, name: str, source: str) -> tuple[list[Path], list[str]]:
    """A copy of a built-in exercise, or a converted notebook, and what that left out."""
    exercise, builtin, left_out = _unused(root, name), Library.open().exercises, []
    places = _places_of(exercise)
    try:
        if Path(source).is_file():
            from bayeslab.authoring.importing.converting import convert

            left_out = convert(Path(source).resolve(), exercise)
        elif source in builtin:
            for old, new in zip(_places_of(builtin[source]), places, strict=True):
                if old.exists():
                    new.parent.mkdir(exist_ok=True)
                    (shutil.copytree if old.is_dir() else shutil.copyfile)(old, new)
            for helper in builtin[source].public_paths[2:]:
                if helper.parent.name == "graders":
                    shutil.copyfile(helper, exercise.grader_path.with_name(helper.name))
        else:
            raise UserError(f"There is no file {source}. {unknown_name(source, list(builtin))}")
    except BaseException:
        for place in places:
            shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)
        raise
    return [root / place.relative_to(exercise.root) for place in places if place.exists()], left_out


def new_exercise(root: Path, name: str) -> list[Path]:
    _unused(root, name)
    exercise = Exercise(root, name)
    paths = {
        "stub": exercise.stub_path,
        "grader": exercise.grader_path,
        "reference": exercise.reference_path,
    }
    # A file with no header is recognised by its names, so the sample's are its own.
    return _write(
        {
            path: (SAMPLES / f"{sample}.txt").read_text("utf-8").replace("coin_", f"{name}_")
            for sample, path in paths.items()
        }
    )


def _refuse_taken(paths: list[Path]) -> None:
    if taken := [path for path in paths if path.exists()]:
        raise UserError(f"{taken[0]} is already there, so nothing was written.")


def _write(files: dict[Path, str]) -> list[Path]:
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return list(files)
