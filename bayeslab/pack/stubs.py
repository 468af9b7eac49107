"""Reading a stub: a percent script with a statement, own numbers, starter code and hints."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

CELL_MARK = re.compile(r"^# %%[ \t]*(.*)$\n?", re.MULTILINE)


class StubCell(NamedTuple):
    kind: str  # "code", "markdown", "numbers", "about" or "hints PART"
    text: str


class Slot(NamedTuple):
    """Where a student writes a part."""

    line: int  # within its cell, from 0
    written_as: str  # "function", "class" or "variable"
    parameters: list[str] | None = None  # of a function
    methods: tuple[str, ...] = ()  # of a class: those to write


def uncomment(text: str) -> str:
    return re.sub(r"^# ?", "", text, flags=re.MULTILINE)


def shaped_like(classic: Any, value: Any) -> Any:
    """Stored numbers have only lists. Put back the tuples that the stub has."""
    if not isinstance(classic, list | tuple) or not classic:
        return value
    return type(classic)(shaped_like(classic[0], entry) for entry in value)


def slots_in(code: str) -> dict[str, Slot]:
    slots = {}
    for node in ast.parse(code).body:
        match node:
            case ast.FunctionDef(name=name, args=arguments, body=[*_, last]) if _unwritten(last):
                slots[name] = Slot(_top(node), "function", [given.arg for given in arguments.args])
            case ast.ClassDef(name=name) if "raise NotImplementedError" in ast.unparse(node):
                slots[name] = Slot(_top(node), "class", None, _methods_to_write(node))
            case ast.Assign([ast.Name(id=name)], ast.Constant(value=value)) if value is ...:
                slots[name] = Slot(node.lineno - 1, "variable")
            case ast.Assign([ast.Name(id=name)], ast.Name(id=same)) if name == same:
                slots[name] = Slot(node.lineno - 1, "variable")  # it is given, to be changed
    return slots


def _unwritten(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement)


def _methods_to_write(node: ast.ClassDef) -> tuple[str, ...]:
    methods = (inner for inner in node.body if isinstance(inner, ast.FunctionDef))
    return tuple(method.name for method in methods if _unwritten(method.body[-1]))


def _top(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min(line.lineno for line in (node, *node.decorator_list)) - 1


@dataclass(frozen=True)
class Stub:
    source: str

    @cached_property
    def cells(self) -> list[StubCell]:
        lead, *pieces = CELL_MARK.split(self.source)
        cells = []
        for mark, text in [("", lead), *zip(pieces[::2], pieces[1::2], strict=True)]:
            kind = mark.strip().strip("[]") or "code"
            commented = kind == "markdown" or kind.startswith("hints")
            if text.strip():
                cells.append(StubCell(kind, (uncomment(text) if commented else text).strip("\n")))
        return cells

    def text_of(self, kind: str) -> str:
        return "\n\n".join(cell.text for cell in self.cells if cell.kind == kind)

    @cached_property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.text_of("markdown"), re.MULTILINE)
        return heading[1].strip() if heading else ""

    @cached_property
    def slots(self) -> dict[str, Slot]:
        return slots_in(self.text_of("code"))

    @cached_property
    def about(self) -> dict[str, Any]:
        return {name: value for name, (value, _) in self._literals("about").items()}

    @cached_property
    def classic(self) -> dict[str, Any]:
        return {name: value for name, (value, _) in self._literals("numbers").items()}

    @cached_property
    def array_names(self) -> list[str]:
        """The own numbers that are written as np.array(...)."""
        return [name for name, (_, is_array) in self._literals("numbers").items() if is_array]

    def _literals(self, kind: str) -> dict[str, tuple[Any, bool]]:
        return {
            name: (ast.literal_eval(node), is_array)
            for name, node, is_array in literal_nodes(self.text_of(kind))
        }

    def as_given(self, numbers: Mapping[str, Any]) -> dict[str, Any]:
        """Stored own numbers as the student's file has them."""
        given = {name: shaped_like(self.classic.get(name), v) for name, v in numbers.items()}
        for name in set(self.array_names) & set(numbers):
            import numpy as np

            given[name] = np.array(numbers[name])
        return given

    def question_of(self, part: str) -> str:
        """The prose above a part, and the comments at it, as Markdown."""
        prose, is_taken = "", False
        for kind, text in self.cells:
            if kind == "markdown":
                prose, is_taken = text, False
            elif kind == "code" and (slot := slots_in(text).get(part)):
                lines = text.split("\n")
                above = list(takewhile(lambda line: line[:1] == "#", reversed(lines[: slot.line])))
                asked = [uncomment("\n".join(reversed(above))), lines[slot.line].partition("# ")[2]]
                is_taken |= any(other.line < slot.line for other in slots_in(text).values())
                if is_taken and above and prose:  # it led up to other parts, and may be theirs
                    asked, prose = [*asked, "*Further up, the exercise says:*", prose], ""
                return "\n\n".join(filter(None, [prose, *asked]))
            elif kind == "code":
                is_taken |= bool(slots_in(text))
        return ""

    def hints(self, part: str) -> list[str]:
        hints = re.split(r"^\d+\.\s+", self.text_of(f"hints {part}"), flags=re.MULTILINE)
        return [" ".join(hint.split()) for hint in hints if hint.strip()]


def literal_nodes(code: str) -> list[tuple[str, ast.expr, bool]]:
    """Each assignment's name, its literal, and whether np.array wraps that."""
    found = []
    for node in ast.parse(code).body:
        match node:
            case ast.Assign([ast.Name(id=name)], ast.Call(args=[literal])):
                found.append((name, literal, True))
            case ast.Assign([ast.Name(id=name)], literal):
                found.append((name, literal, False))
    return found
