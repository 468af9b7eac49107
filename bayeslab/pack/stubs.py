"""Reading a stub: a percent script with a statement, own numbers, starter code and hints."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

CELL_MARK = re.compile(r"^# %%[ \t]*(.*)$\n?", re.MULTILINE)


class StubCell(NamedTuple):
    kind: str  # "code", "markdown", "numbers", "about" or "hints PART"
    text: str


class Slot(NamedTuple):
    """Where a student writes a part."""

    line: int  # within its cell, from 0
    parameters: list[str] | None  # None for a variable


def uncomment(text: str) -> str:
    return re.sub(r"^# ?", "", text, flags=re.MULTILINE)


def slots_in(code: str) -> dict[str, Slot]:
    slots = {}
    for node in ast.parse(code).body:
        match node:
            case ast.FunctionDef(name=name, args=arguments, body=[*_, ast.Raise()]):
                slots[name] = Slot(node.lineno - 1, [argument.arg for argument in arguments.args])
            case ast.Assign([ast.Name(id=name)], ast.Constant(value=value)) if value is ...:
                slots[name] = Slot(node.lineno - 1, None)
    return slots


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
