import click
from rich.markdown import Markdown
from rich.syntax import Syntax

from bayeslab.learner.derivations import reveal, unseen_parts
from bayeslab.learner.workspace import Workspace
from bayeslab.markup import to_text
from bayeslab.terminal import console


@click.command()
@click.argument("name", required=False)
@click.option("--yes", "-y", is_flag=True, help="Don't ask, even if you have not passed.")
def command(name: str | None, yes: bool) -> None:
    """Show the worked answer to an exercise or one part. Before a pass, it asks once."""
    workspace = Workspace.find()
    topic, part = workspace.topic_of(name) if name else (workspace.current(), None)
    if unseen_parts(workspace, topic, part) and not yes:
        click.confirm(f"You have not passed {part or topic.name} yet. Show it anyway?", abort=True)
    worked, out = reveal(workspace, topic, part, workspace.variant(topic.name)), console()
    if worked.derivation:
        heading = f"**{worked.title}**" if part else f"# {worked.title}"
        out.print(Markdown(f"{heading}\n\n{to_text(worked.derivation)}"), width=min(out.width, 100))
        out.print()
    if out.is_terminal:
        out.print(Syntax(worked.code, "python", theme="ansi_dark", word_wrap=True))
    else:
        click.echo(worked.code)
