import secrets
import time

import click

from bayeslab.errors import UserError
from bayeslab.learner.workspace import Workspace
from bayeslab.pack.library import unknown_name
from bayeslab.pack.quizzes import PREFIX
from bayeslab.quiz.history import read_history
from bayeslab.quiz.mastery import pick_topic
from bayeslab.quiz.practice import practise


@click.command("quiz")
@click.argument("topic", required=False)
@click.option("--practice", is_flag=True, help="Practise, even if your course has set this quiz.")
@click.option("--seed", help="Any text. The same seed gives the same practice questions.")
def command(topic: str | None, practice: bool, seed: str | None) -> None:
    """Take a quiz on TOPIC.

    With no TOPIC, you get a quiz that your course has set and you haven't finished, or else the
    topic that you are weakest in or haven't seen for longest. `bayeslab list` shows the topics.
    """
    workspace = Workspace.find()
    quizzes = workspace.library.quizzes
    graded = [] if practice else _set_by_course(workspace)
    reason = ""
    if not quizzes and not graded:
        raise UserError(
            "This is the student edition, which has no practice quizzes. A quiz that your course"
            " sets comes with `bayeslab fetch --from HANDOUT.zip --student YOUR_ID`."
        )
    if topic:
        topic = _named(topic, [*graded, *quizzes])
    elif not (topic := _unfinished(workspace, graded)):
        if quizzes:
            topic, reason = pick_topic(read_history(workspace.state), list(quizzes), time.time())
        else:
            topic = graded[-1]
    if topic in graded:
        _take_graded(workspace, PREFIX + topic)
    else:
        practise(quizzes[topic], workspace.state, seed or secrets.token_hex(8), reason)


def _set_by_course(workspace: Workspace) -> list[str]:
    return [
        name.removeprefix(PREFIX)
        for name in workspace.progress.fetched
        if name.startswith(PREFIX) and not workspace.exercise(name)
    ]


def _named(typed: str, topics: list[str]) -> str:
    """A topic as it is listed, or as its sheet is called, in any case."""
    wanted = typed.strip().lower().removesuffix(".py").removesuffix(".ipynb").replace("-", "_")
    for topic in topics:
        if wanted in (topic.lower(), PREFIX + topic.lower()):
            return topic
    raise UserError(unknown_name(typed, topics))


def _unfinished(workspace: Workspace, graded: list[str]) -> str | None:
    if not graded:
        return None
    from bayeslab.quiz.sheet import read_answers

    sheets = workspace.files()
    for topic in graded:
        sheet = sheets.get(PREFIX + topic)
        if sheet and set(workspace.topic(PREFIX + topic).part_ids) - set(read_answers(sheet)):
            return topic
    return None


def _take_graded(workspace: Workspace, name: str) -> None:
    from bayeslab.quiz.graded import fill_in

    sheets = workspace.candidates().get(name, [])
    if not sheets:
        raise UserError(f"The sheet {name}.py is not in {workspace.root}. Fetch the handout again.")
    if len(sheets) > 1:
        both = " and ".join(sheet.name for sheet in sheets)
        raise UserError(f"{both} hold the same quiz. Keep one here, and move the rest elsewhere.")
    fill_in(sheets[0], workspace.practice_key(name), workspace.variant(name))
