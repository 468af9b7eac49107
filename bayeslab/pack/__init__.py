"""Exercise packs: stubs, graders, references and quizzes."""

from bayeslab.pack.exercises import Exercise
from bayeslab.pack.library import Item, Library, Pack
from bayeslab.pack.quizzes import Quiz

__all__ = ["Exercise", "Item", "Library", "Pack", "Quiz"]
