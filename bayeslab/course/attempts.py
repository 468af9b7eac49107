"""Which of a student's attempts at one exercise counts, and what it comes to."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.credits import credits_in, with_credits
from bayeslab.course.folder import Course
from bayeslab.course.guesses import Guess, counted_guesses, is_same_answer
from bayeslab.course.marks import Mark, apply_marks, marks_of
from bayeslab.course.policy import NEVER, Lateness, Terms, is_untouched, lateness
from bayeslab.course.records import StoredWork
from bayeslab.course.showings import Showings
from bayeslab.course.unread import unread
from bayeslab.results import UNJUDGED, ExerciseResult, PartResult

State = Literal[
    "graded", "missing", "queued", "pending", "grader_error", "needs_libraries", "outdated",
    "unread",
]  # fmt: skip


class ItemStanding(Struct, frozen=True):
    """One exercise or quiz of one student."""

    name: str
    title: str
    state: State
    weight: float
    max_score: float  # with the parts' weights, and before the exercise's
    work: StoredWork | None = None  # the attempt that counts, with the grader's own result
    result: ExerciseResult | None = None  # the same with the guesses that count, and marks
    marks: dict[str, Mark] = {}  # those in force, by part
    lateness: Lateness = Lateness(False)
    attempts: int = 0
    overtaken: bool = False  # a mark was made on other work than that which now counts
    part_weights: dict[str, float] = {}  # those that are not 1
    guesses: dict[str, StoredWork] = {}  # by part, where the answer that counts is in other work
    guess_lateness: dict[str, Lateness] = {}  # of that work
    after_feedback: int = 0  # attempts that don't count, as held feedback had been shown
    guessed_again: bool = False  # an answer was changed after its verdict, which doesn't count

    @property
    def score(self) -> float:
        """As max_score, and before any penalty."""
        return sum(self.part_weights.get(part.id, 1) * part.points for part in self._parts)

    @property
    def earned(self) -> float:
        """Weighted and less the penalty. Only a lower bound unless the state is graded."""
        return self.weight * sum(self.worth(part) * part.points for part in self._parts)

    @property
    def slip_days(self) -> int:
        """None is spent on work that is known to earn nothing."""
        charges = [self.lateness, *self.guess_lateness.values()]
        if self.state == "graded":
            earning = (p for p in self._parts if p.points and self.part_weights.get(p.id, 1))
            charges = [self.guess_lateness.get(part.id, self.lateness) for part in earning]
        return max((charge.slip_days for charge in charges if self.weight), default=0)

    def worth(self, part: PartResult) -> float:
        """What one point in this part adds, after its weight and its penalty."""
        charge = self.guess_lateness.get(part.id, self.lateness)
        return self.part_weights.get(part.id, 1) * (1 - charge.percent / 100)

    @property
    def _parts(self) -> list[PartResult]:
        return self.result.parts if self.result else []


class AttemptChooser:
    """Of one student and assignment."""

    def __init__(
        self, course: Course, terms: Terms, student: str, handed_in: Sequence[StoredWork]
    ) -> None:
        self.course, self.terms, self.handed_in = course, terms, handed_in
        self.policy = terms.assignment
        # A mark goes with the file that it was made on, if that is withdrawn or is another's.
        marks, files = marks_of(course, self.policy, student), {w.content for w in handed_in}
        self.marks = marks._replace(
            made=[
                mark
                for mark in marks.made
                if mark.digest in files or mark.answer or None in (mark.digest, mark.points)
            ]
        )
        self.credits = credits_in(course, self.policy)
        self.showings = Showings(course, terms, student)
        several = len({work.submission.id for work in handed_in}) > 1
        self._counts_until = self.showings.counts_until(handed_in) if several else NEVER
        self._unread = {
            item
            for each in unread(course, self.policy, student)
            for item in each.items
            if each.submission.time <= self._counts_until
        }

    def standing(self, name: str) -> ItemStanding:
        item = self._of_work_found(name)
        return replace(item, state="unread") if name in self._unread else item

    def _of_work_found(self, name: str) -> ItemStanding:
        attempts = [work for work in self.handed_in if work.exercise == name]
        blank, weights = self.course.blank(name), self.policy.part_weights(name)
        parts = blank.parts if blank else []
        nothing = ItemStanding(
            name=name,
            title=blank.title if blank else name,
            state="missing" if blank else "grader_error",
            weight=self.policy.weight(name),
            max_score=sum(weights.get(part.id, 1) * part.max_points for part in parts),
            attempts=len({work.content for work in attempts}),
            part_weights=weights,
        )
        begun = [work for work in attempts if not is_untouched(work)] or attempts
        eligible = [w for w in begun if w.submission.time <= self._counts_until or w.old_rules]
        ignored = {work.content for work in begun} - {work.content for work in eligible}
        nothing = replace(nothing, after_feedback=len(ignored))
        if not eligible:
            by_hand = self._with_result(nothing, blank) if blank else nothing
            credited = self.handed_in and any(exercise == name for exercise, _ in self.credits)
            return by_hand if by_hand.marks or credited else nothing

        charges, guesses = _charges(attempts, self.terms), self.guesses(eligible)
        guessed_again = any(guess.changed_since for guess in guesses.values())
        nothing = replace(nothing, guessed_again=guessed_again)
        options = [
            self._option(replace(nothing, lateness=charges[work.content]), work, guesses, charges)
            for work in self._candidates(eligible)
        ]
        item = options[0] if len(options) == 1 else max(options, key=_promise)
        if item.work and item.lateness.slip_days and not item.slip_days:
            charges = _charges(attempts, replace(self.terms, slip_days=0))
            return replace(item, lateness=charges[item.work.content])
        return item

    def guesses(self, attempts: Sequence[StoredWork]) -> dict[str, Guess]:
        parts = {part.id for work in attempts for part in _verdicts(work) if part.guessable}
        if len(attempts) < 2 or not parts or self.policy.allow_retries:
            return {}

        def is_judged(work: StoredWork) -> bool:
            statuses = {part.status for part in _verdicts(work) if part.id in parts}
            if (obstacle := self.obstacle(work)) == "needs_libraries":
                return statuses <= {"passed", "failed", "not_attempted"}
            return obstacle is None and "grader_error" not in statuses

        def rank(work: StoredWork) -> tuple[float, float]:
            score = sum(part.points for part in _verdicts(work) if part.id not in parts)
            return (
                (work.sequence, score) if self.policy.attempt == "last" else (score, work.sequence)
            )

        return counted_guesses(attempts, parts, self.showings, is_judged, rank)

    def obstacle(self, work: StoredWork) -> State | None:
        """Why the verdict on this work can't be used yet."""
        result, blank = work.result, self.course.blank(work.exercise)
        if result is None:
            return "queued"
        faulty = any(part.status == "grader_error" for part in result.parts)
        if blank is None or (faulty and not result.max_score):
            return None if result.max_score else "grader_error"
        if outline(result) != outline(blank):
            return "grader_error" if faulty else "outdated"
        if result.missing_libraries and not work.as_is and not result.faultless:
            return "needs_libraries"
        return None

    def _candidates(self, attempts: list[StoredWork]) -> list[StoredWork]:
        if self.policy.attempt == "best":
            return attempts
        own = [work for work in attempts if not self._is_borrowed(work)] or attempts
        newest = max(work.order for work in own)
        return [work for work in own if work.order == newest]

    def _is_borrowed(self, work: StoredWork) -> bool:
        """One function copied into another exercise's file must not displace the real attempt."""
        parts = _verdicts(work)
        tried = sum(part.status != "not_attempted" for part in parts)
        others = (w for w in self.handed_in if w.exercise != work.exercise)
        return 2 * tried < len(parts) and any(other.digest == work.digest for other in others)

    def _option(
        self,
        item: ItemStanding,
        work: StoredWork,
        guesses: dict[str, Guess],
        charges: dict[str, Lateness],
    ) -> ItemStanding:
        """What the exercise would come to if this attempt counted."""
        item = replace(item, work=work)
        obstacle, blank = self.obstacle(work), self.course.blank(item.name)
        if work.result is None or obstacle == "outdated":
            return replace(item, state=obstacle or "queued")
        result = work.result
        if obstacle == "grader_error" and blank:
            # A grader that can't even be loaded doesn't know what its parts are worth.
            fault = next(part for part in result.parts if part.status == "grader_error")
            parts = [replace(p, status=fault.status, message=fault.message) for p in blank.parts]
            result = replace(result, parts=parts)
        elif guesses:
            theirs = {p.id: guesses[p.id] for p in result.parts if p.guessable and p.id in guesses}
            others = {part: guess for part, guess in theirs.items() if guess.work.id != work.id}
            if self.policy.attempt == "last":  # it counts whole, with any answer that it repeats
                for part in result.parts:
                    if part.id in others and is_same_answer(part, others[part.id].verdict):
                        del others[part.id]
            for guess in theirs.values():
                if guess.verdict is None:
                    obstacle = obstacle or self.obstacle(guess.work) or "grader_error"
            item = replace(
                item,
                guesses={part: guess.work for part, guess in others.items()},
                guess_lateness={part: charges[g.work.content] for part, g in others.items()},
            )
            result = replace(result, parts=[_counted(p, others.get(p.id)) for p in result.parts])
        item = self._with_result(item, result)
        settled_by_hand = obstacle == "grader_error" and item.marks
        return replace(item, state=obstacle) if obstacle and not settled_by_hand else item

    def _with_result(self, item: ItemStanding, result: ExerciseResult) -> ItemStanding:
        result, in_force, overtaken = apply_marks(self.marks, item.work, result)
        result = with_credits(result, self.credits, in_force)
        weights = item.part_weights
        counted = [part for part in result.parts if weights.get(part.id, 1)]
        state: State = "graded"
        if any(part.status == "grader_error" for part in counted):
            state = "grader_error"
        elif any(part.status == "pending" and part.max_points for part in counted):
            state = "pending"
        most = sum(weights.get(part.id, 1) * part.max_points for part in counted)
        return replace(
            item, state=state, result=result, marks=in_force, max_score=most, overtaken=overtaken
        )


