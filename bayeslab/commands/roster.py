from pathlib import Path

import click

from bayeslab.commands._course import command_line, count, open_course, say, say_table
from bayeslab.course.enrolment import update_roster


@click.command("roster")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--add", is_flag=True, help="Keep the students who are not in FILE.")
def command(file: Path | None, add: bool) -> None:
    """Show the class list, or make it that of FILE.

    Students who are not in FILE are dropped. Their work is kept, and counts again if they return.
    """
    course = open_course()
    if file is None:
        students = list(course.roster.students(dropped_too=True))
        if not students:
            say(f"The roster is empty. Load one with: {command_line('roster FILE')}")
            return
        rows = ((s.id, s.name, s.email, "" if s.enrolled else "dropped") for s in students)
        say_table(("id", "name", "email", ""), rows)
        return
    change = update_roster(course.roster, file.name, file.read_bytes(), drop_others=not add)
    for verb, students in (("added", change.added), ("dropped", change.dropped)):
        for student in students:
            say(f"{verb:8} {student.id}  {student.name}".rstrip())
    say(
        f"{count(change.enrolled, 'student')} enrolled: "
        f"{len(change.added)} added, {len(change.dropped)} dropped.",
        bold=True,
    )
    if change.dropped:
        say("Dropped students' work is kept. To keep them enrolled, load their rows with --add.")
    if change.added:
        say("They can use a handout that is already out, with exactly the id shown here.")
