"""The first five references against textbook figures and independently computed ones."""

import ast
import inspect
import re
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

ROOT = Path(__file__).parents[2]
SHARES, DEFECT_RATES = np.array([0.6, 0.3, 0.1]), np.array([0.01, 0.05, 0.1])


@cache
def reference(exercise):
    return runpy.run_path(str(ROOT / "reference" / f"{exercise}.py"))


def classic_answer(exercise, part):
    """A typed part's right value for the numbers written in the stub."""
    stub = runpy.run_path(str(ROOT / "exercises" / f"{exercise}.py"))
    answer = reference(exercise)[part]
    result = answer(*(stub[name] for name in inspect.signature(answer).parameters))
    return getattr(result, "value", result)


@pytest.mark.parametrize(
    ("exercise", "part", "figure"),
    [
        ("discrete_updating", "after_one_defect", [6 / 31, 15 / 31, 10 / 31]),
        ("discrete_updating", "after_two_defects", [6 / 181, 75 / 181, 100 / 181]),
        ("discrete_updating", "defects_to_blame", 2),
        ("discrete_updating", "after_both_tests", [16 / 27, 8 / 27, 3 / 27]),
        ("log_grid", "exact_rate_summary", [0.44251627, 0.43817787, 0.360819, 0.53242584]),
        ("log_grid", "waits_to_underflow", 406),
        ("log_grid", "good_grid_centre", [0.44251627, 0.43887776]),
        ("log_grid", "cut_grid_centre", [0.43385644, 0.43827655]),
        ("shrinkage", "sprout_data_weight", 50 / 54),
        ("shrinkage", "sprout_estimate", 20 / 27),
        ("shrinkage", "seeds_for_99", 396),
        (
            "map_ridge",
            "offset_maps",
            2.8 * np.array([2 / 3, 10 / 11, 20 / 21, 1 / 1.01, 1 / 1.001]),
        ),
        ("map_ridge", "offset_map_mses", [46 / 45, 0.1157025, 29 / 441, 0.04989707, 0.04990913]),
        ("likelihood_principle", "fixed_trials_p", 299 / 4096),
        ("likelihood_principle", "fixed_successes_p", 67 / 2048),
        ("likelihood_principle", "lighter_interval", [0.09092039, 0.53813154]),
        ("likelihood_principle", "capped_posterior", [6, 24]),
        ("likelihood_principle", "capped_p", 1.5537441e-4),
    ],
)
def test_classic_answers(exercise, part, figure):
    assert classic_answer(exercise, part) == approx(figure, rel=2e-6)


@pytest.mark.parametrize(
    "exercise", ["discrete_updating", "log_grid", "shrinkage", "map_ridge", "likelihood_principle"]
)
def test_the_examples_in_the_stubs_are_true(exercise):
    stub = ast.parse((ROOT / "exercises" / f"{exercise}.py").read_text("utf-8"))
    functions = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
    for function in (f for f in functions if not f.name.startswith("plot_")):
        example = " ".join(ast.get_docstring(function).split("\n\n")[-1].split())
        call, roughly, stated = re.match(r"(.*?\)) is (close to )?(.*?)(:|\.$)", example).groups()[
            :3
        ]
        got = eval(call.replace("default_rng()", "default_rng(0)"), dict(reference(exercise)))
        if isinstance(got, str):
            assert got == eval(stated)
        else:
            assert np.array(got) == approx(np.array(eval(stated)), rel=0.03 if roughly else 1e-9)


@pytest.mark.parametrize(
    ("n", "figure"),
    [
        (0, [0.6, 0.3, 0.1]),
        (4, [0.00050500799596, 0.157814998737, 0.841679993267]),
        (10, [5.9824732194e-10, 0.00292112950166, 0.9970788699]),
    ],
)
def test_a_run_of_defects(n, figure):
    ref, table = reference("discrete_updating"), np.tile(DEFECT_RATES, (10, 1))
    assert ref["sequential_posteriors"](SHARES, table)[n] == approx(figure, rel=1e-9)
    assert ref["batch_posterior"](SHARES, table[:n]) == approx(figure, rel=1e-9)


def test_five_defects_make_the_third_machine_ninety_per_cent_likely():
    assert reference("discrete_updating")["observations_needed"](SHARES, DEFECT_RATES, 2, 0.9) == 5


