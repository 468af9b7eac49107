"""A net under the dependence analysis, which can't know every way to change an object.

It goes by names alone. Any statement that so much as mentions a part's changeable data is a
suspect, and the part is judged again with those statements before it loses points.
"""

import ast
import inspect
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np

from bayeslab.sandbox.statements import Statement

UNCHANGEABLE = (Number, str, bytes, range, np.generic, np.ufunc, type(None), type(...))


def can_change(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(can_change, value[:100]))
    if inspect.isfunction(value):
        return bool(value.__closure__ or vars(value)) or can_change(value.__defaults__)
    library = type(value).__module__.startswith("scipy.")  # such as stats.beta
    return not (library or inspect.ismodule(value) or inspect.isbuiltin(value)) and not isinstance(
        value, UNCHANGEABLE
    )


class Suspects:
    def __init__(self, statements: Sequence[Statement], ran: Collection[int]) -> None:
        self._statements, self._ran = statements, ran

    @cached_property
    def _mentions(self) -> dict[int, set[str]]:
        return {
            index: {node.id for node in ast.walk(statement.node) if isinstance(node, ast.Name)}
            for index, statement in enumerate(self._statements)
            if not isinstance(statement.node, SyntaxError)
        }

    def of(self, read: Collection[str], values: Mapping[str, Any]) -> list[int]:
        """What didn't run and might have changed the names that were `read`, with its needs."""
        if len(self._ran) == len(self._statements):
            return []
        data = {name for name in read if name in values and can_change(values[name])}
        if data:
            data -= {name for each in self._statements if _is_import(each) for name in each.names}
        if not data:
            return []
        # Twice, since a function may be defined above the data that it uses.
        chosen = set()
        for index, mentioned in [*self._mentions.items()] * 2:
            if not data.isdisjoint(mentioned):
                data.update(self._statements[index].names)
                chosen.add(index)
        chosen = {i for i in chosen - set(self._ran) if not _only_defines(self._statements[i])}
        needed: set[str] = set()
        for index in [*reversed(self._mentions)] * 2 if chosen else ():
            if index in chosen or not needed.isdisjoint(self._statements[index].names):
                chosen.add(index)
                needed |= self._mentions[index]
        return sorted(chosen - set(self._ran))


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)


def _only_defines(statement: Statement) -> bool:
    return isinstance(statement.node, ast.FunctionDef) and not statement.node.decorator_list
