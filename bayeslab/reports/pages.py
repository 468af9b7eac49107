"""What every page shares: rendering, wording and a file name for each student."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from bayeslab.course.scores import Standing
from bayeslab.resources import templates

STATES = {
    "graded": "Graded",
    "missing": "No work",
    "queued": "Not graded yet",
    "pending": "Waits for a mark",
    "grader_error": "Grader error",
}
STATUSES = {
    "passed": "Right",
    "failed": "Not right",
    "error": "Error",
    "timeout": "Too slow",
    "not_attempted": "Not attempted",
    "pending": "Not judged yet",
    "grader_error": "Grader error",
}
NAMED_AT_MOST = 12
PORTABLE_NAME = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9][a-z0-9_.@-]{0,80}", re.ASCII | re.IGNORECASE
)


def render(template: str, **values: Any) -> str:
    return templates().get_template(f"reports/{template}").render(**values)


def page_name(student: str) -> str:
    """The id itself where any file system would take it; otherwise a name that no other id gets."""
    if PORTABLE_NAME.fullmatch(student):
        return f"{student}.html"
    readable = re.sub(r"\W+", "-", student)[:40]
    return f"_{readable}-{hashlib.sha256(student.encode()).hexdigest()[:10]}.html"


def lateness_note(standing: Standing) -> str:
    notes = (item.lateness.note for item in standing.items if item.lateness.note)
    return "; ".join(dict.fromkeys(notes))


def printable(text: str) -> str:
    """Without the control characters that would let a name act on a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def some(names: Sequence[str]) -> str:
    more = len(names) - NAMED_AT_MOST
    return ", ".join(names[:NAMED_AT_MOST]) + (f" and {more:,} more" if more > 0 else "")
