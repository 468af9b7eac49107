"""What students are given: their own files, and the zip for a whole class."""

from bayeslab.handout.bundle import build_handout
from bayeslab.handout.edition import build_wheel
from bayeslab.handout.sheets import (
    fill_answers,
    grading_rules,
    own_files,
    part_rule,
    render,
    statement,
    statement_cells,
)

__all__ = [
    "build_handout",
    "build_wheel",
    "fill_answers",
    "grading_rules",
    "own_files",
    "part_rule",
    "render",
    "statement",
    "statement_cells",
]
