"""Filling in an LMS's own gradebook.

Only graded students and one grade column are written. An LMS takes a blank for a change, and an
old export's other columns would overwrite newer grades.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bayeslab.errors import UserError
from bayeslab.lms import columns
from bayeslab.lms.columns import Column
from bayeslab.lms.rosters import ClassList
from bayeslab.lms.table_writing import Cell, write_table
from bayeslab.lms.tables import Table, plain
from bayeslab.terminal import points

EXCUSED = {"ex", "excused", "exempt"}
CANVAS_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
CANVAS_DROPS = re.compile(r"(Current|Final) (Score|Points|Grade)")


@dataclass
class Sheet:
    """An export, the grades to put in it, and what the instructor should know about the result."""

    export: ClassList
    data: bytes
    grades: dict[int, float]  # by row of the table
    maximum: float
    titles: list[str]  # what the assignment may be called there, its own title first
    column: str | None = None  # the instructor's choice
    notes: list[str] = field(default_factory=list)
    written: int = 0
    suffix: str = ".csv"

    @property
    def table(self) -> Table:
        return self.export.table

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def pick(self, existing: list[Column], new_header: str) -> Column:
        if column := columns.choose(existing, self.column, self.titles):
            if column.maximum is None:
                self.note(f"The export gives no maximum, so the grades are out of {self.most}.")
            return column
        advice = f" To fill another, use --column. {columns.listing(existing)}" if existing else ""
        self.note(f"The upload adds the column {self.titles[0]!r}, out of {self.most}.{advice}")
        return Column(self.titles[0], new_header)

    @property
    def most(self) -> str:
        return points(self.maximum)

    def scaled(self, grade: float, maximum: float | None) -> float:
        if not maximum or not self.maximum or abs(maximum - self.maximum) < 0.005:
            return grade
        self.note(f"Grades are scaled from {self.most} to the LMS's {points(maximum)} points.")
        return grade * maximum / self.maximum

    def identity(self, *titles: str) -> list[int]:
        """In this order whatever a spreadsheet did to the export, as Canvas goes by position."""
        return [index for index in map(self.table.column, titles) if index is not None]

    def filled(self, identity: list[int], column: Column) -> Iterator[list[Cell]]:
        """The header and the rows: these identity columns as exported, then the grade."""
        yield [*(self.table.header[i].strip() for i in identity), column.header]
        for index, grade in sorted(self.grades.items()):
            row = self.table.rows[index]
            if column.index is not None and plain(row[column.index]) in EXCUSED:
                self.note(f"{row[identity[0]]} is excused in the LMS, and is left so.")
                continue
            self.written += 1
            yield [*(row[i].strip() for i in identity), self.scaled(grade, column.maximum)]


def canvas(sheet: Sheet) -> bytes:
    column = sheet.pick(columns.canvas_columns(sheet.table), sheet.titles[0])
    if CANVAS_DROPS.search(column.name):
        raise UserError(f"Canvas ignores a column called {column.name!r}. Rename the assignment.")
    identity = sheet.identity(*CANVAS_IDENTITY)
    header, *rows = sheet.filled(identity, column)
    if column.index is None:  # for an existing column this row would change the maximum
        rows.insert(0, ["    Points Possible", *[None] * (len(identity) - 1), sheet.maximum])
    return write_table([header, *rows])


def blackboard(sheet: Sheet) -> bytes:
    existing = columns.blackboard_columns(sheet.table)
    column = columns.choose(existing, sheet.column, sheet.titles)
    if column is None:
        raise UserError(
            "Blackboard would make a new column into text worth no points, so name an existing "
            "one with --column, or pass a newer export with --gradebook. "
            + columns.listing(existing)
        )
    shown = columns.BLACKBOARD.fullmatch(column.header)
    if shown and shown["display"] not in ("", "Score"):
        raise UserError(
            f"The column {column.name!r} shows {shown['display']}, so points would be misread. "
            "Set its primary display to Score, export again and pass that file with --gradebook."
        )
    identity = sheet.identity("Last Name", "First Name", "Username", "Student ID")
    rows = sheet.filled(identity, column)
    if sheet.table.delimiter != "\t":
        return write_table(rows, quote_all=True)
    sheet.suffix = ".xls"  # Blackboard's name for tab-separated text
    encoding = "utf-16" if sheet.data.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    return write_table(rows, delimiter="\t", encoding=encoding, quote_all=True)


def brightspace(sheet: Sheet) -> bytes:
    existing = columns.brightspace_columns(sheet.table)
    column = sheet.pick(existing, f"{sheet.titles[0]} Points Grade")
    identity = sheet.identity("OrgDefinedId", "Username")
    if not identity:
        raise UserError("Brightspace needs OrgDefinedId or Username. Export the grades with one.")
    header, *rows = sheet.filled(identity, column)
    return write_table([[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)])


def moodle(sheet: Sheet) -> bytes:
    return _worksheet(sheet) if sheet.export.is_worksheet else _moodle_gradebook(sheet)


def _worksheet(sheet: Sheet) -> bytes:
    table = sheet.table
    grade = table.column(sheet.column or "Grade")
    if grade is None:
        raise UserError(
            f"The worksheet has no column {sheet.column or 'Grade'!r}. Name the one for the grade "
            f"with --column: {', '.join(table.header)}."
        )
    most = table.column("Maximum Grade") or grade + 1  # its place in every language
    rows: list[list[Cell]] = []
    for index, score in sorted(sheet.grades.items()):
        row = table.rows[index]
        maximum = columns.read_number("".join(row[most : most + 1]))
        if not maximum:
            raise UserError(
                f"Line {table.lines[index]} of the worksheet has no maximum grade. Set the "
                "assignment's grade type to Point, and pass a new worksheet with --gradebook."
            )
        score = sheet.scaled(score, maximum)
        if round(score, 2) > maximum:
            sheet.note("Moodle skips a grade above the maximum, so bonus points are cut to it.")
        rows.append([*row[:grade], min(score, maximum), *row[grade + 1 :]])
    sheet.written = len(rows)
    return write_table([table.header, *rows])


def _moodle_gradebook(sheet: Sheet) -> bytes:
    identity = sheet.identity("ID number", "Username", "Email address")
    title = sheet.column or sheet.titles[0]
    sheet.note(
        "This is for Grades > Import > CSV file. Map by e-mail address or ID number, and map "
        f"{title!r} to a grade item out of {sheet.most}."
    )
    return write_table(sheet.filled(identity, Column(title, title)))


WRITERS: dict[str, Callable[[Sheet], bytes]] = {
    "canvas": canvas,
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
}
