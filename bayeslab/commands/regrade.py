import click

from bayeslab.commands._course import (
    confirmed,
    count,
    jobs_option,
    open_course,
    progress_bar,
    show_faults,
    unconfined_option,
)
from bayeslab.commands._graded import show_unread
from bayeslab.course.regrading import Change, Edit, Regrade
from bayeslab.terminal import points, say, say_table


@click.command("regrade")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.option("--yes", "-y", is_flag=True, help="Apply the changes without asking.")
@click.option("--dry-run", "-n", is_flag=True, help="Only show the changes.")
@click.option(
    "--accept-numbers",
    is_flag=True,
    help="Judge work that was done on another student's numbers on those numbers.",
)
@jobs_option
@unconfined_option
def command(
    name: str,
    who: str | None,
    yes: bool,
    dry_run: bool,
    accept_numbers: bool,
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Grade the stored work again, show whose grade would change, and ask before applying it.

    Marks and extensions stay as they are.
    """
    course = open_course()
    assignment = course.assignment(name)
    student = course.roster.find(who) if who else None
    show_unread(course, assignment)
    regrade = Regrade(course, assignment, student, accept_numbers=accept_numbers)
    if not regrade.queue:
        say("There is no stored work to grade again.")
        return
    with progress_bar("Regrading") as progress:
        judged = regrade.run(jobs=jobs, unconfined=unconfined, progress=progress)
    show_faults(judged.faults)
    for edit in regrade.edits():
        say(told(edit, name))
    changes = list(regrade.changes())
    if changes:
        say_table(("student", "name", "before", "after", "change", "parts"), map(row, changes))
        say(f"\n{count(len(changes), 'student')} would change.", bold=True)
    else:
        say(f"No grade changes among {count(len(regrade.queue), 'exercise')}.", bold=True)
    if not dry_run and (yes or not changes or confirmed("Apply these changes?")):
        regrade.apply()
        say("Applied." if changes else "The feedback is up to date.")
    else:
        say("Nothing was applied. To apply it, run this again with --yes.")
    if any(change.after == "grader_error" for change in changes) or judged.faults:
        raise click.exceptions.Exit(1)


def told(edit: Edit, assignment: str) -> str:
    if edit.after is None:
        return f"{edit.part} is gone, and no longer counts."
    if edit.before is not None:
        return f"{edit.part} is now out of {points(edit.after)}, not {points(edit.before)}."
    return (
        f"{edit.part} is new, and is out of {points(edit.after)}. Whoever has not answered it "
        f"loses that. If they were never asked, add {edit.part} = 0 to the weights of {assignment}."
    )


def row(change: Change) -> list[str]:
    before, after = change.before, change.after
    known = not isinstance(before, str) and not isinstance(after, str)
    difference = f"{float(after) - float(before):+g}" if known else ""
    shown = [value if isinstance(value, str) else points(value) for value in (before, after)]
    more = f" and {len(change.parts) - 3} more" if len(change.parts) > 3 else ""
    return [change.student, change.name, *shown, difference, ", ".join(change.parts[:3]) + more]
