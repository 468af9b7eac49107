"""One comment for everyone whose work on a part is wrong in the same way, now or later."""

from bayeslab.course.folder import Course
from bayeslab.course.rubrics import checked_comment
from bayeslab.course.settings import Assignment


def comment_on_behaviour(
    course: Course, assignment: Assignment, question: str, behaviour: str, comment: str, author: str
) -> None:
    """An empty comment takes the earlier one back."""
    key, comment = (assignment.name, question, behaviour), checked_comment(comment)
    with course.db.transaction():
        course.db.execute(
            "DELETE FROM behaviour_comments WHERE (assignment, question, behaviour) = (?, ?, ?)",
            *key,
        )
        if comment:
            sql = "INSERT INTO behaviour_comments VALUES (?, ?, ?, ?, ?)"
            course.db.execute(sql, *key, comment, author)


def behaviour_comments(course: Course, assignment: Assignment) -> dict[tuple[str, str], str]:
    """By question and behaviour."""
    sql = "SELECT question, behaviour, comment FROM behaviour_comments WHERE assignment = ?"
    return {(row[0], row[1]): row[2] for row in course.db.rows(sql, assignment.name)}
