"""Marking one student's part, without landing on work or a mark that the marker has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.marks import Mark, changed_under, history, keep_marks, mark_for, plain
from bayeslab.course.points import read_points, require_within, rescaled
from bayeslab.course.records import StoredWork, Student
from bayeslab.course.rubrics import Rubric, RubricLine, checked_comment
from bayeslab.course.scores import ItemStanding, standing
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.course.wording import rubric_of
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.results import PartResult
from bayeslab.terminal import points as shown


class AlreadyMarked(UserError):
    """Someone else got there first."""

    def __init__(self, course: Course, first: Mark) -> None:
        self.news = f"Meanwhile, {told(course, first)}"
        super().__init__(f"{self.news} Save again to replace that.")


@dataclass(frozen=True)
class Judgement:
    """What a marker says of an answer."""

    points: float | None  # besides the items'. None withdraws the mark
    out_of: float  # the maximum that the points were typed against
    comment: str = ""
    items: tuple[RubricLine, ...] = ()

    @classmethod
    def read(
        cls, rubric: Rubric, points: str | float | None, comment: str, items: Sequence[int] = ()
    ) -> "Judgement":
        lines, most = tuple(map(rubric.line, sorted(set(items)))), rubric.most
        if isinstance(points, str):
            points = read_points(points, most) if points.strip() or not lines else None
        if points is None and lines:
            points = rubric.start
        if points is not None:
            require_within(rubric.question.rpartition(".")[2], points, -most if lines else 0, most)
        return cls(points, most, checked_comment(comment), lines)

    def is_said_by(self, mark: Mark | None) -> bool:
        if mark is None or mark.points is None:
            return self.points is None
        said = self.points, {line.id for line in self.items}, self.comment
        return mark.content(self.out_of) == said

    def on(
        self,
        assignment: Assignment,
        student: Student,
        exercise: str,
        verdict: PartResult,
        work: StoredWork | None,
        through: int,
        author: str,
    ) -> Mark:
        """`verdict` is the grader's own, and may date from when the part had another maximum."""
        return Mark(
            *(student.id, assignment.name, exercise, verdict.id, self.points, self.comment),
            author=author,
            made_at=datetime.now(UTC),
            through=through,
            digest=work.content if work else None,
            answer=verdict.answer if verdict.written else None,
            out_of=self.out_of,
            replaced=rescaled(verdict.points, verdict.max_points, self.out_of),
            items=self.items,
        )


def told(course: Course, mark: Mark) -> str:
    """A mark in a sentence, for another marker."""
    when = show_time(mark.made_at, course.settings.zone)
    if mark.points is None:
        return f"{mark.author} withdrew the mark on {mark.part} ({when})."
    out_of = f" of {shown(mark.out_of)}" if mark.out_of else ""
    said = " ".join([*(f"[{line.comment}]" for line in mark.items), mark.comment]).strip()
    given = f"{mark.author} gave {mark.part} {shown(mark.worth(mark.out_of))}{out_of} ({when})"
    return f"{given}: “{said}”." if said else f"{given}."


def named_part(course: Course, assignment: Assignment, part: str) -> tuple[str, PartResult]:
    """Its exercise and its outline. `part` is an id, or EXERCISE.PART where two share an id."""
    blanks = filter(None, map(course.blank, assignment.items))
    known = [(blank.exercise, outline) for blank in blanks for outline in blank.parts]
    found = [(name, each) for name, each in known if part in (each.id, f"{name}.{each.id}")]
    if len(found) != 1:
        names = [f"{name}.{each.id}" for name, each in found] or [each.id for _, each in known]
        raise UserError(
            f"{part!r} doesn't name one part of {assignment.name}. Choose from: {', '.join(names)}."
        )
    return found[0]


def find_part(
    course: Course, assignment: Assignment, student: Student, part: str
) -> tuple[ItemStanding, PartResult]:
    """The part as it counts for this student, with any mark."""
    name, outline = named_part(course, assignment, part)
    [item] = [item for item in standing(course, assignment, student).items if item.name == name]
    parts = item.result.parts if item.result else []
    return item, next((counted for counted in parts if counted.id == outline.id), outline)


def verdict_in(work: StoredWork | None, part: str) -> PartResult | None:
    parts = work.result.parts if work and work.result else []
    return next((verdict for verdict in parts if verdict.id == part), None)


def is_superseded(work: StoredWork, part: PartResult, attempts: Sequence[StoredWork]) -> bool:
    """Whether the student has handed in another answer since."""
    later = (w for w in attempts if w.exercise == work.exercise and w.order > work.order)
    answers = (verdict.answer for w in later if (verdict := verdict_in(w, part.id)))
    return any(answer and plain(answer) != plain(part.answer) for answer in answers)


def state_of(course: Course, assignment: Assignment, student: Student) -> str:
    """Take this before showing a student's work, and give it to `mark` as `seen`."""
    work = course.gradebook.work_of(assignment.name, student.id)
    newest = max((mark.id for mark in history(course, assignment.name, student.id)), default=0)
    judged = sum(attempt.result is not None for attempt in work)
    blanks = filter(None, map(course.blank, assignment.items))
    maxima = digest_of(repr([part.max_points for b in blanks for part in b.parts]).encode())[:8]
    return f"{max((attempt.id for attempt in work), default=0)}.{judged}.{maxima}/{newest}"


