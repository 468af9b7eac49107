"""Runs the statements of a student's file that the graded names depend on, one at a time."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.sandbox.libraries import is_preloaded
from bayeslab.sandbox.magics import RunAmongNames, placed_at
from bayeslab.sandbox.origins import Origins
from bayeslab.sandbox.own_code import OwnCode, modules_in
from bayeslab.sandbox.runner import Runner
from bayeslab.sandbox.safety_net import Suspects
from bayeslab.sandbox.slicing import Plan, Slicer
from bayeslab.sandbox.stand_ins import put_in_place
from bayeslab.sandbox.statements import (
    Statement,
    as_last_output,
    asks_for_text,
    cannot_be_fatal,
    is_placeholder,
    only_defines,
    statements_in,
    words_of_imports,
)
from bayeslab.sandbox.tidy import tidy_plan
from bayeslab.sandbox.wire import Fault, Load, Loaded, StandInCall, Step
from bayeslab.work import read_work

LAST_OUTPUT = re.compile(r"=[^=\n]{0,200}?(?<![\w.'\"$])_(?![\w,]| in\b)")
MOST_FAILURES = 200
MOST_NAMES = 50
STARTER = -1  # in place of a cell's number


def load(runner: Runner, request: Load, announce: Callable[[Step], None]) -> Loaded:
    return FileLoader(runner, request, announce).load()


def _statements_of(request: Load) -> list[Statement]:
    statements: list[Statement] = []
    reads_last_output = any(cell and LAST_OUTPUT.search(source) for source, cell in request.cells)
    for source, cell in request.cells:
        found = list(statements_in(source, cell, request.variables, not request.as_module))
        statements += (
            [*found[:-1], as_last_output(found[-1])] if found and reads_last_output else found
        )
    unread = set(request.files)
    statements = [each for statement in statements for each in _spelt_out(statement, unread)]
    return [*_lost_imports(statements, request), *statements]


def _lost_imports(statements: list[Statement], request: Load) -> Iterator[Statement]:
    """The starter's, where the file uses the name without it, or may do so before it."""
    for name, line in request.starter_imports.items():
        binders = (at for at, s in enumerate(statements) if name in s.names or "*" in s.names)
        first = next(binders, None)
        trees = [each.node for each in statements[:first] if isinstance(each.node, ast.stmt)]
        is_late = first is None or not all(map(only_defines, trees))
        if is_late and any(name in source for source, _ in request.cells):
            words = (getattr(node, "id", "") for tree in trees for node in ast.walk(tree))
            yield from statements_in(line, STARTER) if name in words else ()


def _spelt_out(statement: Statement, unread: set[str]) -> Iterator[Statement]:
    """A file that shares the names takes the place of its `%run`, the first time."""
    cell, line, _, node = statement
    stem = node.module if isinstance(node, RunAmongNames) else None
    if not (path := min(unread & {f"{stem}.py", f"{stem}.ipynb"}, default=None) if stem else None):
        yield statement
        return
    unread.remove(path)
    for piece in read_work(path, Path(path).read_bytes()).cells:
        for _, _, names, inner in statements_in(piece.source, piece.number):
            if not isinstance(inner, SyntaxError):
                assert not isinstance(node, SyntaxError)
                yield from _spelt_out(Statement(cell, line, names, placed_at(node, inner)), unread)


