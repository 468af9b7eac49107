import click

from bayeslab.commands._course import author, count, open_course
from bayeslab.commands._marker import show_rubric
from bayeslab.course.overrides import named_part
from bayeslab.course.points import read_points
from bayeslab.course.staff import Staff
from bayeslab.course.wording import rubric_of
from bayeslab.terminal import points, say


@click.command("rubric")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("part")
@click.option("--add", nargs=2, metavar="POINTS COMMENT", help="Add an item.")
@click.option("--change", type=int, metavar="N", help="Give item N new --points or a --comment.")
@click.option("--points", "worth", metavar="POINTS", help="With --change.")
@click.option("--comment", "-m", help="With --change.")
@click.option("--remove", type=int, metavar="N", help="Take item N from the rubric and all marks.")
def command(
    name: str,
    part: str,
    add: tuple[str, str] | None,
    change: int | None,
    worth: str | None,
    comment: str | None,
    remove: int | None,
) -> None:
    """Show or edit the rubric of PART. Changing an item changes everyone who got it."""
    if (change is None) != (worth is None and comment is None):
        raise click.UsageError("Give --change N together with --points, --comment or both.")
    course, staff = open_course(), Staff(author())
    assignment = course.assignment(name)
    exercise, blank = named_part(course, assignment, part)
    rubric, changed = rubric_of(course, assignment, exercise, blank), 0
    with course.db.transaction():
        if add:
            rubric.add(read_points(add[0], rubric.most), add[1], staff)
        if change is not None:
            line = rubric.line(change)
            new = line.worth(rubric.most) if worth is None else read_points(worth, rubric.most)
            changed += rubric.change(change, new, comment or line.comment, staff)
        if remove is not None:
            changed += rubric.remove(remove, staff)
    say(f"{blank.title or blank.id} (out of {points(rubric.most)})", bold=True)
    show_rubric(rubric)
    if not rubric.lines():
        say("It has no rubric yet. Add an item with --add POINTS COMMENT.")
    if changed:
        say(f"That changed {count(changed, 'mark')}.")
