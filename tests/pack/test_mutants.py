"""Every mechanical mutant of a reference loses points, unless it is listed with a reason."""

import tomllib
from pathlib import Path

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.pack import Library
from support_mutants import earns_full_points, mutants_of, mutated_parts, survives

EXERCISES = Library.open().exercises
LISTED = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text("utf-8"))
REASONS = LISTED.pop("reasons")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (number >= 5))
        for number, name in enumerate(EXERCISES)
        if name != "pymc_models"
    ],
)
def test_only_the_listed_mutants_survive(name, keyring, sandbox):
    exercise = EXERCISES[name]
    parts = mutated_parts(exercise)
    grader = Grader(exercise, keyring.grading(name))
    right = exercise.solution_code(parts)
    for part in parts:
        assert earns_full_points(sandbox, grader, right, part), f"{part} fails unchanged"

    mutants = list(mutants_of(exercise))
    assert {part for mutant in mutants for part in mutant.parts} == set(parts)
    survivors = {mutant.id for mutant in mutants if survives(sandbox, grader, mutant)}
    listed = {mutant for group in LISTED.get(name, []) for mutant in group["mutants"]}
    unlisted, gone = "\n".join(sorted(survivors - listed)), "\n".join(sorted(listed - survivors))
    assert not unlisted, f"Add a case that catches these, or list them with a reason:\n{unlisted}"
    assert not gone, f"These are caught or gone. Take them off the list:\n{gone}"


def test_every_listed_mutant_has_an_exercise_and_a_reason():
    assert set(LISTED) <= set(EXERCISES)
    groups = [group for groups in LISTED.values() for group in groups]
    assert {group["reason"] for group in groups} == set(REASONS)
    assert all(group["why"] for group in groups)