class FileLoader:
    def __init__(self, runner: Runner, request: Load, announce: Callable[[Step], None]) -> None:
        self._runner, self._request, self._announce = runner, request, announce
        self._names, self._folder, self._imported = runner.namespace, Path.cwd(), len(sys.modules)
        self._lent = [name for name in request.stand_ins if name in request.variables]
        self._replaced = [name for name in request.stand_ins if name not in self._lent]
        self._statements = _statements_of(request)
        self._slicer = Slicer(self._statements, request)
        self._edited = _edited_numbers(self._statements, request.numbers)
        self._tidy = None
        with suppress(SyntaxError, ValueError, RecursionError):  # running it will tell of that
            if not request.suspects:
                self._tidy = tidy_plan(self._statements, request, runner.compiled)
        self._plan = self._tidy or self._slicer.plan(())

    def unimported_libraries(self) -> list[str]:
        """Those of the request's libraries that the chosen statements use, and are not here yet."""
        absent = [name for name in self._request.libraries if not is_preloaded(name)]
        chosen = [self._statements[index].node for index in self._plan.statements] if absent else []
        words = words_of_imports(chosen)
        return [
            name for name in absent if words.issuperset(name.removesuffix(".sampling").split("."))
        ]

    def load(self) -> Loaded:
        pristine = dict(self._names)
        plan = self._plan
        failed = self._run(plan)
        # A statement that fails leaves its names as they were, which the plan had not foreseen.
        for trust_the_rest in (True, False):
            if self._tidy or not (indexes := {step.index for step in failed if step.names}):
                break
            if self._slicer.plan(indexes).statements.keys() <= plan.statements.keys():
                break
            plan = self._slicer.plan(indexes if trust_the_rest else range(len(self._statements)))
            self._names.clear()
            self._names.update(pristine)
            failed = self._run(plan)
        variables = {name: self._runner.read(name) for name in self._request.variables}
        self._restore_names(plan)
        own = self._own_code()
        is_indirect = len(own.scopes) > 1 or any(
            getattr(function, "__qualname__", "") != name
            for name, (_, function) in self._judged.items()
        )
        suspects = Suspects(self._statements, plan.statements)
        failed += self._syntax_errors()
        # Failures that bind a name can explain a missing answer, so they are the ones to keep.
        kept = sorted(failed, key=lambda step: not step.names)[:MOST_FAILURES]
        return Loaded(
            sorted(kept, key=lambda step: step.index),
            variables,
            {name: value for name, (_, value) in self._edited.items()},
            self._reaches(plan, own) if is_indirect else plan.reaches,
            self._other_readings(plan),
            self._runner.failed_elsewhere[:MOST_FAILURES],
            {
                n: found
                for n, read in plan.reads.items()
                if (found := suspects.of(read, self._names))
            },
            [s.names[0] for i in plan.statements if (s := self._statements[i]).cell == STARTER],
            is_indirect,
            {name: self._homes(name, own) for name in self._request.functions or () if is_indirect},
        )

    def _run(self, plan: Plan) -> list[Step]:
        request, names = self._request, self._names
        self._judged: dict[str, tuple[int, Any]] = {}  # the last definition that fits
        self._tools: dict[str, Any] = {}
        names.update({name: restore(value) for name, value in request.numbers.items()})
        self._note_definitions(-1, self._replaced)
        self._put_right(self._lent)
        replaced = {index: name for name, (index, _) in self._edited.items()}
        late_from = request.definitions_only_from
        failed = []
        for index, need in sorted(plan.statements.items()):
            cell, line, bound, node = self._statements[index]
            if isinstance(node, SyntaxError) or index in request.skip:
                continue
            if is_placeholder(node) and self._is_answered(bound[0]):
                continue  # the work was written above the starter code, not in its place
            step = Step(index, bound[:MOST_NAMES], cell, line)
            if index in replaced:
                names[replaced[index]] = restore(request.numbers[replaced[index]])
            elif late_from is not None and index >= late_from and not only_defines(node):
                step.fault = Fault("timeout")
            else:
                if not cannot_be_fatal(node):
                    step.calls, step.doubtful = list(need.calls), index in plan.doubtful
                    self._announce(step)
                step.fault = self._runner.execute(node, cell)
            if step.fault:
                failed.append(step)
                if asks_for_text(node) and bound[0] not in request.variables:
                    names[bound[0]] = ""  # such as the student's name, for a title
            self._note_definitions(index, [*self._slicer.functions, *self._replaced])
            self._put_right(name for name in self._lent if name in bound)
            for name in plan.tools & names.keys():
                if callable(names[name]) or isinstance(names[name], ModuleType):
                    self._tools[name] = names[name]
        return failed

    def _is_answered(self, name: str) -> bool:
        wants_function = name in self._slicer.functions
        return name in self._judged if wants_function else name in self._names

    def _note_definitions(self, index: int, graded: list[str]) -> None:
        for name in graded:
            value = self._names.get(name)
            if name in self._judged and value is self._judged[name][1]:
                continue
            fits = callable(value) and _takes(value, self._slicer.functions.get(name))
            if name in self._request.stand_ins and (fits or index < 0):
                parameters = (self._request.functions or {}).get(name) or []
                put_in_place(self._own_code(), name, parameters, self._runner.loans)
                self._judged[name] = index, self._names[name]
            elif fits:
                self._judged[name] = index, value

    def _restore_names(self, plan: Plan) -> None:
        self._names.update({name: function for name, (_, function) in self._judged.items()})
        for name in plan.tools:
            if name in self._tools or hasattr(builtins, name):
                self._names[name] = self._tools.get(name) or getattr(builtins, name)

    def _own_code(self) -> OwnCode:
        return OwnCode(self._names, modules_in(self._folder, since=self._imported))

    def _homes(self, name: str, own: OwnCode) -> list[str]:
        broken = [Path(s.file).stem for s in self._runner.failed_elsewhere if name in s.names]
        return [str(each.__globals__.get("__name__")) for each in own.bodies_of(name)] or broken

    def _put_right(self, answers: Iterable[str]) -> None:
        loans = self._runner.loans
        self._names.update({n: loans.value_of(loans.ask(StandInCall(n, []))) for n in answers})

    def _reaches(self, plan: Plan, own: OwnCode) -> dict[str, list[str]]:
        """The plan can't see into modules and objects, so the live functions are followed."""
        origins = Origins(self._statements[index] for index in sorted(plan.statements))
        reaches = {}
        for name in plan.reaches:
            words = [name] if callable(self._names.get(name)) else origins.words_behind(name)
            reaches[name] = own.reached(words, (other for other in plan.reaches if other != name))
        return reaches

    def _other_readings(self, plan: Plan) -> dict[str, int]:
        readings = {}
        for name, (judged, _) in self._judged.items():
            if name in plan.disturbed_at and judged >= 0:
                written_at = self._slicer.written_at(name, judged)
                if written_at != judged or plan.disturbed_at[name] > judged:
                    readings[name] = written_at
        return readings

    def _syntax_errors(self) -> list[Step]:
        return [
            Step(
                index,
                names[:MOST_NAMES],
                cell,
                line,
                Fault("syntax", type(node).__name__, node.msg, cell, line),
            )
            for index, (cell, line, names, node) in enumerate(self._statements)
            if isinstance(node, SyntaxError)
        ]


