"""An assignment's answers that a person marks, with identical ones together.

It is kept in memory, and only the students whose facts have changed are read again.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.changes import changed_since
from bayeslab.course.folder import Course
from bayeslab.course.marks import Mark, history, mark_for, plain
from bayeslab.course.overrides import is_superseded, verdict_in
from bayeslab.course.records import StoredWork, Student
from bayeslab.course.scores import ItemStanding, standing
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.course.wording import AskedQuestion, AskedQuestions
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.results import PartResult
from bayeslab.work.outputs import Output, outputs_by_answer


class StudentAnswer(NamedTuple):
    """One student's answer to one question. Each draft that matters has its own."""

    student: Student
    work: StoredWork
    verdict: PartResult  # the grader's own
    key: str  # equal for entries that are marked as one
    shown: str
    has_outputs: bool
    sketch: str | None  # of the plot that the question follows, where the file saves no figure
    wording: AskedQuestion
    mark: Mark | None
    newest_mark: int  # withdrawals included
    through: int
    superseded: bool  # the student has written another answer since
    other_mark: Mark | None  # the newest on another of their drafts

    @property
    def question(self) -> str:
        return f"{self.work.exercise}.{self.verdict.id}"

    @property
    def changed(self) -> bool:
        """The text has its mark, and the figures or output are no longer those that were seen."""
        return bool(self.mark and self.mark.shown and self.mark.shown != self.shown)

    @property
    def waits(self) -> bool:
        return self.mark is None or self.changed


class AnswerGroup(NamedTuple):
    """Entries that are marked as one."""

    key: str
    entries: list[StudentAnswer]
    waits: bool

    @classmethod
    def of(cls, entries: list[StudentAnswer]) -> "AnswerGroup":
        entries.sort(key=lambda entry: entry.student.id)
        return cls(entries[0].key, entries, any(entry.waits for entry in entries))

    @property
    def first(self) -> StudentAnswer:
        return self.entries[0]

    @property
    def mark(self) -> Mark | None:
        marks = (entry.mark for entry in self.entries if entry.mark)
        return max(marks, key=lambda mark: mark.id, default=None)

    @property
    def version(self) -> int:
        return max(entry.newest_mark for entry in self.entries)

    @property
    def senders(self) -> set[str]:
        """A group of students hands in once."""
        return {entry.work.submission.student for entry in self.entries}


