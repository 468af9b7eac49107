import textwrap

import click

from bayeslab.errors import UserError
from bayeslab.learner.workspace import Workspace
from bayeslab.markup import to_text


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """Give the next hint for a part.

    NAME is a part or an exercise. With none, it is the first part that you have not passed.
    """
    workspace = Workspace.find()
    topic, part = workspace.topic_of(name) if name else (workspace.current(), None)
    if not topic.exercise:
        raise UserError("Quizzes have no hints.")
    if not (part := part or workspace.next_part(topic)):
        click.echo(f"Nothing in {topic.name} is failing. Name a part to see its hints.")
        return
    hints, given = topic.exercise.stub.hints(part), workspace.progress.hints.get(part, 0)
    if not hints:
        click.echo(f"{part} has no hints.")
        return
    workspace.progress.hints[part] = count = min(given + 1, len(hints))
    workspace.save()
    click.secho(f"{part}: hint {count} of {len(hints)}", bold=True)
    for number, hint in enumerate(hints[:count], 1):
        text = textwrap.fill(
            to_text(hint), 90, initial_indent=f"  {number}. ", subsequent_indent=" " * 5
        )
        click.secho(text, dim=number < count)
    if given >= len(hints) and not topic.assignment:
        click.echo(f"That is all of them. `bayeslab solution {part}` shows the answer.")
