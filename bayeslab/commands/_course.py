"""What the teaching commands share."""

from pathlib import Path

import click

from bayeslab.course.folder import Course

unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run students' code even where it can't be confined."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    help="How many to grade at once. [default: all cores]",
)


def open_course() -> Course:
    """The course named by -C, or the one that holds the current folder."""
    folder: Path | None = click.get_current_context().obj
    return Course.find(folder)
