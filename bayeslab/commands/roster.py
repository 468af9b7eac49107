from datetime import UTC, datetime
from pathlib import Path

import click

from bayeslab.commands._course import (
    command_line,
    confirmed,
    count,
    lms_option,
    open_course,
    yes_option,
)
from bayeslab.course.enrolment import RosterChange, UnconfirmedNames, update_roster
from bayeslab.course.erasure import Erasure
from bayeslab.course.folder import Course
from bayeslab.course.section_moves import Move, backdate, keeping_past_dates
from bayeslab.errors import UserError
from bayeslab.terminal import say, say_table


@click.command("roster")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--add", is_flag=True, help="Keep the students who are not in FILE.")
@lms_option
@click.option("--erase", metavar="STUDENT", help="Remove every trace of a student, for good.")
@click.option(
    "--backdate",
    "backdated",
    metavar="STUDENT",
    multiple=True,
    help="Give a student who changed section its dates for past work too. May be repeated.",
)
@yes_option
def command(
    file: Path | None,
    add: bool,
    lms: str | None,
    erase: str | None,
    backdated: tuple[str, ...],
    yes: bool,
) -> None:
    """Show the class list, or make it that of FILE.

    Students who are not in FILE are dropped. Their work is kept, and counts again if they return.
    """
    if bool(file) + (erase is not None) + bool(backdated) > 1:
        raise click.UsageError("Give only one of FILE, --erase and --backdate.")
    course = open_course()
    if erase is not None:
        erase_student(course, erase, yes)
    elif backdated:
        with course.db.transaction():
            for who in backdated:
                backdate(course, course.roster.find(who))
        say(f"Every assignment now goes by the present section of: {', '.join(backdated)}.")
    elif file:
        load(course, file, add, lms, yes)
    else:
        show(course)


def show(course: Course) -> None:
    students = list(course.roster.students(dropped_too=True))
    if not students:
        say(f"The roster is empty. Load one with: {command_line('roster FILE')}")
        return
    sections = any(student.sections for student in students)
    rows = (
        (s.id, s.name, s.email, *[", ".join(s.sections)] * sections, "dropped" * (not s.enrolled))
        for s in students
    )
    say_table(("id", "name", "email", *["section"] * sections, ""), rows)


def load(course: Course, file: Path, add: bool, lms: str | None, yes: bool) -> None:
    data = file.read_bytes()

    def update(accept_names: bool) -> tuple[RosterChange, list[Move]]:
        with keeping_past_dates(course, datetime.now(UTC)) as moves:
            change = update_roster(
                *(course.roster, file.name, data),
                drop_others=not add,
                lms=lms,
                accept_names=accept_names,
            )
        return change, moves

    try:
        change, moves = update(accept_names=yes)
    except UnconfirmedNames as doubt:
        say(str(doubt))
        if not confirmed("Is each of these one person, under a new name?"):
            raise UserError(
                "Nothing was changed. Correct the file, or confirm the names with --yes."
            ) from None
        change, moves = update(accept_names=True)
    for verb, students in (("added", change.added), ("dropped", change.dropped)):
        for student in students:
            say(f"{verb:8} {student.id}  {student.name}".rstrip())
    for each in change.renamed:
        say(f"renamed  {each.student.id}  {each.student.name} is now {each.name}")
    for move in moves:
        if move.before.sections or move.kept:
            old, new = (", ".join(s.sections) or "no section" for s in (move.before, move.after))
            kept = f", and keeps the old dates of {', '.join(move.kept)}" * bool(move.kept)
            say(f"moved    {move.after.id}  from {old} to {new}{kept}")
    say(
        f"{count(change.enrolled, 'student')} enrolled: "
        f"{len(change.added)} added, {len(change.dropped)} dropped.",
        bold=True,
    )
    if change.dropped:
        say("Dropped students' work is kept. To keep them enrolled, load their rows with --add.")
    if change.added:
        say("They can use a handout that is already out, with exactly the id shown here.")
    if any(move.kept for move in moves):
        mend = command_line("roster --backdate STUDENT")
        say(f"If an old section was a mistake, give past work the new one's dates with: {mend}")
    for note in change.notes:
        say(note)


def erase_student(course: Course, who: str, yes: bool) -> None:
    student = course.roster.find(who)
    erasure = Erasure(course, student)
    say(f"Erasing {student.id} {student.name}".rstrip(), bold=True)
    say("  from the gradebook: their place on the roster, work, marks, extensions and links")
    for action, paths in (("delete", erasure.deleted), ("take them out of", erasure.edited)):
        for path in paths:
            say(f"  {action} {path.relative_to(course.folder)}")
    if not yes and not confirmed("This can't be undone. Go ahead?"):
        say("Nothing was erased. To erase, run this again with --yes.")
        return
    remaining = erasure.apply()
    say("Erased. Backups, and anything else outside the course folder, are as they were.")
    if remaining:
        say("These still mention them, and were kept because they are not theirs alone:", bold=True)
    for path in remaining:
        why = ": in work that counts for a classmate, or in a comment" * (path == course.db.path)
        say(f"  {path.relative_to(course.folder)}{why}")
