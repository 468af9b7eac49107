"""Makes `pytest graders/` judge the references, or with `--submission FILE` a student's file.

A pack's graders/conftest.py imports it. It is never loaded into other people's test runs.
"""

import secrets
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from bayeslab.errors import UserError
from bayeslab.judge.paper import Paper
from bayeslab.judge.session import Submission, sandboxed
from bayeslab.judge.sitting import Sitting
from bayeslab.keys import CLASSIC
from bayeslab.keys.keyring import FIRST_LEARNER_VARIANT, Keyring
from bayeslab.keys.solutions import solution_source
from bayeslab.pack import Exercise, Library
from bayeslab.sandbox.host import LIBRARIES, Sandbox
from bayeslab.work import read_work, recognise

__all__ = ["pytest_addoption", "sandbox_for_graders", "sitting", "submission"]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bayeslab")
    group.addoption("--submission", type=Path, help="judge this file, not the references")
    group.addoption("--case-seed", default="0", help='draw other cases; "random" for fresh ones')


@pytest.fixture(scope="session")
def sandbox_for_graders(request: pytest.FixtureRequest) -> Iterator[Sandbox]:
    with closing(Sandbox(LIBRARIES, [request.config.rootpath], own_code=True)) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def sitting(
    request: pytest.FixtureRequest,
    sandbox_for_graders: Sandbox,
    tmp_path_factory: pytest.TempPathFactory,
) -> Sitting:
    root, name = request.path.parent.parent, request.path.stem.removeprefix("test_")
    exercise, variant = Exercise(root, name), CLASSIC
    if path := request.config.getoption("--submission", None):
        try:
            data = path.read_bytes()
            held = recognise(path.name, data, Library.open([root], builtin=False).items.values())
        except (OSError, UserError) as error:
            pytest.exit(str(error), returncode=2)
        if name not in held:
            pytest.skip(f"{path.name} does not hold {name}")
        header = read_work(path.name, data).headers.get(name)
        # Only the course can judge answers on the numbers that a course dealt.
        if header and header.variant >= FIRST_LEARNER_VARIANT:
            variant = header.variant
    seed = request.config.getoption("--case-seed", "0")
    keyring = Keyring.for_learner(
        Library.open([root], builtin=False), tmp_path_factory.mktemp("keys"), variant
    )
    key = keyring.key(name, secrets.token_hex() if seed == "random" else seed, answers=True)
    work = read_work(name, data if path else solution_source(exercise, key, variant).encode())
    paper = Paper(exercise, key)
    return Sitting(paper, sandboxed(sandbox_for_graders, paper, work, variant), work, variant)


@pytest.fixture
def submission(request: pytest.FixtureRequest, sitting: Sitting) -> Submission:
    return Submission(sitting, request.node.name.removeprefix("test_"))
