"""Runs plain tests under pytest, in a session that nobody's settings or plugins can reach."""

import ast
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

import pytest
from _pytest.assertion.rewrite import rewrite_asserts  # pytest offers it only as an import hook

from bayeslab.errors import PackError
from bayeslab.parts.base import Materials, generator
from bayeslab.parts.channel import Channel, Names, Stopped

UNUSED_PLUGINS = """
    assertion cacheprovider debugging doctest faulthandler freeze_support junitxml legacypath
    logging pastebin setuponly setupplan stepwise subtests terminal terminalprogress
    threadexception unraisableexception warnings
"""
OWN_SECONDS = 60  # of CPU for a test's own code, which a student's huge result could keep busy


@dataclass
class Turn:
    """What the fixtures hand out while one part's tests run on one piece of work."""

    channel: Channel
    materials: Materials
    seed: int = 0
    errors: list[BaseException] = field(default_factory=list)


class _Plugin:
    turn: Turn
    collection_errors: list[str]

    @pytest.fixture(scope="session")
    @staticmethod  # pytest deprecates instance methods as fixtures of a wider scope
    def submission() -> Names:
        return Names(_plugin.turn.channel)

    @pytest.fixture(scope="session")
    @staticmethod
    def numbers() -> SimpleNamespace:
        return SimpleNamespace(**_plugin.turn.materials.numbers)

    @pytest.fixture(scope="session")
    @staticmethod
    def reference() -> SimpleNamespace:
        return SimpleNamespace(**_plugin.turn.materials.load_solution("for the fixture"))

    @pytest.fixture
    def rng(self) -> Any:
        return generator(str(self.turn.seed))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.collection_errors.append(report.longreprtext)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Any:
        """Keeps the error, and spares pytest rendering a traceback."""
        if call.excinfo:
            self.turn.errors.append(call.excinfo.value)
        failed, call.excinfo = bool(call.excinfo), None
        report = yield
        report.outcome = "failed" if failed else "passed"
        return report


_plugin = _Plugin()


@cache
def _session() -> pytest.Session:
    options = ["-c", os.devnull, "--rootdir", str(Path(__file__).parent), "--noconftest", "-s"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    isolated = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with mock.patch.dict(os.environ, isolated):
        config = pytest.Config.fromdictargs({}, options)
    config.pluginmanager.register(_plugin)
    marks = vars(pytest.mark).copy()
    config.hook.pytest_configure.call_historic(kwargs={"config": config})
    vars(pytest.mark).update(marks, _config=marks.get("_config"))  # an outer pytest keeps its own
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    return session


def collect(
    path: Path, tests: list[str], execute: Callable[[Path, ast.Module], dict[str, Any]]
) -> list[pytest.Item]:
    """The named tests of a file. Their failed assertions explain themselves."""
    session, source = _session(), path.read_bytes()
    tree = ast.parse(source, str(path))
    rewrite_asserts(tree, source, str(path))
    module = ModuleType(path.stem)
    for name, value in execute(path, tree).items():
        if name in tests or not name.lower().startswith("test"):
            setattr(module, name, value)
    # A name of its own, or pytest would offer this file's fixtures to an earlier copy of it.
    name = f"{path.stem}_{len(_modules)}.py"
    _modules.append(name)
    collector = pytest.Module.from_parent(session, path=session.config.rootpath / name)
    collector.obj = module
    _plugin.collection_errors = []
    with warnings.catch_warnings(action="error", category=pytest.PytestCollectionWarning):
        items = list(session.genitems(collector))
    if _plugin.collection_errors:
        raise PackError(f"The tests in {path} can't be collected: {_plugin.collection_errors[0]}")
    return items


_modules: list[str] = []


def run_test(item: pytest.Item, following: pytest.Item | None, turn: Turn) -> BaseException | None:
    """The first thing that went wrong, if anything did."""
    _plugin.turn, turn.errors = turn, []
    with (
        _own_time_limit(),
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(io.StringIO()),  # a hidden test may print its values
        redirect_stderr(io.StringIO()),
    ):
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
    for name in ("last_value", "last_exc", "last_traceback", "last_type"):
        vars(sys).pop(name, None)  # pytest keeps them for a debugger, and they hold the test's data
    stopped = (error for error in turn.errors if isinstance(error, Stopped))
    return next(stopped, turn.errors[0] if turn.errors else None)


@contextmanager
def _own_time_limit() -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise TimeoutError(f"the test itself took over {OWN_SECONDS} s")

    before = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, OWN_SECONDS, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
