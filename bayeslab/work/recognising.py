"""Which exercises a file holds, by its header or else by the names that it defines."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from bayeslab.errors import UserError
from bayeslab.work.reading import read_work

# By pattern, not by parsing, so that a file with a syntax error is still recognised.
FUNCTION = re.compile(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
VARIABLE = re.compile(r"^(\w+)[ \t]*=", re.MULTILINE)


class Recognisable(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def part_ids(self) -> Sequence[str]: ...
    @property
    def function_ids(self) -> Sequence[str]: ...


def functions_in(code: str) -> set[str]:
    return {defined or assigned for defined, assigned in FUNCTION.findall(code)}


def recognise(file_name: str, data: bytes, items: Iterable[Recognisable]) -> list[str]:
    """The names of the items that the file holds. Raises UserError, saying why, if none."""
    work = read_work(file_name, data)
    functions, variables = functions_in(work.code), set(VARIABLE.findall(work.code))
    held = []
    for item in items:
        written = len(functions.intersection(item.function_ids))
        answered = len(variables.intersection(item.part_ids).difference(item.function_ids))
        if work.headers:
            # A helper borrowed from another exercise is not an attempt at that one.
            attempted = answered or (written > 1 and 2 * written >= len(item.function_ids))
            found = item.name in work.headers or bool(attempted)
        else:
            found = bool(written or answered)
        if found:
            held.append(item.name)
    if held:
        return held
    if work.headers:
        raise UserError(
            f"{file_name} holds {', '.join(work.headers)[:200]}, which is not set here."
        )
    raise UserError(f"{file_name} defines none of the functions or answers that are asked for.")
