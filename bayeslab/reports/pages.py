"""What every page shares: rendering, wording and a file name for each student."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from bayeslab.course.scores import STATE_LABELS, Standing
from bayeslab.markup import to_html
from bayeslab.resources import templates
from bayeslab.terminal import points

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
PASTED_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\((attachment:|pasted|data:)[^)\n]{0,300}\)")
PORTABLE_NAME = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9][a-z0-9_.@-]{0,80}", re.ASCII | re.IGNORECASE
)


def render(template: str, **values: Any) -> str:
    shared = {"points": points, "states": STATE_LABELS, "statuses": STATUSES, "typeset": typeset}
    return templates().get_template(f"reports/{template}").render(shared | values, ticked=ticked)


def ticked(message: str) -> Markup:
    """A message is plain text, but for code between backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(Markup.escape(message))))


def typeset(text: str) -> Markup:
    """Markdown from a student or a marker. Nothing in it can run, link or load anything."""
    return to_html(PASTED_IMAGE.sub("*(pasted figure)*", text), inert=True)


def page_name(student: str) -> str:
    """The id itself where any file system would take it; otherwise a name that no other id gets."""
    if PORTABLE_NAME.fullmatch(student):
        return f"{student}.html"
    readable = re.sub(r"\W+", "-", student)[:40]
    return f"_{readable}-{hashlib.sha256(student.encode()).hexdigest()[:10]}.html"


def lateness_note(standing: Standing) -> str:
    notes = (item.lateness.note for item in standing.items if item.lateness.note)
    return "; ".join(dict.fromkeys(notes))


def some(names: Sequence[str]) -> str:
    more = len(names) - NAMED_AT_MOST
    return ", ".join(names[:NAMED_AT_MOST]) + (f" and {more:,} more" if more > 0 else "")
