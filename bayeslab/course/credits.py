"""Giving the whole class the points of a flawed part."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.marks import Mark
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.results import ExerciseResult, PartResult


class Credit(NamedTuple):
    comment: str
    since: datetime  # giving it again only changes the comment


Credits = dict[tuple[str, str], Credit]  # by exercise and part


def credits_in(course: Course, assignment: Assignment) -> Credits:
    sql = """SELECT exercise, part, given, comment, made_at FROM credits
        WHERE assignment = ? ORDER BY id"""
    credits: Credits = {}
    for exercise, part, given, comment, made_at in course.db.rows(sql, assignment.name):
        earlier = credits.pop((exercise, part), None)
        if given:
            since = earlier.since if earlier else datetime.fromisoformat(made_at)
            credits[exercise, part] = Credit(comment, since)
    return credits


def give_credit(
    course: Course,
    assignment: Assignment,
    part: str,
    *,
    given: bool = True,
    comment: str,
    author: str,
) -> str:
    """`part` is an id or EXERCISE.PART. Returns it in the second form."""
    from bayeslab.course.overrides import named_part  # which needs scores, and so this module

    exercise, outline = named_part(course, assignment, part)
    found = exercise, outline.id
    if not given and found not in credits_in(course, assignment):
        raise UserError(f"The class has not been given {part}, so there is nothing to take back.")
    with course.db.transaction():
        course.db.execute(
            "INSERT INTO credits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(assignment.name, *found, given, comment, author, datetime.now(UTC).isoformat()),
        )
        course.gradebook.touch()
    return ".".join(found)


def with_credits(
    result: ExerciseResult, credits: Credits, marks: Mapping[str, Mark]
) -> ExerciseResult:
    """Of a credit and a mark on the same part, the later stands."""

    def credited(part: PartResult) -> PartResult:
        credit, mark = credits.get((result.exercise, part.id)), marks.get(part.id)
        if credit is None or (mark and mark.made_at > credit.since):
            return part
        message = f"Everyone gets the points for this part. {credit.comment}".strip()
        cleared = replace(part, mistake=None, example=None, location=None, behaviour=None)
        return replace(cleared, status="passed", points=part.max_points, message=message)

    return replace(result, parts=list(map(credited, result.parts))) if credits else result
