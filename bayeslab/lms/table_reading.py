"""Tables however a spreadsheet saved them: CSV, TSV or xlsx."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from bayeslab.errors import UserError

MAX_TABLE_BYTES = 50_000_000
MAX_ROWS = 200_000
HEADER_WITHIN = 30  # rows; titles and notes may come first
Rows = list[list[str]]


class NoHeader(UserError):
    pass


class Table(Struct, frozen=True):
    header: list[str]
    rows: Rows  # as wide as the header, with cells as written; empty rows are left out
    lines: list[int]  # the number of each row in the file
    delimiter: str = ","

    def column(self, *titles: str) -> int | None:
        """The position of the first of these titles, ignoring case, spaces and punctuation."""
        have = [plain(title) for title in self.header]
        return next((have.index(plain(title)) for title in titles if plain(title) in have), None)


def plain(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold())


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    return str(from_bytes(data, cp_isolation=encodings, threshold=1.0).best() or "")


def read_table(name: str, data: bytes, is_header: Callable[[list[str]], bool], needs: str) -> Table:
    """Find the table whose header satisfies `is_header`; `needs` tells the user what that takes."""
    if not data.strip():
        raise UserError(f"{name} is empty.")
    if len(data) > MAX_TABLE_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_TABLE_BYTES // 10**6} MB for a table.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old or locked Excel workbook. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\3\4") and b"META-INF/manifest.xml" in data:
        raise UserError(f"{name} is an OpenDocument (ODS) file. Export or save it as .xlsx or CSV.")
    found = []
    for delimiter, rows in _sheets(name, data) if data.startswith(b"PK\3\4") else _splits(data):
        try:
            table = _below_header(name, rows, is_header, delimiter)
        except csv.Error:
            continue
        if table:
            found.append(table)
    if not found:
        raise NoHeader(f"{name} has no header row that names {needs}.")
    return max(found, key=lambda table: len(table.header))


def _below_header(
    name: str, rows: Iterable[list[str]], is_header: Callable[[list[str]], bool], delimiter: str
) -> Table | None:
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    headers = [(number, row) for number, row in top if is_header(row)]
    if not headers:
        return None
    start, header = max(headers, key=lambda pair: sum(bool(cell.strip()) for cell in pair[1]))
    table = Table(header, [], [], delimiter)
    for part in (top[start:], numbered):
        for number, row in part:
            if number > MAX_ROWS:
                raise UserError(f"{name} is over the limit of {MAX_ROWS:,} rows.")
            if any(cell.strip() for cell in row) and row != header:
                table.rows.append(row + [""] * (len(header) - len(row)))
                table.lines.append(number)
    return table


def _splits(data: bytes) -> Iterator[tuple[str, Iterable[list[str]]]]:
    text = decode(data)
    for delimiter in ",;\t|":
        # Canvas indents its "Points Possible" cell, and an upload should keep that.
        spaced = f'{delimiter} "' in text
        lines = io.StringIO(text, newline="")
        yield delimiter, csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)


def _sheets(name: str, data: bytes) -> list[tuple[str, Iterable[list[str]]]]:
    import zipfile

    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(info.file_size for info in packed.infolist()) > 4 * MAX_TABLE_BYTES:
                raise ValueError("it unpacks to too much")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which don't matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [(",", _cells(sheet)) for sheet in book.worksheets]
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise UserError(f"{name} can't be read as a workbook ({error}). Save it as CSV.") from error


def _cells(sheet: Any) -> Rows:
    sheet.reset_dimensions()
    return [[_shown(cell) for cell in row] for row in islice(sheet.iter_rows(), MAX_ROWS + 1)]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")  # how Excel keeps leading zeros
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)
