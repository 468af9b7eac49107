"""The built-in questions as a whole, and those choices and claims that can be computed."""

import re

import numpy as np
import pytest
from scipy import optimize, stats

from bayeslab import Choice, Formula
from bayeslab.markup import to_text
from bayeslab.pack import Library
from bayeslab.quiz.audit import audit_options, audit_quiz
from bayeslab.quiz.export.banks import Bank, for_lms
from bayeslab.quiz.guessing import giveaways
from support_quiz import built_in, draws, numbers_in

QUIZZES = Library.open().quizzes


def chosen(posed):
    return [posed.options[index] for index in posed.expected.right]


@pytest.mark.parametrize("topic", QUIZZES)
def test_the_audit_finds_nothing(topic):
    assert audit_quiz(QUIZZES[topic], 50) == []


@pytest.mark.parametrize("name", Library.open().exercises)
def test_no_exercise_gives_its_options_away(name):
    assert audit_options(Library.open().exercises[name]) == []


def test_every_topic_has_questions_with_their_own_ids():
    ids = [name for quiz in QUIZZES.values() for name in quiz.part_ids]
    assert len(QUIZZES) == len(Library.open().exercises)
    assert all(len(quiz.part_ids) >= 4 for quiz in QUIZZES.values())
    assert len(set(ids)) == len(ids) >= 70
    assert all(name.startswith("q_") for name in ids)


@pytest.mark.parametrize("name", built_in())
def test_questions_vary_and_read_cleanly_in_a_terminal(name):
    sample = draws(name, 20)
    assert len({(posed.prompt, *sorted(posed.options)) for posed in sample}) > 2
    for posed in sample:
        whys = [wrong.why for wrong in posed.expected.wrong]
        text = " ".join([*map(to_text, [posed.prompt, posed.explanation, *posed.options]), *whys])
        assert not set(text) & set("\\${}")
        assert not re.search(r" 1 \w+ (places|deviations)| it by 1(?![\d.]\d|\d)", text)
        assert "0000000" not in text and "9999999" not in text


def test_formulas_offered_as_choices_cannot_be_guessed():
    for name in built_in():
        if isinstance(draws(name, 1)[0].kind, Formula):
            sample = for_lms(Bank("", "", {name: draws(name, 300)})).questions[name]
            assert all(isinstance(posed.kind, Choice) for posed in sample), name
            assert list(giveaways([sample])) == [], name


def test_grid_faults_are_what_a_real_grid_shows():
    for posed in draws("q_grid_fault", 60):
        mean, sd, points, low, high = numbers_in(posed.prompt)
        grid = np.linspace(low, high, points)
        lost = stats.norm.sf(high, mean, sd) + stats.norm.cdf(low, mean, sd)
        assert ("cuts off" in chosen(posed)[0]) == (lost > 1e-9)
        assert ("too long" in chosen(posed)[0]) == (grid[1] > sd)


def test_the_strongest_prior_moves_least():
    for posed in draws("q_strongest_prior", 30):
        (n,) = numbers_in(posed.prompt)
        priors = map(numbers_in, posed.options)
        moves = [stats.beta.mean(a + n, b) - stats.beta.mean(a, b + n) for a, b in priors]
        assert posed.expected.right == [(np.argmin if "most" in posed.prompt else np.argmax)(moves)]


def test_one_trial_widens_or_narrows_as_claimed():
    for posed in draws("q_wider_posterior", 40):
        a, b = numbers_in(posed.prompt)
        success = "success" in posed.prompt
        wider = stats.beta.var(a + success, b + 1 - success) > stats.beta.var(a, b)
        assert posed.expected.right == (wider == ("above" in posed.prompt))


def test_the_named_distribution_is_proportional_to_the_kernel():
    x = np.linspace(0.1, 0.9, 5)
    for posed in draws("q_read_the_kernel", 30):
        (name,), shown = chosen(posed), numbers_in(posed.prompt)
        a, b = numbers_in(name)
        if name.startswith("Beta"):
            ratio = stats.beta.pdf(x, a, b) / (x ** shown[0] * (1 - x) ** shown[2])
        else:
            ratio = stats.gamma.pdf(x, a, scale=1 / b) / (x ** shown[0] * np.exp(shown[1] * x))
        assert ratio == pytest.approx(ratio[0])


def test_the_lasso_drops_the_chosen_coefficients():
    for posed in draws("q_dropped_coefficients", 30):
        penalty = numbers_in(posed.prompt)[0]
        for option in posed.options:
            fit = optimize.minimize_scalar(
                lambda beta, z, penalty: (beta - z) ** 2 + penalty * abs(beta),
                args=(*numbers_in(option), penalty),
            )
            assert (abs(fit.x) < 1e-6) == (option in chosen(posed))


def test_the_quoted_error_rates_of_peeking():
    def fires(n):
        k = np.arange(n + 1)
        return stats.beta.cdf(0.5, k + 1, n - k + 1) > 0.95

    running = np.ones(1)
    for n in range(1, 201):
        running = np.convolve(running, [0.5, 0.5]) * ~fires(n)
    assert round(1 - running.sum(), 2) == 0.31
    assert round(stats.binom.pmf(range(201), 200, 0.5) @ fires(200), 2) == 0.05
    assert any("about 31%" in posed.explanation for posed in draws("q_peeking_claims", 9))
