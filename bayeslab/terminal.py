"""Results as a person reads them in a terminal or a notebook cell, and as JSON."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from click import echo, style
from msgspec.structs import replace

from bayeslab.results import UNJUDGED, WRONG, ExerciseResult, PartResult

if TYPE_CHECKING:
    from rich.console import Console

LOOKS: dict[str, tuple[str, str, str | None]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "red"),
    "error": ("!", "!", "red"),
    "timeout": ("!", "!", "red"),
    "not_attempted": ("·", ".", None),
    "pending": ("?", "?", "yellow"),
    "grader_error": ("?", "?", "magenta"),
}
WIDEST = 110
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
CONTROLS, CONTROLS_IN_LINES = re.compile(rf"[\t\n{_CONTROLS}]"), re.compile(f"[{_CONTROLS}]")
# A word beside another word or a number, as in "4 chains of 500 draws", outside any quotes.
PROSE = re.compile(r"^[^'\"]*(?:\w [a-z]|[a-z] \w)")
DECIMAL = re.compile(r"\d+\.\d+")


@cache
def console() -> "Console":
    """Respects NO_COLOR and pipes. Give it `Text`, or markup=False, for users' text."""
    from rich.console import Console

    return Console(highlight=False, emoji=False, force_jupyter=False)


def sign(status: str) -> str:
    """A pipe on Windows can't carry ✓ or ✗, and would turn both into a question mark."""
    fancy, plain, _ = LOOKS[status]
    return fancy if "✓".encode(sys.stdout.encoding or "utf-8", "ignore") else plain


def points(value: float) -> str:
    """The one way in which points are written, in a terminal, a page or a message."""
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def printable(text: str, lines: bool = False) -> str:
    """Text that can't drive a terminal or reorder what it shows. `lines` keeps line breaks."""
    return (CONTROLS_IN_LINES if lines else CONTROLS).sub(" ", text)


def say(text: str = "", *, err: bool = False, **look: Any) -> None:
    """Print lines that may hold users' text. `look` is as for click.style."""
    text = printable(text, lines=True)
    echo(style(text, **look) if any(look.values()) else text, err=err)


def warn(text: str) -> None:
    say(text, err=True, fg="yellow")


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Not rich: it takes seconds to lay out a large class.
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    echo("\n".join([style(lines[0], bold=True), *lines[1:]]))


def print_json(results: list[dict[str, Any]], **more: Any) -> None:
    sys.stdout.write(json.dumps({"results": results, **more}) + "\n")


def first_to_fix(result: ExerciseResult) -> PartResult | None:
    """Parts come in the order in which they build on each other."""
    return next((p for p in result.parts if p.status in WRONG), None)


def total_of(result: ExerciseResult) -> str:
    waiting = sum(part.max_points for part in result.parts if part.status == "pending")
    total = f"{points(result.score)} of {points(result.max_score)} points"
    return total + f", {points(waiting)} pending" * bool(waiting)


def details_of(part: PartResult) -> list[tuple[str, str, bool]]:
    """What is said under a part: a label, its text, and whether that is code."""
    details = [("", part.message, False)]
    answer = "" if part.written else part.answer or ""
    if answer and part.status == "pending":
        details = [("", f"{part.message} It is read as: {answer}", False)]
    elif part.status == "failed" and not _is_quoted(answer, part.message):
        details.append(("you gave", answer, True))
    if part.location:
        details.append((part.location.where, part.location.code, True))
    if example := part.example:
        news = example.problem.removeprefix("It ") not in part.message
        details += [
            ("call", example.call, True),
            ("gave", example.got * (example.got != "nothing"), not PROSE.search(example.got)),
            ("problem", example.problem * news, False),
            ("printed", "\n".join(example.printed.split("\n")[:5]), False),
        ]
    return [detail for detail in details if detail[1]]


def _is_quoted(answer: str, message: str) -> bool:
    """A message gives a number to eight figures."""
    return answer in message or DECIMAL.sub(lambda n: f"{float(n[0]):.8g}", answer) in message


def show_result(result: ExerciseResult, heading: str = "", step: str = "") -> None:
    echo(result_text(result, heading, step))


def result_text(
    result: ExerciseResult, heading: str = "", step: str = "", fix_last: bool = False
) -> str:
    """With click's styles, not rich's, which would add a tenth to the time of a check.

    `fix_last` puts the first thing to fix at the bottom, where it can't scroll out of sight.
    """
    column = max(len(part.id) for part in result.parts)
    name = printable(heading or result.exercise)
    lines = [style(printable(result.title), bold=True) + style(f"  {name}", dim=True)]
    told: dict[str, str] = {}
    fix = []
    if first := first_to_fix(result):
        fix = [style(f"  Fix this first: {first.id}", "red", bold=True), *_explained(first, told)]
    if fix and not fix_last:
        lines += [*fix, ""]
    for part in result.parts:
        lines += [_row(part, column), *([] if part is first else _explained(part, told))]
    for note in result.notes:
        lines += _hanging("  note  ", note, "yellow")
    lines.append(style(f"  {total_of(result)}", bold=True))
    if fix and fix_last:
        lines += ["", *fix]
    return "\n".join(lines + _hanging("  ", step, None)) + "\n"


def closer_look(before: ExerciseResult, after: ExerciseResult) -> str:
    """What a search for the cause added to a verdict that has already been shown."""
    lines = []
    for old, new in zip(before.parts, after.parts, strict=True):
        if new != old:
            lines.append(style(f"  A closer look at {printable(new.id)}", bold=True))
            news = replace(
                new,
                message=new.message.removeprefix(old.message).strip(),
                location=new.location if new.location != old.location else None,
                example=new.example if new.example != old.example else None,
                answer=None,
            )
            lines += _explained(news, {})
    return "".join(f"{line}\n" for line in lines)


def part_text(part: PartResult) -> str:
    return "\n".join([_row(part, len(part.id)), *_explained(part, {})])


def _row(part: PartResult, column: int) -> str:
    colour = LOOKS[part.status][2]
    earned = "–" if part.status in UNJUDGED else points(part.points)
    return (
        style(f"  {sign(part.status)} ", colour)
        + printable(part.id).ljust(column + 2)
        + style(part.status.replace("_", " ").ljust(14), colour)
        + f"{earned}/{points(part.max_points)}".rjust(6)
    )


def _explained(part: PartResult, told: dict[str, str]) -> list[str]:
    """One fault in one place is explained once. `told` remembers under which part."""
    fault = f"{part.message}{part.location}"
    if part.location and told.setdefault(fault, part.id) != part.id:
        return _hanging("      ", f"The same as for {told[fault]}.", None)
    return [
        line
        for label, text, is_code in details_of(part)
        for line in _hanging(f"      {label and f'{label:8} '}", text, "cyan" if is_code else None)
    ]


def _hanging(label: str, text: str, colour: str | None) -> list[str]:
    width = max(min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST) - len(label), 30)
    wrapped = [
        piece
        for line in printable(text, lines=True).split("\n")
        for piece in textwrap.wrap(line, width, break_on_hyphens=False)
    ]
    return [
        (" " * len(label) if number else style(label, dim=True)) + style(line, colour)
        for number, line in enumerate(wrapped)
    ]
