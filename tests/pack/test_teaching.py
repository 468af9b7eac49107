"""What the built-in exercises teach with: pictures, derivations, and notes on the textbook."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from bayeslab.answers import judge_typed
from bayeslab.handout.pictures import picture_of
from bayeslab.keys import CLASSIC, Keyring
from bayeslab.keys.variants import deal
from bayeslab.learner.derivations import derivation
from bayeslab.pack import Library
from support_judge import part_of

LIBRARY = Library.open()


@pytest.fixture(scope="module")
def own_keys(tmp_path_factory):
    return Keyring.for_learner(LIBRARY, tmp_path_factory.mktemp("keys"), 1000)


@pytest.mark.parametrize(
    ("name", "part", "printed"),
    [
        ("discrete_updating", "after_two_defects", ".034, .420, .560"),
        ("log_grid", "waits_to_underflow", 20),
        ("likelihood_principle", "fixed_successes_p", 0.0730),
        ("likelihood_principle", "lighter_interval", (0.0943, 0.5357)),
    ],
)
def test_a_misprint_is_explained_to_a_reader_of_the_textbook_alone(own_keys, name, part, printed):
    key = own_keys.grading(name)
    kind = next(info.kind for info in key.outline if info.id == part)
    for variant in (CLASSIC, 1000):
        verdict = judge_typed(kind, printed, key.answers[variant][part], [])
        assert not verdict.right
        assert ("it is wrong" in verdict.message) == (variant == CLASSIC)


def test_the_first_five_name_their_place_in_the_textbook():
    for number, exercise in enumerate(list(LIBRARY.exercises.values())[:5], 1):
        assert f"Exercise {number} of Section 5.1" in exercise.stub.text_of("markdown")


@pytest.mark.parametrize("name", LIBRARY.exercises)
def test_every_exercise_has_a_picture_and_every_part_a_derivation(name):
    exercise = LIBRARY.exercises[name]
    key = SimpleNamespace(variants={CLASSIC: deal(exercise, "", classic=True).variant})
    picture = picture_of(exercise, key, CLASSIC)
    assert picture.png.startswith(b"\x89PNG") and picture.caption
    assert [part for part in exercise.part_ids if not derivation(exercise, part)] == []


def test_an_interval_from_too_few_draws_is_told_of_sampling_noise(grade):
    def from_draws(count):
        code = f"""
import numpy as np
def highest_density_interval(k, n, alpha, beta, level):
    draws = np.sort(np.random.default_rng(1).beta(alpha + k, beta + n - k, {count}))
    held = int(level * len(draws))
    start = np.argmin(draws[held:] - draws[:-held])
    return draws[start], draws[start + held]
"""
        return part_of(grade(code, "credible_intervals"), "highest_density_interval")

    assert "sampling noise" in from_draws(10_000).example.problem
    assert from_draws(1_000_000).status == "passed"


def test_the_metropolis_quiz_keeps_to_what_its_exercise_teaches():
    assert "effective" not in LIBRARY.quizzes["metropolis"].path.read_text("utf-8")


def test_the_average_of_the_flashes_is_also_explained_as_a_stuck_chain(own_keys):
    key = own_keys.grading("metropolis")
    kind = next(info.kind for info in key.outline if info.id == "lighthouse_mean")
    flashes = deal(LIBRARY.exercises["metropolis"], "", classic=True).variant.numbers["flashes"]
    start = sum(flashes) / len(flashes)
    verdict = judge_typed(kind, start, key.answers[CLASSIC]["lighthouse_mean"], [])
    assert not verdict.right and "see whether it ever moved" in verdict.message


def test_a_scale_in_the_place_of_the_location_is_not_called_a_rate_for_a_scale(grade):
    code = """
from scipy import stats
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    return stats.gamma.sf(threshold, shape + counts.sum(), 1 / (rate + exposures.sum()))
"""
    judged = part_of(grade(code, "conjugate_pairs"), "poisson_rate_above")
    assert judged.mistake == "scale_passed_as_location"


STEP = """
import numpy as np
def metropolis_step(log_target, current, step_size, rng):
    proposal = {}
    p = np.exp(min(0, log_target(proposal) - log_target(current)))
    return proposal if {} else current
"""


@pytest.mark.parametrize(
    ("proposal", "test", "mistake"),
    [
        ("current + rng.normal(0, step_size)", "rng.random() > p", "acceptance_reversed"),
        ("current + rng.normal(0, step_size)", "rng.normal() < p", "normal_for_uniform"),
        ("current + rng.normal(step_size)", "rng.random() < p", "step_size_as_mean"),
        ("current + rng.normal(current, step_size)", "rng.random() < p", "current_added_twice"),
    ],
)
def test_the_common_slips_in_a_metropolis_step_are_named(grade, proposal, test, mistake):
    judged = part_of(grade(STEP.format(proposal, test), "metropolis"), "metropolis_step")
    assert judged.mistake == mistake


def test_one_step_is_told_of_its_most_telling_statistic(grade):
    code = STEP.format("current + rng.normal()", "rng.random() < p")
    judged = part_of(grade(code, "metropolis"), "metropolis_step")
    assert "the distance moved from current is at or below" in judged.example.problem


# Their tolerances hold only for chains of hundreds of draws.
TOO_LONG_TO_SHOW = {"effective_sample_size", "monte_carlo_error", "diagnose_chains"}


@pytest.mark.parametrize("name", LIBRARY.exercises)
def test_the_smallest_call_of_each_kind_can_be_pasted(own_keys, name):
    for part in LIBRARY.exercises[name].parts.values():
        if part.form in ("function", "plot", "simulation") and part.id not in TOO_LONG_TO_SHOW:
            key = own_keys.grading(name).parts[part.id]
            for kind in {case.kind for case in key.cases}:
                call = part.call_text(key.cases[key.smallest_first(kind)[0]])
                eval(call, {"np": np, "pd": pd, part.id: lambda *arguments: None})


@pytest.mark.parametrize(
    ("name", "part", "anothers"),
    [
        ("shrinkage", "data_weight", r"(\alpha + k)"),
        ("shrinkage", "n_for_weight", "n / (n +"),
        ("likelihood_principle", "fixed_successes_p", "0.0730"),
        ("lasso_map", "bakery_penalty", "(n b)"),
        ("regression", "light_effect", "X^T X"),
        ("model_comparison", "tree_loo", "harmonic"),
    ],
)
def test_a_derivation_keeps_another_parts_answer_to_itself(name, part, anothers):
    assert anothers not in derivation(LIBRARY.exercises[name], part)
