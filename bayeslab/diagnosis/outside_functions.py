"""Beginners' Python outside function bodies: misspelt parts, unquoted answers and syntax errors."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from bayeslab.diagnosis.habits import closest
from bayeslab.parts.base import Part
from bayeslab.parts.faults import locate
from bayeslab.results import Location, PartResult
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

Remark = tuple[str, Location | None]

BINDING = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=) *(.*))", re.MULTILINE)
ORDER = "The file is run from the top, so move this answer below it."
MISPLACED = {
    r"^({}) *==": "`==` compares and stores nothing. Assigning takes one `=`.",
    r"^[ \t]+({}) *=(?!=)": "It is indented, which makes it part of the function or block above."
    " Start it at the margin.",
}
LOOSE_RETURN = {
    r"^def {}\(.*\n(?:(?:[ \t#].*)?\n)*(return)\b": "Its `return` is not indented under the `def`,"
    " so it is not part of the function."
}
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
    r"instead of '='": "One `=` stores a value. Comparing takes `==`.",
}
# Python says no more than "invalid syntax" of these, so they are known by the line itself.
IN_THE_LINE = {
    r"\blambda *[=,)*]": "`lambda` is a word of Python's, so it can't be a name.",
    r"= *\.\.\. *[^\s#]|[^\s=] +\.\.\. *(#|$)": "The three dots only keep the place. Delete them.",
    r"\) *(?!(if|else|for|in|is|not|and|or|as)\b)\w": "Something follows a closing bracket with no"
    " operator between them. Multiplying always needs a `*`.",
}


class TopLevel:
    """`given` is the starter's code, whose names are nobody's misspelling."""

    def __init__(
        self, work: Work, graded: list[str], given: str, files: Sequence[str] = ()
    ) -> None:
        self._work, self._graded, self._given, self._files = work, graded, given, list(files)

    @cached_property
    def _bindings(self) -> dict[str, tuple[str | None, int, int]]:
        """The last binding of each name: its value's text, unless it is a def, and its place."""
        found = {}
        for cell in self._work.cells:
            line, counted = 1, 0
            for match in BINDING.finditer(cell.source):
                line, counted = (
                    line + cell.source.count("\n", counted, match.start()),
                    match.start(),
                )
                if (value := match[3] and match[3].partition(" #")[0].strip()) != "...":
                    found[match[1] or match[2]] = value, cell.number, line
        return found

    def _binding(self, name: str) -> tuple[str, Location | None]:
        value, cell, line = self._bindings[name]
        return value or "", locate(Fault("exception", cell=cell, line=line), self._work)

    def _misspelling_of(self, part: Part) -> str:
        """A variable that other code reads has a purpose of its own."""
        is_function = part.written_as == "function"
        taken = {*self._graded, *re.findall(r"\w+", self._given)}
        others = [n for n, (value, *_) in self._bindings.items() if (value is None) == is_function]
        close = closest(part.id, [name for name in others if name not in taken], cutoff=0.87)
        return (
            close if is_function or len(re.findall(rf"\b{close}\b", self._work.code)) == 1 else ""
        )

    def remarks(self, part: Part, result: PartResult) -> Iterator[Remark]:
        is_bound = part.id in self._bindings
        if result.status != "not_attempted":
            yield from self._of_answer(part, result) if is_bound and part.kind else ()
        elif not (is_bound and result.message):
            yield from self._of_absent(part)
        elif (bound := self._binding(part.id))[0].startswith("print("):
            yield "`print` only shows a value, and gives None. Leave it out of this line.", bound[1]
        if "syntax error" in result.message:
            for pattern, sentence in SYNTAX.items():
                if re.search(pattern, result.message.partition("syntax error")[2]):
                    yield sentence, result.location
            line = (
                re.sub(r"#.*|'[^']*'|\"[^\"]*\"", "", result.location.code)
                if result.location
                else ""
            )
            for pattern, sentence in IN_THE_LINE.items():
                if re.search(pattern, line):
                    yield sentence, result.location
        for file in re.findall(r"needs the file (.+?), which", result.message)[:1]:
            if close := closest(file, self._files):
                self._files.remove(close)  # once is enough
                yield f"Is `{file}` meant to be `{close}`?", result.location
        if "returns None" in result.message:
            yield from self._located(LOOSE_RETURN, part)

    def _located(self, sentences: dict[str, str], part: Part) -> Iterator[Remark]:
        """Each pattern's first group begins on the line that is meant."""
        for pattern, sentence in sentences.items():
            for cell in self._work.cells:
                if found := re.search(pattern.format(part.id), cell.source, re.MULTILINE):
                    line = cell.source.count("\n", 0, found.start(1)) + 1
                    place = Fault("exception", cell=cell.number, line=line)
                    yield sentence, locate(place, self._work)

    def _of_absent(self, part: Part) -> Iterator[Remark]:
        yield from self._located(MISPLACED, part) if part.kind else ()
        if close := self._misspelling_of(part):
            yield f"Is `{close}` meant to be `{part.id}`? Rename it.", self._binding(close)[1]

    def _of_answer(self, part: Part, result: PartResult) -> Iterator[Remark]:
        assert part.kind
        value, place = self._binding(part.id)
        missed = "".join(re.findall(r"name '(\w+)' is not defined", result.message)[:1])
        if missed in self._bindings and self._bindings[missed][1:] > self._bindings[part.id][1:]:
            if below := self._binding(missed)[1]:
                yield f"`{missed}` is defined only further down, at {below.where}. {ORDER}", place
        elif re.search("[“”‘’]", value) and "syntax error" in result.message:
            yield "Those are curly quotes. Python needs straight ones.", place
        elif result.status == "error" and part.kind.quoted and _is_unquoted(value, result.message):
            yield "The answer needs quotes around it, or Python takes it for code.", place
        if part.kind.numeric:
            if _has_caret(value):
                yield "In code, `^` is not a power. Python writes powers with `**`.", place
            if re.fullmatch(r"[\d.]+ ?%", value):
                yield "A percentage needs quotes around it.", place


def _is_unquoted(value: str, message: str) -> bool:
    looks_typed = bool(re.fullmatch(r"[^'\"]+", value)) and not re.search(
        r"[a-z_]\.\w+\(|\[", value
    )
    return (
        looks_typed
        and not value.isdigit()
        and ("The cause:" not in message)
        and (" needs " not in message)
    )


def _has_caret(code: str) -> bool:
    try:
        return any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(code[:500])))
    except (SyntaxError, ValueError, RecursionError):
        return False
