"""A script or a notebook as cells of text. Nothing is run, and no cell metadata is read."""

import io
import json
import re
import tokenize
from contextlib import suppress
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Struct

from bayeslab.errors import UserError

MAX_FILE_BYTES = 50_000_000  # a notebook's saved outputs count
MAX_CODE_CHARACTERS = 1_000_000
MAX_CELLS = 10_000
READ_OF_PROSE = 60_000  # characters of each cell
PASTED_IMAGE = re.compile(r"data:image/[\w+.-]{1,40};base64,[A-Za-z0-9+/=]+")
DOCUMENTS = {
    rb"%PDF-": "a PDF",
    rb"PK\x03\x04.*(\[Content_Types\]|word/|opendocument)": "an office document",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "an office document",
    rb"\s*<(!doctype html|html)": "a web page",
}
HEADER_MARK = "# bayeslab "
HEADER = re.compile(rf"^{HEADER_MARK}(\{{.*\}})[ \t]*$", re.MULTILINE)


class Cell(NamedTuple):
    source: str
    number: int  # counting every cell of a notebook from 1; 0 for a script


class Header(Struct, frozen=True, omit_defaults=True):
    exercise: str
    variant: Annotated[int, msgspec.Meta(ge=0, le=2**31)]
    student: str = ""
    assignment: str = ""

    def line(self) -> str:
        return HEADER_MARK + json.dumps(msgspec.to_builtins(self))


class Work(Struct, frozen=True):
    cells: list[Cell]
    prose: list[Cell] = []
    headers: dict[str, Header] = {}

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells)


class _NotebookCell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # before version 4


class _Notebook(Struct):
    cells: list[_NotebookCell] | None = None
    worksheets: "list[_Notebook] | None" = None  # before version 4


def read_work(file_name: str, data: bytes) -> Work:
    """Goes by the content, whatever the name. Raises UserError for a file that is neither."""
    if len(data) > MAX_FILE_BYTES:
        raise UserError(
            f"{file_name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Clear its outputs."
        )
    for pattern, kind in DOCUMENTS.items():
        if re.match(pattern, data[:2000], re.DOTALL | re.IGNORECASE):
            raise UserError(
                f"{file_name} is {kind}, not a Python script or a notebook. Hand in the .py or"
                " .ipynb file itself."
            )
    text = _decoded(data)
    if "\0" in text:
        raise UserError(f"{file_name} is not a Python script or a notebook.")
    cells: list[Cell] = []
    prose: list[Cell] = []
    if text.lstrip().startswith("{"):
        for number, cell in enumerate(_notebook_cells(file_name, text), 1):
            source = _with_plain_newlines("".join(cell.source or ""))
            if cell.cell_type == "code":
                cells.append(Cell(source, number))
            else:
                prose.append(Cell(PASTED_IMAGE.sub("pasted", source)[:READ_OF_PROSE], number))
    else:
        cells.append(Cell(_with_plain_newlines(text), 0))
    if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        raise UserError(f"{file_name} has more than {MAX_CODE_CHARACTERS:,} characters of code.")
    return Work(cells, prose, headers_in("\n".join(cell.source for cell in cells + prose)))


def headers_in(text: str) -> dict[str, Header]:
    headers = {}
    for line in HEADER.findall(text):
        try:
            header = msgspec.json.decode(line, type=Header)
        except (msgspec.DecodeError, RecursionError):
            continue  # a damaged header is no header, and the function names decide
        headers[header.exercise] = header
    return headers


def _decoded(data: bytes) -> str:
    """By a byte order mark, or as a script declares, or as UTF-8, or else as Windows saves it."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8":
        with suppress(SyntaxError, UnicodeError, LookupError):
            # Only ASCII is shown to it, since it rejects an accent in the declaration's own line.
            start = io.BytesIO(data[:2000].decode("ascii", "ignore").encode())
            declared, _ = tokenize.detect_encoding(start.readline)
            return data.decode(declared).encode(errors="replace").decode()
        text = data.decode(errors="replace")
        is_damaged_utf8 = bool(re.search("[^\0-\x7f\ufffd]", text))
        return text if is_damaged_utf8 else data.decode("cp1252", "replace")
    return data.decode(encoding, "replace")


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _notebook_cells(file_name: str, text: str) -> list[_NotebookCell]:
    # Not nbformat: it rejects or rewrites what real editors save, and is slow to import.
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{file_name} is a damaged notebook ({error}). Save or download it again."
        ) from None
    if notebook.cells is None and notebook.worksheets is None:
        raise UserError(f"{file_name} is JSON, but not a notebook: it has no cells.")
    sheets = [notebook, *(notebook.worksheets or [])]
    cells = [cell for sheet in sheets for cell in sheet.cells or []]
    if len(cells) > MAX_CELLS:
        raise UserError(f"{file_name} has more than {MAX_CELLS:,} cells.")
    for cell in cells:
        # JSON can hold half of a surrogate pair, which nothing after this could encode.
        cell.source = "".join(cell.source or cell.input or "").encode(errors="replace").decode()
    return cells
