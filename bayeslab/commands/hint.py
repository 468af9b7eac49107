import textwrap

import click

from bayeslab.learner.hints import next_hint
from bayeslab.learner.workspace import Workspace
from bayeslab.markup import to_text
from bayeslab.terminal import say

WIDTH = 90


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """Give the next hint for a part.

    NAME is a part or an exercise. With none, it is the first part that you have to fix.
    """
    workspace = Workspace.find()
    topic, part = workspace.topic_of(name) if name else (workspace.current(), None)
    if not (hints := next_hint(workspace, topic, part)):
        say(f"Nothing in {topic.name} is failing. Name a part to see its hints.")
        return
    if not hints.total and not hints.at_hand:
        say(f"{hints.part} has no hints.")
        return
    say(f"{hints.part}: {hints.heading}", bold=True)
    if hints.at_hand:
        say(_wrapped(hints.at_hand, "  "))
    for number, hint in enumerate(hints.given, 1):
        say(_wrapped(hint, f"  {number}. "), dim=number < len(hints.given))
    if hints.used_up and not topic.assignment:
        say(f"That is all of them. `bayeslab solution {hints.part}` shows the answer.")


def _wrapped(text: str, label: str) -> str:
    return textwrap.fill(
        to_text(text), WIDTH, initial_indent=label, subsequent_indent=" " * len(label)
    )
