"""What the teaching commands share."""

import getpass
import shlex
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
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
    help="How many to grade at once. By default, one for each core.",
)
comment_option = click.option("--comment", "-m", default="", help="Why, for the record.")


def open_course() -> Course:
    """The course named by -C, or the one that holds the current folder."""
    folder: Path | None = click.get_current_context().obj
    return Course.find(folder)


def command_line(words: str) -> str:
    """A command to suggest, for the same course as this one."""
    folder: Path | None = click.get_current_context().obj
    return f"bayeslab -C {shlex.quote(str(folder))} {words}" if folder else f"bayeslab {words}"


def file_in(out: Path, file_name: str) -> Path:
    """--out names the file, or a folder for it."""
    return out / file_name if out.is_dir() or not out.suffix else out


def author() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "instructor"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def say(text: str = "", *, bold: bool = False, err: bool = False) -> None:
    """Print a line that may hold students' text, which must not be able to drive the terminal."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    click.echo(click.style(text, bold=True) if bold else text, err=err)


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Not rich: it takes seconds to lay out a large class.
    table = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        say(line.rstrip(), bold=row is header)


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
