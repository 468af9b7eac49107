"""The side of a diagnosis that runs beside the student's code, as a job's reader."""

import builtins
import time
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from bayeslab.diagnosis.definitions import definitions_behind
from bayeslab.diagnosis.habits import habits_in
from bayeslab.diagnosis.search import Codes, Search, running
from bayeslab.diagnosis.syntax_trees import TOOLS
from bayeslab.diagnosis.trials import Trials
from bayeslab.sandbox.wire import Fault

READER = f"from {__name__} import read"


class Inquiry(Struct):
    """With no cases it asks for habits, and with cases for repairs."""

    part: str
    cells: list[tuple[str, int]]
    graded: list[str]
    fault: Fault | None = None
    cases: list[list[Any]] = []
    wants: list[Any] = []
    required: list[int] = []
    known_right: list[int] = []
    in_place: bool = False
    seconds: float = 0
    mended: dict[str, int] = {}  # earlier parts, and which of their repairs to run with


_repairs: dict[str, list[Codes]] = {}


def read(subject: Any, _: list[Any], options: dict[str, Any]) -> Any:
    inquiry = msgspec.convert(options, Inquiry)
    cells = {number: source for source, number in inquiry.cells}
    definitions = definitions_behind(subject, cells, inquiry.graded)
    if not inquiry.cases:
        return msgspec.to_builtins(
            list(habits_in(definitions, inquiry.fault, "\n".join(cells.values())))
        )
    started, earlier = time.thread_time(), Codes()
    for part, choice in inquiry.mended.items():
        for codes in _repairs.get(part, [])[choice : choice + 1]:
            earlier |= codes
    trials = Trials(subject, inquiry.cases, inquiry.wants, inquiry.in_place)
    setattr(builtins, TOOLS, np)
    try:
        with running(earlier):
            search = Search(trials, definitions, inquiry.required, inquiry.seconds)
            found = search.run(inquiry.known_right)
    finally:
        delattr(builtins, TOOLS)
    _repairs[inquiry.part] = [codes for _, codes in found]
    return msgspec.to_builtins([[repair for repair, _ in found], time.thread_time() - started])
