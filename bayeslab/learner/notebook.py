"""bayeslab in a notebook's cells. It judges the live names, so no file is needed."""

import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import click
from msgspec.structs import replace

from bayeslab.errors import UserError
from bayeslab.handout import own_files
from bayeslab.handout.bundle import handout_bytes
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import grade
from bayeslab.judge.phrasing import CHANGED
from bayeslab.judge.relaying import OpenReference
from bayeslab.judge.verdicts import GradingRun
from bayeslab.learner.cards import card
from bayeslab.learner.derivations import reveal, unseen_parts
from bayeslab.learner.fetching import place_files
from bayeslab.learner.gathering import Gathered
from bayeslab.learner.hints import next_hint
from bayeslab.learner.next_steps import hint_command, next_step
from bayeslab.learner.workspace import Topic, Workspace
from bayeslab.markup import to_text
from bayeslab.parts.tested import LocalCaller
from bayeslab.results import WRONG, ExerciseResult
from bayeslab.sandbox.history import cells_run, follow
from bayeslab.sandbox.kernel import KernelSource
from bayeslab.sandbox.own_code import modules_in
from bayeslab.sandbox.session import Answerer
from bayeslab.terminal import closer_look, part_text, points, result_text, total_of
from bayeslab.work import Cell, Work

P = ParamSpec("P")
SAVE_FIRST = "Grading runs the saved notebook from the top. Restart, run all, and save."


@dataclass
class _Kernel:
    """What one cell leaves for the next, so that a check has nothing to load."""

    # What this notebook is about, as its set-up cell says.
    exercise: str = ""
    own_variant: int | None = None
    handout: str | None = None
    workspaces: dict[Path, Workspace] = field(default_factory=dict)
    graders: dict[tuple[object, ...], Grader] = field(default_factory=dict)

    def workspace(self) -> Workspace:
        found = Workspace.find()
        workspace = self.workspaces.setdefault(found.root, found)
        workspace.refresh()
        return workspace

    def own_topic(self, workspace: Workspace) -> Topic:
        """On Colab, nothing has been fetched: the notebook and its zip are all that there is."""
        assignment = Path(self.handout).stem if self.handout else ""
        if self.handout and assignment not in workspace.assignments_of(self.exercise):
            if not Path(self.handout).exists():
                raise UserError(
                    f"Put your course's {self.handout} beside this notebook, and run this again."
                    " On Colab, upload it in the Files panel."
                )
            assignment = workspace.install_handout(handout_bytes(Path(self.handout))).assignment
            workspace.progress.set_by_course(self.exercise, assignment, self.own_variant or 0)
            workspace.save()
        return workspace.topic(self.exercise, assignment)

    def topic(self, workspace: Workspace, name: str | None) -> tuple[Topic, str | None]:
        own = self.own_topic(workspace) if self.exercise else None
        if name is None:
            return own or workspace.current(), None
        if not isinstance(name, str):  # bayeslab.check(posterior), without the quotes
            if not hasattr(name, "__name__"):
                raise UserError('Put the name in quotes, as in bayeslab.check("NAME").')
            name = name.__name__
        if own and name in (own.name, *own.part_ids):
            return own, None if name == own.name else name
        return workspace.topic_of(name)

    def variant(self, workspace: Workspace, topic: Topic) -> int:
        if topic.name == self.exercise and self.own_variant is not None:
            return self.own_variant
        return workspace.variant(topic.name)

    def grader(self, workspace: Workspace, topic: Topic) -> Grader:
        variant = self.variant(workspace, topic)
        name = workspace.root, topic.name, topic.assignment, variant, workspace.progress.draw
        if name not in self.graders:
            self.graders[name] = Grader(topic.exercise, workspace.key(topic, variant))
        if variant not in self.graders[name].key.variants:
            raise UserError("This notebook's variant is not one of the course's. Fetch it again.")
        return self.graders[name]


_kernel = _Kernel()
_shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
if _shell:
    follow(_shell)


def _without_traceback(function: Callable[P, None]) -> Callable[P, None]:
    @wraps(function)
    def gently(*arguments: P.args, **named: P.kwargs) -> None:
        try:
            function(*arguments, **named)
        except UserError as error:
            print(error, file=sys.stderr)

    return gently


@_without_traceback
def start(exercise: str, variant: int | None = None, handout: str | None = None) -> None:
    """Say which exercise and numbers this notebook has, and put the exercise's files beside it."""
    _kernel.exercise, _kernel.own_variant, _kernel.handout = exercise, variant, handout
    workspace = _kernel.workspace()
    topic = _kernel.own_topic(workspace)
    grader, variant = _kernel.grader(workspace, topic), _kernel.variant(workspace, topic)
    for placed in place_files(workspace, topic, grader.key, variant, Path.cwd()):
        if placed.advice:
            print(placed.advice, file=sys.stderr)
    workspace.save()
    grader.parts(variant)  # loading them now makes the first check as quick as the rest
    card(ExerciseResult(topic.name, topic.title, "", []), grader.key, "Ready.")


