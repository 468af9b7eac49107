import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from bayeslab.commands._course import open_course
from bayeslab.commands._reports import assignment_argument, chosen_assignment
from bayeslab.files import write_atomically
from bayeslab.reports.class_report import report_folder
from bayeslab.reports.pages import render, some
from bayeslab.reports.similarity.survey import Survey, survey
from bayeslab.terminal import printable

PAGE = "similarity.html"
LONGEST_LIST = 20


@click.command("similarity")
@assignment_argument
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write. [default: reports/ASSIGNMENT/similarity.html in the course]",
)
@click.option("--json", "as_json", is_flag=True, help="Print every finding as JSON.")
def command(name: str | None, out: Path | None, as_json: bool) -> None:
    """List work that looks copied, for a person to judge. No grade is changed."""
    course = open_course()
    assignment = chosen_assignment(course, name)
    found = survey(course, assignment)
    out = out or report_folder(course, assignment.name) / PAGE
    values = {"course": course.settings.title, "assignment": assignment, "found": found}
    write_atomically(out, render(PAGE, **values, some=some).encode())
    if as_json:
        click.echo(json.dumps(findings(found)))
        return

    matching = defaultdict(list)
    for exercise, match in found.references:
        matching[exercise].append(match.student)
    lists = {
        "Pairs that share unusual code": [
            f"{pair.first} and {pair.second}: {exercise}, {pair.alike:.0%} alike"
            for exercise, pair in found.pairs
        ],
        "Code that matches the reference": [f"{e}: {some(who)}" for e, who in matching.items()],
        "Work on another student's numbers": [
            f"{entry.student}, from {some(entry.owners)}. {entry.evidence}"
            for entry in found.borrowed
        ],
    }
    for title, lines in lists.items():
        click.secho(f"{title}:{'' if lines else ' none'}", bold=True)
        for line in lines[:LONGEST_LIST]:
            click.echo(f"  {printable(line)}")
        if rest := lines[LONGEST_LIST:]:
            click.echo(f"  and {len(rest):,} more")
    click.echo(f"\nThese are leads, not proof. The code is side by side in {out}")


def findings(found: Survey) -> dict[str, Any]:
    return {
        "pairs": [
            {
                "exercise": exercise,
                "students": [pair.first, pair.second],
                "alike": round(pair.alike, 3),
                "functions": [ours.name for ours, _ in pair.functions],
            }
            for exercise, pair in found.pairs
        ],
        "references": [
            {"exercise": exercise, "student": match.student, "alike": round(match.alike, 3)}
            for exercise, match in found.references
        ],
        "numbers": [vars(entry) for entry in found.borrowed],
    }
