"""Every formula, against numerical work at a point of its domain."""

import random

import numpy as np
import pytest
from scipy import optimize, special, stats

from bayeslab import Formula
from bayeslab.answers.expressions import parse
from support_quiz import built_in, draws, numbers_in

UNIT = np.linspace(0, 1, 20_001)[1:-1]


def peak(log_density, low, high):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(
        lambda x: -log_density(x), bounds=(low, high), options=options
    ).x


def q_repeated_evidence(text, p, n):
    (times,) = numbers_in(text)
    for _ in range(n):
        p = p * times / (p * times + 1 - p)
    return p / (1 - p)


def q_exponential_log_posterior(text, n, s, r):
    shape, rate = numbers_in(text)
    prior = stats.gamma.logpdf(r, shape, scale=1 / rate)
    constant = shape * np.log(rate) - special.gammaln(shape)
    return prior - constant + n * stats.expon.logpdf(s / n, scale=1 / r)


def q_data_weight(text, n, b):
    (a,) = numbers_in(text)
    on_data = stats.beta.mean(a + n, b) - stats.beta.mean(a, b + n)
    return on_data if text.endswith("observed share.") else 1 - on_data


def penalty(text, n, variance, log_prior, slope):
    """The λ at which the objective is level at the MAP, for n readings of 500."""
    best = peak(lambda mu: -n * (500 - mu) ** 2 / (2 * variance) + log_prior(mu), 0, 500)
    divisors = {"/ n +": n, "/ (2 s^2) +": 2 * variance, "/ 2 +": 2, "/ (2 n) +": 2 * n}
    divisor = next((value for shown, value in divisors.items() if shown in text), 1)
    return 2 * n * (500 - best) / divisor / slope(best)


def q_ridge_penalty(text, s, t, n):
    return penalty(text, n, s**2, stats.norm(0, t).logpdf, lambda mu: 2 * mu)


def q_lasso_penalty(text, v, b, n):
    return penalty(text, n, v, lambda mu: -abs(mu) / b, np.sign)


def q_normal_posterior_spread(text, v, w):
    (n,) = numbers_in(text)
    mu = np.linspace(-20, 20, 8001)
    density = stats.norm.pdf(mu, 0, w**0.5) * stats.norm.pdf(0, mu, v**0.5) ** n
    variance = np.average(mu**2, weights=density)
    return 1 / variance if "precision" in text else variance


def q_joint_mode_sigma(text, S, n):
    power = numbers_in(text)[-1]
    return peak(lambda sd: n * stats.norm.logpdf((S / n) ** 0.5, 0, sd) - power * np.log(sd), 0, 9)


def q_mean_or_mode(text, a, b):
    law = stats.beta(a, b) if "Beta" in text else stats.gamma(a, scale=1 / b)
    return law.mean() if "mean" in text else peak(law.logpdf, *law.interval(0.9999))


def q_predictive_variance(text, v, w):
    (m,) = numbers_in(text)
    return (w + v * np.eye(m)).mean()  # the covariance matrix of the new readings


def q_gamma_from_moments(text, s):
    (m,) = numbers_in(text)
    shape = optimize.brentq(lambda a: stats.gamma.std(a, scale=m / a) - s, 0.1, 1e6)
    return shape if "shape" in text else shape / m


def q_break_even_visits(text, a, b):
    cost, value = numbers_in(text)
    return optimize.brentq(lambda visits: visits * b * value - cost - visits * a * value, 0, 1e6)


def q_model_probability(text, B):
    return special.softmax(np.log([B, 1]) + np.log([1, *numbers_in(text)]))[0]


def q_monte_carlo_error(text, s, n):
    (lag,) = numbers_in(text)
    rho = (lag - 1) / (lag + 1)  # an AR(1) chain with that autocorrelation time
    return np.sqrt(s**2 / n * (1 + 2 * np.sum(rho ** np.arange(1, 2000))))


def q_draws_for_an_error(text, s, d):
    (lag,) = numbers_in(text)
    return optimize.brentq(lambda n: s / np.sqrt(n / lag) - d, 1, 1e12)


def q_density_of_a_log(text, u):
    rate, step = abs(numbers_in(text)[1]), 1e-5
    mass = stats.expon.sf(np.exp([u - step, u + step]), scale=1 / rate) @ [1, -1]
    return np.log(mass / (2 * step) / rate)


@pytest.mark.parametrize(
    "name", [name for name in built_in() if isinstance(draws(name, 1)[0].kind, Formula)]
)
def test_numerical_work_agrees(name):
    rng = random.Random(1)
    for posed in draws(name, 12):
        point = {symbol: rng.uniform(*span) for symbol, span in posed.kind.domain.items()}
        if "n" in point:
            point["n"] = round(point["n"])
        value = parse(posed.expected.right, point)(point)
        assert globals()[name](posed.prompt, **point) == pytest.approx(value, rel=1e-3)
