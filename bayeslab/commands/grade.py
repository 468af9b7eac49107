from pathlib import Path

import click

from bayeslab.commands._course import (
    jobs_option,
    open_course,
    progress_bar,
    show_faults,
    unconfined_option,
)
from bayeslab.commands._graded import print_json, show_intake, show_summary
from bayeslab.course.batch import take_in
from bayeslab.course.judging import grade_queue
from bayeslab.course.summary import summarise
from bayeslab.terminal import say


def read_pairs(ctx: click.Context, _: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    split = [pair.rpartition("=") for pair in pairs]
    if not all(label and student for label, _, student in split):
        raise click.BadParameter("write it as LABEL=ID, with a label that `grade` listed.")
    return {label: student for label, _, student in split}


@click.command("grade")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(True, path_type=Path))
@jobs_option
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option(
    "--times",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of id,submitted_at, for work that came without a time.",
)
@click.option(
    "--assign",
    "assigned",
    metavar="LABEL=ID",
    multiple=True,
    callback=read_pairs,
    help="Say whose an unmatched file or folder is. Remembered; may be repeated.",
)
@click.option("--drafts", is_flag=True, help="Grade what Moodle lists as a draft, too.")
@click.option(
    "--any-assignment", is_flag=True, help="Count files that were fetched for another assignment."
)
@click.option(
    "--accept-missing-libraries",
    "accept",
    is_flag=True,
    help="Let the results stand of work that needs a library which is not installed.",
)
@click.option(
    "--skip-unused",
    is_flag=True,
    help="After an assignment has changed, do without the unused files of earlier downloads.",
)
@unconfined_option
def command(
    name: str,
    paths: tuple[Path, ...],
    jobs: int | None,
    as_json: bool,
    times: Path | None,
    assigned: dict[str, str],
    drafts: bool,
    any_assignment: bool,
    accept: bool,
    skip_unused: bool,
    unconfined: bool,
) -> None:
    """Store and grade the work in each PATH.

    A PATH is an LMS's bulk download, or a folder or zip with one folder for each student, named
    by roster id. With a Moodle download, give the grading worksheet too. It is safe to stop and to
    run again: nothing is lost, and nothing counts twice.
    """
    course = open_course()
    assignment = course.assignment(name)
    try:
        with progress_bar("Grading") as progress:
            intake = take_in(
                course,
                assignment,
                paths,
                times=times,
                assigned=assigned,
                drafts=drafts,
                any_assignment=any_assignment,
                skip_unused=skip_unused,
            )
            judged = grade_queue(
                course,
                assignment,
                hidden=paths,
                jobs=jobs,
                unconfined=unconfined,
                progress=progress,
            )
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to finish.", err=True)
        raise click.exceptions.Exit(130) from None
    if accept:
        course.gradebook.accept_as_is(course.gradebook.lacking_libraries(name))
    if as_json:
        print_json(course, assignment, intake)
    show_faults(judged.faults, err=as_json)
    show_intake(intake, judged.pieces, err=as_json)
    summary = summarise(course, assignment)
    show_summary(course, assignment, summary, err=as_json)
    if summary.grader_errors:
        raise click.exceptions.Exit(1)
