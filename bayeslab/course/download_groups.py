"""Making the groups that a download names the course's own."""

from collections.abc import Iterator, Mapping, Sequence

from bayeslab.course.attributions import Attribution
from bayeslab.course.folder import Course
from bayeslab.course.regrouping import Groups, Regrouping
from bayeslab.course.settings import Assignment
from bayeslab.course.withdrawal import withdraw


def form_groups(
    course: Course, assignment: Assignment, stated: Mapping[str, str], claims: Sequence[Attribution]
) -> Iterator[str]:
    """`stated` has a worksheet's groups, empty for none. Gives what to tell the instructor."""
    old = Groups(course.gradebook.groups(assignment.name))
    stored = course.gradebook.filed_under_groups(assignment.name)
    filed = {submission.group for submission in stored}
    listed = {
        student: whose.group
        for whose in claims
        if whose.group and not whose.other_name and not old.called(whose.group)
        # A download that is graded again must not undo what has changed since.
        if whose.group not in filed or old.names.keys().isdisjoint(whose.students)
        for student in whose.students
    } | dict(stated)
    names = _course_names(old, Groups({s: group for s, group in listed.items() if group}))
    wanted = {**old.names, **{student: names.get(group, "") for student, group in listed.items()}}
    wanted = {student: group for student, group in wanted.items() if group}
    yield from _disagreements(assignment, Groups(wanted), claims)
    if wanted == old.names:
        return
    change = Regrouping(course, assignment.name, wanted)
    change.apply()
    withdraw(course, assignment, change.ownerless, author="bayeslab", comment="Its group is gone.")
    if formed := len(change.new.members.keys() - old.members.keys()):
        yield (
            f"Groups taken from the LMS: {formed:,}. "
            f"`bayeslab groups {assignment.name}` lists them."
        )
    moves = [
        f"\n  {student}: from {before or 'no group'} to {after or 'no group'}"
        for student in sorted(listed)
        if (before := old.names.get(student)) != (after := wanted.get(student))
        if before or after in old.members
    ]
    if moves:
        yield f"These students changed group. A group's work stays with the group:{''.join(moves)}"
    if gone := sorted({each.group for each in stored if each.id in change.ownerless}):
        yield (
            f"Nobody is left in {', '.join(gone)}, so that work is withdrawn. "
            "To count it again, run `bayeslab withdraw` with --undo."
        )


def _disagreements(
    assignment: Assignment, groups: Groups, claims: Sequence[Attribution]
) -> Iterator[str]:
    """Nothing tells whether Canvas's roster or the course's groups are the newer."""
    elsewhere = {
        f"{student} ({name})"
        for whose in claims
        if whose.source == "canvas" and whose.group and (name := groups.called(whose.group))
        for student in whose.students
        if groups.names.get(student) != name
    }
    if elsewhere:
        yield (
            f"Canvas has these students in another group than the course has, and they keep the "
            f"course's: {', '.join(sorted(elsewhere))}. To move them, give Canvas's groups to "
            f"`bayeslab groups {assignment.name}`."
        )


def holder_of(groups: Groups, whose: Attribution) -> str:
    """The one student under whom a hand-in is stored. It reaches the others through their group."""
    if whose.group and (name := groups.called(whose.group)):
        return min(groups.members[name], key=lambda member: member not in whose.students)
    return max(whose.students, key=lambda one: len(set(groups.team(one)) & set(whose.students)))


def _course_names(old: Groups, listed: Groups) -> dict[str, str]:
    """A group's numbers follow from its name, so one that the course has keeps the course's."""
    names = {group: name for group in listed.members if (name := old.called(group))}
    if len(set(names.values())) < len(names):  # the LMS tells apart names that are spelt alike
        names = {group: name for group, name in names.items() if group == name}
    taken = set(names.values())
    for group, members in listed.members.items():
        within = (
            old.names[member]
            for member in members
            if member in old.names and old.names[member] not in taken
            if set(old.team(member)) <= set(members)
        )
        names.setdefault(group, next(within, group))
    return names
