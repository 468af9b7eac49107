import hmac
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click

from bayeslab.commands._course import Number, file_in, open_course, unconfined_option
from bayeslab.commands._graded import show_unread
from bayeslab.commands._reports import (
    assignment_argument,
    chosen_assignment,
    explain_option,
    explain_work,
    figures_option,
    warn_if_outdated,
)
from bayeslab.course.course_grade import exported_table
from bayeslab.course.folder import Course
from bayeslab.course.records import RosterFile
from bayeslab.course.scores import standings
from bayeslab.course.settings import SETTINGS_FILE, Assignment
from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.lms.gradebooks import WRITERS
from bayeslab.lms.rosters import read_roster
from bayeslab.quiz.export import FORMATS, export_quizzes
from bayeslab.reports.class_report import report_folder
from bayeslab.reports.insight import Insight
from bayeslab.reports.returned_feedback import write_feedback_zip
from bayeslab.reports.spreadsheets import grades_csv, parts_csv
from bayeslab.reports.uploads import Upload, lms_upload
from bayeslab.terminal import say

TARGETS = [*WRITERS, "csv", "parts", "feedback", "gradescope", *FORMATS]
COURSE_TABLE = "course-grades.csv"


@click.command("export")
@assignment_argument
@click.option(
    "--to",
    "--lms",
    "target",
    type=click.Choice(TARGETS, case_sensitive=False),
    metavar="TARGET",
    help="What to write. [default: the LMS that the roster came from, or csv]",
)
@click.option(
    "--course", "whole_course", is_flag=True, help="Every assignment and the course grade, as CSV."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The file to write, or a folder for it. [default: reports/ASSIGNMENT in the course]",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The LMS's export or worksheet to fill in. [default: the newest that the course has read]",
)
@click.option("--column", help="The LMS's column. [default: the one named like the assignment]")
@click.option(
    "--out-of",
    type=Number(0, 1e6, min_open=True),
    metavar="POINTS",
    help="The maximum of the LMS's column, where its export doesn't give one.",
)
@click.option("--missing-as-zero", is_flag=True, help="Upload 0 for students with no work.")
@figures_option
@explain_option
@unconfined_option
@click.option("--quiz", "topics", multiple=True, metavar="TOPIC", help="Repeat it, or say all.")
@click.option(
    "--variants",
    type=int,
    default=20,
    show_default=True,
    help="Versions of each quiz question, or of an exam.",
)
@click.option(
    "--name",
    "exam",
    default="",
    metavar="TEXT",
    help="The exam's or bank's title. The same name gives the same questions again.",
)
@click.option("--date", default="", metavar="TEXT", help="The date to print on exam papers.")
def command(
    name: str | None,
    target: str | None,
    whole_course: bool,
    out: Path | None,
    gradebook: Path | None,
    column: str | None,
    out_of: float | None,
    missing_as_zero: bool,
    figures: bool,
    explain: bool,
    unconfined: bool,
    topics: tuple[str, ...],
    variants: int,
    exam: str,
    date: str,
) -> None:
    """Write grades, feedback, an autograder or quizzes, for use elsewhere.

    \b
    TARGET is one of:
      canvas, moodle, blackboard, brightspace   that LMS's own file, filled in
      csv, parts                                grades by student, or by part
      feedback                                  a zip of pages, named for re-upload
      gradescope                                an autograder
      moodle-xml, canvas-qti, exam              quizzes
    """
    if whole_course:
        lms_options = (gradebook, column, out_of, missing_as_zero)
        if name or topics or any(lms_options) or target not in (None, "csv"):
            raise UserError("--course writes one CSV of every assignment, and takes only --out.")
        write_course(open_course(), out)
        return
    if topics or target in FORMATS:
        if target is None or target not in FORMATS:
            raise UserError(f"With --quiz, choose --to from: {', '.join(FORMATS)}.")
        for path in write_quizzes(name, topics, target, variants, out, exam, date):
            say(f"Wrote {path}")
        if not exam:
            say("These questions are new. Give --name TEXT to get a set that you can export again.")
        return

    course = open_course()
    assignment = chosen_assignment(course, name)
    export = given_export(gradebook, target) if gradebook else newest_export(course)
    target = target or (export.lms if export and export.lms in WRITERS else "csv")
    if target not in WRITERS and (gradebook or column or out_of or missing_as_zero):
        raise UserError(
            "--gradebook, --column, --out-of and --missing-as-zero are for an LMS's own file. "
            f"Say whose with --to: {', '.join(WRITERS)}."
        )
    warn_if_outdated(course, assignment)
    show_unread(course, assignment, err=True)
    out = out or report_folder(course, assignment.name)
    if target == "feedback":
        if explain:
            explain_work(course, assignment, unconfined)
        write_feedback(course, assignment, out, figures)
        return

    if target in WRITERS:
        upload = lms_upload(
            course,
            assignment,
            target,
            export=export if gradebook else None,
            column=column,
            out_of=out_of,
            missing_as_zero=missing_as_zero,
        )
    else:
        upload = other_file(course, assignment, target)
    path = inside(course, out, upload.file_name)
    if gradebook and path.exists() and path.samefile(gradebook):
        raise UserError(f"The upload holds only part of {gradebook}. Give --out another name.")
    write_atomically(path, upload.data)
    if target != "gradescope":  # which holds no verdicts
        course.gradebook.note_shown(assignment.name)
    announce(path, upload.students, upload.notes)


