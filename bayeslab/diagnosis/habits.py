"""Recognises beginners' Python in a function, from its source and the error that it raises."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import numpy as np

from bayeslab.diagnosis.definitions import Clue, Definition
from bayeslab.sandbox.wire import Fault

USUAL_IMPORTS = {
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "pd": "import pandas as pd",
    **{name: f"import {name}" for name in ("math", "numpy", "scipy", "random")},
    **{n: f"from scipy import {n}" for n in ("stats", "special", "integrate", "optimize")},
}
RETURN_NOTHING = ("append", "extend", "insert", "remove", "reverse", "sort", "shuffle")
NOT_AN_AXIS = r"interpreted as an integer|integer scalar arrays|axis -?\d+ is out of bounds"
# What Python's own messages mean, where they always mean the same.
ERRORS = {
    "array_as_condition": r"truth value of an? (array|Series)",
    "array_for_math": r"only (size-1|length-1|0-dimensional) arrays can be converted",
    "list_arithmetic": r"can't multiply sequence|operand type\(s\) for [-/*]+.*'(list|tuple)'",
    "float_as_count": r"'(numpy\.)?float(64)?' object cannot be interpreted as an int"
    r"|indices must be integers or slices, not (numpy\.)?float",
    "number_called": r"'(int|float|numpy\.float64)' object is not callable",
    "array_called": r"'(list|tuple|numpy\.ndarray)' object is not callable",
    "not_called": r"(operand type|not supported between).*'\w*(method|function)'",
    "raise_for_return": r"exceptions must derive from BaseException",
    "past_the_end": r"index out of range|index -?\d+ is out of bounds",
    "unset_local": r"cannot access local variable",
}


def habits_in(definitions: list[Definition], fault: Fault | None, code: str) -> Iterator[Clue]:
    """Those that account for the error come first. `code` is the whole file's, run or not."""
    for definition in definitions if fault else ():
        if fault and (on_line := _nodes_at(definition, fault)):
            yield from _causes_of(fault, definition, on_line, code)
    for definition in definitions:
        yield from _signs_in(definition)
    yield from _unused_parameters(definitions[0]) if definitions else ()


def _nodes_at(definition: Definition, fault: Fault) -> list[Any]:
    name = definition.function.__code__.co_name
    if fault.function not in (name, "") or fault.cell != definition.cell:
        return []
    return [node for node in definition.nodes if getattr(node, "lineno", 0) == fault.line]


def _causes_of(fault: Fault, definition: Definition, nodes: list[Any], code: str) -> Iterator[Clue]:
    def found(kind: str, quoted: str = "", other: str = "") -> Clue:
        return definition.clue(kind, nodes[0], quoted, other)

    names = definition.function.__globals__
    imported = re.findall(r"\w+", " ".join(re.findall(r"\bimport .*", code)))
    defined = re.findall(r"(?m)^(?:def +)?(\w+)(?:\(.*:| *=)", code)
    if fault.cause == "unwritten":
        block = definition.node.body
        at = next((n for n, statement in enumerate(block) if statement in nodes), None)
        if at is not None and isinstance(block[at], ast.Raise):
            if at + 1 < len(block):
                yield found("under_the_raise")
            elif at > (ast.get_docstring(definition.node) is not None):
                yield found("raise_left")
    elif fault.type == "NameError" and (word := fault.name):
        known = [*definition.variables, *names, *imported, *defined, *dir(builtins)]
        if word in USUAL_IMPORTS:
            yield found("not_imported", word, USUAL_IMPORTS[word])
        elif word in vars(np) and len(word) > 1 and word not in known:
            yield found("needs_prefix", word)
        elif close := closest(word, definition.variables) or closest(word, known):
            yield found("misspelt", word, close)
        elif _is_set_elsewhere(definition, word):
            yield found("local_elsewhere", word)
    elif fault.type == "AttributeError":
        for node in nodes:
            match node:
                case ast.Attribute(ast.Name(owner), word) if f"attribute '{word}'" in fault.text:
                    library = names.get(owner)
                    if owner in definition.variables and (
                        owner in imported or hasattr(library, word)
                    ):
                        yield found("shadowed", owner)
                    elif owner not in definition.variables and (
                        close := closest(word, dir(library))
                    ):
                        yield found("misspelt", word, close)
    for node in nodes if fault.type in ("TypeError", "AxisError") else ():
        match node:
            case ast.Call(ast.Name(word)) if "not callable" in fault.text:
                is_taken = word in imported or hasattr(builtins, word)
                if word in definition.variables and (is_taken or callable(names.get(word))):
                    yield found("shadowed", word)
                elif is_taken and not callable(names.get(word, len)):
                    yield found("overwritten_outside", word)
            case ast.Call(ast.Attribute(ast.Name("np"), "min" | "max" as word), [_, _]):
                if re.search(NOT_AN_AXIS, fault.text):
                    yield found("second_is_axis", word)
    yield from (found(kind) for kind, pattern in ERRORS.items() if re.search(pattern, fault.text))


def closest(word: str, known: list[str], cutoff: float = 0.75) -> str:
    by_case = {other.lower(): other for other in known if other != word}
    return "".join(by_case[n] for n in get_close_matches(word.lower(), by_case, 1, cutoff))


def _is_set_elsewhere(definition: Definition, word: str) -> bool:
    names = definition.function.__globals__
    own = (f for f in list(names.values()) if getattr(f, "__globals__", None) is names)
    return any(word in function.__code__.co_varnames for function in own)