def classic_grid(low, high):
    grid = np.linspace(low, high, 500)
    return grid, reference("log_grid")["grid_posterior"](
        lambda t: np.log(t) - 0.5 * t, lambda t: 100 * np.log(t) - 230 * t, grid
    )


@pytest.mark.parametrize(
    ("ends", "figures", "verdict"),
    [
        ((0.1, 2), {0: 0.44251626898, 1: 0.438877755511, 2: 0.362725450902}, "ok"),
        ((0.1, 1), {0: 0.44251626898, 2: 0.361523046092, 3: 0.532865731463}, "ok"),
        ((0.001, 10), {1: 0.441837675351, 2: 0.361685370741, 3: 0.52198997996}, "ok"),
        ((0.1, 0.5), {0: 0.433856442083, 1: 0.438276553106, 3: 0.494388777555}, "too_narrow"),
        ((0.4, 0.5), {0: 0.446110489276, 2: 0.402805611222, 3: 0.495390781563}, "too_narrow"),
        ((0.001, 100), {0: 0.402769667695, 1: 0.40179759519, 2: 0.40179759519}, "too_coarse"),
    ],
)
def test_grid_summaries(ends, figures, verdict):
    ref, (grid, weights) = reference("log_grid"), classic_grid(*ends)
    summary = ref["grid_summary"](grid, weights, 0.95)
    assert {index: summary[index] for index in figures} == approx(figures, rel=1e-9)
    assert ref["diagnose_grid"](grid, weights) == verdict


def test_grid_weights_are_accurate_far_into_the_tails():
    _, weights = classic_grid(0.1, 2)
    figures = [1.11330948245e-31, 1.78392717252e-90]
    assert weights[[0, -1]] / weights.max() == approx(figures, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("half", "sizes"),
    [
        (1, {0.8: 8, 0.9: 18, 0.95: 38, 0.99: 198}),
        (2, {0.5: 4, 0.8: 16, 0.9: 36, 0.95: 76, 0.99: 396}),
        (10, {0.5: 20, 0.8: 80, 0.9: 180, 0.95: 380}),
        (50, {0.5: 100, 0.9: 900, 0.95: 1900, 0.99: 9900}),
    ],
)
def test_sample_sizes_survive_rounding_error(half, sizes):
    assert {w: reference("shrinkage")["n_for_weight"](w, half, half) for w in sizes} == sizes


@pytest.mark.parametrize(
    ("half", "n", "figure"),
    [(1, 500, 0.758964143426), (2, 5, 0.644444444444), (10, 5, 0.552), (50, 500, 0.716666666667)],
)
def test_shrinkage_at_a_fixed_proportion(half, n, figure):
    assert reference("shrinkage")["posterior_mean"](0.76 * n, n, half, half) == approx(figure)


@pytest.mark.parametrize(("xbar", "figure"), [(1.5, 0.833333333333), (-0.9, -0.5)])
def test_the_map_is_ridge_regression_on_a_column_of_ones(xbar, figure):
    ref, x = reference("map_ridge"), np.full(10, xbar)
    assert ref["map_normal"](x, 4, 0.5) == approx(figure)
    assert ref["ridge_map"](np.ones((10, 1)), x, 4, 0.5) == approx([figure])


@pytest.mark.parametrize(("tau2", "figure"), [(0.1, 1.02222222222), (9, 0.0497237569061)])
def test_the_laws_of_simulated_errors_centre_on_the_exact_ones(tau2, figure):
    laws = reference("map_ridge")["chi_squared_laws"](3, 1, tau2, 20, 1000)
    assert [law.scale * law.frozen.mean() for law in laws] == approx([0.05, figure])


def test_the_capped_design():
    ref = reference("likelihood_principle")
    pmf = ref["capped_design_pmf"](5, 30, 0.5)
    assert pmf.sum() == approx(1)
    assert pmf @ np.arange(5, 31) == approx(9.99993116595, rel=1e-10)
    assert ref["binomial_p_value"](5, 28, 0.5) == approx(0.000456117093563)


def test_error_rates_in_the_capped_design():
    ref, figures = reference("likelihood_principle"), [0.0245208740234, 0.0384063720703]
    assert ref["_exact_rates"](5, 30, 0.5, 0.05) == approx(figures)
    simulated = ref["simulate_error_rates"](5, 30, 0.5, 0.05, 50_000, np.random.default_rng(0))
    assert simulated == approx(figures, abs=0.004)