@_without_traceback
def check(
    exercise: str | None = None, variant: int | None = None, handout: str | None = None
) -> None:
    """Judge one part, or a whole exercise, as it is defined now, and show the result."""
    frame = inspect.currentframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    assert frame
    if isinstance(exercise, str) and (handout or variant is not None):
        _kernel.exercise, _kernel.own_variant, _kernel.handout = exercise, variant, handout
    workspace = _kernel.workspace()
    topic, part = _kernel.topic(workspace, exercise)
    grader, variant = _kernel.grader(workspace, topic), _kernel.variant(workspace, topic)
    source = KernelSource(frame.f_globals, grader.load(Work([]), variant, {}))
    typed = Work([Cell(cell, 1) for cell in cells_run(frame.f_globals)])
    imported = (linecache.getlines(names["__file__"]) for names in modules_in(Path.cwd()))
    modules = [Cell("".join(lines), 0) for lines in imported]
    notes, output = [], _Output()
    if topic.assignment and not part:
        handed_out = own_files(topic.exercise, grader.key, variant)
        notes = [*Gathered(Path.cwd(), "", typed.code, topic, handed_out).notes(), SAVE_FIRST]

    def judged(later: list[str]) -> tuple[GradingRun, ExerciseResult]:
        run = GradingRun(grader, None, variant, later, typed, modules)
        result = grade(run, source, _reference(topic, grader, variant))
        result.notes.extend(notes)
        workspace.record(result, later)
        return run, result

    if output.can_change and not part and (slow := grader.slow_parts(variant)):
        output.show(_forms(workspace, topic, grader, judged(slow)[1], part))
    run, result = judged(_not_needed(part, topic, grader, source) if part else [])
    output.show(_forms(workspace, topic, grader, result, part))
    if not result.faultless:
        from bayeslab.diagnosis.explaining import explain

        explained = explain(run, source, result)
        workspace.record(explained, run.later)
        if output.can_change and explained != result:
            output.show(_forms(workspace, topic, grader, explained, part))
        else:
            click.echo(closer_look(result, explained), nl=False)


def _reference(topic: Topic, grader: Grader, variant: int) -> OpenReference | None:
    """With it, a part that fails only because it calls a wrong one is judged again."""
    exercise, dealt = topic.exercise, grader.key.variants[variant]
    if not exercise or not exercise.reference_path.exists():
        return None

    @contextmanager
    def opened(answer: Answerer) -> Iterator[LocalCaller]:
        with exercise.materials(dealt.numbers, dealt.files) as materials_of:
            names = materials_of(topic.part_ids[0]).load_solution()
        yield LocalCaller(names, answer)

    return opened


def _not_needed(part: str, topic: Topic, grader: Grader, source: KernelSource) -> list[str]:
    """A part's verdict depends on those that it builds on or calls, and on no others."""
    with source.live() as kernel:
        needed = {part, *kernel.evidence.reaches.get(part, [])}
    needed.update(topic.exercise.foundations_of(part) if topic.exercise else [])
    return [info.id for info in grader.key.outline if info.id not in needed]


def _forms(
    workspace: Workspace, topic: Topic, grader: Grader, result: ExerciseResult, part: str | None
) -> dict[str, str]:
    """A verdict on one part or on all, as plain text and as HTML."""
    step = next_step(workspace, topic, in_notebook=True)
    if not part:
        plain, total = result_text(result, step=step), total_of(result)
    elif verdict := next((each for each in result.parts if each.id == part), None):
        if not (workspace.progress.is_finished(topic.name) and part == topic.part_ids[-1]):
            stuck = topic.exercise and verdict.status in WRONG
            step = f"If you are stuck, run `{hint_command(part, True)}`." if stuck else ""
        so_far = workspace.progress.checked[topic.name]
        total = f"{points(so_far['score'])} of {points(so_far['max_score'])} points so far"
        total *= verdict.status != "not_attempted"
        notes = [n for n in result.notes if n.startswith(CHANGED) and verdict.status in WRONG]
        plain = "\n".join(filter(None, [part_text(verdict), *notes, total, step]))
        result = replace(result, notes=notes)
    else:
        raise UserError(f"{part} is judged at grading.")
    html = card(result, grader.key, step, part, total)
    return {"text/plain": click.unstyle(plain), "text/html": html}


@_without_traceback
def hint(name: str | None = None) -> None:
    """Give the next hint for a part. With an exercise or nothing, for the first part to fix."""
    workspace = _kernel.workspace()
    topic, part = _kernel.topic(workspace, name)
    if not (hints := next_hint(workspace, topic, part)):
        text = "Nothing is failing. Name a part to see its hints."
    elif not hints.total and not hints.at_hand:
        text = f"`{hints.part}` has no hints."
    else:
        listed = "\n".join(f"{number}. {each}" for number, each in enumerate(hints.given, 1))
        more = "Run this again for the next one." * (len(hints.given) < hints.total)
        if not more and not topic.assignment:
            more = f'That is all of them. `bayeslab.solution("{hints.part}")` shows the answer.'
        text = f"**`{hints.part}`: {hints.heading}**\n\n{hints.at_hand}\n\n{listed}\n\n{more}"
    _Output().show({"text/plain": to_text(text), "text/markdown": text})


@_without_traceback
def solution(name: str | None = None) -> None:
    """Show the worked answer to a part or an exercise. Before a pass, it starts folded away."""
    workspace = _kernel.workspace()
    topic, part = _kernel.topic(workspace, name)
    unseen = unseen_parts(workspace, topic, part)
    worked = reveal(workspace, topic, part, _kernel.variant(workspace, topic))
    text = f"**{worked.title}**\n\n{worked.derivation}\n\n```python\n{worked.code}\n```"
    warning = f"You have not passed {part or topic.name} yet. Click to show it anyway."
    folded = f"<details><summary>{warning}</summary>\n\n{text}\n\n</details>"
    _Output().show({"text/plain": to_text(text), "text/markdown": folded if unseen else text})


class _Output:
    """One place in a cell's output. In a plain script, its text is printed."""

    def __init__(self) -> None:
        self.can_change = hasattr(_shell, "kernel")
        self._handle: Any = None

    def show(self, forms: dict[str, str]) -> None:
        if not self.can_change:
            click.echo(forms["text/plain"])
        elif self._handle:
            self._handle.update(forms, raw=True)
        else:
            from IPython.display import display

            self._handle = display(forms, raw=True, display_id=True)
