"""Right work passes: three model-written solutions of each exercise, from its statement alone."""

import os
from pathlib import Path

import pytest

from bayeslab.judge.paper import Paper
from bayeslab.keys import CLASSIC, Keyring
from bayeslab.pack import Library
from support_judge import judge_text

LIBRARY = Library.open()
SOLUTIONS = Path(__file__).parents[1] / "solutions"
KEYS = int(os.environ.get("SOLUTION_KEYS", 1))


@pytest.mark.parametrize("name", LIBRARY.exercises)
def test_differently_written_solutions_pass(sandbox, tmp_path, name):
    keyring, faults = Keyring.for_learner(LIBRARY, tmp_path, CLASSIC), []
    for seed in map(str, range(KEYS)):
        paper = Paper(LIBRARY.exercises[name], keyring.key(name, seed, answers=True))
        for style in ("loops", "vectorized", "libraries"):
            text = (SOLUTIONS / style / f"{name}.py").read_bytes()
            parts = judge_text(sandbox, paper, text, CLASSIC).parts
            faults += [
                (seed, style, p.id, p.message, p.example) for p in parts if p.status != "passed"
            ]
    assert faults == []
