"""Runs an imported notebook's solution once, to learn what works here and what it defines."""

import ast
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

from packaging.requirements import Requirement

from bayeslab.authoring.importing.assignment import SourceAssignment
from bayeslab.authoring.importing.starter import OTHER_TOOL, bound_by, statements_of
from bayeslab.resources import project

FIXED = (int, float, str, tuple)


@dataclass
class Solution:
    code: list[str] = field(default_factory=list)
    names: dict[str, Any] = field(default_factory=lambda: {"__name__": "__main__"})
    imports: dict[str, str] = field(default_factory=dict)  # a name, and the line that gives it
    defined: Counter[str] = field(default_factory=Counter)
    helpers: dict[str, ast.stmt] = field(default_factory=dict)  # what students are given
    modules: set[str] = field(default_factory=set)
    worked_on: set[str] = field(default_factory=set)  # the names in what students must write

    def settle_helpers(self) -> None:
        """Tests take given functions and constants from the grader, where they are safe."""
        for name, node in list(self.helpers.items()):
            fixed = callable(self.names.get(name)) or isinstance(self.names.get(name), FIXED)
            may_change = self.defined[name] > 1 or (name in self.worked_on and not fixed)
            alone = not _names_in(node) & set(self.defined) - set(bound_by(node))
            if may_change or not alone or "random" in ast.unparse(node).partition("def ")[0]:
                del self.helpers[name]

    def note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            module = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
            lead = f"from {module} " * isinstance(node, ast.ImportFrom)
            self.imports[f"*{module}" if name == "*" else name] = (
                f"{lead}import {ast.unparse(alias)}"
            )
            self.modules.add(module.partition(".")[0])

    def requires(self) -> list[str]:
        ours = {Requirement(text).name.lower() for text in project()["dependencies"]}
        providers = metadata.packages_distributions()
        outside = self.modules - set(sys.stdlib_module_names)
        return sorted({providers[m][0].lower() for m in outside if m in providers} - ours)


def run_solution(source: SourceAssignment) -> Solution:
    """A statement that fails is left out, and listed."""
    solution = Solution()
    for block in (block for block in source.blocks if block.kind == "code"):
        given = {ast.dump(node) for node in statements_of(block.given)}
        if block.solution.strip() and not _parses(block.solution):
            source.left_out.append(f"The cell `{_start(block.solution)}`, which is not Python.")
        for node in statements_of(block.solution):
            top = min([node.lineno, *(m.lineno for m in getattr(node, "decorator_list", []))])
            shares_a_line = node.col_offset or ";" in block.solution.split("\n")[node.lineno - 1]
            lines = block.solution.split("\n")[top - 1 : node.end_lineno]
            text = ast.unparse(node) if shares_a_line else "\n".join(lines)
            if re.search(OTHER_TOOL, text):
                continue
            try:
                exec(compile(text, "<notebook>", "exec"), solution.names)
            except Exception as error:
                advice = " Install it and convert again." * isinstance(error, ModuleNotFoundError)
                told = f"{type(error).__name__}: {str(error)[:100]}"
                source.left_out.append(f"`{_start(text)}` of the solution raises {told}.{advice}")
                continue
            solution.code.append(text)
            if isinstance(node, ast.Import | ast.ImportFrom):
                solution.note_import(node)
            solution.defined.update(bound_by(node))
            if ast.dump(node) not in given:
                solution.worked_on |= _names_in(node)
            elif isinstance(node, ast.FunctionDef | ast.Assign):
                solution.helpers |= dict.fromkeys(bound_by(node), node)
    return solution


def _names_in(node: ast.stmt) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def _start(code: str) -> str:
    return code.strip().partition("\n")[0][:60]
