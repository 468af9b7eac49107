"""What a plain test holds in place of an object of the student's, which stays in the sandbox."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import MAX_VALUES

ARITHMETIC = "add sub mul truediv floordiv mod pow matmul"
OTHER_ACTIONS = "neg abs getitem setitem delitem enter copy next"
ORDERINGS = "lt le gt ge"
NOT_A_VALUE = "It is an object, where a plain value is asked for."


class Handle:
    """A function, class or object of the student's. `ask` has an action done to it.

    A `sealed` one stands where the reference gave a plain value. It is given no operands, or it
    could answer `abs(got - 2)` or `got.equals(table)` to suit the test.
    """

    __slots__ = ("_ask", "_name", "_place", "_sealed")  # `monkeypatch` would trust a __dict__

    def __init__(self, ask: Callable[..., Any], name: str, place: int, sealed: bool) -> None:
        for slot, value in zip(Handle.__slots__, (ask, name[:60], place, sealed), strict=True):
            object.__setattr__(self, slot, value)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self._sealed and (arguments or named):
            raise Mismatch(NOT_A_VALUE)
        return self._ask("call", list(arguments), named)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for special names, and must not be told that the object has them.
        if name.startswith(("__", "_pytest")) and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        return self._ask("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", name, value)

    def __iter__(self) -> Iterator[Any]:
        entries = self._ask("iter")
        for _ in range(MAX_VALUES):
            try:
                yield next(entries)
            except StopIteration:
                return
        raise Mismatch("It yields values without end.")

    def __exit__(self, *_: object) -> None:
        self._ask("exit")  # it is told of no error, so it can't swallow a failed assertion

    def __deepcopy__(self, _: object) -> Any:
        return self._ask("deepcopy")

    def __len__(self) -> int:
        return int(self._ask("len"))

    def __float__(self) -> float:
        return float(self._ask("float"))

    def __str__(self) -> str:
        return str(self._ask("str"))

    def __instancecheck__(self, value: Any) -> bool:
        return self._ask("isinstance", value) is True

    def __bool__(self) -> bool:
        raise Mismatch(f"{self!r} is an object, where True or False is wanted.")

    def __eq__(self, other: object) -> bool:
        return False

    def __ne__(self, other: object) -> bool:
        return False  # or any object at all would pass `assert result != 0`

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<{self._name}>"


def _forwarding(action: str) -> Callable[..., Any]:
    def forward(handle: Handle, *given: Any) -> Any:
        if action in ORDERINGS.split() and (handle._sealed or not isinstance(given[0], Handle)):
            return getattr(operator, action)(float(handle), *given)
        if action in ARITHMETIC.split() and handle._sealed:
            return getattr(operator, action)(float(handle), *given)
        return handle._ask(action, *given)

    return forward


for _action in f"{ARITHMETIC} {ORDERINGS} {OTHER_ACTIONS}".split():
    setattr(Handle, f"__{_action}__", _forwarding(_action))


class Container(Handle):
    """A dict, list, set or tuple with methods of its own. It is compared by its contents."""

    __slots__ = ()
    __next__ = None  # or it would be taken for an iterator

    @property  # type: ignore[misc]
    def __class__(self) -> Any:  # for `isinstance`
        return type(self._ask("contents"))

    def __getattr__(self, name: str) -> Any:
        if name in ("keys", "values", "items"):
            return getattr(self._ask("contents"), name)
        return super().__getattr__(name)

    def __array__(self, *_: Any, **__: Any) -> Any:
        return np.array(self._ask("contents"))

    def __bool__(self) -> bool:
        return bool(self._ask("contents"))

    def __eq__(self, other: object) -> bool:
        return bool(self._ask("contents") == other)

    def __ne__(self, other: object) -> bool:
        return bool(self._ask("contents") != other)

    __hash__ = object.__hash__
