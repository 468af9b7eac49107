"""Right work passes: differently written solutions of each exercise, all model-written."""

import os
from pathlib import Path

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.keys import CLASSIC, Keyring
from bayeslab.pack import Library
from support_judge import judge_text, part_of, unpassed

LIBRARY = Library.open()
SOLUTIONS = Path(__file__).parents[1] / "solutions"
SAMPLING = ["hierarchical", "pymc_models"]
KEYS = int(os.environ.get("SOLUTION_KEYS", 1))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in SAMPLING)) for n in LIBRARY.exercises]
)
def test_differently_written_solutions_pass(sandbox, tmp_path, name):
    keyring, faults = Keyring.for_learner(LIBRARY, tmp_path, CLASSIC), []
    paths = sorted(SOLUTIONS.glob(f"*/{name}.py"))
    assert paths
    for seed in map(str, range(KEYS)):
        grader = Grader(LIBRARY.exercises[name], keyring.key(name, seed, answers=True))
        for path in paths:
            style, text = path.parent.name, path.read_bytes()
            parts = judge_text(sandbox, grader, text, CLASSIC).parts
            faults += [
                (seed, style, p.id, p.message, p.example)
                for p in parts
                if p.status != ("pending" if p.written else "passed")
            ]
    assert faults == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "lost"), [("", []), ("assay_slope = posterior['alpha'].mean()", ["assay_slope"])]
)
def test_a_wrong_model_is_charged_once(sandbox, tmp_path, second, lost):
    key = Keyring.for_learner(LIBRARY, tmp_path, CLASSIC).key("pymc_models", "0", answers=True)
    text = (SOLUTIONS / "libraries/pymc_models.py").read_text().replace('"beta", 0, 10', '"beta"')
    result = judge_text(
        sandbox, Grader(LIBRARY.exercises["pymc_models"], key), text + second, CLASSIC
    )
    assert list(unpassed(result)) == ["assay_model", *lost]
    assert part_of(result, "assay_trace").carried_from == "assay_model"
