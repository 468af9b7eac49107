from pathlib import Path

import click

from bayeslab.commands._course import command_line, count, open_course
from bayeslab.course import staff, tokens
from bayeslab.course.tokens import Holder
from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.lms.table_writing import write_table
from bayeslab.server import addresses
from bayeslab.terminal import say, say_table

students_argument = click.argument("names", metavar="[STUDENT]...", nargs=-1)
instructor_option = click.option(
    "--instructor", metavar="NAME", help="An instructor, by the name that their marks will carry."
)
assistant_option = click.option(
    "--assistant", metavar="NAME", help="A teaching assistant, who sees work and marks it."
)


@click.group("tokens", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Show who has a private link to the server, or issue or revoke some."""
    if context.invoked_subcommand:
        return
    course = open_course()
    known = tokens.holders(course)
    roles = {holder: "instructor" for holder in known if holder.role == "instructor"}
    for one in staff.assistants(course):
        roles[Holder("assistant", one.name)] = f"assistant ({', '.join(one.sections) or 'all'})"
    roles |= {Holder("student", student.id): "student" for student in course.roster}
    states = {True: "works", False: "revoked", None: "none yet"}
    rows = [(holder.id, role, states[known.get(holder)]) for holder, role in roles.items()]
    say_table(("who", "role", "link"), rows)


@command.command()
@students_argument
@instructor_option
@assistant_option
@click.option(
    "--section",
    "sections",
    multiple=True,
    help="A section of the assistant's. Repeat it for more. [default: the whole class]",
)
@click.option("--all", "everyone", is_flag=True, help="Replace every student's link.")
@click.option("--url", help="The server's address. [default: where it last ran]")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A CSV for a mail merge."
)
def issue(
    names: tuple[str, ...],
    instructor: str | None,
    assistant: str | None,
    sections: tuple[str, ...],
    everyone: bool,
    url: str | None,
    out: Path | None,
) -> None:
    """Make private links. Each is shown only now, and ends the one that its holder had.

    With nobody named, it is for each student who has never had one.
    """
    course = open_course()
    if bool(names) + bool(instructor) + bool(assistant) + everyone > 1:
        raise click.UsageError("Give only one of STUDENT, --instructor, --assistant and --all.")
    if sections and not assistant:
        raise click.UsageError("--section goes with --assistant NAME.")
    if out and out.exists():
        raise UserError(f"{out} exists, and may hold links that can't be shown again. Rename it.")
    address = addresses.checked_address(url) if url else addresses.last_address(course)
    known = tokens.holders(course)
    students = [course.roster.find(name) for name in names] or [
        student for student in course.roster if everyone or ("student", student.id) not in known
    ]
    people = {Holder("student", student.id): (student.name, student.email) for student in students}
    if instructor:
        people = {Holder("instructor", instructor): (instructor, "")}
    elif assistant:
        people = {Holder("assistant", assistant): (assistant, "")}
    elif dropped := [student.id for student in students if not student.enrolled]:
        raise UserError(f"{dropped[0]} has been dropped from the roster, so no link would work.")
    if not people:
        say(f"Nobody is without a link. To replace one: {command_line('tokens issue STUDENT')}")
        return
    with course.db.transaction():  # if the file can't be written, the old links stay
        # A lost link must not widen what an assistant sees.
        if assistant and (sections or not staff.assistant(course, assistant)):
            staff.appoint(course, assistant, sections)
        rows = [
            (holder.id, *person, addresses.link(address, tokens.issue(course, holder)))
            for holder, person in people.items()
        ]
        if out:
            write_atomically(out, write_table([("id", "name", "email", "link"), *rows]))
    if out:
        say(f"Wrote {count(len(rows), 'link')} to {out}. Send each privately, then delete it.")
    else:
        say_table(("who", "link"), [(row[0], row[-1]) for row in rows])
    if not address.startswith("https:"):
        say(f"Links to {address} work only on this machine. For others, give --url.", err=True)


@command.command()
@students_argument
@instructor_option
@assistant_option
def revoke(names: tuple[str, ...], instructor: str | None, assistant: str | None) -> None:
    """End private links at once, in browsers too. The work handed in is kept."""
    course = open_course()
    holders = [Holder("student", course.roster.find(name).id) for name in names]
    if instructor:
        holders.append(Holder("instructor", instructor))
        if holders[-1] not in tokens.holders(course):
            raise UserError(f"No instructor is {instructor!r}. See {command_line('tokens')}.")
    if assistant:
        if not staff.assistant(course, assistant):
            raise UserError(f"No assistant is {assistant!r}. See {command_line('tokens')}.")
        holders.append(Holder("assistant", assistant))
        staff.dismiss(course, assistant)
    if not holders:
        raise click.UsageError("Name a student, or give --instructor or --assistant.")
    for holder in holders:
        revoked = tokens.revoke(course, holder)
        say(f"{holder.id}: {'revoked' if revoked else 'has no link that works'}")
