"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize, stats

reading_count = 20
reading_mean = 2.8
reading_variance = 1.0
offset_prior_variances = np.array([0.1, 0.5, 1.0, 5.0, 50.0])
true_offset = 3.0


normal_map_formula = "n * tau2 * xbar / (n * tau2 + sigma2)"
tight_prior_limit = "0"
loose_prior_limit = "xbar"


def map_normal(x, sigma2, tau2):
    def cost(mu):
        return -stats.norm.logpdf(x, mu, sigma2**0.5).sum() - stats.norm.logpdf(mu, 0, tau2**0.5)

    return optimize.minimize(cost, x0=0.0).x


readings = np.full(reading_count, reading_mean)
offset_maps = [map_normal(readings, reading_variance, t) for t in offset_prior_variances]
ridge_minimizer_formula = "n * xbar / (n + lam)"


def ridge_penalty(sigma2, tau2):
    return sigma2 / tau2


def ridge_map(X, y, sigma2, tau2):
    p = X.shape[1]
    design = np.vstack([X, np.sqrt(ridge_penalty(sigma2, tau2)) * np.eye(p)])
    return linalg.lstsq(design, np.append(y, np.zeros(p)))[0]


def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    mle = stats.norm(mu, sigma2**0.5).rvs((reps, n), random_state=rng).mean(axis=1)
    estimates = pd.DataFrame({"mle": mle, "map": mle * n / (n + sigma2 / tau2)})
    return ((estimates - mu) ** 2).mean()


def exact_mse(tau2):
    w = reading_count / (reading_count + reading_variance / tau2)
    error = stats.norm((w - 1) * true_offset, w * np.sqrt(reading_variance / reading_count))
    return error.moment(2)


offset_map_mses = [f"{exact_mse(t):.3e}" for t in offset_prior_variances]
bias_variance_trade = "b"


def plot_estimates(x, sigma2, tau2_values, true_mu):
    maps = pd.DataFrame(
        {"estimate": [map_normal(x, sigma2, t)[0] for t in tau2_values], "height": 0}
    )
    ax = maps.plot.scatter(x="estimate", y="height", label="MAP")
    ax.axvline(x.mean(), color="red", label="MLE")
    ax.axvline(true_mu, color="black", label="truth")
    ax.legend()
