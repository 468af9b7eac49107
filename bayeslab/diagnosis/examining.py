"""Puts the questions about one wrong function to the sandbox, and chooses what to say."""

import time
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from bayeslab.diagnosis import sentences
from bayeslab.diagnosis.definitions import Clue
from bayeslab.diagnosis.outside_functions import Remark
from bayeslab.diagnosis.patterns import Observed, pattern_in
from bayeslab.diagnosis.probing import READER, Inquiry
from bayeslab.diagnosis.search import Searched
from bayeslab.diagnosis.trials import NO_RESULT, TOO_LONG
from bayeslab.judge.phrasing import EARLIER_FIRST
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import Part
from bayeslab.parts.cases import ORDINARY, Case
from bayeslab.parts.function import FunctionPart
from bayeslab.results import WRONG, PartResult
from bayeslab.sandbox.session import Conversation, Errand
from bayeslab.sandbox.watch import TICK
from bayeslab.sandbox.wire import Call, Fault, Job

T = TypeVar("T")

ALL_SECONDS = 0.7  # of CPU time, for all the parts of one result
GRACE_SECONDS = 0.04  # to finish what was begun, and as much again to report it
SURVEY_SECONDS = 0.06
PATIENCE = 0.35  # the share of the time left that a slow function's first call may take
ERROR_SECONDS = 0.5  # for the one call that shows an error


@dataclass
class Shared:
    """What the parts of one result have in common."""

    waiting: set[str]  # the parts that have yet to be searched
    passed: list[str]
    seconds_left: float = ALL_SECONDS
    mended: dict[str, int] = field(default_factory=dict)
    mends: list[tuple[Clue, Remark]] = field(default_factory=list)  # what was said of each

    @property
    def most_seconds(self) -> float:
        return max(self.seconds_left, 0) + GRACE_SECONDS


