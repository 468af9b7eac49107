"""Auto-graded exercises and quizzes for Bayesian inference.

These names are the authoring interface, plus `check`, `hint` and `solution` for notebooks. They
load on first use, so that the command line starts without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayeslab.answers import Answer as Answer
    from bayeslab.answers import Choice as Choice
    from bayeslab.answers import Formula as Formula
    from bayeslab.answers import Number as Number
    from bayeslab.answers import Question as Question
    from bayeslab.answers import TrueFalse as TrueFalse
    from bayeslab.answers import Written as Written
    from bayeslab.answers.arguments import Expression as Expression
    from bayeslab.answers.expected import Expected as Expected
    from bayeslab.answers.laws import Law as Law
    from bayeslab.answers.laws import assert_plausible as assert_plausible
    from bayeslab.answers.plots import assert_drawn as assert_drawn
    from bayeslab.answers.values import as_array as as_array
    from bayeslab.answers.values import assert_close as assert_close
    from bayeslab.learner.notebook import check as check
    from bayeslab.learner.notebook import hint as hint
    from bayeslab.learner.notebook import solution as solution
    from bayeslab.learner.notebook import start as start
    from bayeslab.pack.quizzes import question as question
    from bayeslab.parts.asked import ask as ask
    from bayeslab.parts.base import Attempt as Attempt
    from bayeslab.parts.base import Grade as Grade
    from bayeslab.parts.base import Part as Part
    from bayeslab.parts.called import CalledPart as CalledPart
    from bayeslab.parts.chain import chain as chain
    from bayeslab.parts.draws.quadrature import Density as Density
    from bayeslab.parts.function import function as function
    from bayeslab.parts.plot import plot as plot
    from bayeslab.parts.pymc_model import model as model
    from bayeslab.parts.reference import expects as expects
    from bayeslab.parts.reference import fair as fair
    from bayeslab.parts.reference import mistake as mistake
    from bayeslab.parts.reference import route as route
    from bayeslab.parts.reference import rubric as rubric
    from bayeslab.parts.simulation import simulation as simulation

_HOMES = {
    "answers": ("Answer", "Choice", "Formula", "Number", "Question", "TrueFalse", "Written"),
    "answers.expected": ("Expected",),
    "answers.arguments": ("Expression",),
    "answers.laws": ("Law", "assert_plausible"),
    "answers.plots": ("assert_drawn",),
    "answers.values": ("as_array", "assert_close"),
    "learner.notebook": ("check", "hint", "solution", "start"),
    "pack.quizzes": ("question",),
    "parts.asked": ("ask",),
    "parts.base": ("Attempt", "Grade", "Part"),
    "parts.called": ("CalledPart",),
    "parts.chain": ("chain",),
    "parts.draws.quadrature": ("Density",),
    "parts.function": ("function",),
    "parts.pymc_model": ("model",),
    "parts.plot": ("plot",),
    "parts.reference": ("expects", "fair", "mistake", "route", "rubric"),
    "parts.simulation": ("simulation",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
