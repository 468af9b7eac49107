"""Class lists: a plain one, or the roster, gradebook or worksheet that an LMS exports."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bayeslab.errors import UserError
from bayeslab.lms.people import id_key, name_key
from bayeslab.lms.tables import Table, decode, plain, read_table

# In order of preference: the first that a row fills in becomes the student's id.
IDS = [
    *("sis user id", "org defined id", "sid", "student id", "student number", "student no"),
    *("id number", "id", "roster identifier", "identifier", "user id", "uid"),
    *("sis login id", "username", "login", "login id", "net id", "github username"),
]
NAMES = ["name", "full name", "student name", "student"]
GIVEN_NAMES = ["first name", "given name", "forename", "first"]
FAMILY_NAMES = ["last name", "surname", "family name", "last"]
OTHER_IDENTITY = ["section", "integration id", "root account"]
EMAIL = re.compile("mail|courriel|correo")
KNOWN = {plain(title) for title in IDS + NAMES + GIVEN_NAMES + FAMILY_NAMES}
# "Participant 73012" in any language.
PARTICIPANT = re.compile(r"[^\d@]{8,}?(\d+)")


class Person(Struct, frozen=True):
    id: str  # empty in a blind worksheet
    name: str
    email: str
    aliases: list[str]
    identity: dict[str, str]  # the identity columns, as exported
    row: int  # in the table
    number: str = ""  # Canvas's user id, or Moodle's participant id for one assignment


class ClassList(Struct, frozen=True):
    lms: str
    table: Table
    people: list[Person]

    @property
    def is_worksheet(self) -> bool:
        return self.lms == "moodle" and any(person.number for person in self.people)


def read_roster(file_name: str, data: bytes) -> ClassList:
    try:
        table = read_table(file_name, data, _is_header, "an id or an email, as in id,name,email")
    except UserError:
        lines = decode(data[:1_000_000]).strip().splitlines() if b"\0\0" not in data else []
        if not lines or not all(re.fullmatch(r"\s*[\w.@+'-]*\s*", line) for line in lines):
            raise
        listed = {number: [line] for number, line in enumerate(lines, 1) if line.strip()}
        table = Table(["id"], list(listed.values()), list(listed))
    lms = _system(table)
    people = list(_people(file_name, table, lms))
    if not people:
        raise UserError(f"{file_name} has a header but no students.")
    return ClassList(lms, table, people)


def distinct_people(file_name: str, class_list: ClassList) -> list[Person]:
    """Everyone once, since one who is in two sections is listed twice."""
    people: dict[str, Person] = {}
    for person in class_list.people:
        where = f"{file_name}, row {class_list.table.lines[person.row]}"
        if not person.id:
            raise UserError(f"{where} has no id or email. Fill one in, or delete the row.")
        first = people.setdefault(id_key(person.id), person)
        if (name_key(first.name), id_key(first.email)) != (
            name_key(person.name),
            id_key(person.email),
        ):
            raise UserError(
                f"{where} has the id {person.id}, and so has someone else in row "
                f"{class_list.table.lines[first.row]}. Give each student their own."
            )
    return list(people.values())


def clean(cell: str) -> str:
    """A cell without what a spreadsheet or an LMS adds to keep it text."""
    text = " ".join(re.sub("[\u200b\ufeff]", "", cell).split())
    if formula := re.fullmatch(r'="(.*)"', text):
        return formula[1]
    if number := re.fullmatch(r"(\d+)[.,]00?", text):
        return number[1]
    return "" if text in ("-", "N/A", "#N/A", "NULL") else text.lstrip("#'")


def _is_header(row: list[str]) -> bool:
    return any(plain(cell) in KNOWN or _is_email_title(cell) for cell in row[:50])


def _is_email_title(cell: str) -> bool:
    return len(cell) < 40 and "@" not in cell and bool(EMAIL.search(plain(cell)))


def _system(table: Table) -> str:
    def has(*titles: str) -> bool:
        return table.column(*titles) is not None

    if has("id") and (has("sis login id", "sis user id") or any(map(_is_points_row, table.rows))):
        return "canvas"
    if has("end-of-line indicator", "org defined id"):
        return "brightspace"
    if has("username") and (
        has("last access", "availability") or any(re.search(r"\|\d+$", t) for t in table.header)
    ):
        return "blackboard"
    if _is_worksheet(table) or has("last downloaded from this course"):
        return "moodle"
    return "gradescope" if has("sid") and has("email") else "plain"


def _is_points_row(row: list[str]) -> bool:
    return plain(row[0]) == "pointspossible"


def _is_worksheet(table: Table) -> bool:
    titled = table.column("last modified (grade)") is not None
    numbered = all(PARTICIPANT.fullmatch(clean(row[_identifier(table)])) for row in table.rows)
    return numbered and (titled or len(table.header) >= 9 or table.column("identifier") == 0)


def _identifier(table: Table) -> int:
    return table.column("identifier") or 0


def _people(file_name: str, table: Table, lms: str) -> Iterator[Person]:
    number = None
    if lms == "canvas":
        number = table.column("id")
    elif lms == "moodle" and _is_worksheet(table):
        number = _identifier(table)
    titles = ["username", *IDS] if lms == "blackboard" else IDS
    if table.column("name", "full name") is not None:
        titles = [*titles, "student"]
    ids = [c for c in dict.fromkeys(map(table.column, titles)) if c is not None and c != number]
    emails = [c for c, title in enumerate(table.header) if _is_email_title(title)]
    names = [c for c in (table.column(*GIVEN_NAMES), table.column(*FAMILY_NAMES)) if c is not None]
    if len(names) < 2 and (whole := table.column(*NAMES)) is not None:
        names = [whole]
    if not names and lms == "moodle" and emails:
        names = [emails[0] - 1]  # a translated worksheet
    if not ids and not emails and number is None:
        raise UserError(f"{file_name} has names but no id or email column. Add one headed id.")
    others = map(table.column, OTHER_IDENTITY)
    identity = sorted({c for c in (number, *ids, *emails, *names, *others) if c is not None})
    role, width = table.column("role"), len(table.header)

    for index, row in enumerate(table.rows):
        where = f"{file_name}, row {table.lines[index]}"
        if any(cell.strip() for cell in row[width:]):
            raise UserError(f"{where} has more cells than the header. Put quotes around commas.")
        known = [text for column in ids if (text := clean(row[column]))]
        addresses = [text for column in emails if "@" in (text := clean(row[column]))]
        name = " ".join(" ".join(row[column] for column in names).split())
        own_number = "" if number is None else clean(row[number])
        if lms == "canvas" and (
            not own_number or (row is table.rows[-1] and _is_test_student(name, known))
        ):
            continue
        if _is_note(row) or not (known or addresses or name or own_number):
            continue
        if role is not None and re.search(r"(?i)instructor|teach|^ta$|reader|grader", row[role]):
            continue
        for text in known:
            if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
                raise UserError(
                    f"{where}: a spreadsheet has rounded an id to {text}. "
                    "Export the list again, and don't save it from a spreadsheet."
                )
        aliases = list(dict.fromkeys(known + addresses))
        student = aliases[0] if aliases else own_number if lms == "canvas" else ""
        if re.search(r"[/\\\x00-\x1f]|^\.", student) or len(student) > 120:
            raise UserError(
                f"{where}: {student[:40]!r} can't be an id, which must suit a file name."
            )
        if lms == "moodle" and (participant := PARTICIPANT.fullmatch(own_number)):
            own_number = participant[1]
        email = next((text for text in addresses + known if "@" in text), "")
        columns = {table.header[column].strip(): row[column] for column in identity}
        yield Person(student, name, email, aliases, columns, index, own_number)


def _is_test_student(name: str, ids: list[str]) -> bool:
    """Canvas lists it last. Its name may be translated, but its only id is then a hash."""
    return name_key(name) == "student test" or bool(re.fullmatch("[0-9a-f]{40}", "".join(ids)))


def _is_note(row: list[str]) -> bool:
    """A footer or a heading between groups, such as "Total: 30"."""
    cells = [cell.strip() for cell in row if cell.strip()]
    if any("@" in cell for cell in cells):
        return False
    return plain(cells[0]) in ("", "total", "totals", "average", "count") or (
        len(cells) == 1
        and bool(row[0].strip())
        and bool(re.search(r"[:#]|\s.*\d|\d.*\s", cells[0]))
    )
