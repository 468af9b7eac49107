"""The kinds of answer, and how each is compared. The names here need no NumPy."""

from bayeslab.answers.expected import Answer, Expected, Verdict, Wrong
from bayeslab.answers.kinds import Choice, Formula, Kind, Number, TrueFalse, Written
from bayeslab.answers.notation import Unreadable
from bayeslab.answers.typed import Posed, Question, judge_typed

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
