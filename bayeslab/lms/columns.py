"""The grade columns of an LMS's gradebook, and what each is out of."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bayeslab.errors import UserError
from bayeslab.lms.table_reading import Table, plain

CANVAS = re.compile(r"(?P<name>.+) \(\d+\)")
BLACKBOARD = re.compile(
    r"(?P<name>.+?) ?\[Total Pts: (?:up to )?(?P<most>[\d.,]+) ?(?P<display>.*)\] ?\|\d+"
)
BRIGHTSPACE = re.compile(r"(?P<name>.+) Points(?: Grade)?(?: ?<.*?MaxPoints:(?P<most>[\d.,]+).*>)?")


@dataclass(frozen=True)
class Column:
    name: str
    header: str
    index: int | None = None  # None for one that the upload creates
    maximum: str = ""  # as written


def read_number(text: str) -> float | None:
    """A maximum, with either decimal mark. None for a cell that holds no number."""
    readings = readings_of(text)
    if len(readings) > 1:
        raise UserError(
            f"The maximum {text.strip()} could be in thousands or have three decimals. "
            "Say which with --out-of."
        )
    return readings[0] if readings else None


def readings_of(text: str) -> list[float]:
    """Each number that a cell could mean."""
    digits = "".join(text.split())
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return [float(re.sub("[.,]", mark, digits)) for mark in ("", ".")]
    if re.fullmatch(r"\d{1,3}([.,])\d{3}(\1\d{3})+", digits):
        return [float(re.sub("[.,]", "", digits))]
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", digits)
    return [float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")] if found else []


def canvas_columns(table: Table) -> list[Column]:
    points = next((r for r in table.rows[:5] if "pointspossible" in map(plain, r)), None)
    return [
        Column(found["name"], found[0], index, points[index] if points else "")
        for index, found in _headed(table, CANVAS)
    ]


def blackboard_columns(table: Table) -> list[Column]:
    return [
        Column(found["name"], found[0], index, found["most"])
        for index, found in _headed(table, BLACKBOARD)
    ]


def brightspace_columns(table: Table) -> list[Column]:
    return [
        Column(name, f"{name} Points Grade", index, found["most"] or "")
        for index, found in _headed(table, BRIGHTSPACE)
        if not (name := found["name"]).endswith("Subtotal")
    ]


def choose(columns: Sequence[Column], wanted: str | None, guesses: Sequence[str]) -> Column | None:
    """The column that was asked for, or else the one named like the assignment, if any."""
    keys: list[Callable[[str], str]] = [str.strip, _words]
    for title in [wanted] if wanted else guesses:
        for key in keys:
            found = [c for c in columns if key(title) in (key(c.name), key(c.header))]
            if len(found) > 1:
                titles = " and ".join(repr(column.header) for column in found)
                raise UserError(f"{title!r} could be {titles}. Give the whole title to --column.")
            if found:
                return found[0]
    if wanted:
        raise UserError(
            f"The gradebook has no column {wanted!r}. {listing(columns)} "
            "Export it again if the column is new, and pass that file with --gradebook."
        )
    return None


def listing(columns: Sequence[Column]) -> str:
    return f"Its grade columns: {', '.join(column.name for column in columns) or 'none'}."


def _words(title: str) -> str:
    """The same for "HW 1" and "hw1", but not for "HW 1.1" and "HW 11"."""
    return " ".join(re.findall(r"\d+|[^\W\d_]+", title.casefold()))


def _headed(table: Table, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    for index, title in enumerate(table.header):
        if found := pattern.fullmatch(title.strip()):
            yield index, found
