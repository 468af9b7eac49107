"""Class lists: a plain one, or the roster, gradebook or worksheet that an LMS exports."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple, replace

from bayeslab.errors import UserError
from bayeslab.lms import worksheets
from bayeslab.lms.memberships import Memberships
from bayeslab.lms.people import id_key, name_key
from bayeslab.lms.table_reading import NoHeader, Table, decode, plain, read_table
from bayeslab.lms.worksheets import Layout

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain")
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
EMAIL = re.compile("mail|courriel|correo|^epost")
KNOWN = {plain(title) for title in IDS + NAMES + GIVEN_NAMES + FAMILY_NAMES}
MOODLE_PARTICIPANTS = {
    *("firstname", "lastname", "surname", "username", "idnumber", "emailaddress"),
    *("department", "institution", "groups"),
}
STAFF_NOTE = (
    "This looks like Moodle's list of participants, which includes teachers and doesn't mark them, "
    "so everyone in it is enrolled. Delete the teachers' rows and load it again, or use a "
    "gradebook export or a grading worksheet, which hold only students."
)


class Person(Struct, frozen=True):
    id: str  # empty in a blind worksheet
    name: str
    email: str
    aliases: list[str]
    identity: dict[str, str]  # the identity columns, as exported
    row: int  # in the table
    number: str = ""  # Canvas's user id, or Moodle's participant id for one assignment
    sections: tuple[str, ...] | None = None  # None if the file has no such column
    group: str | None = None  # likewise


class ClassList(Struct, frozen=True):
    lms: str
    table: Table
    people: list[Person]
    layout: Layout | None = None  # of a Moodle worksheet
    notes: list[str] = []  # for the instructor

    @property
    def is_worksheet(self) -> bool:
        return self.layout is not None


def read_roster(file_name: str, data: bytes, lms: str | None = None) -> ClassList:
    """`lms` is one of SYSTEMS. Without it the titles decide, and a doubt is an error."""
    table = _table(file_name, data, lms)
    listed = worksheets.without_notes(table)
    layout = worksheets.english_layout(listed) if lms in (None, "moodle") else None
    system = lms or ("moodle" if layout else _system(table))
    if not layout and (lms == "moodle" or (not lms and system == "plain")):
        layout = worksheets.translated_layout(listed)
        if layout and not lms:
            raise UserError(
                f"{file_name} is laid out like a Moodle grading worksheet in another language than "
                "English. Add --lms moodle if it is one, or --lms plain if it is not."
            )
    table = listed if layout else table
    people = list(_people(file_name, table, system, layout))
    if not people:
        raise UserError(f"{file_name} has a header but no students.")
    titles = set(map(plain, table.header)) - {""}
    has_staff = {"firstname", "emailaddress"} <= titles <= MOODLE_PARTICIPANTS
    return ClassList(system, table, people, layout, [STAFF_NOTE] * has_staff)


def _table(file_name: str, data: bytes, lms: str | None) -> Table:
    needs = "an id or an email, as in id,name,email"
    try:
        return read_table(file_name, data, _is_header, needs)
    except NoHeader as error:
        lines = decode(data[:1_000_000]).strip().splitlines() if b"\0\0" not in data else []
        if lines and all(re.fullmatch(r"\s*[\w.@+'-]*\s*", line) for line in lines):
            listed = {number: [line] for number, line in enumerate(lines, 1) if line.strip()}
            return Table(["id"], list(listed.values()), list(listed))
        if lms != "moodle":
            advice = "If it is from a Moodle in another language than English, add --lms moodle."
            raise UserError(f"{error} {advice}") from None
    return read_table(file_name, data, _is_all_titles, needs)


def distinct_people(file_name: str, class_list: ClassList) -> list[Person]:
    """Everyone once, since one who is in two sections is listed twice."""
    people: dict[str, Person] = {}
    for person in class_list.people:
        where = f"{file_name}, row {class_list.table.lines[person.row]}"
        if not person.id and class_list.layout and class_list.layout.blind:
            raise UserError(
                f"{file_name} is the worksheet of an anonymous assignment, and names nobody. "
                "Give it to `grade` with the work, and take the roster from a gradebook export."
            )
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
        if first.sections is not None and person.sections:
            sections = tuple(dict.fromkeys(first.sections + person.sections))
            people[id_key(person.id)] = replace(first, sections=sections)
    return list(people.values())


def can_be_id(text: str) -> bool:
    return len(text) <= 120 and not re.search(r"[/\\\x00-\x1f]|^\.", text)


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


def _is_all_titles(row: list[str]) -> bool:
    return len(row) >= 4 and all(cell.strip() and "@" not in cell for cell in row[:4])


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
    if has("last downloaded from this course"):
        return "moodle"
    return "gradescope" if has("sid") and has("email") else "plain"


def _is_points_row(row: list[str]) -> bool:
    return plain(row[0]) == "pointspossible"


class _Columns(Struct, frozen=True):
    number: int | None
    ids: list[int]  # the best first
    emails: list[int]
    names: list[int]


def _columns(file_name: str, table: Table, lms: str, layout: Layout | None) -> _Columns:
    number = layout.identifier if layout else table.column("id") if lms == "canvas" else None
    if lms == "canvas" and number is None:
        raise UserError(f"{file_name} has no ID column, so it is not Canvas's gradebook export.")
    titles = ["username", *IDS] if lms == "blackboard" else IDS
    if table.column("name", "full name") is not None:
        titles = [*titles, "student"]
    ids = [c for c in dict.fromkeys(map(table.column, titles)) if c is not None and c != number]
    emails = [c for c, title in enumerate(table.header) if _is_email_title(title)]
    names = [c for c in (table.column(*GIVEN_NAMES), table.column(*FAMILY_NAMES)) if c is not None]
    if len(names) < 2 and (whole := table.column(*NAMES)) is not None:
        names = [whole]
    if layout and not layout.english:
        emails, names = ([] if c is None else [c] for c in (layout.email, layout.name))
    elif lms == "moodle" and not layout and not names:  # a translated gradebook export
        width = range(len(table.header))
        emails = [c for c in width if any("@" in row[c] for row in table.rows)][:1]
        names = [0, 1] if emails and emails[0] > 1 else []
    if not ids and not emails and number is None:
        raise UserError(f"{file_name} has names but no id or email column. Add one headed id.")
    return _Columns(number, ids, emails, names)


def _people(file_name: str, table: Table, lms: str, layout: Layout | None) -> Iterator[Person]:
    number, ids, emails, names = astuple(_columns(file_name, table, lms, layout))
    others = map(table.column, OTHER_IDENTITY)
    identity = sorted({c for c in (number, *ids, *emails, *names, *others) if c is not None})
    memberships = Memberships(table)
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
        if (not layout and _is_note(row)) or not (known or addresses or name or own_number):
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
        if not can_be_id(student):
            raise UserError(
                f"{where}: {student[:40]!r} can't be an id, which must suit a file name."
            )
        if layout and (participant := worksheets.IDENTIFIER.fullmatch(own_number)):
            own_number = participant[2]
        email = next((text for text in addresses + known if "@" in text), "")
        columns = {table.header[column].strip(): row[column] for column in identity}
        yield Person(
            *(student, name, email, aliases, columns, index, own_number),
            sections=memberships.sections(row),
            group=memberships.group(row),
        )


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
