"""Hints, one more at each asking. They start from what the last check found."""

import re
from typing import NamedTuple

from bayeslab.errors import UserError
from bayeslab.learner.workspace import Topic, Workspace

LONGEST_CALL = 120


class Hints(NamedTuple):
    """All of its text is Markdown."""

    part: str
    at_hand: str  # about the mistake that the learner has now
    given: list[str]  # the newest is last
    total: int
    used_up: bool  # there was no new one to give

    @property
    def heading(self) -> str:
        return f"hint {len(self.given)} of {self.total}" if self.total else "hint"


def next_hint(workspace: Workspace, topic: Topic, part: str | None) -> Hints | None:
    """With no part, for the first one to fix. None if nothing is left to do."""
    if not topic.exercise:
        raise UserError("Quizzes have no hints.")
    progress, stub = workspace.progress, topic.exercise.stub
    if not (part := part or progress.next_part(topic.name, topic.part_ids)):
        return None
    finding = progress.finding(topic.name, part)
    mistake = finding.get("mistake", "")
    particular = stub.hints(f"{part} {mistake}") if mistake else []
    hints = particular + stub.hints(part)
    counter = f"{topic.name}.{part}" + f" {mistake}" * bool(particular)
    given = progress.hints.get(counter, 0 if particular else progress.hints.get(part, 0))
    progress.hints[counter] = count = min(given + 1, len(hints))
    workspace.save()
    at_hand = "" if particular else _at_hand(finding)
    return Hints(part, at_hand, hints[:count], len(hints), given >= len(hints))


def _at_hand(finding: dict[str, str]) -> str:
    """What the last check said, since that may name the cause, and then how to look for it."""
    if not finding:
        return ""
    return f"Your last check found this: {_as_text(finding['message'])} {_method(finding)}".strip()


def _method(finding: dict[str, str]) -> str:
    """Only a function whose mistake has no name needs to be searched."""
    if finding["mistake"] or "call" not in finding:
        return ""
    call = _as_code(finding["call"]) if len(finding["call"]) <= LONGEST_CALL else "the failing call"
    line = f"{finding['where']}, {_as_code(finding['code'])}" if "where" in finding else ""
    if finding["status"] == "timeout":
        return "Print what the loop tests at each turn, and see whether that ever changes."
    if line and finding["status"] == "error":
        return f"Your code stops at {line}. Run {call}, and print each value that this line uses."
    if line:
        return f"Look again at {line}. Run {call}, and print what this line gives."
    if finding.get("drew"):
        return f"Run {call}, and compare your figure with what the docstring asks for."
    return f"Run {call} with a `print` after each step, and find the first that surprises you."


def _as_code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _as_text(text: str) -> str:
    """A message may quote the learner's formula, whose signs Markdown would take for its own."""
    return re.sub(r"(`[^`]+`)|[^\s`]*[*<$\\][^\s`]*", lambda m: m[1] or _as_code(m[0]), text)