def _verdicts(work: StoredWork) -> list[PartResult]:
    return work.result.parts if work.result else []


def outline(result: ExerciseResult) -> dict[str, float]:
    return {part.id: part.max_points for part in result.parts}


def _counted(own: PartResult, guess: Guess | None) -> PartResult:
    if guess is None:
        return own
    if guess.verdict is None:
        return replace(own, status="pending", points=0, message="Other work is still to be judged.")
    if is_same_answer(own, guess.verdict):
        return own
    note = f"This part allows one guess, so your answer in {guess.work.file_name} counts."
    return replace(guess.verdict, message=f"{guess.verdict.message} {note}".strip())


def _charges(attempts: Sequence[StoredWork], terms: Terms) -> dict[str, Lateness]:
    """A file that was handed in again unchanged is no later than it was the first time."""
    charges: dict[str, Lateness] = {}
    for work in sorted(attempts, key=lambda work: work.order):
        charge = lateness(work.submission, terms)
        charges[work.content] = min(charges.get(work.content, charge), charge, key=_leniency)
    return charges


def _leniency(charge: Lateness) -> tuple[bool, float, int]:
    # A known time outranks an unknown one.
    return charge.late is None, charge.percent, charge.slip_days


def _promise(item: ItemStanding) -> tuple[object, ...]:
    """The most that an attempt can come to, so that none is passed over while it might win."""
    if item.result and item.state != "needs_libraries":
        most = sum(
            item.worth(part) * (part.max_points if part.status in UNJUDGED else part.points)
            for part in item.result.parts
        )
    else:
        most = item.max_score * (1 - item.lateness.percent / 100)
    thrift, order = -item.lateness.slip_days, item.work.order if item.work else (NEVER, 0)
    return round(most, 8), item.state == "graded", thrift, -len(item.guesses), order
