"""One marker working through a question, in a browser or a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from bayeslab.course.answer_index import AnswerGroup, AnswerIndex, StudentAnswer
from bayeslab.course.marks import Mark, keep_marks
from bayeslab.course.overrides import AlreadyMarked, Judgement
from bayeslab.course.reservations import Reservations
from bayeslab.course.rubrics import Rubric
from bayeslab.course.staff import Staff, assistant
from bayeslab.course.wording import rubric_of
from bayeslab.errors import UserError


class AnswerGone(UserError):
    def __init__(self) -> None:
        super().__init__(
            "That answer no longer waits here: its student has handed in another, it was"
            " marked on their own page, or the question has changed."
        )


class AnswerQueue:
    def __init__(self, index: AnswerIndex, question: str, staff: Staff, marker: str) -> None:
        self.index, self.course, self.question, self.staff = index, index.course, question, staff
        self.reservations = Reservations(self.course, index.name, marker)
        self._read()

    def _read(self) -> None:
        self.answers = self.index.questions(self.staff).get(self.question, [])

    @property
    def waiting(self) -> list[AnswerGroup]:
        return [answer for answer in self.answers if answer.waits]

    def answer(self, key: str) -> AnswerGroup:
        for answer in self.answers:
            if answer.key == key:
                return answer
        raise AnswerGone

    def rubric(self) -> Rubric:
        if not self.answers:
            raise AnswerGone
        entry = self.answers[0].first
        return rubric_of(self.course, self.index.assignment, entry.work.exercise, entry.verdict)

    def hold(self, answer: AnswerGroup) -> bool:
        """False if another marker has it open."""
        return self.reservations.take(self.question, answer.senders)

    def next(self, after: str = "") -> AnswerGroup | None:
        """Reserve a waiting answer that nobody else has. Skipped ones come round again."""
        self.share_marks()
        with self.index.transaction():  # so that none is marked and let go in between
            self._read()
            taken = self.reservations.of_others(self.question)
            in_turn = sorted(self.waiting, key=lambda answer: answer.key <= after)
            chosen = next((each for each in in_turn if taken.isdisjoint(each.senders)), None)
            self.reservations.take(self.question, chosen.senders if chosen else ())
        return chosen

    def save(
        self, key: str, version: int, points: str | None, comment: str, items: Sequence[int] = ()
    ) -> AnswerGroup:
        """`version` is the answer's when it was shown. No points and no items unmark it."""
        rubric = self.rubric()
        with self.index.transaction():
            self._read()
            answer = self.answer(key)
            judgement = Judgement.read(rubric, points, comment, items)
            differing = [e for e in answer.entries if e.changed or not judgement.is_said_by(e.mark)]
            if differing and answer.mark and answer.mark.id > version:
                raise AlreadyMarked(self.course, answer.mark)
            keep_marks(self.course, self._marks(judgement, differing, self.staff.name))
        self._read()
        return next((a for a in self.answers if a.key == key), None) or self._moved(answer)

    def share_marks(self) -> None:
        """An answer that arrives after an identical one was marked gets the same mark."""
        if not any(entry.mark for answer in self.waiting for entry in answer.entries):
            return
        with self.index.transaction():
            self._read()
            for answer in self.waiting:
                seen = [e.mark for e in answer.entries if e.mark and not e.changed]
                if mark := max(seen, key=lambda mark: mark.id, default=None):
                    author = assistant(self.course, mark.author) or Staff(mark.author)
                    late = [e for e in answer.entries if not e.mark and author.sees(e.student)]
                    most = answer.first.verdict.max_points
                    judgement = Judgement(mark.own_points(most), most, mark.comment, mark.items)
                    keep_marks(self.course, self._marks(judgement, late, mark.author))
        self._read()

    def _marks(
        self, judgement: Judgement, entries: Iterable[StudentAnswer], author: str
    ) -> Iterator[Mark]:
        for entry in {entry.work.id: entry for entry in entries}.values():
            work, verdict = entry.work, entry.verdict
            made = judgement.on(
                *(self.index.assignment, entry.student, work.exercise, verdict, work),
                *(entry.through, author),
            )
            shared = verdict.written and (entry.mark is None or entry.mark.shared)
            yield replace(made, shown=entry.shown if verdict.written else "", shared=shared)

    def _moved(self, answer: AnswerGroup) -> AnswerGroup:
        """Without its own mark, a student's answer joins the identical ones again."""
        work = answer.first.work.id
        found = (a for a in self.answers if any(entry.work.id == work for entry in a.entries))
        return next(found, answer)
