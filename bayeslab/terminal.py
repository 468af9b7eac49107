"""Results as a person reads them in a terminal or a notebook cell, and as JSON."""

import json
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from bayeslab.results import ExerciseResult, PartResult

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

LOOKS = {
    "passed": ("✓", "green"),
    "failed": ("✗", "red"),
    "error": ("!", "red"),
    "timeout": ("!", "red"),
    "not_attempted": ("·", "dim"),
    "pending": ("?", "yellow"),
    "grader_error": ("?", "magenta"),
}
WIDEST = 110


@cache
def console() -> "Console":
    """Respects NO_COLOR and pipes. Give it `Text`, or markup=False, for users' text."""
    from rich.console import Console

    return Console(highlight=False, emoji=False, force_jupyter=False)


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def print_json(results: list[dict[str, Any]], **more: Any) -> None:
    sys.stdout.write(json.dumps({"results": results, **more}) + "\n")


def show_result(result: ExerciseResult, heading: str = "") -> None:
    from rich.text import Text

    out = console()
    column = max(len(part.id) for part in result.parts)
    lines = [Text.assemble((result.title, "bold"), (f"  {heading or result.exercise}", "dim"))]
    for part in result.parts:
        sign, colour = LOOKS[part.status]
        earned = "–" if part.status in ("pending", "grader_error") else points(part.points)
        lines.append(
            Text.assemble(
                (f"  {sign} ", colour),
                part.id.ljust(column + 2),
                (part.status.replace("_", " ").ljust(14), colour),
                f"{earned}/{points(part.max_points)}".rjust(6),
            )
        )
        for label, text, style in _details(part):
            lines += _hanging(f"      {label}", Text(text, style))
    for note in result.notes:
        lines += _hanging("  note  ", Text(note, "yellow"))
    waiting = sum(part.max_points for part in result.parts if part.status == "pending")
    total = f"  {points(result.score)} of {points(result.max_score)} points"
    lines.append(Text(total + f", {points(waiting)} pending" * bool(waiting) + "\n", "bold"))
    out.print(Text("\n").join(lines), soft_wrap=True)


def _details(part: PartResult) -> list[tuple[str, str, str]]:
    details = [("", part.message, "")] if part.message else []
    if part.location:
        details.append((f"{part.location.where}:  ", part.location.code, "cyan"))
    if example := part.example:
        details.append(("call     ", example.call, "cyan"))
        if example.got != "nothing":
            details.append(("gave     ", example.got, ""))
        if example.problem.removeprefix("It ") not in part.message:
            details.append(("problem  ", example.problem, ""))
        if example.printed:
            details.append(("printed  ", "\n".join(example.printed.split("\n")[:5]).strip(), "dim"))
    return details


def _hanging(label: str, text: "Text") -> "list[Text]":
    from rich.text import Text

    out = console()
    wrapped = text.wrap(out, max(min(out.width, WIDEST) - len(label), 30))
    for line in wrapped:
        line.rstrip()
    return [
        Text.assemble((" " * len(label) if number else label, "dim"), line)
        for number, line in enumerate(wrapped)
    ]
