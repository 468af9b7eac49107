"""Beginners' Python outside function bodies: misspelt parts, unquoted answers and syntax errors."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from bayeslab.diagnosis.habits import closest
from bayeslab.parts.base import Part
from bayeslab.parts.faults import locate
from bayeslab.results import Location, PartResult
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

BINDING = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=) *(.*))", re.MULTILINE)
SYNTAX = {
    r"invalid (decimal|imaginary) literal": "A number stands directly before a name. Python needs a"
    " `*` between them.",
    r"invalid (non-printable )?character": "It was probably pasted from a document. Type"
    " it again with a plain key.",
    r"expected ':'": "A line that begins with def, if, else, for or while ends in a colon.",
    r"was never closed|does not match opening|unmatched": "Count the opening and closing brackets.",
    r"indent|tabs": "The lines of one block must start in the same column, further in than the line"
    " with the colon.",
    r"'return' outside": "It is not indented under the `def`, so it is not part of the function.",
}


class TopLevel:
    def __init__(self, work: Work, graded: list[str]) -> None:
        self._work, self._graded = work, graded

    @cached_property
    def _bindings(self) -> dict[str, tuple[str, Location | None]]:
        """The last binding of each name: the rest of its line, and where that is."""
        found = {}
        for cell in self._work.cells:
            line, counted = 1, 0
            for match in BINDING.finditer(cell.source):
                line, counted = (
                    line + cell.source.count("\n", counted, match.start()),
                    match.start(),
                )
                if (value := (match[3] or "").partition(" #")[0].strip()) != "...":
                    found[match[1] or match[2]] = value, cell.number, line
        wanted = {*self._graded, *(closest(name, list(found)) for name in self._graded)}
        return {
            name: (value, locate(Fault("exception", cell=cell, line=line), self._work))
            for name, (value, cell, line) in found.items()
            if name in wanted
        }

    def remarks(self, part: Part, result: PartResult) -> Iterator[tuple[str, Location | None]]:
        if part.id not in self._bindings:
            others = [name for name in self._bindings if name not in self._graded]
            if result.status == "not_attempted" and (close := closest(part.id, others)):
                yield (
                    f"The file has `{close}`. Rename it `{part.id}`.",
                    self._bindings[close][1],
                )
        elif part.kind and result.status == "error":
            value, place = self._bindings[part.id]
            if part.kind.quoted and _is_unquoted(value, result.message):
                yield "The answer needs quotes around it, or Python takes it for code.", place
                return
        if part.kind and part.kind.numeric and part.id in self._bindings:
            value, place = self._bindings[part.id]
            if _has_caret(value):
                yield "In code, `^` is not a power. Python writes powers with `**`.", place
        if "syntax error" in result.message:
            for pattern, sentence in SYNTAX.items():
                if re.search(pattern, result.message.partition("syntax error")[2]):
                    yield sentence, result.location
            if result.location and re.search(r"\blambda *[=,)*]", result.location.code):
                yield "`lambda` is a word of Python's, so it can't be a name.", result.location


def _is_unquoted(value: str, message: str) -> bool:
    looks_typed = bool(re.fullmatch(r"[^'\"]+", value)) and not re.search(
        r"[a-z_]\.\w+\(|\[", value
    )
    return looks_typed and ("The cause:" not in message) and (" needs " not in message)


def _has_caret(code: str) -> bool:
    try:
        return any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(code[:500])))
    except (SyntaxError, ValueError, RecursionError):
        return False