def _takes(function: Any, parameters: list[str] | None) -> bool:
    code = getattr(function, "__code__", None)
    if parameters is None or (code and code.co_argcount == len(parameters)):
        return True
    try:
        with suppress(ValueError):  # a built-in that has no signature to inspect
            inspect.signature(getattr(function, "pyfunc", function)).bind(*parameters)
    except TypeError:
        return False
    return True


def _edited_numbers(
    statements: list[Statement], numbers: dict[str, Any]
) -> dict[str, tuple[int, Any]]:
    """The own numbers that the file sets to something else: which statement does, and to what."""
    assigned: dict[str, list[tuple[int, Any]]] = {}
    for index, statement in enumerate(statements):
        match statement.node:
            case ast.Assign([ast.Name(id=name)], literal) if name in numbers:
                if isinstance(literal, ast.Call) and ast.unparse(literal.func) == "np.array":
                    literal = next(iter(literal.args), literal)
                try:
                    assigned.setdefault(name, []).append((index, plain(ast.literal_eval(literal))))
                except (ValueError, TypeError, RecursionError):
                    continue
    assigned = {name: found for name, found in assigned.items() if found}
    if 2 * len(assigned) < len(numbers):
        return {}  # the numbers cell is gone, and these are the student's own variables
    return {
        name: found[0]
        for name, found in assigned.items()
        if plain(restore(numbers[name])) not in [value for _, value in found]
    }