class AnswerIndex:
    """Threads may share one."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self._lock = threading.RLock()
        self._stamp = ""
        self._entries: dict[str, list[StudentAnswer]] = {}
        self._views: dict[tuple[str, ...], dict[str, list[AnswerGroup]]] = {}  # by sections
        self._outputs: dict[tuple[str, str], dict[str, tuple[str, bool]]] = {}

    @property
    def assignment(self) -> Assignment:
        return self.course.settings.assignments[self.name]

    def questions(self, staff: Staff) -> dict[str, list[AnswerGroup]]:
        """In the assignment's order. Answers are ordered by key, which says nothing of names."""
        with self._lock:
            self._follow_changes()
            if (sections := tuple(staff.sections)) not in self._views:
                self._views[sections] = self._view(staff)
            return self._views[sections]

    def _view(self, staff: Staff) -> dict[str, list[AnswerGroup]]:
        found: dict[str, dict[str, list[StudentAnswer]]] = defaultdict(lambda: defaultdict(list))
        for entries in self._entries.values():
            if entries and staff.sees(entries[0].student):
                for entry in entries:
                    found[entry.question][entry.key].append(entry)
        blanks = filter(None, map(self.course.blank, self.assignment.items))
        order = [f"{blank.exercise}.{part.id}" for blank in blanks for part in blank.parts]
        return {
            question: [AnswerGroup.of(found[question][key]) for key in sorted(found[question])]
            for question in order
            if question in found
        }

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The two locks are always taken in this order."""
        with self._lock, self.course.db.transaction():
            yield

    def outputs(self, entry: StudentAnswer) -> list[Output]:
        return self._read_outputs(entry.work, [entry.verdict.id]).get(entry.verdict.id, [])

    def _follow_changes(self) -> None:
        stamp, changed = changed_since(self.course, self._stamp)
        if stamp == self._stamp:
            return
        if stamp.partition("/")[0] != self._stamp.partition("/")[0]:  # the settings or a pack
            self._wordings = AskedQuestions(self.course, self.assignment)
        enrolled = {id for (id,) in self.course.db.rows("SELECT id FROM students WHERE enrolled")}
        for gone in self._entries.keys() - enrolled:
            del self._entries[gone]
        for student in filter(None, map(self.course.roster.get, enrolled.intersection(changed))):
            self._entries[student.id] = list(self._read(student))
        self._stamp, self._views = stamp, {}

    def _read(self, student: Student) -> Iterator[StudentAnswer]:
        attempts = self.course.gradebook.work_of(self.name, student.id)
        if not any(_needs_person(p) for w in attempts if w.result for p in w.result.parts):
            return
        marks = history(self.course, self.name, student.id)
        for item in standing(self.course, self.assignment, student, attempts).items:
            own = sorted((w for w in attempts if w.exercise == item.name), key=lambda w: w.order)
            for counted in item.result.parts if item.result and item.work else []:
                made = [m for m in marks if (m.exercise, m.part) == (item.name, counted.id)]
                drafts = _drafts(item, counted, own, made)
                for work, verdict, mark in drafts:
                    others = [m for _, v, m in drafts if m and v is not verdict]
                    wording = self._wordings.of(work, verdict.id)
                    outputs, sketch = self._beside(work, verdict)
                    shown = self._shown(work, verdict)
                    alone = not verdict.written or (mark and not mark.shared)
                    asked = *wording[:2], verdict.max_points
                    alike = shown, sketch, asked, work.submission.student if alone else ""
                    yield StudentAnswer(
                        *(student, replace(work, result=None), verdict),
                        key=digest_of(self.course.secret + repr(alike).encode())[:10],
                        shown=shown,
                        has_outputs=bool(outputs or sketch),
                        sketch=sketch,
                        wording=wording,
                        mark=mark and self._with_shown(mark, own),
                        newest_mark=max((m.id for m in made), default=0),
                        through=max(attempt.id for attempt in attempts),
                        superseded=is_superseded(work, verdict, own),
                        other_mark=max(others, key=lambda m: m.id, default=None),
                    )

    def _shown(self, work: StoredWork, verdict: PartResult) -> str:
        return digest_of(f"{plain(verdict.answer)}\0{self._beside(work, verdict)[0]}".encode())[:32]

    def _with_shown(self, mark: Mark, attempts: list[StoredWork]) -> Mark:
        """A mark that was made on a student's own page knows only its file."""
        if mark.answer is not None and not mark.shown:
            for work in attempts:
                if work.content == mark.digest and (verdict := verdict_in(work, mark.part)):
                    return replace(mark, shown=self._shown(work, verdict))
        return mark

    def _beside(self, work: StoredWork, verdict: PartResult) -> tuple[str, str | None]:
        """A digest of the answer's outputs, and any sketch that stands in for a figure."""
        parts = work.result.parts if work.result else []
        if (file := (work.digest, work.exercise)) not in self._outputs:
            outputs = self._read_outputs(work, [part.id for part in parts if part.written])
            self._outputs[file] = {
                part: (digest_of(repr(found).encode()), any(o.kind == "figure" for o in found))
                for part, found in outputs.items()
                if found
            }
        digest, has_figure = self._outputs[file].get(verdict.id, ("", False))
        earlier = [part for part in parts[: parts.index(verdict)] if not part.written]
        sketch = earlier[-1].sketch if earlier and verdict.written and not has_figure else None
        return digest, sketch

    def _read_outputs(self, work: StoredWork, parts: list[str]) -> dict[str, list[Output]]:
        try:
            return outputs_by_answer(work.file_name, self.course.gradebook.data(work), parts)
        except UserError:
            return {}


def _needs_person(verdict: PartResult) -> bool:
    return verdict.status == "pending"


def _drafts(
    item: ItemStanding, counted: PartResult, attempts: list[StoredWork], marks: list[Mark]
) -> list[tuple[StoredWork, PartResult, Mark | None]]:
    """The answer that counts or still could, and the others that have a mark."""
    found: dict[str, tuple[StoredWork, PartResult, Mark | None]] = {}
    for work in filter(None, [item.work, *attempts[::-1]]):
        verdict = verdict_in(work, counted.id)
        if not verdict or verdict.max_points != counted.max_points:  # it waits for `regrade`
            continue
        if _needs_person(verdict) and plain(verdict.answer) not in found:
            mark = mark_for(verdict, work, marks)
            if work is item.work:
                dropped = item.part_weights.get(counted.id) == 0
                wanted = bool(mark) or (_needs_person(counted) and not dropped)
            else:
                wanted = bool(mark and mark.answer is not None)
            if wanted:
                found[plain(verdict.answer)] = work, verdict, mark
    return list(found.values())
