"""Finds an exercise's parts: the declared ones in its grader, and those that plain tests grade."""

import ast
import re
from collections import Counter
from collections.abc import Collection
from copy import copy
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab.errors import PackError
from bayeslab.pack.modules import run_module
from bayeslab.parts.base import Part

if TYPE_CHECKING:
    from bayeslab.pack.exercises import Exercise

OUR_MARKS = ("points", "seconds")


def parts_of(exercise: "Exercise") -> dict[str, Part]:
    """In the stub's order. Every test belongs to one of them, or it is an error."""
    slots = exercise.stub.slots
    for path in (exercise.grader_path, *exercise.hidden_test_paths):
        _refuse_shadowed_tests(path.name, path.read_bytes())
    parts = {}
    for name, declared in exercise.grader.items():
        if isinstance(declared, Part) and name.startswith("test_"):
            part = parts[name.removeprefix("test_")] = copy(declared)
            part.id = name.removeprefix("test_")
        elif isinstance(declared, Part) and hasattr(declared, "test"):
            raise PackError(f"{exercise.name}: {name} would never run. Call it test_PART.")
    parts |= _tested_parts(exercise, declared=set(parts))
    # A student's copy has no hidden tests, so only its key knows every part.
    lacking = set(exercise.part_ids) - set(parts) if exercise.reference_path.exists() else set()
    if odd := lacking | set(parts) - set(exercise.part_ids):
        raise PackError(
            f"{exercise.name}: the stub and the grader disagree about {', '.join(sorted(odd))}."
            " Each function, class or variable to write needs a test_NAME, and the reverse."
        )
    for part in parts.values():
        if part.written_as not in ("either", slots[part.id].written_as):
            raise PackError(
                f"{exercise.name}: test_{part.id} grades a {part.written_as}, and the stub asks for"
                f" a {slots[part.id].written_as}. Use ask() for variables only."
            )
        if unknown := set(part.builds_on) - set(exercise.part_ids):
            raise PackError(f"{exercise.name}: {part.id} builds on {unknown.pop()}, not a part.")
    return {name: parts[name] for name in exercise.part_ids if name in parts}


def _refuse_shadowed_tests(file_name: str, source: bytes) -> None:
    names = re.findall(rb"^(?:def |class )?((?:test|Test)\w*)\s*[(:=]", source, re.MULTILINE)
    for name, count in Counter(names).items():
        if count > 1 and _defined_twice(name.decode(), source):
            raise PackError(f"{file_name} has {count} tests called {name.decode()}. Only one runs.")


def _defined_twice(name: str, source: bytes) -> bool:
    bound = [
        getattr(node, "name", None) or ast.unparse(node).partition(" ")[0]
        for node in ast.parse(source).body
    ]
    return bound.count(name) > 1


def _tested_parts(exercise: "Exercise", declared: set[str]) -> dict[str, Part]:
    def tests_in(paths: list[Path], given: Collection[str]) -> dict[Path, list[str]]:
        return {path: names for path in paths if (names := _plain_tests(path, given))}

    plain = [n for n, value in exercise.grader.items() if not isinstance(value, Part)]
    public = {}
    if exercise.names_in_tests or any(name.lower().startswith("test") for name in plain):
        public = tests_in([exercise.grader_path], [f"test_{part}" for part in declared])
    hidden = tests_in(exercise.hidden_test_paths, exercise.part_ids)
    if not public and not hidden:
        return {}
    from bayeslab.parts.tested import HIDDEN, PUBLIC, PlainTest, Suites, TestedPart

    suites = Suites(
        {PUBLIC: public, HIDDEN: hidden},
        lambda path, tree: run_module(path, tree, exercise.classic_numbers),
    )
    with exercise.at_home():
        tests = suites.tests(exercise.classic_files)
    owned: dict[str, list[PlainTest]] = {}
    for test in tests:
        part = _owner(test.function, exercise.part_ids)
        if part is None or part in declared:
            raise PackError(
                f"{exercise.name}: the stub and the grader disagree about {test.function}, which"
                " would earn nothing. A plain test is called test_PART or test_PART_anything, after"
                " a part that has no declared test. The stub leaves each part as `PART = ...`, or"
                " ends it in `raise NotImplementedError`."
            )
        if any(test.item.get_closest_marker(mark) for mark in ("skip", "skipif", "xfail")):
            raise PackError(f"{exercise.name}: {test.function} may be skipped, so it can't grade.")
        for mark in test.item.iter_markers():
            if mark.name not in OUR_MARKS and (meant := get_close_matches(mark.name, OUR_MARKS)):
                raise PackError(f"{test.function} is marked {mark.name}. Did you mean {meant[0]}?")
        owned.setdefault(part, []).append(test)
    parts: dict[str, Part] = {}
    for name, own in owned.items():
        slot = exercise.stub.slots[name]
        parts[name] = TestedPart(suites, own, slot.written_as, slot.methods)
        parts[name].id = name
    return parts


def _plain_tests(path: Path, others: Collection[str]) -> list[str]:
    """What pytest would run, less the helpers that the file itself uses, like `test_statistic`."""
    tree = ast.parse(path.read_bytes())
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    tests = []
    for node in tree.body:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if name.startswith("test"):
                asks = "submission" in [parameter.arg for parameter in node.args.args]
                tests += [name] * (asks or (name.startswith("test_") and name not in used))
            case ast.FunctionDef(name, given) if "submission" in [each.arg for each in given.args]:
                if name not in used and "fixture" not in " ".join(
                    map(ast.unparse, node.decorator_list)
                ):
                    raise PackError(f"{path.name}: {name} would never run. Call it test_PART.")
            case ast.ClassDef(name, bases) if "def test" in ast.unparse(node):
                is_unittest = any("TestCase" in ast.unparse(base) for base in bases)
                has_init = any(getattr(inner, "name", "") == "__init__" for inner in node.body)
                if name.startswith("Test") and not (is_unittest or has_init):
                    tests.append(name)
                elif name not in used:
                    raise PackError(
                        f"{path.name}: {name} would never run. Call a class of tests TestPART, and"
                        " give it no __init__ and no unittest.TestCase."
                    )
            case ast.Assign([ast.Name(name)]) if name.startswith("test_") and name not in used:
                tests.append(name)
    tests = [name for name in tests if name not in others]
    for node in tree.body:
        if getattr(node, "name", None) in tests:
            _refuse_idle_checks(path, node)
    return tests


def _refuse_idle_checks(path: Path, test: ast.stmt) -> None:
    waiting: list[ast.AST] = [test]
    for node in waiting:
        match node:
            case ast.Return(ast.Compare() | ast.BoolOp() | ast.Call()):
                raise PackError(f"{path.name}, line {node.lineno}: use `assert`, not `return`.")
            case ast.Assert(ast.Tuple([_, *_])):
                raise PackError(
                    f"{path.name}, line {node.lineno}: a tuple is always true, so this can't fail."
                    " Take the brackets away."
                )
            case ast.FunctionDef(name) if not name.startswith("test"):
                pass  # a helper or a fixture
            case _:
                waiting += ast.iter_child_nodes(node)


def _owner(test: str, parts: list[str]) -> str | None:
    """The longest part that a test, or else its class, is named after."""
    for name in reversed(test.split("::")):
        if (exact := name.removeprefix("test_").rpartition("__")[0]) in parts:
            return exact
        words = _words(name)[1:]
        fitting = [part for part in parts if words[: len(_words(part))] == _words(part)]
        if fitting:
            return max(fitting, key=lambda part: (len(_words(part)), part in name))
    return None


def _words(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower().split("_")
