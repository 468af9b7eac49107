"""The side of a diagnosis that runs beside the student's code, as a job's reader."""

import ast
import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from bayeslab.diagnosis.definitions import Clue, Definition, definitions_behind
from bayeslab.diagnosis.habits import habits_in, open_end_of
from bayeslab.diagnosis.narrowing import Narrowing
from bayeslab.diagnosis.planning import Plan
from bayeslab.diagnosis.remembering import Memory
from bayeslab.diagnosis.search import Search, Searched
from bayeslab.diagnosis.syntax_trees import MEMORY, TOOLS
from bayeslab.diagnosis.trials import Codes, Trials, offering, recompiled, running
from bayeslab.sandbox.own_code import modules_in
from bayeslab.sandbox.wire import Fault

READER = f"from {__name__} import read"


class Inquiry(Struct):
    """A part's survey comes before its search, which goes on from where that left off."""

    asks_for: Literal["habits", "survey", "search"]
    part: str
    cells: list[tuple[str, int]] = []
    graded: list[str] = []
    passed: list[str] = []
    fault: Fault | None = None
    gave_none: bool = False
    cases: list[list[Any]] = []
    wants: list[Any] = []
    in_place: bool = False
    required: list[int] = []
    known_right: list[int] = []
    seconds: float = 0  # after which nothing new is begun
    most_seconds: float = 0  # after which what was begun is dropped
    patience: float = 0  # for one call of a function that is known to end
    mended: dict[str, int] = {}  # earlier parts, and which of their repairs to run with


class Surveyed(NamedTuple):
    trials: Trials
    definitions: list[Definition]
    trusted: list[Definition]  # helpers that serve a right part
    memory: Memory


_surveyed: dict[str, Surveyed] = {}
_repairs: dict[str, list[Codes]] = {}


def read(subject: Any, _: list[Any], options: dict[str, Any]) -> Any:
    """The answer, and the time that it took."""
    inquiry, started, earlier = msgspec.convert(options, Inquiry), time.thread_time(), Codes()
    for part, choice in inquiry.mended.items() if inquiry.asks_for != "habits" else ():
        for codes in _repairs.get(part, [])[choice : choice + 1]:
            earlier |= codes
    with (
        _without_collecting(),
        offering(TOOLS, np),
        offering(MEMORY, lambda function: function),
        running(earlier),
    ):
        answer = _answer(subject, inquiry)
    return [msgspec.to_builtins(answer), time.thread_time() - started]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A trial is stopped by an exception, which must not land in some object's finalizer."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _only_line(definitions: list[Definition], inquiry: Inquiry) -> list[Clue]:
    """The line of a function that has no other, and relies on nothing that may be wrong."""
    if len(definitions) != 1:
        return []
    [own] = definitions
    body = own.node.body[ast.get_docstring(own.node) is not None :]
    doubtful = set(inquiry.graded) - set(inquiry.passed)
    if len(body) != 1 or not isinstance(body[0], ast.Return):
        return []
    relies = any(read.id in doubtful or own.is_global_data(read.id) for read in own.reads)
    return [] if relies else [own.clue("only_line", body[0])]


def _helpers_lines(definitions: list[Definition]) -> list[Clue]:
    return [
        Clue("helper", helper.cell, line)
        for helper in definitions[1:]
        for line in helper.line_numbers
    ]


def _calls_of_modules(definitions: list[Definition], inquiry: Inquiry) -> Iterator[Clue]:
    modules = set(map(id, modules_in(Path.cwd())))
    for definition in definitions if modules else ():
        names = definition.function.__globals__
        for read in definition.reads:
            value = names.get(read.id) if read.id not in inquiry.passed else None
            home = (
                vars(value) if type(value) is ModuleType else getattr(value, "__globals__", names)
            )
            if home is not names and id(home) in modules:
                yield definition.clue("module", read, read.id)


def _may_run_away(definition: Definition) -> bool:
    return any(isinstance(node, ast.While | ast.For) for node in definition.nodes)


def _answer(subject: Any, inquiry: Inquiry) -> Any:
    stop_at = time.thread_time() + inquiry.most_seconds
    if inquiry.asks_for == "search":
        _surveyed[inquiry.part].trials.stop_at = stop_at
        return _search(_surveyed.pop(inquiry.part), inquiry)
    definitions, trusted = _definitions(subject, inquiry)
    if inquiry.asks_for == "habits":
        code = "\n".join(source for source, _ in inquiry.cells)
        habits = habits_in(definitions, inquiry.fault, code)
        ends = open_end_of(definitions[0]) if definitions and inquiry.gave_none else []
        places = [*_only_line(definitions, inquiry), *_helpers_lines(definitions)]
        return [*habits, *ends, *places, *_calls_of_modules(definitions, inquiry)]
    trials = Trials(subject, inquiry.cases, inquiry.wants, inquiry.in_place)
    trials.stop_at = stop_at
    memory = Memory(every := definitions + trusted)
    # Compiled anew, or the sandbox would end the process on seeing an endless loop.
    with offering(MEMORY, memory), running(recompiled(every)):
        trials.survey(inquiry.seconds, any(map(_may_run_away, definitions)), inquiry.patience)
    for each in every:
        each.kinds = trials.kinds.get(each.node.name, {})
        each.wanted_texts = sorted({want for want in inquiry.wants if isinstance(want, str)})
    _surveyed[inquiry.part] = Surveyed(trials, definitions, trusted, memory)
    return trials.unedited


def _definitions(subject: Any, inquiry: Inquiry) -> tuple[list[Definition], list[Definition]]:
    """The function with its doubtful helpers, and the helpers that serve a right part."""
    cells = {number: source for source, number in inquiry.cells}
    found = definitions_behind(subject, cells, inquiry.graded)
    trusted: set[FunctionType] = set()
    for part in set(inquiry.graded) - {inquiry.part} if found[1:] else ():
        other = found[0].function.__globals__.get(part)
        used = {each.function for each in definitions_behind(other, cells, inquiry.graded)[1:]}
        trusted |= used if part in inquiry.passed else set()
        for helper in found[1:]:
            helper.serves_wrong_part |= helper.function in used and part not in inquiry.passed
    return (
        [each for each in found if each.function not in trusted],
        [each for each in found if each.function in trusted],
    )


def _search(surveyed: Surveyed, inquiry: Inquiry) -> Searched:
    trials, definitions, trusted, memory = surveyed
    if not definitions:
        return Searched([], [])
    doubtful = set(inquiry.graded) - set(inquiry.passed)
    narrowing = Narrowing(trials, definitions, inquiry.passed, doubtful)
    plan = Plan(trials, definitions, trusted, narrowing, inquiry.seconds)
    with offering(MEMORY, memory), running(recompiled(definitions + trusted)), trials.timed():
        search = Search(trials, plan, memory, inquiry.required, inquiry.known_right)
        found = search.run()
    _repairs[inquiry.part] = [codes for _, codes in found]
    return Searched([repair for repair, _ in found], narrowing.clues(plan.tried_small_edits))
