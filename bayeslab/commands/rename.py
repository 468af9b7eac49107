import click

from bayeslab.commands._graded import show_unread
from bayeslab.course.folder import Course
from bayeslab.course.renaming import carry_over
from bayeslab.terminal import say


@click.command("rename")
@click.argument("old")
@click.argument("new")
@click.pass_context
def command(ctx: click.Context, old: str, new: str) -> None:
    """Carry an assignment's work, marks and numbers over, once it is called NEW in course.toml.

    Files that students fetched under the OLD name go on counting.
    """
    course = Course.find(ctx.obj)
    carry_over(course, old, course.assignment(new))
    say(f"Everything that was stored under {old} now belongs to {new}.")
    show_unread(course, course.assignment(new))
