"""Finds a function of the student's own that only wrong answers are worked out with."""

import ast
from functools import cache, cached_property

from bayeslab.parts.faults import locate
from bayeslab.results import ExerciseResult, Location, PartResult
from bayeslab.sandbox.statements import Statement, is_placeholder, statements_in
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work


class SharedHelpers:
    def __init__(self, work: Work, result: ExerciseResult) -> None:
        self._work, self._parts = work, {part.id: part for part in result.parts}
        self._behind = cache(self._find_behind)

    def remark(self, result: PartResult) -> tuple[str, Location | None] | None:
        if not self._is_unexplained(result):
            return None
        for name in self._behind(result.id):
            cell, line, _, _ = self._bindings[name]
            if name in self._parts or not self._is_function(name):
                continue
            users = [part for part in self._parts.values() if name in self._behind(part.id)]
            others = [p.id for p in users if p is not result and p.status == "failed"]
            if others and all(part.status != "passed" for part in users):
                said = (
                    f"Like {others[0]}, it is worked out with your `{name}`, which no right answer"
                    " uses. Look there first."
                )
                return said, locate(Fault("exception", cell=cell, line=line), self._work)
        return None

    def _is_unexplained(self, part: PartResult) -> bool:
        """A graded function that is wrong is the likelier cause."""
        if part.status != "failed" or part.mistake:
            return False
        graded = [name for name in self._parts if name != part.id and name in self._behind(part.id)]
        return all(self._parts[n].status == "passed" for n in graded if self._is_function(n))

    def _is_function(self, name: str) -> bool:
        node = self._bindings[name].node
        return isinstance(getattr(node, "value", node), ast.FunctionDef | ast.Lambda)

    @cached_property
    def _bindings(self) -> dict[str, Statement]:
        found: dict[str, Statement] = {}
        for cell in self._work.cells:
            for statement in statements_in(cell.source, cell.number):
                if not is_placeholder(statement.node):
                    found |= dict.fromkeys(statement.names, statement)
        return found

    def _find_behind(self, name: str) -> dict[str, None]:
        """The name, then those that its last statement reads, and so on."""
        names = [name] if name in self._bindings else []
        seen = set(names)
        for known in names:
            node = self._bindings[known].node
            inner = ast.walk(node) if isinstance(node, ast.stmt) else ()
            words = dict.fromkeys(each.id for each in inner if isinstance(each, ast.Name))
            own = {each.arg for each in node.args.args} if isinstance(node, ast.FunctionDef) else ()
            names += [w for w in words if w in self._bindings and w not in seen and w not in own]
            seen.update(words.keys() - own)
        return dict.fromkeys(names)
