"""Runs a student's file one top-level statement at a time."""

import __future__

import ast
from collections.abc import Callable
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.sandbox.runner import Runner
from bayeslab.sandbox.statements import Statement, is_placeholder, only_defines, statements_in
from bayeslab.sandbox.wire import Fault, Load, Loaded, Step

MOST_FAILURES = 200


def load(runner: Runner, request: Load, announce: Callable[[Step], None]) -> Loaded:
    statements = [s for source, cell in request.cells for s in statements_in(source, cell)]
    edited = _edited_numbers(statements, request.numbers)
    replaced = {index: name for name, (index, _) in edited.items()}
    runner.namespace.update({name: restore(value) for name, value in request.numbers.items()})
    failed, flags = [], 0
    for index, (cell, line, names, node) in enumerate(statements):
        step = Step(index, names[:50], cell, line)
        late = request.definitions_only_from is not None and index >= request.definitions_only_from
        if index in request.skip:
            continue
        if is_placeholder(node) and names[0] in runner.namespace:
            continue  # the work was written above the starter code, not in its place
        if index in replaced:
            runner.namespace[replaced[index]] = restore(request.numbers[replaced[index]])
        elif isinstance(node, SyntaxError):
            step.fault = Fault("syntax", type(node).__name__, node.msg, cell, line)
        elif late and not only_defines(node):
            step.fault = Fault("timeout", cell=cell, line=line)
        else:
            if not _cannot_be_fatal(node):
                announce(step)
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                flags = __future__.annotations.compiler_flag
            step.fault = runner.execute(node, cell, flags)
        if step.fault:
            failed.append(step)
    # Failures that bind a name can explain a missing answer, so they are the ones to keep.
    kept = sorted(failed, key=lambda step: not step.names)[:MOST_FAILURES]
    return Loaded(
        sorted(kept, key=lambda step: step.index),
        {name: runner.read(name) for name in request.variables},
        {name: value for name, (_, value) in edited.items()},
    )


def _cannot_be_fatal(node: ast.stmt) -> bool:
    """Most statements are like this, and each announcement costs a switch to the judge and back."""
    match node:
        case ast.FunctionDef(decorator_list=[], returns=None, args=arguments):
            return not any(isinstance(inner, ast.expr) for inner in ast.walk(arguments))
        case ast.Assign([ast.Name()], ast.Constant()):
            return True
    return False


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
