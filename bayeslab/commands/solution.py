import click
from rich.markdown import Markdown
from rich.syntax import Syntax

from bayeslab.answers.values import show
from bayeslab.errors import UserError
from bayeslab.keys.solutions import explanation, solution_code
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
    if topic.assignment or not topic.exercise:
        raise UserError("Solutions to course work stay with your instructor. Try `bayeslab hint`.")
    parts, statuses = [part] if part else topic.part_ids, workspace.statuses(topic.name)
    unseen = [
        p for p in parts if statuses.get(p) != "passed" and p not in workspace.progress.revealed
    ]
    if unseen:
        if not yes:
            click.confirm(
                f"You have not passed {part or topic.name} yet. Show it anyway?", abort=True
            )
        workspace.progress.revealed += unseen
        workspace.save()
    out = console()
    if not part:
        out.print(
            Markdown(f"# {topic.title}\n\n{to_text(explanation(topic.exercise))}"),
            width=min(out.width, 100),
        )
        out.print()
    functions = [p for p in parts if p in topic.function_ids]
    code = [solution_code(topic.exercise, functions)] if functions else []
    variant = workspace.variant(topic.name)
    key = workspace.key(topic, variant)
    for info in key.outline:
        if info.kind and info.id in parts:
            right = key.answers[variant][info.id].right
            typed = info.kind.as_typed(right)
            code.append(f"{info.id} = {repr(typed) if isinstance(typed, str) else show(typed)}")
            if info.kind.has_options:
                code += [f"#   {to_text(key.variants[variant].options[info.id][i])}" for i in right]
    text = "\n".join(code)
    if out.is_terminal:
        out.print(Syntax(text, "python", theme="ansi_dark", word_wrap=True))
    else:
        click.echo(text)
