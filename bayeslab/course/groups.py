"""Forming an assignment's groups from a table."""

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.errors import UserError
from bayeslab.lms.people import id_key
from bayeslab.lms.rosters import read_roster


def read_groups(course: Course, file_name: str, data: bytes, lms: str | None) -> dict[str, str]:
    """Each member's group. "Team A" and "team a" are one."""
    class_list = read_roster(file_name, data, lms)
    if all(person.group is None for person in class_list.people):
        raise UserError(f"{file_name} has no column called Group. Give it the header id,group.")
    groups: dict[str, str] = {}
    spellings: dict[str, str] = {}
    directory = course.roster.directory()
    for person, student in zip(class_list.people, identify(course.roster, class_list), strict=True):
        if not person.group:
            continue
        where = f"{file_name}, row {class_list.table.lines[person.row]}"
        fits = {student} if student else set() if person.name else directory.by_id(person.id)
        if len(fits) != 1:
            raise UserError(f"{where}: {person.id or person.name!r} is not on the roster.")
        member, name = fits.pop(), spellings.setdefault(id_key(person.group), person.group)
        if groups.setdefault(member, name) != name:
            raise UserError(f"{where}: {member} is in both {groups[member]} and {name}.")
    if not groups:
        raise UserError(f"{file_name} puts nobody in a group.")
    return groups
