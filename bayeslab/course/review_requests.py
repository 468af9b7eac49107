"""Students' requests to have a part looked at again. They are answered oldest first."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct, convert

from bayeslab.course.folder import Course
from bayeslab.course.overrides import Judgement, find_part, mark
from bayeslab.course.records import Student
from bayeslab.course.reservations import Reservations
from bayeslab.course.rubrics import checked_comment
from bayeslab.course.scores import Standing, standing
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.course.wording import rubric_of
from bayeslab.errors import UserError
from bayeslab.results import UNJUDGED, PartResult

MOST_FOR_A_PART = 2


class ReviewRequest(Struct, frozen=True):
    id: int
    student: str
    assignment: str
    question: str
    reason: str
    made_at: datetime
    reply: str | None  # None while it waits
    author: str | None  # of the reply

    @property
    def part(self) -> str:
        return self.question.rpartition(".")[2]

    @property
    def waits(self) -> bool:
        return self.reply is None

    def reserve(self, reservations: Reservations) -> bool:
        return reservations.take(f"request {self.id}", [self.student])


def _select(course: Course, where: str, *values: object) -> list[ReviewRequest]:
    fields = ReviewRequest.__struct_fields__
    sql = f"SELECT {', '.join(fields)} FROM review_requests WHERE {where} ORDER BY id"
    rows = course.db.rows(sql, *values)
    return [convert(dict(zip(fields, row, strict=True)), ReviewRequest) for row in rows]


def requests_of(course: Course, assignment: Assignment, student: str) -> list[ReviewRequest]:
    return _select(course, "assignment = ? AND student = ?", assignment.name, student)


def requests_for(course: Course, assignment: Assignment, staff: Staff) -> list[ReviewRequest]:
    """Those of the students whom they mark, oldest first."""
    return [
        request
        for request in _select(course, "assignment = ?", assignment.name)
        if (student := course.roster.get(request.student)) and staff.sees(student)
    ]


def open_to_review(course: Course, current: Standing) -> dict[str, PartResult]:
    """The judged parts that this student can ask about now, by question."""
    asked = requests_of(course, current.terms.assignment, current.student.id)
    waiting = {request.question for request in asked if request.waits}
    return {
        question: part
        for item in current.items
        if item.result and (item.work or item.marks)
        for part in item.result.parts
        if part.status not in UNJUDGED and part.points < part.max_points
        if (question := f"{item.name}.{part.id}") not in waiting
        if sum(request.question == question for request in asked) < MOST_FOR_A_PART
    }


def ask_again(
    course: Course, assignment: Assignment, student: Student, part: str, reason: str
) -> ReviewRequest:
    item, verdict = find_part(course, assignment, student, part)
    question = f"{item.name}.{verdict.id}"
    if not (reason := checked_comment(reason)):
        raise UserError("Say what you would like the marker to look at.")
    with course.db.transaction():
        asked = [r for r in requests_of(course, assignment, student.id) if r.question == question]
        if asked and asked[-1].waits:
            if asked[-1].reason == reason:
                return asked[-1]  # a second click
            raise UserError(f"A request about {verdict.id} is waiting already.")
        if question not in open_to_review(course, standing(course, assignment, student)):
            raise UserError(
                f"A part can be looked at again if it has been judged and lost points,"
                f" {MOST_FOR_A_PART} times at most. That doesn't hold for {verdict.id}."
            )
        course.db.execute(
            "INSERT INTO review_requests VALUES (NULL, ?, ?, ?, ?, ?, NULL, NULL)",
            *(student.id, assignment.name, question, reason, datetime.now(UTC).isoformat()),
        )
        return requests_of(course, assignment, student.id)[-1]


def answer_request(
    course: Course,
    request: ReviewRequest,
    reply: str,
    *,
    author: str,
    points: str | None = None,
    items: Sequence[int] = (),
    seen: str | None = None,
) -> None:
    """Points or items give this student a new mark. Others with the same answer keep theirs."""
    assignment, student = course.assignment(request.assignment), course.roster.find(request.student)
    if not (reply := checked_comment(reply)):
        raise UserError("Write a reply, which the student will see.")
    with course.db.transaction():
        [request] = _select(course, "id = ?", request.id)
        if not request.waits:
            if (request.reply, request.author) == (reply, author):
                return  # a second click
            raise UserError(f"{request.author} has answered this already: “{request.reply}”")
        item, part = find_part(course, assignment, student, request.question)
        given = item.marks.get(part.id)
        rubric = rubric_of(course, assignment, item.name, part)
        kept = given.comment if given else ""
        if (points or items) and not Judgement.read(rubric, points, kept, items).is_said_by(given):
            mark(
                *(course, assignment, student, request.question, points),
                comment="",
                author=author,
                items=items,
                seen=seen,
            )
        sql = "UPDATE review_requests SET reply = ?, author = ? WHERE id = ?"
        course.db.execute(sql, reply, author, request.id)
