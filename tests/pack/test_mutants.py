"""Every mechanical mutant of a reference loses points, unless it is listed with a reason."""

import tomllib
from pathlib import Path

import pytest

from bayeslab.judge.paper import Paper
from bayeslab.keys.solutions import solution_code
from bayeslab.pack import Library
from support_mutants import earns_full_points, mutants_of, survives

EXERCISES = Library.open().exercises
LISTED = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text("utf-8"))
REASONS = LISTED.pop("reasons")


@pytest.mark.parametrize("name", EXERCISES)
def test_only_the_listed_mutants_survive(name, keyring, sandbox):
    exercise = EXERCISES[name]
    paper = Paper(exercise, keyring.grading(name))
    right = solution_code(exercise, exercise.function_ids)
    for part in exercise.function_ids:
        assert earns_full_points(sandbox, paper, right, part), f"{part} fails unchanged"

    mutants = list(mutants_of(exercise))
    assert {part for mutant in mutants for part in mutant.parts} == set(exercise.function_ids)
    survivors = {mutant.id for mutant in mutants if survives(sandbox, paper, mutant)}
    listed = {mutant for group in LISTED.get(name, []) for mutant in group["mutants"]}
    assert not survivors - listed, "Add a case that catches these, or list them with a reason."
    assert not listed - survivors, "These are caught or gone. Take them off the list."


def test_every_listed_mutant_has_an_exercise_and_a_reason():
    assert set(LISTED) <= set(EXERCISES)
    groups = [group for groups in LISTED.values() for group in groups]
    assert {group["reason"] for group in groups} == set(REASONS)
    assert all(group["why"] for group in groups)
