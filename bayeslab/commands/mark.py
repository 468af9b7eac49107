import textwrap

import click

from bayeslab.commands._course import author, command_line, comment_option, count, open_course
from bayeslab.commands._marker import item_option, mark_question
from bayeslab.course.answer_index import AnswerIndex
from bayeslab.course.answer_queue import AnswerQueue
from bayeslab.course.attempts import ItemStanding
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.marks import history, plain
from bayeslab.course.overrides import changed_marks, find_part, mark, note_reading, told
from bayeslab.course.records import Student
from bayeslab.course.review_requests import requests_for
from bayeslab.course.scores import Standing, standing
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.results import PartResult
from bayeslab.terminal import points, say, say_table


@click.command("mark")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.argument("part", required=False)
@click.argument("typed", metavar="[POINTS]", required=False)
@item_option
@click.option("--clear", is_flag=True, help="Go back to the grader's own verdict on PART.")
@click.option(
    "--question", metavar="PART", help="Mark every answer to PART in turn, without names."
)
@comment_option
def command(
    name: str,
    who: str | None,
    part: str | None,
    typed: str | None,
    items: tuple[int, ...],
    clear: bool,
    question: str | None,
    comment: str,
) -> None:
    """Give PART these POINTS (3, 3/4 or 75%), in place of the grader's.

    The student sees the comment. With only ASSIGNMENT, show what waits for a mark. With a STUDENT
    too, show their parts and every mark that was ever made. Marks survive regrading.
    """
    course = open_course()
    assignment = course.assignment(name)
    if (question and who) or (part is None and (items or clear)):
        raise click.UsageError("Give either --question PART, or STUDENT PART and the mark.")
    if question:
        mark_question(course, assignment, question)
    elif who is None:
        show_waiting(course, assignment)
    elif part is None:
        show_student(course, assignment, course.roster.find(who))
    elif clear == (typed is not None or bool(items)):
        raise click.UsageError("Give either POINTS or --item, or else --clear.")
    else:
        mark_part(course, assignment, course.roster.find(who), part, typed, items, comment)


def mark_part(
    course: Course,
    assignment: Assignment,
    student: Student,
    part: str,
    typed: str | None,
    items: tuple[int, ...],
    comment: str,
) -> None:
    before, earlier = (
        standing(course, assignment, student),
        history(course, assignment.name, student.id),
    )
    made = mark(
        course, assignment, student, part, typed, comment=comment, author=author(), items=items
    )
    _, now = find_part(course, assignment, student, part)
    cleared = made.points is None
    worth = now.points if cleared else made.worth(now.max_points)
    say(f"{student.id}: {now.id} has {points(worth)} of {points(now.max_points)}.")
    same = [m for m in earlier if m.question == made.question and m.answer == made.answer]
    most = now.max_points
    if same and same[-1].points is not None and same[-1].content(most) != made.content(most):
        say(f"Before, {told(course, same[-1])}")
    if made.answer is not None and not cleared:
        say(f"The mark is on: {textwrap.shorten(made.answer, 200)}")
        if now.status == "pending" and plain(now.answer) != plain(made.answer):
            listing = command_line(f"mark {assignment.name}")
            say(f"Another of their answers waits for its own mark. Read it with: {listing}")
    say(f"Total: {total(standing(course, assignment, student))} (was {total(before)}).")


def total(standing: Standing) -> str:
    if standing.total is None:
        return standing.state.replace("_", " ")
    return f"{points(standing.total)} of {points(standing.max_total)}"


def show_waiting(course: Course, assignment: Assignment) -> None:
    index, reader = AnswerIndex(course, assignment.name), Staff(author())
    waiting = []
    for question in index.questions(reader):
        queue = AnswerQueue(index, question, reader, reader.name)
        queue.share_marks()
        entries = (entry for answer in queue.waiting for entry in answer.entries if entry.waits)
        waiting += sorted({e.work.id: e for e in entries}.values(), key=lambda e: e.student.id)
    with course.db.transaction():
        for entry in waiting:
            note_reading(course, assignment, entry.student, entry.question, reader.name, entry.work)
    for entry in waiting:
        part = entry.verdict
        notes = {
            "on other numbers than their own": not part.written,
            "an earlier draft": entry.superseded,
            "its figures or output changed after it was marked": entry.changed,
            "with figures or output, which --question shows": entry.has_outputs,
        }
        heading = f"{entry.student.id} {part.id} (out of {points(part.max_points)}): {part.title}"
        say(heading, bold=True)
        text = (part.answer or "") + "".join(f"  ({note})" for note, so in notes.items() if so)
        if entry.other_mark:
            text += f"\nOn another draft, {told(course, entry.other_mark)}"
        say(textwrap.indent(text, "    ") + "\n")
    if waiting:
        start = f"mark {assignment.name}"
        say(f"Mark one with: {command_line(f'{start} STUDENT PART POINTS -m COMMENT')}")
        say(f"Mark a question with: {command_line(f'{start} --question {waiting[0].verdict.id}')}")
    else:
        say("Nothing is waiting for a mark.")
    if changed := changed_marks(course, assignment, reader):
        say("\nWork has changed under these marks. Mark each part again, or clear it.", bold=True)
        for student, made in changed:
            say(f"  {student.id}: {told(course, made)}")
    if asked := sum(request.waits for request in requests_for(course, assignment, reader)):
        listing = command_line(f"requests {assignment.name}")
        say(f"\nWaiting: {count(asked, 'request')} to look again. See: {listing}")


def _state_of(item: ItemStanding, part: PartResult) -> str:
    if item.work and not item.result:
        return "waits for `regrade`" if item.state == "outdated" else "waits for `grade`"
    return "marked by hand" if part.id in item.marks else part.status.replace("_", " ")


def show_student(course: Course, assignment: Assignment, student: Student) -> None:
    current, zone = standing(course, assignment, student), course.settings.zone
    parts = [
        (item, part)
        for item in current.items
        if (result := item.result or course.blank(item.name))
        for part in result.parts
    ]
    rows = (
        (
            item.name,
            part.id,
            f"{'–' if item.work and not item.result else points(part.points)}"
            f" of {points(part.max_points)}",
            _state_of(item, part),
        )
        for item, part in parts
    )
    say_table(("exercise", "part", "points", "state"), rows)
    for item, part in parts:
        if item.work and part.written and part.answer:
            say(f"\n{part.id}", bold=True)
            say(textwrap.indent(part.answer, "    "))
            note_reading(course, assignment, student, f"{item.name}.{part.id}", author(), item.work)
    late = f", after {points(current.penalty)} off for lateness" if current.penalty else ""
    say(f"\nTotal: {total(current)}{late}.")
    if changed := [item.name for item in current.items if item.overtaken]:
        say(f"Work has changed under a mark in: {', '.join(changed)}.")
    if marks := history(course, assignment.name, student.id):
        say()
        trail = (
            (
                show_time(made.made_at, zone),
                made.author,
                made.part,
                "cleared" if made.points is None else points(made.worth(made.out_of)),
                plain(" ".join([*(f"[{line.comment}]" for line in made.items), made.comment])),
            )
            for made in marks
        )
        say_table(("when", "by", "part", "points", "comment"), trail)
