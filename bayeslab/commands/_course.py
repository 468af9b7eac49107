"""What the teaching commands share."""

import getpass
import math
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from bayeslab.course.folder import Course
from bayeslab.course.renaming import orphans
from bayeslab.lms.rosters import SYSTEMS
from bayeslab.shell import quoted
from bayeslab.terminal import say

unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run students' code even where it can't be confined."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    help="How many to grade at once. By default, one for each core.",
)
comment_option = click.option("--comment", "-m", default="", help="Why, for the record.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Go ahead without asking.")
lms_option = click.option(
    "--lms",
    type=click.Choice(SYSTEMS, case_sensitive=False),
    help="Which system the roster is from, where that is in doubt.",
)


class Number(click.FloatRange):
    """click's own range lets nan through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def open_course() -> Course:
    """The course named by -C, or the one that holds the current folder."""
    folder: Path | None = click.get_current_context().obj
    course = Course.find(folder)
    for name in orphans(course):
        say(
            f"Work or marks are stored under {name}, which course.toml no longer has. If you "
            f"renamed it, carry them over with: {command_line(f'rename {name} NEW_NAME')}",
            err=True,
        )
    return course


def confirmed(question: str) -> bool:
    """With nobody there to answer, the answer is no."""
    with suppress(click.Abort):
        return click.confirm(question)
    say()
    return False


def command_line(words: str) -> str:
    """A command to suggest, for the same course as this one."""
    folder: Path | None = click.get_current_context().obj
    return f"bayeslab -C {quoted(folder)} {words}" if folder else f"bayeslab {words}"


def file_in(out: Path, file_name: str) -> Path:
    """--out names the file, or a folder for it."""
    return out / file_name if out.is_dir() or not out.suffix else out


def author() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "instructor"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def show_faults(faults: dict[str, str], *, err: bool = False) -> None:
    for exercise, fault in faults.items():
        say(f"The grader of {exercise} failed", bold=True, err=err)
        say(textwrap.indent(fault.strip(), "  ") + "\n", err=err)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar on a terminal's stderr, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    with bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
