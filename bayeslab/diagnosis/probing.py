"""The side of a diagnosis that runs beside the student's code, as a job's reader."""

import ast
import builtins
import time
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from bayeslab.diagnosis.definitions import Definition, definitions_behind
from bayeslab.diagnosis.habits import habits_in
from bayeslab.diagnosis.search import Codes, Search, running
from bayeslab.diagnosis.syntax_trees import TOOLS
from bayeslab.diagnosis.trials import Trials, compiled
from bayeslab.sandbox.wire import Fault

READER = f"from {__name__} import read"


class Inquiry(Struct):
    """A part's survey comes before its search, which goes on from where that left off."""

    asks_for: Literal["habits", "survey", "search"]
    part: str
    cells: list[tuple[str, int]] = []
    graded: list[str] = []
    fault: Fault | None = None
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


def _may_run_away(definition: Definition) -> bool:
    return any(isinstance(node, ast.While | ast.For) for node in definition.nodes)


def _answer(subject: Any, inquiry: Inquiry) -> Any:
    if inquiry.asks_for == "search":
        trials, definitions = _surveyed.pop(inquiry.part)
        search = Search(trials, definitions, inquiry.required, inquiry.seconds)
        found = search.run(inquiry.known_right)
        _repairs[inquiry.part] = [codes for _, codes in found]
        return [repair for repair, _ in found]
    cells = {number: source for source, number in inquiry.cells}
    definitions = definitions_behind(subject, cells, inquiry.graded)
    if inquiry.asks_for == "habits":
        return list(habits_in(definitions, inquiry.fault, "\n".join(cells.values())))
    trials = Trials(subject, inquiry.cases, inquiry.wants, inquiry.in_place)
    # Compiled anew, or the sandbox would end the process on seeing an endless loop.
    with running({each.function: code for each in definitions if (code := compiled(each))}):
        trials.survey(inquiry.seconds, any(map(_may_run_away, definitions)))
    _surveyed[inquiry.part] = trials, definitions
    return trials.unedited
