"""Writing tables that a spreadsheet opens without running anything in them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from bayeslab.terminal import points

Cell = str | float | None
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
HARMLESS = re.compile(r"-|[+-]?[\d.,]+")  # Moodle writes a dash for "never"


def write_table(
    rows: Iterable[Sequence[Cell]],
    *,
    delimiter: str = ",",
    encoding: str = "utf-8-sig",  # without the mark, Excel misreads accents
    quote_all: bool = False,
) -> bytes:
    text = io.StringIO()
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        map(_inert, row) for row in rows
    )
    return text.getvalue().encode(encoding)


def _inert(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else points(cell)
    return f"'{cell}" if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
