"""The kinds of typed answer, one in each module. Nothing else asks which kind it has."""

from bayeslab.answers.kinds.choice import Choice
from bayeslab.answers.kinds.formula import Formula
from bayeslab.answers.kinds.number import Number
from bayeslab.answers.kinds.true_false import TrueFalse
from bayeslab.answers.kinds.written_answer import Written

# Keys store a kind under its class's name, and are decoded through this union.
Kind = Number | Formula | Choice | TrueFalse | Written

__all__ = ["Choice", "Formula", "Kind", "Number", "TrueFalse", "Written"]
