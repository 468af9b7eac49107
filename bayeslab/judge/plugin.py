"""Makes `pytest graders/` judge the references, or with `--submission FILE` a student's file.

A pack's graders/conftest.py imports it. It is never loaded into other people's test runs. Each
part is reported as one test, whether it is declared or graded by plain tests.
"""

import secrets
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from bayeslab.errors import UserError
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import grade_file
from bayeslab.keys import CLASSIC
from bayeslab.keys.keyring import FIRST_LEARNER_VARIANT, Keyring
from bayeslab.keys.solutions import solution_source
from bayeslab.pack import Exercise, Library
from bayeslab.results import PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import LIBRARIES
from bayeslab.work import read_work, recognise

__all__ = ["pytest_addoption", "pytest_pycollect_makemodule"]

SANDBOX = pytest.StashKey[Sandbox]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bayeslab")
    group.addoption("--submission", type=Path, help="judge this file, not the references")
    group.addoption("--case-seed", default="0", help='draw other cases; "random" for fresh ones')


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    exercise = Exercise(module_path.parent.parent, module_path.stem.removeprefix("test_"))
    if not exercise.stub_path.exists():
        return None
    return GraderFile.from_parent(parent, path=module_path, exercise=exercise)


class GraderFile(pytest.File):
    def __init__(self, *, exercise: Exercise, **place: Any) -> None:
        super().__init__(**place)
        self.exercise = exercise

    def collect(self) -> Iterator[pytest.Item]:
        if missing := self.exercise.missing_libraries():
            pytest.skip(f"{self.exercise.name} needs {', '.join(missing)}")
        try:
            parts = self.exercise.parts
        except UserError as error:
            raise self.CollectError(str(error)) from None
        return (PartTest.from_parent(self, name=f"test_{name}") for name in parts)

    @cached_property
    def results(self) -> dict[str, PartResult]:
        name, config, variant = self.exercise.name, self.config, CLASSIC
        library = Library.open([self.exercise.root], builtin=False)
        if path := config.getoption("--submission", None):
            try:
                data = path.read_bytes()
                held = recognise(path.name, data, library.items.values())
            except (OSError, UserError) as error:
                pytest.exit(str(error), returncode=2)
            if name not in held:
                pytest.skip(f"{path.name} does not hold {name}")
            header = read_work(path.name, data).headers.get(name)
            # Only the course can judge answers on the numbers that a course dealt.
            if header and header.variant >= FIRST_LEARNER_VARIANT:
                variant = header.variant
        seed = config.getoption("--case-seed", "0")
        with tempfile.TemporaryDirectory() as folder:
            keyring = Keyring.for_learner(library, Path(folder), variant)
            key = keyring.key(name, secrets.token_hex() if seed == "random" else seed, answers=True)
        data = data if path else solution_source(self.exercise, key, variant).encode()
        if SANDBOX not in config.stash:
            config.stash[SANDBOX] = Sandbox(LIBRARIES, [config.rootpath], own_code=True)
            config.add_cleanup(config.stash[SANDBOX].close)
        grader = Grader(self.exercise, key)
        result = grade_file(config.stash[SANDBOX], grader, read_work(name, data), variant)
        return {f"test_{part.id}": part for part in result.parts}


class PartTest(pytest.Item):
    parent: GraderFile

    def runtest(self) -> None:
        result = self.parent.results[self.name]
        if result.status == "pending":
            pytest.skip(result.message)
        if result.status != "passed":
            example = result.example
            lines = [f"{result.status}: {result.message}"]
            lines += [example.call, f"gave {example.got}", example.problem] if example else []
            pytest.fail("\n".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
