"""One pytest session that collects each grader once, and runs its tests for every submission."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import pytest

from bayeslab.judge.paper import Paper
from bayeslab.judge.sitting import Sitting
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.session import Session, Source
from bayeslab.sandbox.wire import Load
from bayeslab.work import Work

T = TypeVar("T")

UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler freeze_support junitxml
    legacypath logging monkeypatch pastebin recwarn setuponly setupplan stepwise subtests
    terminal terminalprogress threadexception tmpdir unittest unraisableexception warnings
"""
GRADER_FAULT = "The grader failed on this part. That is our fault, and no points are lost by it."


@dataclass
class Submission:
    """The `submission` fixture: a test's handle on the work that is being judged."""

    sitting: Sitting
    part: str

    def require_pass(self) -> None:
        result = self.sitting.verdict(self.part)
        if result.status == "pending":
            pytest.skip(result.message)
        if result.status != "passed":
            example = result.example
            lines = [f"{result.status}: {result.message}"]
            lines += [example.call, f"gave {example.got}", example.problem] if example else []
            pytest.fail("\n".join(lines), pytrace=False)


JUDGED = pytest.StashKey[Submission]()


def sandboxed(
    sandbox: Sandbox, paper: Paper, work: Work, variant: int, patience: float | None = None
) -> Source:
    variables = [info.id for info in paper.key.outline if info.kind]
    cells = [(cell.source, cell.number) for cell in work.cells]
    return Session(sandbox, Load(cells, paper.numbers(variant), variables), patience)


class Judge:
    """A pytest plugin. Use it through `with_judge`."""

    def __init__(self, body: Callable[["Judge"], Any]) -> None:
        self._body = body
        self.outcome: tuple[Any, BaseException | None] = None, KeyboardInterrupt()
        self._items: dict[tuple[str, str], list[pytest.Item]] = {}
        self._broken: dict[str, str] = {}

    def judge(
        self,
        paper: Paper,
        source: Source,
        work: Work | None,
        variant: int,
        later: Collection[str] = (),
    ) -> ExerciseResult:
        items = self._collected(paper)
        sitting = Sitting(paper, source, work, variant, later)
        submission = self._session.stash[JUDGED] = Submission(sitting, "")
        self._broken = dict.fromkeys(paper.info, "its test did not run")
        for item, following in zip(items, [*items[1:], None], strict=True):
            submission.part = item.name.removeprefix("test_")
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        sitting.add_practice_examples()
        parts = [self._result(sitting, part) for part in paper.info]
        key = paper.key
        return ExerciseResult(key.exercise, key.title, key.version, parts, sitting.notes())

    def _result(self, sitting: Sitting, part: str) -> PartResult:
        if part in self._broken:
            return sitting.result_of(part, "grader_error", f"{GRADER_FAULT} ({self._broken[part]})")
        return sitting.verdict(part)

    def _collected(self, paper: Paper) -> list[pytest.Item]:
        name = paper.key.exercise, paper.key.version
        if name not in self._items:
            module = ModuleType(f"test_{paper.key.exercise}")
            vars(module).update({f"test_{p}": paper.grader[f"test_{p}"] for p in paper.info})
            path = self._session.config.rootpath / f"{module.__name__}.py"
            collector = pytest.Module.from_parent(self._session, path=path)
            collector.obj = module
            self._items[name] = list(self._session.genitems(collector))
        return self._items[name]

    @pytest.fixture(scope="module")  # setting a fixture up takes longer than judging a part
    @staticmethod  # pytest deprecates instance methods as fixtures of a wider scope
    def submission(request: pytest.FixtureRequest) -> Submission:
        return request.session.stash[JUDGED]

    def pytest_collection(self) -> bool:
        return True  # graders are collected when work on them first arrives

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._session = session
        try:
            self.outcome = self._body(self), None
        except BaseException as error:
            self.outcome = None, error
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Notes whether the test reached a verdict, and spares pytest rendering a traceback."""
        error = call.excinfo.value if call.excinfo else None
        part = item.name.removeprefix("test_")
        if error and not isinstance(error, pytest.fail.Exception | pytest.skip.Exception):
            self._broken[part] = type(error).__name__  # its text could hold a hidden case
        elif call.when == "call":
            del self._broken[part]
        outcome: Any = "failed" if error else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, outcome, None, when)


def with_judge(body: Callable[[Judge], T]) -> T:
    """Run `body` inside a pytest session that nobody's settings or plugins can reach."""
    judge = Judge(body)
    options = ["-c", os.devnull, "--rootdir", str(Path(__file__).parent), "--noconftest"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    isolated = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    before = dict(os.environ)
    os.environ.update(isolated)
    try:
        pytest.main(options, plugins=[judge])
    finally:
        for name in isolated:
            os.environ.pop(name)
        os.environ.update(before)
    value, error = judge.outcome
    if error:
        raise error
    return cast("T", value)
