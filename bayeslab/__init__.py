"""Auto-graded exercises and quizzes for Bayesian inference.

These names are the authoring interface, plus `check` for notebooks. They load on first use,
so that the command line starts without NumPy.
"""

from importlib import import_module

_HOMES = {
    "answers": ("Answer", "Choice", "Formula", "Number", "Question", "TrueFalse", "Written"),
    "answers.arguments": ("Expression",),
    "answers.laws": ("Law", "assert_plausible"),
    "answers.plots": ("assert_drawn",),
    "answers.values": ("as_array", "assert_close"),
    "pack.parts": ("ask", "function", "plot", "simulation"),
    "pack.quizzes": ("question",),
    "pack.references": ("expects", "fair", "mistake", "route"),
    "learner.notebook": ("check",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