def write_course(course: Course, out: Path | None) -> None:
    for name in course.settings.assignments:
        warn_if_outdated(course, course.assignment(name))
        show_unread(course, course.assignment(name), err=True)
    path = inside(course, out or report_folder(course, ""), COURSE_TABLE)
    write_atomically(path, exported_table(course, datetime.now(UTC)))
    announce(path, sum(1 for _ in course.roster), [])


def newest_export(course: Course) -> RosterFile | None:
    """A plain list of groups or late adds doesn't change which LMS the course is in."""
    newest = course.roster.export()
    of_lms = list(filter(None, map(course.roster.export, WRITERS)))
    return of_lms[0] if newest and newest.lms == "plain" and len(of_lms) == 1 else newest


def given_export(path: Path, target: str | None) -> RosterFile:
    """The target settles a doubt, but one system's file is never filled in as another's."""
    data = path.read_bytes()
    try:
        lms = read_roster(path.name, data).lms
    except UserError:
        if target not in WRITERS:
            raise
        lms = "plain"
    return RosterFile(
        target if lms == "plain" and target in WRITERS else lms, path.name, None, data
    )


def inside(course: Course, out: Path, file_name: str) -> Path:
    path = file_in(out, file_name)
    suffix = Path(file_name).suffix.lower()
    if path.suffix.lower() in {".xlsx", ".xls", ".ods"} - {suffix}:
        raise UserError(f"This export is a {suffix} file. Give --out a name that ends so.")
    if path.exists() and path.suffix.lower() != suffix:
        raise UserError(f"{path} exists, and is not a {suffix} file. Give --out another name.")
    if (
        path.suffix.lower() != ".zip"
        and path.is_file()
        and course.roster.was_read(path.read_bytes())
    ):
        raise UserError(f"{path} is your roster or your LMS's export. Give --out another name.")
    return path


def announce(path: Path, students: int, notes: list[str]) -> None:
    say(f"Wrote {path} ({students:,} student{'s' * (students != 1)})")
    for note in notes:
        say(note)


def other_file(course: Course, assignment: Assignment, target: str) -> Upload:
    everyone = sum(1 for _ in course.roster)
    if target == "csv":
        data = grades_csv(assignment, Insight(standings(course, assignment)))
        return Upload(f"{assignment.name}-grades.csv", data, everyone, [])
    if target == "parts":
        data = parts_csv(standings(course, assignment))
        return Upload(f"{assignment.name}-parts.csv", data, everyone, [])
    from bayeslab.reports.gradescope.packing import autograder_zip, cautions

    data = autograder_zip(course, assignment)
    return Upload(f"{assignment.name}-autograder.zip", data, everyone, cautions(assignment))


def write_feedback(course: Course, assignment: Assignment, out: Path, figures: bool) -> None:
    """Straight to the disk, since a large class's figures would not fit in memory."""
    file_name = f"{assignment.name}-feedback.zip"
    path = inside(course, out, file_name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            named = write_feedback_zip(course, assignment, stream, figures)
        draft.replace(path)
    course.gradebook.note_shown(assignment.name)
    notes = [
        f"{count:,} named for {f'upload to {lms.title()}' if lms else 'their student id'}."
        for lms, count in named.items()
    ]
    announce(path, named.total(), notes)


def write_quizzes(
    name: str | None,
    topics: tuple[str, ...],
    target: str,
    variants: int,
    out: Path | None,
    exam: str,
    date: str,
) -> list[Path]:
    """With the course's secret, or the folder's, a name gives the same questions each time."""
    from bayeslab.learner.workspace import Workspace
    from bayeslab.pack import Library

    here = Path.cwd()
    in_course = any((folder / SETTINGS_FILE).is_file() for folder in (here, *here.parents))
    if name or in_course or click.get_current_context().obj:
        course = open_course()
        library, seed = course.library, hmac.digest(course.secret, b"quiz export", "sha256").hex()
        topics = topics or tuple(course.assignment(name).quizzes if name else ())
        out = out or report_folder(course, "quizzes")
    else:
        library, seed = Library.open(), Workspace.find().secret() if exam else ""
    known = ", ".join(library.quizzes)
    if not topics:
        raise UserError(f"Name a quiz with --quiz: all, {known}.")
    wanted = library.quizzes if "all" in topics else [t.removeprefix("quiz_") for t in topics]
    for topic in wanted:
        if topic not in library.quizzes:
            raise UserError(f"There is no quiz {topic!r}. Choose from: all, {known}.")
    quizzes = [library.quizzes[topic] for topic in dict.fromkeys(wanted)]
    return export_quizzes(quizzes, target, variants, seed, out or Path(), exam, date)
