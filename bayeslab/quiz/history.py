"""A learner's answers to practice questions, one JSON line each.

Lines are only ever appended, so two quizzes at once, or a crash, lose nothing earlier.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from bayeslab.errors import UserError

FILE_NAME = "quiz-history.jsonl"
VERSION = 1


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION


class PastAnswer(Versioned, frozen=True):
    topic: str
    question: str
    right: bool
    at: float  # seconds since the epoch


def read_history(state: Path) -> list[PastAnswer]:
    """Oldest first. A damaged line stays in the file and is passed over."""
    path = state / FILE_NAME
    attempts = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            if msgspec.json.decode(line, type=Versioned).version > VERSION:
                raise UserError(f"{path} was written by a newer bayeslab. Upgrade to read it.")
            attempts.append(msgspec.json.decode(line, type=PastAnswer))
    return attempts


def record(state: Path, attempt: PastAnswer) -> None:
    state.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (state / FILE_NAME).open("ab") as stream:
        # The line break comes first, to close any line that a crash left unfinished.
        stream.write(b"\n" * bool(stream.tell()) + msgspec.json.encode(attempt))
