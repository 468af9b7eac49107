"""Hints, one more at each asking. They start from what the last check found."""

from typing import NamedTuple

from bayeslab.errors import UserError
from bayeslab.learner.workspace import Topic, Workspace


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
    if not finding:
        return ""
    call = _as_code(finding["call"]) if "call" in finding else "your function"
    line = f"{finding['where']}, {_as_code(finding['code'])}" if "where" in finding else ""
    if finding["mistake"] or finding["status"] == "not_attempted":
        return f"Your last check found this: {_as_text(finding['message'])}"
    if finding["status"] == "timeout":
        place = f" at {line}" if line else ""
        return (
            f"Your code ran out of time{place}. If it loops, print what the loop tests at each"
            " turn, and see whether that ever comes true."
        )
    if line and finding["status"] == "error":
        return f"Your code stops at {line}. Run {call}, and print each value that this line uses."
    if line:
        return f"Look again at {line}. Work out by hand what it should give in {call}."
    if "call" in finding:
        return (
            f"Work out {call} by hand. Then make your function print each of its steps, and find"
            " the first one that differs from yours."
        )
    return f"Your last check found this: {_as_text(finding['message'])}"


def _as_code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _as_text(text: str) -> str:
    """A message may quote the learner's formula, whose signs Markdown would take for its own."""
    return " ".join(_as_code(word) if set(word) & set("*<$\\") else word for word in text.split())
