"""What to do after a check, in one or two sentences with commands between backticks."""

from bayeslab.learner.workspace import Topic, Workspace
from bayeslab.results import WRONG


def next_step(workspace: Workspace, topic: Topic, in_notebook: bool = False) -> str:
    progress = workspace.progress
    if part := progress.next_part(topic.name, topic.part_ids):
        status = progress.statuses(topic.name).get(part)
        if status == "grader_error":
            return ""
        step = f"Next, {'fix' if status in WRONG else 'do'} `{part}`."
        if not topic.exercise:
            return step
        return f"{step} If you are stuck, run `{hint_command(part, in_notebook)}`."
    run = "In a terminal, run" if in_notebook else "Run"
    if topic.assignment:
        left = [
            name
            for name in progress.fetched
            if workspace.assignment_of(name) == topic.assignment and not progress.is_finished(name)
        ]
        then = f"Next is `{left[0]}`." if left else f"{run} `bayeslab submit` to hand it in."
        return f"Everything that can be checked here is right. {then}"
    steps = ["You have finished this exercise."]
    if topic.name in workspace.library.quizzes:
        steps.append(f"{run} `bayeslab quiz {topic.name}` to test yourself on it.")
    names = list(workspace.library.exercises)
    place = names.index(topic.name)
    for name in names[place + 1 :] + names[:place]:
        if not progress.is_finished(name):
            fetch = f"bayeslab fetch {name}" + " --format ipynb" * in_notebook
            file = workspace.files().get(name) if name in progress.fetched else None
            how = f"Open `{file.name}` to work on it." if file else f"{run} `{fetch}` to get it."
            steps.append(f"The next exercise is “{workspace.topic(name).title}”. {how}")
            break
    return " ".join(steps)


def hint_command(part: str, in_notebook: bool) -> str:
    return f'bayeslab.hint("{part}")' if in_notebook else f"bayeslab hint {part}"
