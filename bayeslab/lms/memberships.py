"""The sections and the group that a row of a class list names."""

import re

from bayeslab.lms.people import id_key
from bayeslab.lms.table_reading import Table, plain
from bayeslab.lms.worksheets import names_a_group

SECTION = re.compile(r"(?:lab|class|course)?section(?:s|name|number|no|\d+)?")
GROUPS = ("group", "group name", "team", "team name", "groups", "teams")
JOINS = re.compile(r"[,;] ?(?:and )?| and ")


class Memberships:
    def __init__(self, table: Table) -> None:
        titles = [plain(title) for title in table.header]
        self._sections = {
            column: title.endswith("s")
            for column, title in enumerate(titles)
            if SECTION.fullmatch(title)
        }
        self._group = table.column(*GROUPS)
        self._written = {_text(row[column]) for row in table.rows for column in self._sections}
        self._spellings: dict[tuple[str, str], str] = {}

    def _as_first_spelt(self, kind: str, name: str) -> str:
        return self._spellings.setdefault((kind, id_key(name).removesuffix(".")), name)

    def sections(self, row: list[str]) -> tuple[str, ...] | None:
        if not self._sections:
            return None
        named: list[str] = []
        for column, is_list in self._sections.items():
            cell = _text(row[column])
            # Canvas writes two sections as "A and B", which could also be the name of one.
            pieces = JOINS.split(cell)
            if not self._written.issuperset(pieces):
                pieces = re.split(" ?[,;] ?", cell) if is_list else [cell]
            named += (self._as_first_spelt("section", piece) for piece in pieces)
        return tuple(dict.fromkeys(filter(None, named)))

    def group(self, row: list[str]) -> str | None:
        if self._group is None:
            return None
        cell = _text(row[self._group])
        return self._as_first_spelt("group", cell) if names_a_group(cell) else ""


def _text(cell: str) -> str:
    text = " ".join(cell.split())
    return "" if text in ("-", "N/A") else text
