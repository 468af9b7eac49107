"""What students are given: their own files, and the zip for a whole class."""

from bayeslab.handout.bundle import build_handout
from bayeslab.handout.editing import fill_answers
from bayeslab.handout.edition import build_wheel
from bayeslab.handout.passages import grading_rules, statement_cells
from bayeslab.handout.starters import own_files, render, statement

__all__ = [
    "build_handout",
    "build_wheel",
    "fill_answers",
    "grading_rules",
    "own_files",
    "render",
    "statement",
    "statement_cells",
]
