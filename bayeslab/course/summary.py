"""Where a class stands after grading: what is done, and what still needs the instructor."""

from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.course.scores import Standing, standings
from bayeslab.course.settings import Assignment


class Summary(Struct):
    students: int = 0
    max_total: float = 0
    totals: list[float] = []
    missing: list[Student] = []
    partial: list[Student] = []  # handed in some exercises, and have zero for the others
    to_mark: list[Student] = []
    other_numbers: list[Student] = []
    late: list[Student] = []
    flagged_free: list[Student] = []  # flagged late, in a course that charges only by the day
    time_unknown: list[Student] = []
    resubmitted: list[Student] = []
    overtaken_marks: list[Student] = []
    grader_errors: list[Student] = []
    causes: dict[str, tuple[str, str]] = {}  # of those errors, each with a student and a part
    unread: list[Student] = []
    outdated: list[Student] = []
    after_feedback: list[Student] = []
    guessed_again: list[Student] = []
    needs_libraries: list[Student] = []
    libraries: set[str] = set()


def summarise(course: Course, assignment: Assignment) -> Summary:
    summary, anonymous = Summary(), course.roster.has_anonymous_work(assignment.name)
    for standing in standings(course, assignment):
        if anonymous and standing.state == "missing":
            continue
        summary.students += 1
        summary.max_total = max(summary.max_total, standing.max_total)
        if standing.state == "missing":
            summary.missing.append(standing.student)
            continue
        if standing.total is not None:
            summary.totals.append(standing.total)
        _note(summary, standing)
    if summary.needs_libraries:
        summary.libraries.update(*course.gradebook.lacking_libraries(assignment.name).values())
    return summary


def _note(summary: Summary, standing: Standing) -> None:
    items, policy = [item for item in standing.items if item.weight], standing.terms.assignment
    pending = [
        part
        for item in items
        if item.result
        for part in item.result.parts
        if part.status == "pending" and item.part_weights.get(part.id, 1)
        if part.written or item.state == "pending"
    ]
    for item in items:
        for part in item.result.parts if item.result and item.state == "grader_error" else ():
            if part.status == "grader_error":
                summary.causes.setdefault(
                    f"{item.name}: {part.message}", (standing.student.id, part.id)
                )
    flagged = any(i.work and i.lateness.late and not i.work.submission.arrived_at for i in items)
    only_by_day = policy.late_percent_per_day and not policy.late_flag_percent
    for listed, applies in (
        (summary.grader_errors, standing.state == "grader_error"),
        (summary.unread, any(item.state == "unread" for item in items)),
        (summary.outdated, any(item.state == "outdated" for item in items)),
        (summary.after_feedback, any(item.after_feedback for item in items)),
        (summary.guessed_again, any(item.guessed_again for item in items)),
        (summary.needs_libraries, any(item.state == "needs_libraries" for item in items)),
        (summary.partial, any(item.state == "missing" for item in items)),
        (summary.to_mark, any(part.written for part in pending)),
        (summary.other_numbers, any(not part.written for part in pending)),
        (summary.late, any(item.lateness.late for item in items)),
        (summary.flagged_free, flagged and only_by_day),
        (summary.time_unknown, any(item.lateness.late is None for item in items)),
        (summary.resubmitted, any(item.attempts > 1 for item in items)),
        (summary.overtaken_marks, any(item.overtaken for item in items)),
    ):
        if applies:
            listed.append(standing.student)
