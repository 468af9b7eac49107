"""Moodle's grading worksheet: who each participant of one assignment is, and how their work stands.

Moodle translates the titles but keeps the order of the columns, so a worksheet in another language
is read by its layout. Its dates and states are then beyond us.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.errors import UserError
from bayeslab.lms.people import joined_name
from bayeslab.lms.table_reading import Table, plain
from bayeslab.lms.times import read_time

IDENTIFIER = re.compile(r"([^\d@]+?)\s*(\d+)")  # "Participant 73012" in any language
MAXIMUM = re.compile(r"\d[\d.,]*")
MOMENT = re.compile(r"-|.*\d{4}.*\d[:.h] ?\d\d.*")
EXTENSION = re.compile(r"extension granted until:? (.+?\d:\d\d(?:\s?[ap]m)?)", re.IGNORECASE)
NO_GROUP = ("defaultgroup", "notamemberofanygroup", "memberofmorethanonegroup")


class Layout(Struct, frozen=True):
    """The positions of the columns."""

    english: bool
    identifier: int
    grade: int
    maximum: int | None  # a scale has none
    graded_at: int | None
    name: int | None = None
    email: int | None = None
    groups: tuple[int, ...] = ()  # the columns that may hold the group

    @property
    def blind(self) -> bool:
        return self.name is None and self.email is None


class Participant(Struct, frozen=True):
    number: str
    row: int
    name: str
    submitted_at: datetime | None
    due: datetime | None  # the column appears once someone has a date of their own
    extended_to: datetime | None
    draft: bool
    graded_at: datetime | None


def without_notes(table: Table) -> Table:
    """Less any rows, such as a total, that were added to a table of participants."""
    column = table.column("identifier") or 0
    kept = [
        index
        for index, row in enumerate(table.rows)
        if IDENTIFIER.fullmatch(row[column].strip()) or any("@" in cell for cell in row)
    ]
    if 2 * len(kept) < len(table.rows):
        return table
    return replace(table, rows=[table.rows[i] for i in kept], lines=[table.lines[i] for i in kept])


def english_layout(table: Table) -> Layout | None:
    identifier, grade = table.column("identifier"), table.column("grade")
    graded_at, maximum = table.column("last modified (grade)"), table.column("maximum grade")
    if identifier is None or grade is None or (graded_at is None and maximum is None):
        return None
    if not _is_numbered(table, identifier):
        return None
    group = table.column("group")
    return Layout(
        *(True, identifier, grade, maximum, graded_at),
        name=table.column("full name"),
        email=table.column("email address"),
        groups=() if group is None else (group,),
    )


def translated_layout(table: Table) -> Layout | None:
    """The maximum is one number all the way down, with the grade before it and dates after it."""
    if not table.rows or not _is_numbered(table, 0):
        return None

    def where(fits: Callable[[str], object], start: int) -> list[int]:
        columns = range(start, len(table.header))
        return [c for c in columns if all(fits(row[c].strip()) for row in table.rows)]

    dates = where(MOMENT.fullmatch, 3)
    first = table.rows[0]
    maxima = [
        column
        for column in where(MAXIMUM.fullmatch, 3)
        if column < max(dates, default=0) and all(r[column] == first[column] for r in table.rows)
    ]
    if not maxima:
        return None
    maximum = maxima[-1]
    graded_at = [column for column in dates if column > maximum][:2][-1]
    email = next((c for c in range(2, maximum) if any("@" in row[c] for row in table.rows)), None)
    return Layout(
        *(False, 0, maximum - 1, maximum, graded_at),
        name=None if email is None else 1,
        email=email,
        groups=tuple(range((email or 0) + 2, maximum - 1)),
    )


def _is_numbered(table: Table, column: int) -> bool:
    found = [IDENTIFIER.fullmatch(row[column].strip()) for row in table.rows]
    return all(found) and len({match[1].casefold() for match in found if match}) <= 1


def names_a_group(cell: str) -> bool:
    return plain(cell) not in NO_GROUP


class Worksheet:
    def __init__(self, table: Table, layout: Layout) -> None:
        self.layout = layout
        self.participants: dict[str, Participant] = {}
        self._groups: dict[str, dict[str, list[Participant]]] = defaultdict(dict)
        self._folder_names: dict[str, set[str]] = {}
        titles = ("status", "last modified (submission)", "due date", "last modified (grade)")
        columns = [table.column(title) if layout.english else None for title in titles]
        for index, row in enumerate(table.rows):
            status, submitted, due, graded = ("" if c is None else row[c].strip() for c in columns)
            found = IDENTIFIER.fullmatch(row[layout.identifier].strip())
            assert found  # the layout has seen to that
            word, number = found.groups()
            name = "" if layout.name is None else row[layout.name]
            extension = EXTENSION.search(status)
            participant = self.participants[number] = Participant(
                number,
                index,
                name,
                _time(submitted),
                _time(due),
                extended_to=_time(extension[1]) if extension else None,
                draft=status.casefold().startswith("draft"),
                graded_at=_time(graded),
            )
            groups = [row[column].strip() for column in layout.groups if row[column].strip()]
            for group in groups:
                self._groups[joined_name(group)].setdefault(group, []).append(participant)
            # Before 4.1, a group's work came once for each member, as "Team C-Ada Quill".
            names = [word, name, *(f"{group} {name}" for group in groups)]
            self._folder_names[number] = {_letters(each) for each in names if each}

    def senders(self, name: str, number: str) -> list[Participant]:
        """Whom a download means by this name and number. A group's number is no participant's."""
        if groups := self._groups.get(joined_name(name)):
            return next(iter(groups.values())) if len(groups) == 1 else []
        agrees = _letters(name) in self._folder_names.get(number, ())
        return [self.participants[number]] if agrees else []

    def group_called(self, name: str) -> str:
        """As the worksheet spells it. Empty if it has none."""
        return next(iter(self._groups.get(joined_name(name), ())), "")

    def groups(self, folders: Iterable[str]) -> dict[str, str]:
        """Each participant's group, empty for none. Nothing at all, if the work is not in groups.

        Only a folder's name shows that the default group hands in, or which column is the group's.
        """
        handed_in = set(map(joined_name, folders))
        found = {
            member.number: group
            for key, spellings in self._groups.items()
            for group, members in spellings.items()
            if key in handed_in or (self.layout.english and names_a_group(group))
            for member in members
        }
        return dict.fromkeys(self.participants, "") | found if found else {}

    def is_newer_than(self, other: "Worksheet") -> bool:
        """A worksheet has no date, but the times of each hand-in and grade only advance."""
        if not (self.layout.english and other.layout.english):
            return False
        shared = self.participants.keys() & other.participants.keys()
        return self._last_change(shared) > other._last_change(shared)

    def _last_change(self, numbers: Iterable[str]) -> datetime:
        rows = [self.participants[number] for number in numbers]
        # One that was filled in for uploading has its grades dated ahead.
        ahead = date.today() + timedelta(days=2)
        times = [row.graded_at for row in rows if row.graded_at and row.graded_at.date() < ahead]
        times += [row.submitted_at for row in rows if row.submitted_at]
        return max((moment.replace(tzinfo=None) for moment in times), default=datetime.min)

    def own_dates(self, course_due: datetime) -> dict[str, datetime]:
        """The due dates that Moodle gives to some participants only. Times have no zone."""
        counts = Counter(sorted(p.due for p in self.participants.values() if p.due))
        usual = course_due.replace(second=0, microsecond=0)
        if counts and usual not in counts:
            usual = counts.most_common(1)[0][0]
        dates = {
            number: [moment for moment in (p.extended_to, p.due != usual and p.due) if moment]
            for number, p in self.participants.items()
        }
        return {number: max(own) for number, own in dates.items() if own}


def _letters(name: str) -> str:
    """The same whichever way round a site writes given and family names."""
    return "".join(sorted(joined_name(name)))


@lru_cache(maxsize=4096)  # most of a class shares its due date
def _time(text: str) -> datetime | None:
    if text not in ("", "-"):
        with suppress(UserError):
            return read_time(text)
    return None
