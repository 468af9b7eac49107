"""Bringing the roster up to date with a class list. Nobody is ever deleted or given a new id."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.records import RosterFile, Student
from bayeslab.course.roster import Roster
from bayeslab.errors import UserError
from bayeslab.lms.people import Directory, id_key, name_key
from bayeslab.lms.rosters import ClassList, Person, clean, distinct_people, read_roster
from bayeslab.lms.table_reading import plain


class Renaming(Struct, frozen=True):
    student: Student  # as they were
    name: str


class RosterChange(Struct, frozen=True):
    lms: str
    added: list[Student]
    dropped: list[Student]
    enrolled: int
    renamed: list[Renaming] = []
    notes: list[str] = []


class UnconfirmedNames(UserError):
    """An id has another name, and nothing shows that the person is the same."""

    def __init__(self, source: str, renamed: list[Renaming]) -> None:
        listed = "".join(f"\n  {r.student.id}: {r.student.name} becomes {r.name}" for r in renamed)
        super().__init__(
            f"{source} changes whose these ids are, and their work would go with them:{listed}"
        )


def canvas_number(student: Student) -> str:
    columns = student.identity.get("canvas", {})
    return next((clean(cell) for title, cell in columns.items() if plain(title) == "id"), "")


def identify(roster: Roster, class_list: ClassList) -> list[str | None]:
    """Each person's id on the roster, or None if they are not surely on it."""
    students = {student.id: student for student in roster.students(dropped_too=True)}
    directory = roster.directory()
    exact = {id_key(student): {student} for student in students}
    numbered = {canvas_number(student): {student.id} for student in students.values()}

    def namesakes(person: Person, found: set[str]) -> set[str]:
        named = directory.by_name(person.name)
        return {one for one in found if one in named or not (person.name and students[one].name)}

    def by_number(person: Person) -> set[str]:
        if class_list.lms != "canvas":
            return set()
        return numbered.get(person.number) or namesakes(person, directory.by_id(person.number))

    def by_alias(person: Person) -> set[str]:
        found: set[str] = set()
        for alias in person.aliases:
            # A number in one system may be someone else's in another.
            fits = directory.by_id(alias)
            found |= namesakes(person, fits) if alias.isdigit() else fits
        return found - exact.get(id_key(person.id), set())  # by_id has ruled on that one

    def by_name(person: Person) -> set[str]:
        """Only between lists that have no kind of id in common."""
        return {
            one
            for one in directory.by_name(person.name)
            if class_list.lms not in students[one].identity
            and not (person.email and students[one].email)
        }

    def by_id(person: Person) -> set[str]:
        found = exact.get(id_key(person.id), set())
        stranger = any(
            person.email
            and students[one].email
            and one not in directory.by_id(person.email) | directory.by_name(person.name)
            for one in found
        )
        return set() if stranger else found

    return _pair_off(class_list.people, [by_id, by_number, by_alias, by_name])


def _pair_off(
    people: Sequence[Person], rules: Sequence[Callable[[Person], set[str]]]
) -> list[str | None]:
    """Try the surest rule first, and pair only where each side has no other candidate."""
    rows = [(id_key(person.id), name_key(person.name), person.number) for person in people]
    waiting = dict(zip(rows, people, strict=True))
    paired: dict[tuple[str, str, str], str] = {}
    for rule in rules:
        taken = set(paired.values())
        fits = {row: rule(person) - taken for row, person in waiting.items()}
        wanted = Counter(student for found in fits.values() for student in found)
        for row, found in fits.items():
            if len(found) == 1 and wanted[student := found.pop()] == 1:
                paired[row] = student
                del waiting[row]
    return [paired.get(row) for row in rows]


def update_roster(
    roster: Roster,
    file_name: str,
    data: bytes,
    *,
    drop_others: bool = True,
    lms: str | None = None,
    accept_names: bool = False,
) -> RosterChange:
    class_list = read_roster(file_name, data, lms)
    with roster.db.transaction():
        change = enrol(
            roster, class_list, file_name, drop_others=drop_others, accept_names=accept_names
        )
        roster.keep(RosterFile(class_list.lms, file_name, None, data))
    return change


def enrol(
    roster: Roster,
    class_list: ClassList,
    source: str,
    *,
    drop_others: bool = True,
    accept_names: bool = False,
) -> RosterChange:
    """Without `accept_names`, a doubtful change of name raises UnconfirmedNames."""
    people = distinct_people(source, class_list)
    with roster.db.transaction():
        before = {student.id: student for student in roster.students(dropped_too=True)}
        directory = roster.directory()
        known = identify(roster, replace(class_list, people=people))
        added, renamed, doubtful = [], [], []
        for person, match in zip(people, known, strict=True):
            _refuse_anothers(source, person, match, before, directory)
            old = before[match] if match else Student(person.id, enrolled=False)
            if old.name and person.name and old.id not in directory.by_name(person.name):
                renamed.append(Renaming(old, person.name))
                if not _is_same_person(person, old, class_list.lms, directory):
                    doubtful.append(renamed[-1])
            student = Student(
                id=old.id,
                name=person.name or old.name,
                email=person.email or old.email,
                aliases=[a for a in dict.fromkeys(old.aliases + person.aliases) if a != old.id],
                identity=old.identity | {class_list.lms: person.identity},
                sections=old.sections if person.sections is None else list(person.sections),
            )
            roster.save(student)
            if not old.enrolled:
                added.append(student)
        _refuse_swapped_names(source, renamed)
        if doubtful and not accept_names:
            raise UnconfirmedNames(source, doubtful)
        listed = set(known)
        absent = [s for s in before.values() if s.enrolled and s.id not in listed]
        dropped = absent if drop_others else []
        for student in dropped:
            roster.save(replace(student, enrolled=False))
    enrolled = len(people) + len(absent) - len(dropped)
    return RosterChange(class_list.lms, added, dropped, enrolled, renamed, class_list.notes)


def _is_same_person(person: Person, old: Student, lms: str, directory: Directory) -> bool:
    """Under a new name. Another system may know Robert Marsh as Bob Marsh."""
    if directory.by_name(person.name):
        return False
    if person.email:
        return old.id in directory.by_id(person.email)
    words = set(name_key(person.name).split())
    return lms not in old.identity and not words.isdisjoint(name_key(old.name).split())


def _refuse_anothers(
    source: str, person: Person, match: str | None, before: dict[str, Student], directory: Directory
) -> None:
    """Work is matched by id and by address, so neither may pass from one person to another."""
    for what, text in (("id", person.id), ("address", person.email if match else "")):
        owners = directory.by_id(text) if text else set()
        for owner in map(before.__getitem__, () if match in owners else owners):
            theirs = {owner.id}
            if match:  # but for Canvas's own number, which anyone's id may happen to equal
                theirs |= {owner.email, *owner.aliases} - {canvas_number(owner)}
            if id_key(text) in map(id_key, theirs):
                who = person.name or person.email or person.id
                raise UserError(
                    f"{source} gives the {what} {text} to {who}, but it belongs to "
                    f"{owner.name or owner.email or owner.id}. Nothing was changed. Correct the "
                    "file. If they are one person, change the name and the email in two separate "
                    "updates."
                )


def _refuse_swapped_names(source: str, renamed: Sequence[Renaming]) -> None:
    given_up = {name_key(each.student.name): each.student for each in renamed}
    for each in renamed:
        if owner := given_up.get(name_key(each.name)):
            raise UserError(
                f"{source} gives the id {each.student.id} to {each.name}, whose id is {owner.id}. "
                f"It belongs to {each.student.name}. Nothing was changed. Correct the file."
            )