def mark(
    course: Course,
    assignment: Assignment,
    student: Student,
    part: str,
    points: str | float | None,
    *,
    comment: str,
    author: str,
    items: Sequence[int] = (),
    seen: str | None = None,
) -> Mark:
    """Give a part points and rubric items, before weights and penalties. Neither clears it."""
    rubric = rubric_of(course, assignment, *named_part(course, assignment, part))
    question, judgement = rubric.question, Judgement.read(rubric, points, comment, items)
    with course.db.transaction():
        item, counted = find_part(course, assignment, student, part)
        marks = history(course, assignment.name, student.id)
        attempts = course.gradebook.work_of(assignment.name, student.id)
        work, through = item.work, max((attempt.id for attempt in attempts), default=0)
        own, unseen = [made for made in marks if made.question == question], []
        work_seen, _, mark_seen = (seen or "").partition("/")
        if seen is not None:
            known = int(mark_seen) if mark_seen.isdecimal() and len(mark_seen) < 18 else 0
            unseen = [made for made in marks if made.id > known]
        elif read := _last_read(course, assignment, student, question, author, attempts):
            unseen = [made for made in own if made.id > read[1] and made.author != author]
            work, through = (read[0], read[0].id) if counted.written else (work, through)
        else:
            work = _newest_marked(item, counted.id, attempts, own)

        if unseen and unseen[-1].question == question and judgement.is_said_by(unseen[-1]):
            return unseen[-1]  # a second click
        if seen and work_seen != state_of(course, assignment, student).partition("/")[0]:
            raise UserError(
                "Their work, or what a part is worth, changed while the page was open. "
                "Read it again first."
            )
        if not unseen:
            verdict = verdict_in(item.guesses.get(counted.id, work), counted.id)
            verdict = verdict or replace(counted, points=0)
            made = judgement.on(assignment, student, item.name, verdict, work, through, author)
            keep_marks(course, [made])
            return made
        if seen is None and work:  # the refusal shows them the mark
            note_reading(course, assignment, student, question, author, work)
    raise AlreadyMarked(course, unseen[-1])


def note_reading(
    course: Course,
    assignment: Assignment,
    student: Student,
    question: str,
    reader: str,
    work: StoredWork,
) -> None:
    """A terminal has no form to carry what it showed, so the gradebook remembers."""
    with course.db.transaction():
        course.db.execute(
            """INSERT OR REPLACE INTO readings
            SELECT ?, ?, ?, ?, ?, coalesce(max(id), 0) FROM marks""",
            *(assignment.name, student.id, question, reader, work.id),
        )


def _last_read(
    course: Course,
    assignment: Assignment,
    student: Student,
    question: str,
    reader: str,
    attempts: Sequence[StoredWork],
) -> tuple[StoredWork, int] | None:
    """The attempt that a terminal last showed this reader, and the newest mark at that time."""
    sql = """SELECT work, newest_mark FROM readings
        WHERE assignment = ? AND student = ? AND question = ? AND reader = ?"""
    newest = dict(course.db.rows(sql, assignment.name, student.id, question, reader))
    return next(((work, newest[work.id]) for work in attempts if work.id in newest), None)


def _newest_marked(
    item: ItemStanding, part: str, attempts: Sequence[StoredWork], marks: Sequence[Mark]
) -> StoredWork | None:
    """The work that counts, unless that is an unread draft of an answer which has its mark."""
    counted = verdict_in(item.work, part)
    if not (item.work and counted and counted.written) or part in item.marks:
        return item.work
    marked = [
        work
        for work in attempts
        if work.exercise == item.name
        and (verdict := verdict_in(work, part))
        and verdict.answer
        and mark_for(verdict, work, marks)
    ]
    return max([item.work, *marked], key=lambda work: work.order)


def changed_marks(
    course: Course, assignment: Assignment, staff: Staff
) -> list[tuple[Student, Mark]]:
    """The marks whose work has changed since. Marking the part again settles each."""
    sql = """SELECT DISTINCT m.student FROM marks m WHERE m.assignment = ?1 AND m.through < (
        SELECT max(w.id) FROM submissions s JOIN work w ON w.submission = s.id
        WHERE s.assignment = ?1 AND s.student IN (SELECT m.student UNION SELECT others.student
            FROM group_members own JOIN group_members others USING (assignment, name)
            WHERE own.assignment = ?1 AND own.student = m.student)) ORDER BY 1"""
    found = []
    for (student_id,) in course.db.rows(sql, assignment.name):
        student = course.roster.get(student_id)
        if not (student and student.enrolled and staff.sees(student)):
            continue
        marks = history(course, assignment.name, student.id)
        for item in standing(course, assignment, student).items:
            for part in item.result.parts if item.overtaken and item.result else []:
                own = [made for made in marks if made.question == f"{item.name}.{part.id}"]
                if changed_under(own, item.marks.get(part.id), part, item.work):
                    found.append((student, item.marks.get(part.id, own[-1])))
    return found
