"""The kinds of answer, and how each is compared. The names here need no NumPy."""

from bayeslab.answers.expressions import Unreadable
from bayeslab.answers.kinds import Choice, Formula, Kind, Number, TrueFalse, Written
from bayeslab.answers.typed import (
    Answer,
    Expected,
    Posed,
    Question,
    Verdict,
    Wrong,
    judge_typed,
)

__all__ = [
    "Answer",
    "Choice",
    "Expected",
    "Formula",
    "Kind",
    "Number",
    "Posed",
    "Question",
    "TrueFalse",
    "Unreadable",
    "Verdict",
    "Written",
    "Wrong",
    "judge_typed",
]
