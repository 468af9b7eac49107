"""Model-written, by other methods than the reference's."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

school_y = np.array([28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0])
school_sigma = np.array([15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0])

school_weight_formula = "(1 / sigma^2) / (1 / sigma^2 + 1 / tau^2)"


def theta_conditional(y, sigma, mu, tau):
    weight = tau**2 / (tau**2 + sigma**2)
    return mu + weight * (y - mu), sigma * np.sqrt(weight)


def plot_pooling(y, sigma, mu, taus):
    for estimate, error in zip(y, sigma, strict=True):
        plt.semilogx(taus, theta_conditional(estimate, error, mu, taus)[0])
    plt.xlabel("tau")
    plt.ylabel("effect")


def mu_conditional(theta, tau):
    means, sds = theta_conditional(np.mean(theta), tau / math.sqrt(len(theta)), 0, 5)
    return [means, sds]


def log_tau_ratio(proposed, current, theta, mu):
    def density(u):
        tau = math.exp(u)
        return stats.halfcauchy.logpdf(tau, scale=5) + stats.norm.logpdf(theta, mu, tau).sum() + u

    return density(proposed) - density(current)


def sample_schools(y, sigma, draws, rng):
    schools = list(zip(y.tolist(), (sigma**2).tolist(), strict=True))

    def density(mu, u):
        tau2 = math.exp(2 * u)
        misfit = sum(math.log(v + tau2) + (x - mu) ** 2 / (v + tau2) for x, v in schools)
        return u - misfit / 2 - mu**2 / 50 - math.log(25 + tau2)

    mu, u, rows = 0.0, 1.0, []
    height = density(mu, u)
    for step, (a, b) in enumerate(rng.normal(0, [5, 1.7], (3 * draws + 600, 2)).tolist()):
        found = density(mu + a, u + b)
        if math.log(rng.random()) < found - height:
            mu, u, height = mu + a, u + b, found
        if step >= 600 and step % 3 == 0:
            rows.append({"mu": mu, "tau": math.exp(u)})
    return pd.DataFrame(rows)


run = sample_schools(school_y, school_sigma, 10_000, np.random.default_rng())
coaching_mean, coaching_spread = run.mean()
best = np.argmax(school_y)
best_school_effect = theta_conditional(school_y[best], school_sigma[best], run.mu, run.tau)[
    0
].mean()
funnel_meaning = "a"
