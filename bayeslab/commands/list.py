import click

from bayeslab.learner.workspace import Workspace
from bayeslab.quiz.mastery import masteries
from bayeslab.terminal import points, say_table


def _progress(workspace: Workspace, name: str) -> str:
    exercise = workspace.exercise(name)
    if exercise and exercise.requires and (missing := exercise.missing_libraries()):
        return f"needs {', '.join(missing)}"
    statuses = list(workspace.progress.statuses(name).values())
    if not set(statuses) - {"not_attempted"}:
        return "fetched" if name in workspace.progress.fetched else "–"
    checked = workspace.progress.checked[name]
    score = f"{points(checked['score'])}/{points(checked['max_score'])}"
    return score + (
        " done" if set(statuses) == {"passed"} else " +pending" * ("pending" in statuses)
    )


@click.command()
def command() -> None:
    """Show the exercises in order, the quizzes, and your progress in this folder."""
    workspace = Workspace.find()
    names = workspace.names()
    if not names:
        click.echo(
            "Nothing is here yet. Run `bayeslab fetch --from HANDOUT.zip --student YOUR_ID`."
        )
        return
    rows: list[tuple[str, ...]] = [(" #", "Exercise", "Time", "After", "Progress")]
    for number, name in enumerate(names, 1):
        exercise = workspace.exercise(name)
        about = exercise.stub.about if exercise else {}
        after = [str(names.index(n) + 1) if n in names else n for n in about.get("after", [])]
        minutes = f"{about['minutes']} min" if "minutes" in about else ""
        rows.append((f"{number:2}", name, minutes, ", ".join(after), _progress(workspace, name)))
    say_table(rows[0], rows[1:])
    if topics := list(workspace.library.quizzes):
        rows = [("Quiz", "Answered", "Mastery (95% interval)")]
        for topic, known in masteries(workspace.state, topics).items():
            interval = f"{known.mean:.0%} ({known.lower:.0%} to {known.upper:.0%})"
            rows.append((topic, str(known.answered), interval if known.answered else "–"))
        click.echo()
        say_table(rows[0], rows[1:])
