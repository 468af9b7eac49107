"""Wrong functions that several students wrote alike, so that one search serves them all."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.parts.faults import locate
from bayeslab.reports.part_code import needed_by
from bayeslab.reports.similarity.structure import Function, functions
from bayeslab.results import ExerciseResult, Location, PartResult
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

PLACE = re.compile(r"\b(?:cell \d+, )?line \d+")


class WrongFunction(NamedTuple):
    likeness: Hashable  # equal for the same text that behaves in the same way
    verdict: PartResult
    places: list[Location | None]  # of each of its lines, and its helpers', in this file


def wrong_functions(work: Work, result: ExerciseResult) -> list[WrongFunction]:
    """Those that share no code with another wrong part, whose search would bear on theirs."""
    code = functions(cell.source for cell in work.cells)
    wrong = [part for part in result.parts if part.status in ("failed", "error", "timeout")]
    needs = {part.id: needed_by([part.id], code) for part in wrong if not part.carried_from}
    found = []
    for part in wrong:
        own = needs.get(part.id, [])
        others = {each.name for name in needs.keys() - {part.id} for each in needs[name]}
        if part.behaviour and own and others.isdisjoint(each.name for each in own):
            text = tuple(each.source for each in own)
            places = [place for each in own for place in _places(each, work)]
            likeness = (result.exercise, result.version, part.id, part.behaviour, part.points, text)
            found.append(WrongFunction(likeness, part, places))
    return found


def borrowed(own: WrongFunction, twin: WrongFunction, explained: PartResult) -> PartResult | None:
    """What was said of `twin`, with this file's line numbers. None if it names any other line."""
    pairs = zip(twin.places, own.places, strict=True)
    moved = {theirs.where: ours for theirs, ours in pairs if theirs and ours}
    remark = explained.message.removeprefix(twin.verdict.message).strip()
    place = explained.location if explained.location != twin.verdict.location else None
    if not moved.keys() >= {*PLACE.findall(remark), *([place.where] if place else [])}:
        return None
    remark = PLACE.sub(lambda found: moved[found[0]].where, remark)
    return replace(
        own.verdict,
        message=f"{own.verdict.message} {remark}".strip(),
        location=moved[place.where] if place else own.verdict.location,
    )


def _places(function: Function, work: Work) -> list[Location | None]:
    cell = next(cell for cell in reversed(work.cells) if function.source in cell.source)
    first = cell.source.count("\n", 0, cell.source.rindex(function.source)) + 1
    lines = range(first, first + function.source.count("\n") + 1)
    return [locate(Fault("exception", cell=cell.number, line=line), work) for line in lines]
