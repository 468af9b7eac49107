from pathlib import Path

import click

from bayeslab.commands._course import open_course, unconfined_option
from bayeslab.commands._reports import (
    assignment_argument,
    chosen_assignment,
    explain_option,
    explain_work,
    figures_option,
    warn_if_outdated,
)
from bayeslab.course.scores import STATE_LABELS
from bayeslab.reports.class_report import (
    CLASS_PAGE,
    FEEDBACK,
    GRADES,
    report_folder,
    write_report,
)
from bayeslab.reports.insight import Insight
from bayeslab.terminal import points, say_table

LONGEST_TABLE = 200


@click.command("report")
@assignment_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. [default: reports/ASSIGNMENT in the course]",
)
@figures_option
@explain_option
@unconfined_option
def command(
    name: str | None, out: Path | None, figures: bool, explain: bool, unconfined: bool
) -> None:
    """Show the class table, and write the class report, a CSV and each student's feedback page."""
    course = open_course()
    assignment = chosen_assignment(course, name)
    warn_if_outdated(course, assignment)
    folder = out or report_folder(course, assignment.name)
    if explain:
        explain_work(course, assignment, unconfined)
    insight = write_report(course, assignment, folder, figures)

    if len(insight.students) <= LONGEST_TABLE:
        say_class(insight)
        click.echo("  ".join(f"{n} {item}" for n, item in enumerate(assignment.items, 1)) + "\n")
    else:
        click.echo(f"With over {LONGEST_TABLE} students, the class table is in the files only.\n")
    summary = f"{len(insight.totals):,} of {len(insight.students):,} graded"
    if insight.median is not None:
        summary += f", median {points(insight.median)} of {points(insight.max_total)}"
    if insight.missing:
        summary += f"; {len(insight.missing):,} with no work"
    if insight.unsettled:
        summary += f"; {len(insight.unsettled):,} with no grade yet"
    click.echo(f"{summary}.")
    if hardest := insight.reteach:
        parts = (f"{part.id} ({part.share_right:.0%} right)" for part in hardest)
        click.echo(f"Hardest: {', '.join(parts)}.")
    click.echo(f"\nClass report  {folder / CLASS_PAGE}")
    click.echo(f"Feedback      {folder / FEEDBACK}")
    click.echo(f"Grades        {folder / GRADES}")


def say_class(insight: Insight) -> None:
    def score(value: float | None) -> str:
        return "-" if value is None else points(value)

    rows = []
    for row in insight.students:
        note = (
            row.note * bool(row.late) if row.state == "graded" else STATE_LABELS[row.state].lower()
        )
        rows.append([row.student.id, row.student.name, *map(score, [*row.scores, row.total]), note])
    numbers = map(str, range(1, len(insight.titles) + 1))
    say_table(["Student", "Name", *numbers, "Total", ""], rows)
