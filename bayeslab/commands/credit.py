import click

from bayeslab.commands._course import author, comment_option, open_course
from bayeslab.course.credits import credits_in, give_credit
from bayeslab.terminal import say, say_table


@click.command("credit")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("part", required=False)
@click.option("--clear", is_flag=True, help="Go back to each student's own result.")
@comment_option
def command(name: str, part: str | None, clear: bool, comment: str) -> None:
    """Give the whole class full points for a flawed PART, or list the parts that were given.

    It holds for work that is handed in later too. Students see the comment.
    """
    course = open_course()
    assignment = course.assignment(name)
    if part is not None:
        found = give_credit(
            course, assignment, part, given=not clear, comment=comment, author=author()
        )
        outcome = "their own result" if clear else "full points"
        say(f"Everyone who hands in {name} gets {outcome} for {found}.")
    elif clear:
        raise click.UsageError("Name the PART to clear.")
    elif given := credits_in(course, assignment):
        rows = ((".".join(which), credit.comment) for which, credit in given.items())
        say_table(("part", "comment"), rows)
    else:
        say("No part has been given to the class.")
