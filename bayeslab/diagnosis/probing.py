"""The side of a diagnosis that runs beside the student's code, as a job's reader."""

import ast
import builtins
import time
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from bayeslab.diagnosis.definitions import Clue, Definition, definitions_behind
from bayeslab.diagnosis.habits import habits_in, open_end_of
from bayeslab.diagnosis.narrowing import Narrowing
from bayeslab.diagnosis.search import Search, Searched
from bayeslab.diagnosis.syntax_trees import TOOLS
from bayeslab.diagnosis.trials import Codes, Trials, compiled, running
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
    seconds: float = 0
    mended: dict[str, int] = {}  # earlier parts, and which of their repairs to run with


_surveyed: dict[str, tuple[Trials, list[Definition]]] = {}
_repairs: dict[str, list[Codes]] = {}


def read(subject: Any, _: list[Any], options: dict[str, Any]) -> Any:
    """The answer, and the time that it took."""
    inquiry, started, earlier = msgspec.convert(options, Inquiry), time.thread_time(), Codes()
    for part, choice in inquiry.mended.items():
        for codes in _repairs.get(part, [])[choice : choice + 1]:
            earlier |= codes
    setattr(builtins, TOOLS, np)
    try:
        with running(earlier):
            answer = _answer(subject, inquiry)
    finally:
        delattr(builtins, TOOLS)
    return [msgspec.to_builtins(answer), time.thread_time() - started]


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


def _may_run_away(definition: Definition) -> bool:
    return any(isinstance(node, ast.While | ast.For) for node in definition.nodes)


def _answer(subject: Any, inquiry: Inquiry) -> Any:
    if inquiry.asks_for == "search":
        trials, definitions = _surveyed.pop(inquiry.part)
        doubtful = set(inquiry.graded) - set(inquiry.passed)
        narrowing = Narrowing(trials, definitions, inquiry.passed, doubtful)
        search = Search(trials, definitions, narrowing, inquiry.required, inquiry.seconds)
        found = search.run(inquiry.known_right)
        _repairs[inquiry.part] = [codes for _, codes in found]
        return Searched([repair for repair, _ in found], narrowing.clues(search.tried_small_edits))
    cells = {number: source for source, number in inquiry.cells}
    definitions = definitions_behind(subject, cells, inquiry.graded)
    if definitions:  # a helper that serves a right part is taken to be right
        names = definitions[0].function.__globals__
        behind = (definitions_behind(names.get(p), cells, inquiry.graded) for p in inquiry.passed)
        trusted = {each.function for found in behind for each in found} if definitions[1:] else ()
        definitions[1:] = [each for each in definitions[1:] if each.function not in trusted]
    if inquiry.asks_for == "habits":
        habits = habits_in(definitions, inquiry.fault, "\n".join(cells.values()))
        ends = open_end_of(definitions[0]) if definitions and inquiry.gave_none else []
        return [*habits, *ends, *_only_line(definitions, inquiry)]
    trials = Trials(subject, inquiry.cases, inquiry.wants, inquiry.in_place)
    # Compiled anew, or the sandbox would end the process on seeing an endless loop.
    with running({each.function: code for each in definitions if (code := compiled(each))}):
        trials.survey(inquiry.seconds, any(map(_may_run_away, definitions)))
    for each in definitions:
        each.kinds = trials.kinds.get(each.node.name, {})
        each.wanted_texts = sorted({want for want in inquiry.wants if isinstance(want, str)})
    _surveyed[inquiry.part] = trials, definitions
    return trials.unedited
