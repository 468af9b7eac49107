"""Wrong functions that several students wrote alike, so that one search serves them all."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.diagnosis.patterns import SHOWN
from bayeslab.parts.faults import clipped, locate
from bayeslab.reports.outlines import Outline, outline_of
from bayeslab.reports.similarity.structure import Function, functions
from bayeslab.results import WRONG, ExerciseResult, Location, PartResult
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

MENTION = re.compile(r"`([^`]*)`|\b(?:cell \d+, )?line \d+")


class WrongFunction(NamedTuple):
    """Its `pieces` are the names and expressions in it and in its helpers, each with its place."""

    likeness: Hashable  # equal for code with the same outline that behaves in the same way
    verdict: PartResult
    pieces: list[tuple[Location | None, str]]
    local_names: set[str]


def wrong_functions(work: Work, result: ExerciseResult) -> list[WrongFunction]:
    """Those that share no code with another wrong part, whose search would bear on theirs."""
    code = {each.name: each for each in functions(cell.source for cell in work.cells)}
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"\bimport .*", work.code))))
    wrong = [part for part in result.parts if part.status in WRONG]
    try:
        needs = {p.id: _outlines(p.id, code, imported) for p in wrong if not p.carried_from}
    except (SyntaxError, RecursionError):
        return []
    found = []
    for part in wrong:
        own = needs.get(part.id, {})
        others = {name for other in needs.keys() - {part.id} for name in needs[other]}
        if part.behaviour and own and others.isdisjoint(own):
            shapes = tuple(outline.shape for outline in own.values())
            likeness = (result.exercise, result.version, part.id, part.behaviour, part.points)
            pieces = [piece for name in own for piece in _placed(code[name], own[name], work)]
            names = {name for outline in own.values() for name in outline.local_names}
            found.append(WrongFunction((likeness, shapes), part, pieces, names))
    return found


def borrowed(own: WrongFunction, twin: WrongFunction, explained: PartResult) -> PartResult | None:
    """What was said of `twin`, in this file's own lines and names. None if that can't be done."""
    remark = explained.message.removeprefix(twin.verdict.message).strip()
    place = explained.location if explained.location != twin.verdict.location else None
    pairs = list(zip(twin.pieces, own.pieces, strict=True))
    moved = {theirs.where: ours for (theirs, _), (ours, _) in pairs if theirs and ours}
    # Two functions may have a name in common, so the line that is pointed to decides.
    pairs.sort(key=lambda pair: pair[0][0] != explained.location)
    reworded = {theirs: clipped(ours, 80) for (_, theirs), (_, ours) in reversed(pairs)}

    def our_own(mention: re.Match[str]) -> str:
        if (quoted := mention[1]) is None:
            return moved[mention[0]].where
        is_theirs = quoted in reworded or not twin.local_names.isdisjoint(re.split(r"\W", quoted))
        return f"`{reworded[quoted]}`" if is_theirs or "…" in quoted else mention[0]

    def in_our_words(text: str) -> str:
        return MENTION.sub(our_own, text)

    # A pattern speaks of arguments by the author's names for them, up to the end of its sentence.
    before, *pattern = re.split(rf"({SHOWN}.*?\.(?: |$))", remark)
    try:
        remark = in_our_words(before) + "".join([*pattern[:1], *map(in_our_words, pattern[1:])])
        location = moved[place.where] if place else own.verdict.location
    except KeyError:
        return None
    return replace(
        own.verdict, message=f"{own.verdict.message} {remark}".strip(), location=location
    )


def _outlines(part: str, code: dict[str, Function], imported: set[str]) -> dict[str, Outline]:
    """Of the part's function, and then of those that it calls."""
    needed, found = [part] if part in code else [], {}
    for name in needed:
        found[name] = outline_of(code[name].source, imported)
        needed += sorted((found[name].outer_names & code.keys()) - set(needed))
    return found


def _placed(function: Function, outline: Outline, work: Work) -> list[tuple[Location | None, str]]:
    cell = next(cell for cell in reversed(work.cells) if function.source in cell.source)
    above = cell.source.count("\n", 0, cell.source.rindex(function.source))
    places = {
        line: locate(Fault("exception", cell=cell.number, line=above + line), work)
        for line in outline.lines
    }
    return [(places[line], text) for line, text in outline.pieces]
