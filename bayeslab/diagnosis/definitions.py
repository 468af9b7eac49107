"""Finds the source of a live function, and of the student's own helpers that it calls."""

import ast
import linecache
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType
from typing import Any

from msgspec import Struct

from bayeslab.sandbox.statements import statements_in

MOST_FUNCTIONS = 6

Lines = set[tuple[FunctionType, int]]


class Clue(Struct):
    """Something to tell the student. The judge's side has the sentence for each `kind`."""

    kind: str
    cell: int = 0
    line: int = 0
    code: str = ""  # that line
    quoted: str = ""  # the expression or name that it is about
    other: str = ""


@dataclass
class Definition:
    function: FunctionType
    node: ast.FunctionDef
    cell: int
    lines: list[str]
    kinds: dict[str, str] = field(default_factory=dict)  # of what each variable held when it ran
    expression_kinds: dict[ast.AST, str] = field(default_factory=dict)
    wanted_texts: list[str] = field(default_factory=list)  # right results that are words
    remembered: list[ast.Call] = field(default_factory=list)  # calls that may be slow
    serves_wrong_part: bool = False  # it is a helper of another part that did not pass

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [inner for statement in self.node.body for inner in ast.walk(statement)]

    @property
    def line_numbers(self) -> range:
        return range(self.node.lineno, (self.node.end_lineno or 0) + 1)

    @cached_property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in (*self.node.args.posonlyargs, *self.node.args.args)]

    @cached_property
    def variables(self) -> list[str]:
        """Its parameters, and every other name that it binds."""
        stored = (n.id for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
        inner = (n.arg for n in self.nodes if isinstance(n, ast.arg))
        return list(dict.fromkeys([*self.parameters, *stored, *inner]))

    @cached_property
    def reads(self) -> list[ast.Name]:
        return [n for n in self.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load]

    @cached_property
    def has_array_arithmetic(self) -> bool:
        """Asked only once the kinds are known. Code that was not reached may have some."""
        sums = (node for node in self.nodes if isinstance(node, ast.BinOp | ast.Compare))
        return any(self.expression_kinds.get(node, "array") == "array" for node in sums)

    @cached_property
    def _first_set(self) -> dict[str, int]:
        """The line where each variable first gets a value. Within a statement, order is unsure."""
        found = dict.fromkeys(self.parameters, 0)
        statements = (node for node in self.nodes if isinstance(node, ast.Assign | ast.For))
        for statement in sorted(statements, key=lambda statement: statement.lineno):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for node in (node for target in targets for node in ast.walk(target)):
                if isinstance(node, ast.Name):
                    found.setdefault(node.id, statement.lineno)
        loose = (n.target for n in self.nodes if isinstance(n, ast.comprehension))
        return found | {getattr(n, "id", ""): 0 for target in loose for n in ast.walk(target)}

    def is_set_by(self, name: str, line: int) -> bool:
        return self._first_set.get(name, 0) <= line

    def names_a_formula(self, node: ast.AST) -> bool:
        """Whether it is a variable that is set once, by arithmetic. What it lacks belongs there."""
        word = node.id if isinstance(node, ast.Name) and node.id not in self.parameters else None
        stores = [n for n in self.nodes if getattr(n, "id", "") == word and n not in self.reads]
        sums = (n for n in self.nodes if isinstance(n, ast.Assign) and type(n.value) is ast.BinOp)
        return any(statement.targets == stores for statement in sums)

    def is_global_data(self, name: str) -> bool:
        names = self.function.__globals__
        if name in self.variables or name not in names:
            return False
        return not callable(names[name]) and not hasattr(names[name], "__spec__")

    def clue_on(self, kind: str, line: int) -> Clue:
        return self.clue(kind, ast.Pass(lineno=line, col_offset=0), "")

    def clue(self, kind: str, node: Any, quoted: str | None = None, other: str = "") -> Clue:
        code = self.lines[node.lineno - 1] if node.lineno <= len(self.lines) else ""
        if quoted is None:
            on_one_line = node.end_lineno == node.lineno
            typed = code.encode()[node.col_offset : node.end_col_offset].decode(errors="replace")
            quoted = typed if on_one_line else ""
        return Clue(kind, self.cell, node.lineno, code.strip(), quoted, other)


def definitions_behind(
    subject: Any, cells: Mapping[int, str], graded: Collection[str]
) -> list[Definition]:
    """The function first. Other `graded` functions answer for themselves, and are left out."""
    first = _definition_of(subject, cells)
    found = [first] if first else []
    for definition in found:
        names = definition.function.__globals__
        for name in dict.fromkeys(read.id for read in definition.reads):
            helper = _unwrapped(names.get(name))
            is_own = getattr(helper, "__globals__", None) is names and name not in graded
            is_new = all(helper is not known.function for known in found)
            if is_own and is_new and len(found) < MOST_FUNCTIONS:
                found += filter(None, [_definition_of(helper, cells)])
    return found


def _unwrapped(function: Any) -> Any:
    for _ in range(MOST_FUNCTIONS):
        function = getattr(function, "__wrapped__", getattr(function, "pyfunc", function))
    return function


def _definition_of(function: Any, cells: Mapping[int, str]) -> Definition | None:
    function = _unwrapped(function)
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    code = function.__code__
    numbered = re.fullmatch(r"<cell (\d+)>", code.co_filename)
    if cells and not (numbered and function.__globals__.get("__name__") == "__main__"):
        return None  # it is in a module, whose lines are not the file's
    cell = int(numbered[1]) if numbered else 0
    source = cells.get(cell, "") if numbered else "".join(linecache.getlines(code.co_filename))
    for statement in statements_in(source, cell):
        node = statement.node
        if isinstance(node, SyntaxError) or (node.end_lineno or 0) < code.co_firstlineno:
            continue
        if matching := _defined_in(node, code.co_name, code.co_firstlineno):
            return Definition(function, matching, cell, source.split("\n"))
    return None


def _defined_in(statement: ast.stmt, name: str, line: int) -> ast.FunctionDef | None:
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            if line == min([node.lineno, *(each.lineno for each in node.decorator_list)]):
                return node
        elif isinstance(node, ast.Lambda) and name == "<lambda>" and node.lineno == line:
            function: Any = ast.parse("def function(): pass").body[0]
            function.args = node.args
            function.body = [ast.copy_location(ast.Return(node.body), node.body)]
            return ast.copy_location(function, node)  # type: ignore[no-any-return]
    return None
