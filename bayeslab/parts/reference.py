"""What references are written with, and a loaded reference."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bayeslab.answers import Answer
from bayeslab.errors import PackError

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


def _role(role: str) -> Callable[[Function | str], Callable[[F], F]]:
    def of(part: Function | str) -> Callable[[F], F]:
        def decorate(function: F) -> F:
            roles = function.__dict__.setdefault("roles", [])
            roles.append((role, part if isinstance(part, str) else part.__name__))
            return function

        return decorate

    return of


mistake = _role("mistake")
fair = _role("fair")
route = _role("route")
expects = _role("expects")
rubric = _role("rubric")


class RubricItem(NamedTuple):
    points: float
    comment: str


@lru_cache(maxsize=1024)
def _parameters(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)


def call_by_name(function: Function, values: Mapping[str, Any]) -> Any:
    return function(**{name: values[name] for name in _parameters(function) if name in values})


def why_of(function: Function) -> str:
    return " ".join((function.__doc__ or "").split())


class Reference:
    def __init__(self, path: Path, namespace: dict[str, Any]) -> None:
        self.path, self.namespace = path, namespace
        self._roles: dict[tuple[str, str], list[Function]] = {}
        for value in self.namespace.values():
            for role in getattr(value, "roles", ()) if inspect.isfunction(value) else ():
                self._roles.setdefault(role, []).append(value)

    def having(self, role: str, part: str) -> list[Function]:
        return self._roles.get((role, part), [])

    def rubric(self, part: str) -> list[RubricItem]:
        listed = (item for declared in self.having("rubric", part) for item in declared())
        return [RubricItem(float(points), str(comment)) for points, comment in listed]

    def solution(self, part: str) -> Any:
        if part not in self.namespace:
            raise PackError(f"{self.path} does not define {part}.")
        return self.namespace[part]

    def answer(self, part: str, numbers: Mapping[str, Any]) -> Answer:
        """A typed part's answer for one student's numbers."""
        value = self.solution(part)
        value = call_by_name(value, numbers) if callable(value) else value
        return value if isinstance(value, Answer) else Answer(value)

    @contextmanager
    def replacing(self, part: str, wrong: Function) -> Iterator[None]:
        """Let the rest of the reference build on `wrong`, which may itself call the right one."""
        right = self.solution(part)

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            self.namespace[part] = right
            try:
                return wrong(*args, **kwargs)
            finally:
                self.namespace[part] = stand_in

        self.namespace[part] = stand_in
        try:
            yield
        finally:
            self.namespace[part] = right
