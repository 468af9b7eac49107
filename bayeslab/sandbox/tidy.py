"""Plans a tidy file from the names in its compiled code, in a tenth of the time of slicing it.

A tidy file holds imports, functions and assignments, binds each name once, and works out nothing
that no graded name uses. So there is no scratch code to leave out, and no second reading.
"""

import ast
from collections.abc import Callable, Sequence
from types import CodeType

from bayeslab.sandbox.dependence import SELF_LOADING, Dependency
from bayeslab.sandbox.effects import BUILTINS
from bayeslab.sandbox.own_code import words_in
from bayeslab.sandbox.slicing import Plan
from bayeslab.sandbox.statements import Statement
from bayeslab.sandbox.vocabulary import NAMES_IN_STRINGS, USES_ANY_NAME
from bayeslab.sandbox.wire import Load

UNTIDY_WORDS = USES_ANY_NAME | NAMES_IN_STRINGS | {"__main__", "setattr"}


def tidy_plan(
    statements: Sequence[Statement], request: Load, compiled: Callable[[ast.stmt, int], CodeType]
) -> Plan | None:
    """None if the file is not tidy."""
    if request.functions is None or request.as_written or request.skip or request.hurried:
        return None
    binders: dict[str, int] = {}
    idle = {"bayeslab"}
    for index, (_, _, names, node) in enumerate(statements):
        if _is_idle(node):
            idle.update(names)
            continue
        if not _is_plain(node) or any(n in binders or n in BUILTINS or n == "*" for n in names):
            return None
        binders |= dict.fromkeys(names, index)
    words: dict[int, set[str]] = {}
    graded, plan = [*request.functions, *request.variables], Plan({})
    for name in graded:
        reached, waiting = {name}, [name]
        for word in waiting:
            if (index := binders.get(word, -1)) >= 0:
                cell, _, _, node = statements[index]
                if index not in words:
                    assert not isinstance(node, SyntaxError)
                    words[index] = words_in(compiled(node, cell))
                    plan.statements[index] = Dependency(index, calls=reached)
                waiting += words[index] - reached
                reached |= words[index]
                if name in request.functions and isinstance(node, ast.Assign):
                    plan.disturbed_at[name] = len(statements)  # an answer may have changed it
        if not reached.isdisjoint(UNTIDY_WORDS | (idle - binders.keys())):
            return None
        plan.reaches[name] = [other for other in graded if other in reached and other != name]
    attributes = {f".{other}" for reached in plan.reaches.values() for other in reached}
    if any(word in source for word in attributes for source, _ in request.cells):
        return None  # compiled code doesn't tell `posterior` from `trace.posterior`
    unused = [statements[index] for index in binders.values() if index not in words]
    return plan if all(_can_be_left_out(each, request, binders) for each in unused) else None


def _is_idle(node: ast.stmt | SyntaxError) -> bool:
    """A remark, or one of the cells that a starter brings along."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Attribute(ast.Name("bayeslab")))):
            return True
        case ast.Try([ast.Import([ast.alias("bayeslab", None)])], _, [], []):
            return True
    return False


def _is_plain(node: ast.stmt | SyntaxError) -> bool:
    match node:
        case ast.Assign([ast.Tuple(targets)]) | ast.Assign(targets):
            return all(isinstance(target, ast.Name) for target in targets)
        case ast.FunctionDef(decorator_list=[]) | ast.Import() | ast.ImportFrom():
            return True
    return False


def _can_be_left_out(statement: Statement, request: Load, binders: dict[str, int]) -> bool:
    match statement.node:
        case ast.Assign(value=value):
            return isinstance(value, ast.Constant) or statement.names[0] in request.numbers
        case ast.Import([ast.alias(path)]) | ast.ImportFrom(str(path)):
            package = path.partition(".")[0]  # another import may rely on this one's submodule
            return package in (*SELF_LOADING, *statement.names) or package not in binders
    return True
