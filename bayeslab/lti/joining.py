"""Joining the LMS's students to the roster. Where two people might be merged, a person decides."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Doubt, Links, LmsClass, Member
from bayeslab.course.records import Student
from bayeslab.course.tokens import Holder, revoke
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms.people import Directory
from bayeslab.lms.rosters import can_be_id


def follow_class_list(course: Course, lms_class: LmsClass, members: Sequence[Member]) -> None:
    """Enrol those who are listed, and drop those who were and no longer are."""
    links = Links(course)
    with course.db.transaction():
        # Moodle lists a teacher who can't edit as a learner, but launches them as a teacher.
        staff = links.staff(lms_class.platform)
        members = [member for member in members if member.subject not in staff]
        before = links.members(lms_class.id)
        if before and not members:
            raise UserError("The LMS lists no students, so the roster was left as it is.")
        links.clear_doubts(lms_class.id)
        present = _join(course, lms_class, members)
        for student in before - set(present.values()):
            if links.remove_member(lms_class.id, student) and (found := course.roster.get(student)):
                course.roster.save(replace(found, enrolled=False))


def student_for(course: Course, lms_class: LmsClass, member: Member) -> str | None:
    """Whom a launch signs in. None until the instructor has said who they are."""
    links = Links(course)
    with course.db.transaction():
        links.forget_staff(lms_class.platform, member.subject)
        if student := links.student_of(lms_class.platform, member.subject):
            _enrol(course, lms_class, student, member)
            return student
        if any(
            (doubt.lms_class, doubt.member.subject) == (lms_class.id, member.subject)
            for doubt in links.doubts()
        ):
            return None  # the whole list showed more than this one launch can
        return _join(course, lms_class, [member]).get(member.subject)


def settle(course: Course, subject: str, student: Student | None) -> str:
    """Say who an account in the LMS is. None makes a new student of one that is in doubt."""
    links = Links(course)
    with course.db.transaction():
        doubt = next((each for each in links.doubts() if each.member.subject == subject), None)
        if doubt is None and student and _move_account(course, subject, student):
            return student.id
        if doubt is None:
            raise UserError(f"The LMS's user {subject} is not waiting to be matched.")
        lms_class = links.classes()[doubt.lms_class]
        chosen = student.id if student else _add(course, course.roster.directory(), doubt.member)
        links.tie(lms_class.platform, subject, chosen)
        _enrol(course, lms_class, chosen, doubt.member)
    return chosen


def _move_account(course: Course, wrong: str, right: Student) -> bool:
    """False if no account signs in as `wrong`. Work that was handed in stays where it is."""
    links = Links(course)
    found = [(each, links.subject_of(each.id, wrong)) for each in links.classes().values()]
    moved = [(lms_class, subject) for lms_class, subject in found if subject]
    for lms_class, subject in moved:
        links.remove_member(lms_class.id, wrong)
        links.tie(lms_class.platform, subject, right.id)
        _enrol(course, lms_class, right.id, Member(subject))
        revoke(course, Holder("student", wrong))
    return bool(moved)


def _join(course: Course, lms_class: LmsClass, members: Sequence[Member]) -> dict[str, str]:
    links, directory = Links(course), course.roster.directory()
    students = {student.id: student for student in course.roster.students(dropped_too=True)}
    accounts = links.accounts(lms_class.platform)
    unknown = [member for member in members if member.subject not in accounts]
    fits = {member: set[str]().union(*map(directory.by_id, _ids(member))) for member in unknown}
    wanted = Counter(student for found in fits.values() for student in found)
    taken = set(accounts.values())
    free = {s.id for s in students.values() if s.enrolled} - taken - wanted.keys()
    doubts = []
    for member, found in fits.items():
        reason = ""
        if len(found) > 1:
            reason = "Their number, login and address belong to different students."
        elif found & taken or any(wanted[student] > 1 for student in found):
            reason = "Another account in the LMS has the same number, login or address."
        elif any(_differ(directory, students[student], member) for student in found):
            reason = "That student has their number or login, but another name and address."
        elif not found and (found := directory.by_name(member.name) & free):
            reason = "Only the name is the same."  # and people can often edit their own
        elif not found and free and not _ids(member):
            reason = "The LMS sends no number or address for them."
        if reason:
            doubts.append(Doubt(lms_class.id, member, sorted(found), reason))
        else:
            student = found.pop() if found else _add(course, directory, member)
            links.tie(lms_class.platform, member.subject, student)
            accounts[member.subject] = student
    links.add_doubts(doubts)
    joined = {member: accounts[member.subject] for member in members if member.subject in accounts}
    for member, student in joined.items():
        _enrol(course, lms_class, student, member)
    return {member.subject: student for member, student in joined.items()}


def _ids(member: Member) -> list[str]:
    return [text for text in (member.number, member.login, member.email) if text]


def _differ(directory: Directory, student: Student, member: Member) -> bool:
    """A number in one system may be someone else's in another."""
    if student.id in directory.by_id(member.email) | directory.by_name(member.name):
        return False
    return bool((student.name and member.name) or (student.email and member.email))


def _add(course: Course, directory: Directory, member: Member) -> str:
    unused = [text for text in _ids(member) if not directory.by_id(text)]
    fallback = f"lms-{digest_of(member.subject.encode())[:10]}"
    student = next(filter(can_be_id, unused), fallback)
    email = member.email if member.email in unused else ""
    aliases = [text for text in unused if text != student]
    course.roster.save(Student(student, member.name, email, aliases=aliases))
    directory.add(student, member.name, aliases)
    return student


def _enrol(course: Course, lms_class: LmsClass, student: str, member: Member) -> None:
    Links(course).add_member(lms_class.id, student)
    if (found := course.roster.get(student)) and not (found.enrolled and found.name):
        course.roster.save(replace(found, enrolled=True, name=found.name or member.name))
