"""Pairs of students who share unusual code, and code that matches the reference."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import isqrt

import numpy as np
from scipy import sparse

from bayeslab.reports.similarity.structure import Function, fingerprints

LARGEST_RING = 50
# Sizes are counts of fingerprints. A line of NumPy makes about ten.
ENOUGH = 40  # unusual and shared, when the two files are also alike as a whole
ALIKE = 0.75
PLENTY = 120  # unusual and shared, whatever else the files hold
REFERENCE_SHARE = 0.9


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    unusual: int  # shared fingerprints that few others have
    alike: float  # the share of the shorter work that is also in the longer
    functions: list[tuple[Function, Function]]  # where they are


@dataclass(frozen=True)
class ReferenceMatch:
    student: str
    alike: float
    functions: list[tuple[Function, Function]]  # the student's, and the reference's


def similar_pairs(
    work: Mapping[str, list[Function]], starter: list[Function], reference: list[Function]
) -> list[Pair]:
    """Strongest first. What the reference also does counts as the usual way, never as unusual."""
    students = sorted(work)
    given = fingerprints(starter)
    written = [fingerprints(work[student]) - given for student in students]
    holders = Counter(mark for marks in written for mark in marks)
    few = min(LARGEST_RING, max(2, isqrt(len(students))))
    rare = {mark for mark, count in holders.items() if 2 <= count <= few} - fingerprints(reference)
    unusual = [marks & rare for marks in written]

    pairs = []
    for i, j, count in _overlaps(unusual):
        alike = len(written[i] & written[j]) / min(len(written[i]), len(written[j]))
        if alike >= ALIKE or count >= PLENTY:
            first, second = students[i], students[j]
            shared = _counterparts(work[first], work[second], unusual[i] & unusual[j])
            pairs.append(Pair(first, second, count, alike, shared))
    return sorted(pairs, key=lambda pair: (-pair.unusual, pair.first, pair.second))


def reference_matches(
    work: Mapping[str, list[Function]], starter: list[Function], reference: list[Function]
) -> list[ReferenceMatch]:
    """Students with nearly all of the reference, where it is too long to hit on by chance."""
    telling = fingerprints(reference) - fingerprints(starter)
    if len(telling) < ENOUGH:
        return []
    matches = []
    for student, code in sorted(work.items()):
        shared = fingerprints(code) & telling
        if (alike := len(shared) / len(telling)) >= REFERENCE_SHARE:
            matches.append(ReferenceMatch(student, alike, _counterparts(code, reference, shared)))
    return matches


def _overlaps(sets: list[frozenset[int]]) -> list[tuple[int, int, int]]:
    """(i, j, size of the intersection) where that is large enough, without visiting every pair."""
    columns: dict[int, int] = {}
    indices = [columns.setdefault(mark, len(columns)) for marks in sets for mark in marks]
    if not indices:
        return []
    starts = np.cumsum([0, *map(len, sets)])
    table = sparse.csr_array((np.ones(len(indices), np.int32), indices, starts))
    shared = sparse.triu(table @ table.T, k=1).tocoo()
    keep = shared.data >= ENOUGH
    found = (values[keep].tolist() for values in (shared.row, shared.col, shared.data))
    return list(zip(*found, strict=True))


def _counterparts(
    ours: list[Function], theirs: list[Function], marks: frozenset[int]
) -> list[tuple[Function, Function]]:
    """Each function that holds some of the marks, beside the other side's nearest one."""
    pairs = []
    for function in ours:
        if held := function.prints & marks:
            overlap = [(len(other.prints & held), other.name == function.name) for other in theirs]
            pairs.append((function, theirs[overlap.index(max(overlap))]))
    return pairs
