"""Giving the whole class the points of a flawed part."""

from datetime import UTC, datetime

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.results import ExerciseResult, PartResult

Credits = dict[tuple[str, str], str]  # the instructor's comment, by exercise and part


def credits_in(course: Course, assignment: Assignment) -> Credits:
    sql = "SELECT exercise, part, given, comment FROM credits WHERE assignment = ? ORDER BY id"
    newest = {(row[0], row[1]): row[2:] for row in course.db.rows(sql, assignment.name)}
    return {part: comment for part, (given, comment) in newest.items() if given}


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


def with_credits(result: ExerciseResult, credits: Credits) -> ExerciseResult:
    def credited(part: PartResult) -> PartResult:
        comment = credits.get((result.exercise, part.id))
        if comment is None:
            return part
        message = f"Everyone gets the points for this part. {comment}".strip()
        cleared = replace(part, mistake=None, example=None, location=None, behaviour=None)
        return replace(cleared, status="passed", points=part.max_points, message=message)

    return replace(result, parts=list(map(credited, result.parts))) if credits else result