def _signs_in(definition: Definition) -> Iterator[Clue]:
    """Each is true of the code whatever it is given."""
    parents = {child: node for node in definition.nodes for child in ast.iter_child_nodes(node)}
    for node in definition.nodes:
        parent = parents.get(node)
        match node:
            case ast.BinOp(left, ast.BitXor(), right) if not {type(left), type(right)} & {
                ast.Compare
            }:
                yield definition.clue("caret", node)
            case ast.Call(ast.Name("quad") | ast.Attribute(attr="quad")) if _is_used_whole(
                definition, parent
            ):
                yield definition.clue("quad", node)
            case ast.Call(ast.Attribute(attr=word) as method) if word in RETURN_NOTHING:
                owner = getattr(method.value, "id", "")
                is_data = owner in definition.variables or isinstance(method.value, ast.Subscript)
                if isinstance(parent, ast.Assign | ast.Return) and is_data:
                    yield definition.clue("returns_nothing", node, word)
                elif definition.is_global_data(owner):
                    yield definition.clue("keeps_state", node, owner)
            case ast.Expr(ast.Compare(ast.Name(), [ast.Eq()])):
                yield definition.clue("compares", node)
            case ast.Assign(
                [ast.Attribute(ast.Name("plt"), "xlabel" | "ylabel" | "title" | "legend")]
            ):
                yield definition.clue("set_not_called", node.targets[0])
            case ast.Expr(ast.BinOp()):
                yield definition.clue("discarded", node)
            case ast.Expr() if _labels_after_showing(parent or definition.node, node):
                yield definition.clue("shown_too_early", node)
            case ast.Compare(
                ops=[ast.Eq() | ast.NotEq()], comparators=[ast.Constant("True" | "False")]
            ):
                yield definition.clue("quoted_truth", node.comparators[0])
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[ast.Attribute(attr="nan")]):
                yield definition.clue("equals_nan", node)
            case ast.Return(ast.Constant("True" | "False") as value):
                yield definition.clue("quoted_truth", value)
            case ast.For(body=body) | ast.While(body=body):
                if (leaving := _sure_return(body)) and not _goes_round(node):
                    yield definition.clue("return_in_loop", leaving)
                yield from _changes_while_looping(definition, node)
                yield from _last_pass_only(definition, node)


def _labels_after_showing(block: ast.AST, statement: ast.Expr) -> bool:
    if ast.unparse(statement) != "plt.show()":
        return False
    following = dict(pairwise(ast.iter_child_nodes(block))).get(statement)
    return bool(following and re.match(r"plt\.([xy]label|legend)\(", ast.unparse(following)))


def open_end_of(definition: Definition) -> list[Clue]:
    """For a function that was seen to return None, though it has a `return`."""
    body = definition.node.body
    has_return = any(isinstance(node, ast.Return) for node in definition.nodes)
    return (
        [definition.clue("falls_off", body[-1], "")]
        if has_return and not _sure_return(body)
        else []
    )


def _is_used_whole(definition: Definition, parent: ast.AST | None) -> bool:
    match parent:
        case ast.Assign([ast.Name(word)]):
            taken_apart = (
                node.value
                for node in definition.nodes
                if isinstance(node, ast.Subscript | ast.Assign)
            )
            return all(getattr(value, "id", "") != word for value in taken_apart)
    return isinstance(parent, ast.BinOp | ast.Return | ast.Compare | ast.AugAssign)


def _sure_return(block: list[ast.stmt]) -> ast.Return | None:
    for node in block:
        if isinstance(node, ast.Return):
            return node
        if (
            isinstance(node, ast.If)
            and _sure_return(node.body)
            and (last := _sure_return(node.orelse))
        ):
            return last
    return None


def _goes_round(loop: ast.AST) -> bool:
    return any(isinstance(node, ast.Continue) for node in ast.walk(loop))


def _changes_while_looping(definition: Definition, loop: ast.For | ast.While) -> Iterator[Clue]:
    looped = getattr(getattr(loop, "iter", None), "id", None)
    for node in ast.walk(loop) if looped else ():
        match node:
            case ast.Call(ast.Attribute(ast.Name(word), "remove" | "pop")) if word == looped:
                yield definition.clue("shrinks_while_looping", node, word)


def _last_pass_only(definition: Definition, loop: ast.For | ast.While) -> Iterator[Clue]:
    """A total that is started before a loop, and that each pass replaces without reading it."""
    inside = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    if any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop)):
        return
    started = set()
    for node in definition.nodes:
        match node:
            case ast.Assign([ast.Name(word)], ast.Constant(0 | 1)) if node.lineno < loop.lineno:
                started.add(word)
    for node in loop.body:
        match node:
            case ast.Assign([ast.Name(word)]) if word in started:
                if sum(each.id == word for each in inside) == 1:
                    yield definition.clue("last_pass_only", node, word)


def _unused_parameters(definition: Definition) -> Iterator[Clue]:
    read = {node.id for node in definition.reads}
    read |= {getattr(n.target, "id", "") for n in definition.nodes if isinstance(n, ast.AugAssign)}
    unused = [word for word in definition.parameters if word not in read]
    outside = [node for node in definition.reads if definition.is_global_data(node.id)]
    if unused and outside:
        yield definition.clue("global_for_parameter", outside[0], other=unused[0])
    elif unused and not read & {"locals", "eval"}:
        yield definition.clue("unused", definition.node, unused[0])
    for node in definition.node.body:
        match node:
            case ast.Assign([ast.Name(word)]) if word not in read and word != "_":
                yield definition.clue("unused_variable", node, word)
            case ast.Assign([ast.Name(word)]) if word in definition.parameters:
                earlier = any(
                    n.id == word and n.lineno <= (node.end_lineno or 0) for n in definition.reads
                )
                if not earlier:
                    yield definition.clue("overwritten", node, word)