class Examination:
    def __init__(self, run: GradingRun, work: Conversation, part: Part, shared: Shared) -> None:
        self._work, self._part, self._shared, self._file = work, part, shared, run.work
        self._key = run.grader.shown_key_of(part.id)
        cells = [(cell.source, cell.number) for cell in run.work.cells] if run.work else []
        self._inquiry = Inquiry(
            "habits", part.id, cells, list(run.parts), shared.passed, mended=shared.mended
        )
        self._habits: list[Clue] = []
        self._narrowed: list[Clue] = []

    def remark(self, result: PartResult) -> Remark | None:
        # With no time left the code is only read.
        has_time = self._shared.seconds_left > 0
        part, cases = self._part, self._cases(edges_first=result.points > 0) * has_time
        values: list[Any] = []
        if isinstance(part, FunctionPart) and result.status in WRONG and has_time:
            self._shared.waiting.discard(part.id)
            values = self._survey(part, cases, ends=result.status != "timeout")
        # A plot or a simulation is slow, and is run again only to see its error.
        failing = [case for case, value in zip(cases, values, strict=False) if value in NO_RESULT]
        failing = failing if values else cases * (result.status != "failed")
        fault = self._fault_on(failing[0]) if failing and result.status != "timeout" else None
        if fault and (
            fault.cause in ("missing", "signature") or fault.missing_library or fault.missing_file
        ):
            return None
        gave_none = None in values or bool(result.example and result.example.got[:4] == "None")
        self._habits = self._ask(list[Clue], fault=fault, gave_none=gave_none) or []
        if (
            remark := self._first_of(self._habits, sentences.CERTAIN)
        ) or result.status not in WRONG:
            return remark
        calls = [
            Observed(case.arguments, got, case.want, self._is_right(got, case), got in NO_RESULT)
            for case, got in zip(cases, values, strict=False)
        ]
        if calls and all(call.is_right for call in calls):
            return self._mended_helper()
        mended = self._shared.mended.keys() & self._work.evidence.reaches.get(part.id, ())
        if EARLIER_FIRST in result.message and not mended:
            return None  # an edit here could only work around the other part
        if (
            calls
            and self._shared.seconds_left > 0
            and (remark := self._repaired(cases[: len(calls)], calls))
        ):
            return remark
        clues = [*self._habits, *self._narrowed]
        narrowed, line = self._first_of(clues, sentences.NARROWED) or ("", None)
        if result.mistake in [known.name for known in self._key.mistakes]:
            return narrowed, line  # the author's own words say the rest
        habit, place = self._first_of(self._habits, sentences.LIKELY) or ("", None)
        is_only_slow = TOO_LONG in values and result.status != "timeout"
        said = f"{habit} {pattern_in([] if is_only_slow else calls)}".strip()
        return (said, place) if place else (f"{said} {narrowed}".strip(), line)

    def _cases(self, edges_first: bool) -> list[Case]:
        """The most telling first, since a slow function gets through only a few."""
        cases = sorted([*self._key.cases, *self._key.small], key=lambda c: (c.kind, c.size))
        kinds = (list(group) for _, group in groupby(cases, key=lambda case: case.kind))
        return [c for row in zip_longest(*kinds) for c in row if c] if edges_first else cases

    def _is_right(self, got: Any, case: Case) -> bool:
        assert isinstance(self._part, FunctionPart)
        return got not in NO_RESULT and not self._part.mismatch(got, case.want, case)

    def _survey(self, part: FunctionPart, cases: list[Case], ends: bool) -> list[Any]:
        values = self._ask(
            list[Any],
            asks_for="survey",
            cases=[list(case.arguments.values()) for case in cases],
            wants=[case.want for case in cases],
            in_place=part.in_place,
            seconds=SURVEY_SECONDS,
            patience=max(self._shared.seconds_left, 0) * PATIENCE * ends,
        )
        return (values or [])[: len(cases)]

    def _fault_on(self, case: Case) -> Fault | None:
        if self._shared.seconds_left <= 0:
            return None
        job = Job(self._part.id, [Call(list(case.arguments.values()), case.seed)])
        started, seconds = time.monotonic(), min(ERROR_SECONDS, self._shared.most_seconds)
        [outcome] = self._work.run(Errand(job, seconds, blames=False))
        self._shared.seconds_left -= min(time.monotonic() - started, seconds + 2 * TICK)
        return outcome.fault

    def _repaired(self, cases: list[Case], calls: list[Observed]) -> Remark | None:
        shared, right = self._shared, [n for n, call in enumerate(calls) if call.is_right]
        required = [n for n, case in enumerate(cases) if case.kind == ORDINARY]
        required = list(range(len(cases))) if set(required) <= set(right) else required
        # An early part gets more than its share, because most searches end long before their time.
        # A part that calls it needs still less, since one mend most likely serves both.
        reaches = self._work.evidence.reaches
        claims = (0.2 if self._part.id in reaches.get(p, ()) else 0.5 for p in shared.waiting)
        seconds = max(shared.seconds_left, 0) / (1 + sum(claims))
        searched = self._ask(
            Searched, asks_for="search", required=required, known_right=right, seconds=seconds
        )
        self._narrowed = searched.narrowed if searched else []
        for number, repair in enumerate(searched.repairs if searched else ()):
            whole = repair.clues and len(repair.values) == len(cases)
            if whole and all(self._is_right(repair.values[n], cases[n]) for n in required):
                shared.mended[self._part.id] = number
                on_all = all(map(self._is_right, repair.values, cases))
                if remark := self._told(repair.clues, on_all):
                    caveat, _ = self._first_of(self._habits, sentences.CAVEATS) or ("", None)
                    remark = f"{remark[0]} {caveat}".strip(), remark[1]
                    shared.mends.append((repair.clues[0], remark))
                return remark
        return None

    def _mended_helper(self) -> Remark | None:
        """For a part that came right when a helper was mended for an earlier one."""
        lines = {(clue.cell, clue.line) for clue in self._habits if clue.kind == "helper"}
        return next((said for at, said in self._shared.mends if (at.cell, at.line) in lines), None)

    def _told(self, edits: list[Clue], on_all: bool) -> Remark | None:
        scope = f"the {'practice' if on_all else 'ordinary'} cases that were tried"
        if len({(edit.cell, edit.line) for edit in edits}) == 1 < len(edits):
            edits = [replace(edits[0], kind="formula")]
        if len(edits) > 1:
            ordered = sorted(edits, key=lambda edit: (edit.cell, edit.line))
            places = [
                place for edit in ordered if (place := sentences.location_of(edit, self._file))
            ]
            several = (sentences.sentence_for_several(places, scope), places[0]) if places else None
            return self._first_of(self._habits, sentences.LIKELY) or several
        [edit] = edits
        remark = self._first_of(edits, sentences.REPAIRS, scope)
        beside = [h for h in self._habits if (h.cell, h.line) == (edit.cell, edit.line)]
        why = self._first_of(beside, sentences.LIKELY)
        if remark and why and (change := sentences.CHANGES.get(edit.kind)):
            return f"{why[0]} {change} there {sentences.MENDS.format(scope=scope)}", remark[1]
        # A new formula can make up for nearly anything, so a sign in the code itself weighs more.
        sign = self._first_of(self._habits, sentences.LIKELY) if edit.kind == "formula" else None
        return sign if sign and sign[1] else remark

    def _first_of(self, found: list[Clue], texts: dict[str, str], scope: str = "") -> Remark | None:
        for clue in found:
            if clue.kind in texts and (place := sentences.location_of(clue, self._file)):
                sentence = sentences.sentence_for(clue, place, texts, scope)
                return sentence, None if clue.kind.startswith("unused") else place
        return None

    def _ask(self, answer: type[T], **fields: Any) -> T | None:
        inquiry = replace(self._inquiry, most_seconds=self._shared.most_seconds, **fields)
        options = msgspec.to_builtins(inquiry, builtin_types=[bytes])
        job = Job(inquiry.part, [Call([], 0)], reader=READER, options=options)
        # A library's compiled code can't be interrupted, so then the process is ended.
        [outcome] = self._work.run(Errand(job, inquiry.most_seconds + GRACE_SECONDS, blames=False))
        try:
            found, seconds = msgspec.convert(outcome.value, tuple[Any, float])
            self._shared.seconds_left -= min(max(0, seconds), ALL_SECONDS)
            return msgspec.convert(found, answer)
        except msgspec.ValidationError:
            is_late = outcome.fault and outcome.fault.cause == "timeout"
            self._shared.seconds_left -= inquiry.most_seconds if is_late else inquiry.seconds
            return None
