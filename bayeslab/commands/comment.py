import textwrap

import click

from bayeslab.commands._course import author, command_line, count, open_course
from bayeslab.course.behaviour_comments import behaviour_comments, comment_on_behaviour
from bayeslab.course.scores import standings
from bayeslab.errors import UserError
from bayeslab.reports.insight import Insight
from bayeslab.reports.pages import some
from bayeslab.reports.part_code import code_of
from bayeslab.terminal import say

LONGEST_LIST = 20


@click.command("comment")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("chosen", metavar="[GROUP]", required=False)
@click.option("--comment", "-m", default="", help="What everyone in GROUP will read.")
@click.option("--clear", is_flag=True, help="Take GROUP's comment back.")
def command(name: str, chosen: str | None, comment: str, clear: bool) -> None:
    """List the groups whose work is wrong in the same way, or write to everyone in GROUP."""
    if (comment and clear) or ((comment or clear) and not chosen):
        raise click.UsageError("Give GROUP with either -m TEXT or --clear.")
    course = open_course()
    assignment = course.assignment(name)
    groups = Insight(standings(course, assignment)).behaviours.largest_first(1 if chosen else 2)
    if chosen and not (groups := [group for group in groups if group.name == chosen.lower()]):
        raise UserError(f"There is no group {chosen!r}. See: {command_line(f'comment {name}')}")
    if comment or clear:
        group = groups[0]
        comment_on_behaviour(course, assignment, group.question, group.behaviour, comment, author())
        done = "taken from" if clear else "in"
        say(f"The comment is {done} the feedback of {count(len(group.students), 'student')}.")
        return
    said = behaviour_comments(course, assignment)
    for group in groups[:LONGEST_LIST]:
        verdict, students = group.verdict, [student.id for student in group.students]
        say(f"{group.name}  {verdict.id}, {count(len(students), 'student')}", bold=True)
        lines = [some(students), verdict.message, code_of(course, group.work, verdict.id)]
        if made := said.get((group.question, group.behaviour)):
            lines.append(f"Your comment: {made}")
        say(textwrap.indent("\n".join(filter(None, lines)), "    ") + "\n")
    if rest := groups[LONGEST_LIST:]:
        say(f"The class report has {count(len(rest), 'smaller group')}.")
    how = command_line(f"comment {name} GROUP -m TEXT")
    say(f"Write to one with: {how}" if groups else "No two students are wrong in the same way.")
