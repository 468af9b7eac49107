"""What graders are written with. Each of these makes one pytest test for one part."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bayeslab.answers import Kind

Form = Literal["function", "plot", "simulation", "typed"]
DrawCase = Callable[[Any], dict[str, Any]]
Test = Callable[..., None]

CASES_PER_EDGE = 3
SMALL_CALLS = 150


@dataclass(frozen=True)
class Sampling:
    """How a simulation's results become independent samples."""

    estimates: str | None = None
    small: int = 5
    draws: str | None = None
    calls: int = 1
    observe: Callable[[Any, Any], Any] | None = None


@dataclass(frozen=True)
class Part:
    form: Form
    points: float
    builds_on: Sequence[str]
    id: str = ""
    title: str = ""
    kind: Kind | None = None
    kinds_of_case: Mapping[str, DrawCase] = field(default_factory=dict)  # "" is ordinary
    count: int = 0
    seconds: float = 0
    sampling: Sampling = Sampling()
    compare: Test = lambda: None
    takes: Sequence[str] = ()  # which of got, want and case `compare` asks for


def _as_test(part: Part) -> Test:
    def test(submission: Any) -> None:
        submission.require_pass()

    test.__doc__ = part.title
    test.part = part  # type: ignore[attr-defined]
    return test


def _decorator(part: Part) -> Callable[[Test], Test]:
    def decorate(compare: Test) -> Test:
        title = (inspect.getdoc(compare) or "").partition("\n")[0]
        takes = tuple(inspect.signature(compare).parameters)
        return _as_test(replace(part, title=title, compare=compare, takes=takes))

    return decorate


def function(
    cases: DrawCase,
    points: float = 1,
    edges: Mapping[str, DrawCase] | None = None,
    count: int = 12,
    builds_on: Sequence[str] = (),
    seconds: float = 3,
) -> Callable[[Test], Test]:
    """A function that is judged on random cases."""
    kinds = {"": cases, **(edges or {})}
    return _decorator(
        Part("function", points, builds_on, kinds_of_case=kinds, count=count, seconds=seconds)
    )


def plot(
    cases: DrawCase,
    points: float = 1,
    count: int = 2,
    builds_on: Sequence[str] = (),
    seconds: float = 5,
) -> Callable[[Test], Test]:
    """A function that is judged on what it draws."""
    return _decorator(
        Part("plot", points, builds_on, kinds_of_case={"": cases}, count=count, seconds=seconds)
    )


def simulation(
    cases: DrawCase,
    points: float = 1,
    count: int = 3,
    builds_on: Sequence[str] = (),
    seconds: float = 10,
    **sampling: Any,
) -> Callable[[Test], Test]:
    """A function that is judged on the law of its random output."""
    part = Part("simulation", points, builds_on, sampling=Sampling(**sampling))
    if sum(name in sampling for name in ("estimates", "draws", "calls")) != 1:
        raise TypeError("a simulation takes one of estimates=, draws= and calls=")
    return _decorator(replace(part, kinds_of_case={"": cases}, count=count, seconds=seconds))


def ask(title: str, kind: Kind, points: float = 1, builds_on: Sequence[str] = ()) -> Test:
    """An answer that the student assigns to a variable."""
    return _as_test(Part("typed", points, builds_on, title=title, kind=kind))


def parts_in(namespace: Mapping[str, Any]) -> dict[str, Part]:
    """The parts of a grader module, in order. `test_x` judges the part `x`."""
    return {
        name.removeprefix("test_"): replace(test.part, id=name.removeprefix("test_"))
        for name, test in namespace.items()
        if name.startswith("test_") and hasattr(test, "part")
    }
