"""Filling in an LMS's own gradebook.

Only graded students and one grade column are written. An LMS takes a blank for a change, and an
old export's other columns would overwrite newer grades.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bayeslab.errors import UserError
from bayeslab.lms import columns
from bayeslab.lms.columns import Column
from bayeslab.lms.rosters import ClassList
from bayeslab.lms.table_reading import Table, plain
from bayeslab.lms.table_writing import Cell, write_table
from bayeslab.lms.worksheets import Layout
from bayeslab.terminal import points

EXCUSED = {"ex", "excused", "exempt"}
CANVAS_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
SAME_POINTS = 0.005
MOODLE_NEW_ITEM = 100  # the maximum of a grade item that an import creates
# Moodle skips a row whose grade has been touched since the date in it, if only by a feedback file.
MOODLE_ACCEPTS_FOR = timedelta(days=30)
CANVAS_DROPS = re.compile(r"(Current|Final) (Score|Points|Grade)")


@dataclass
class Filling:
    """An export, the grades to put in it, and what the instructor should know about the result."""

    export: ClassList
    data: bytes
    grades: dict[int, float]  # by row of the table
    maximum: float
    titles: list[str]  # what the assignment may be called there, its own title first
    column: str | None = None  # the instructor's choice
    out_of: float | None = None  # likewise, where the export's maximum is absent or unclear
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
            if not self.maximum_in(column.maximum):
                self.note(
                    f"The export gives no maximum, so the grades are out of {self.most}. "
                    "If the column has another, give it with --out-of."
                )
            return column
        advice = f" To fill another, use --column. {columns.listing(existing)}" if existing else ""
        self.note(f"The upload adds the column {self.titles[0]!r}, out of {self.most}.{advice}")
        return Column(self.titles[0], new_header)

    @property
    def most(self) -> str:
        """Of a column whose maximum is ours to say."""
        return points(self.out_of or self.maximum)

    def maximum_in(self, cell: str) -> float | None:
        if not self.out_of:
            return columns.read_number(cell)
        stated = [reading for reading in columns.readings_of(cell) if reading]
        if stated and all(abs(reading - self.out_of) >= SAME_POINTS for reading in stated):
            raise UserError(
                f"The export says that the column is out of {cell.strip()}, not {self.most}. Leave "
                "out --out-of. If the maximum has changed, pass a newer export with --gradebook."
            )
        return self.out_of

    def scaled(self, grade: float, maximum: float | None) -> float:
        if not maximum or not self.maximum or abs(maximum - self.maximum) < SAME_POINTS:
            return grade
        self.note(
            f"Grades are scaled from {points(self.maximum)} to the LMS's {points(maximum)} points."
        )
        return grade * maximum / self.maximum

    def identity(self, *titles: str) -> list[int]:
        """In this order whatever a spreadsheet did to the export, as Canvas goes by position."""
        return [index for index in map(self.table.column, titles) if index is not None]

    def filled(self, identity: list[int], column: Column) -> Iterator[list[Cell]]:
        """The header and the rows: these identity columns as exported, then the grade."""
        maximum = self.maximum_in(column.maximum)
        yield [*(self.table.header[i].strip() for i in identity), column.header]
        for index, grade in sorted(self.grades.items()):
            row = self.table.rows[index]
            if column.index is not None and plain(row[column.index]) in EXCUSED:
                self.note(f"{row[identity[0]]} is excused in the LMS, and is left so.")
                continue
            self.written += 1
            yield [*(row[i].strip() for i in identity), self.scaled(grade, maximum)]


def canvas(filling: Filling) -> bytes:
    column = filling.pick(columns.canvas_columns(filling.table), filling.titles[0])
    if CANVAS_DROPS.search(column.name):
        raise UserError(f"Canvas ignores a column called {column.name!r}. Rename the assignment.")
    identity = filling.identity(*CANVAS_IDENTITY)
    header, *rows = filling.filled(identity, column)
    if column.index is None:  # for an existing column this row would change the maximum
        rows.insert(0, ["    Points Possible", *[None] * (len(identity) - 1), filling.most])
    return write_table([header, *rows])


def blackboard(filling: Filling) -> bytes:
    existing = columns.blackboard_columns(filling.table)
    column = columns.choose(existing, filling.column, filling.titles)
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
    identity = filling.identity("Last Name", "First Name", "Username", "Student ID")
    rows = filling.filled(identity, column)
    if filling.table.delimiter != "\t":
        return write_table(rows, quote_all=True)
    filling.suffix = ".xls"  # Blackboard's name for tab-separated text
    encoding = "utf-16" if filling.data.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    return write_table(rows, delimiter="\t", encoding=encoding, quote_all=True)


def brightspace(filling: Filling) -> bytes:
    existing = columns.brightspace_columns(filling.table)
    column = filling.pick(
        existing, f"{filling.titles[0]} Points Grade <Numeric MaxPoints:{filling.most}>"
    )
    identity = filling.identity("OrgDefinedId", "Username")
    if not identity:
        raise UserError("Brightspace needs OrgDefinedId or Username. Export the grades with one.")
    header, *rows = filling.filled(identity, column)
    return write_table([[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)])


def moodle(filling: Filling) -> bytes:
    layout = filling.export.layout
    return _worksheet(filling, layout) if layout else _moodle_gradebook(filling)


def _worksheet(filling: Filling, layout: Layout) -> bytes:
    table = filling.table
    if filling.column and table.column(filling.column) != layout.grade:
        raise UserError(
            f"A worksheet's grades go in {table.header[layout.grade]!r}. Leave out --column."
        )
    if layout.graded_at is None:
        raise UserError("Moodle needs the column 'Last modified (grade)'. Download it again.")
    # Moodle would replace each comment with the one in the upload, so the comments stay out.
    kept = [
        index
        for index, title in enumerate(table.header)
        if (plain(title) != "feedbackcomments" if layout.english else index <= layout.graded_at)
    ]
    until = datetime.now(UTC) + MOODLE_ACCEPTS_FOR
    rows: list[list[Cell]] = []
    for index, score in sorted(filling.grades.items()):
        row: list[Cell] = [*table.rows[index]]
        maximum = filling.maximum_in("" if layout.maximum is None else str(row[layout.maximum]))
        if not maximum:
            raise UserError(
                f"Line {table.lines[index]} of the worksheet has no maximum grade. Set the "
                "assignment's grade type to Point, and pass a new worksheet with --gradebook."
            )
        score = filling.scaled(score, maximum)
        if round(score, 2) > maximum:
            filling.note("Moodle skips a grade above the maximum, so bonus points are cut to it.")
        row[layout.grade] = min(score, maximum)
        row[layout.graded_at] = f"{until:%A, %d %B %Y, %I:%M %p}"
        rows.append([row[column] for column in kept])
    filling.written = len(rows)
    filling.note(
        f"Upload it by {until:%Y-%m-%d}. It replaces these students' grades in Moodle, even one "
        "changed there by hand, and leaves comments alone."
    )
    return write_table([[table.header[column] for column in kept], *rows])


def _moodle_gradebook(filling: Filling) -> bytes:
    table, rows = filling.table, [filling.table.rows[index] for index in filling.grades]
    addresses = [c for c in range(len(table.header)) if any("@" in r[c] for r in table.rows)]
    offered = dict.fromkeys(filling.identity("Email address", "Username", "ID number") or addresses)
    # Moodle gives up on the whole file at the first blank in the column that it matches by.
    identity = [column for column in offered if all(row[column].strip() for row in rows)]
    if not identity:
        raise UserError("No column of the export identifies everyone. Use the grading worksheet.")
    title = filling.column or filling.titles[0]
    filling.out_of = filling.out_of or MOODLE_NEW_ITEM
    filling.note(
        f"This is for Grades > Import > CSV file. Map from {table.header[identity[0]]!r}, and map "
        f"{title!r} to a grade item out of {filling.most}. Moodle's export gives no maximum, so if "
        "the item has another, export again with --out-of."
    )
    return write_table(filling.filled(identity, Column(title, title)))


WRITERS: dict[str, Callable[[Filling], bytes]] = {
    "canvas": canvas,
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
}
