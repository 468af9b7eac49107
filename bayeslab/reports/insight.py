"""What a class's results say about the class: what was hard, why, and who needs help."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

import numpy as np
from scipy.special import betaincinv

from bayeslab.course.overrides import verdict_in
from bayeslab.course.policy import is_untouched
from bayeslab.course.records import Student
from bayeslab.course.scores import Standing, State
from bayeslab.reports.behaviours import BehaviourGroups
from bayeslab.reports.pages import lateness_note
from bayeslab.results import UNJUDGED, PartResult

BINS = 10
STRUGGLING_BELOW = 0.5  # of the points, before any late penalty
RETEACH_BELOW = 0.8  # of the class with full marks
RETEACH_AT_MOST = 4
FEWEST_FOR_CORRELATION = 10


@dataclass
class Mistake:
    name: str
    part: "PartStatistics"
    students: list[Student] = field(default_factory=list)
    messages: Counter[str] = field(default_factory=Counter)

    @property
    def message(self) -> str:
        return self.messages.most_common(1)[0][0]


@dataclass
class PartStatistics:
    """Over the students who worked on the exercise and whose part has been judged."""

    id: str
    title: str
    exercise: str  # its title
    statuses: Counter[str] = field(default_factory=Counter)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    credit: "array[float]" = field(default_factory=lambda: array("d"))
    credit_elsewhere: "array[float]" = field(default_factory=lambda: array("d"))
    right: float = 0  # a mark by hand counts for its share, as a rubric has no right and wrong

    def add(self, part: PartResult, by_hand: bool, elsewhere: float) -> None:
        credit = part.points / part.max_points
        self.statuses["partial" if 0 < credit < 1 else part.status] += 1
        self.right += credit if by_hand else credit >= 1
        self.credit.append(credit)
        self.credit_elsewhere.append(elsewhere)

    def add_mistake(self, student: Student, verdict: PartResult) -> None:
        """`verdict` is the grader's own, so that nobody's personal comment is in it."""
        if verdict.mistake and not verdict.carried_from:
            mistake = self.mistakes.setdefault(verdict.mistake, Mistake(verdict.mistake, self))
            mistake.students.append(student)
            mistake.messages[verdict.message] += 1

    @property
    def count(self) -> int:
        return len(self.credit)

    @property
    def share_right(self) -> float:
        return self.right / self.count

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Jeffreys interval, which reaches 0 or 1 when nobody or everybody was right."""
        wrong = self.count - self.right
        low, high = betaincinv(self.right + 0.5, wrong + 0.5, [0.025, 0.975])
        return float(low) if self.right else 0, float(high) if wrong else 1

    @property
    def discrimination(self) -> float | None:
        """The correlation of credit on this part with credit on the others."""
        pair = np.array([self.credit, self.credit_elsewhere])
        if self.count < FEWEST_FOR_CORRELATION or np.ptp(pair, axis=1).min() < 1e-9:
            return None
        return float(np.corrcoef(pair)[0, 1])

    @property
    def leading_mistake(self) -> Mistake | None:
        return max(self.mistakes.values(), key=lambda m: len(m.students), default=None)


@dataclass(frozen=True)
class ClassRow:
    """One student's line in the class table."""

    student: Student
    state: State
    total: float | None
    share: float  # of the points, before any late penalty
    late: bool
    note: str
    scores: list[float | None]  # by exercise; None unless graded


class Insight:
    """Reads the standings once and keeps little of each."""

    def __init__(self, standings: Iterable[Standing]) -> None:
        self.students: list[ClassRow] = []
        self.max_total = 0.0
        self.titles: list[str] = []
        self.behaviours = BehaviourGroups()
        self._parts: dict[str, dict[str, PartStatistics]] = defaultdict(dict)
        for standing in standings:
            self._add(standing)

    def _add(self, standing: Standing) -> None:
        self.max_total = standing.max_total
        self.titles = [item.title for item in standing.items]
        self.students.append(_row(standing))
        judged = []
        for item in standing.items:
            known = self._parts[item.name]
            if not item.result or (item.work and is_untouched(item.work) and not item.marks):
                continue
            for part in item.result.parts:
                if part.id not in known:
                    known[part.id] = PartStatistics(part.id, part.title or part.id, item.title)
                if part.max_points and part.status not in UNJUDGED:
                    judged.append((known[part.id], part, part.id in item.marks))
                work = item.guesses.get(part.id, item.work)
                if part.status != "passed" and work and (own := verdict_in(work, part.id)):
                    known[part.id].add_mistake(standing.student, own)
                    self.behaviours.add(standing.student, work, own)
        earned = sum(part.points for _, part, _ in judged)
        possible = sum(part.max_points for _, part, _ in judged)
        for statistics, part, by_hand in judged:
            rest = possible - part.max_points
            statistics.add(part, by_hand, (earned - part.points) / rest if rest else 0)

    @cached_property
    def exercises(self) -> list[list[PartStatistics]]:
        judged = ([p for p in parts.values() if p.count] for parts in self._parts.values())
        return [parts for parts in judged if parts]

    @cached_property
    def totals(self) -> list[float]:
        return [row.total for row in self.students if row.total is not None]

    @property
    def median(self) -> float | None:
        return median(self.totals) if self.totals else None

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the maximum. Full marks go in the last."""
        tenths = Counter(
            min(BINS - 1, int(round(BINS * total / (self.max_total or 1), 6)))
            for total in self.totals
        )
        return [tenths[index] for index in range(BINS)]

    @property
    def reteach(self) -> list[PartStatistics]:
        hard = (p for parts in self.exercises for p in parts if p.share_right < RETEACH_BELOW)
        # By the interval's top, so that a part which two students reached doesn't lead the list.
        return sorted(hard, key=lambda part: part.interval[1])[:RETEACH_AT_MOST]

    @property
    def mistakes(self) -> list[Mistake]:
        found = (m for parts in self.exercises for part in parts for m in part.mistakes.values())
        return sorted(found, key=lambda mistake: -len(mistake.students))

    @property
    def missing(self) -> list[ClassRow]:
        return [row for row in self.students if row.state == "missing"]

    @property
    def unsettled(self) -> list[ClassRow]:
        return [row for row in self.students if row.state not in ("graded", "missing")]

    @property
    def struggling(self) -> list[ClassRow]:
        graded = (row for row in self.students if row.state == "graded")
        return sorted((r for r in graded if r.share < STRUGGLING_BELOW), key=lambda r: r.share)


def _row(standing: Standing) -> ClassRow:
    return ClassRow(
        student=standing.student,
        state=standing.state,
        total=standing.total,
        share=(standing.earned + standing.penalty) / (standing.max_total or 1),
        late=any(item.lateness.late for item in standing.items),
        note=lateness_note(standing),
        scores=[item.score if item.state == "graded" else None for item in standing.items],
    )
