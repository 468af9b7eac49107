from pathlib import Path

import click

from bayeslab.commands._course import (
    author,
    command_line,
    comment_option,
    confirmed,
    count,
    open_course,
    yes_option,
)
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.records import Submission
from bayeslab.course.settings import Assignment
from bayeslab.course.withdrawal import downloads_of, restore, submissions_of, withdraw
from bayeslab.errors import UserError
from bayeslab.terminal import say, say_table


@click.command("withdraw")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.option(
    "--download",
    metavar="PATH|NUMBER",
    help="All that one run of `grade` stored, by the path that it was given or its number.",
)
@click.option("--submission", "number", type=int, help="Only the submission with this number.")
@click.option("--undo", is_flag=True, help="Count withdrawn work again.")
@comment_option
@yes_option
def command(
    name: str,
    who: str | None,
    download: str | None,
    number: int | None,
    undo: bool,
    comment: str,
    yes: bool,
) -> None:
    """Take back work that was graded by mistake: a student's, or a whole download.

    Marks that were made on it go with it. It stays stored, and --undo brings both back. With only
    ASSIGNMENT, list the downloads.
    """
    course = open_course()
    assignment = course.assignment(name)
    if who is None and download is None and number is None:
        list_downloads(course, assignment)
        return
    chosen = submissions_of(course, assignment, course.roster.find(who).id if who else None)
    if download is not None:
        within = set(named_download(course, assignment, download))
        chosen = [each for each in chosen if each.id in within]
    fitting = [each for each in chosen if each.withdrawn == undo]
    chosen = [each for each in fitting if number in (None, each.id)]
    if not chosen:
        numbers = ", ".join(str(each.id) for each in fitting)
        raise UserError(
            f"No such work on {name} is {'withdrawn' if undo else 'counted'} now."
            + f" Choose from the submissions {numbers}." * bool(who and fitting)
        )
    say_table(("number", "student", "handed in", "files"), (row(course, each) for each in chosen))
    these = count(len(chosen), "submission")
    if not yes and not confirmed(f"Count {these} again?" if undo else f"Withdraw {these}?"):
        say("Nothing was changed. To go ahead, run this again with --yes.")
        return
    change = restore if undo else withdraw
    change(course, assignment, [each.id for each in chosen], author=author(), comment=comment)
    say(f"Restored {these}." if undo else f"Withdrew {these}. --undo takes that back.", bold=True)
    say("Write any reports and exports again, and correct grades that are already in your LMS.")
    if course.gradebook.queue(name):
        say(f"Some work is not judged yet. Run: {command_line(f'grade {name}')}")


def row(course: Course, submission: Submission) -> list[str]:
    files = dict.fromkeys(work.file_name for work in course.gradebook.work_in(submission.id))
    when = show_time(submission.time, course.settings.zone)
    if not submission.arrived_at:
        when = f"unknown (graded {when})"
    whose = ", ".join(course.gradebook.teammates(submission.assignment, submission.student))
    return [str(submission.id), whose, when, ", ".join(files) or "none that was used"]


def list_downloads(course: Course, assignment: Assignment) -> None:
    rows = [
        (
            *(str(number), show_time(each.stored_at, course.settings.zone)),
            *(str(len(each.submissions)), str(each.withdrawn), ", ".join(each.paths)),
        )
        for number, each in enumerate(downloads_of(course, assignment), 1)
    ]
    if rows:
        say_table(("download", "graded", "submissions", "withdrawn", "from"), rows)
    say("Name a STUDENT, or give --download." if rows else "No download has been graded.")


def named_download(course: Course, assignment: Assignment, text: str) -> list[int]:
    path = str(Path(text).resolve())
    found = {
        number: each
        for number, each in enumerate(downloads_of(course, assignment), 1)
        if text == str(number) or each.paths == [path]
    }
    if len(found) != 1:
        problem = "was graded more than once" if found else "is not all that one run graded"
        listing = command_line(f"withdraw {assignment.name}")
        raise UserError(f"{text} {problem}. Give the download's number, from: {listing}")
    return found.popitem()[1].submissions
