"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, stats

flashes = np.array([-1.2, 0.9, 1.6, 2.4, 6.8])
coast_sd = 3.0
walker_at = 1.8
walker_proposal = 2.6


def acceptance_probability(log_current, log_proposed):
    return stats.expon.sf(log_current - log_proposed)


def lighthouse(theta):
    return stats.norm.logpdf(theta, 0, coast_sd) + stats.cauchy.logpdf(flashes, theta).sum()


walker_acceptance = (
    f"{acceptance_probability(lighthouse(walker_at), lighthouse(walker_proposal)):.3g}"
)
gamma_log_ratio = "(a - 1) * np.log(y / x) - b * (y - x)"


def metropolis_step(log_target, current, step_size, rng):
    proposal = stats.norm(current, step_size).rvs(random_state=rng)
    chance = acceptance_probability(log_target(current), log_target(proposal))
    return proposal if stats.bernoulli.rvs(chance, random_state=rng) else current


def metropolis_chain(log_target, start, step_size, n_steps, rng):
    states = [start]
    for _ in range(n_steps):
        states.append(metropolis_step(log_target, states[-1], step_size, rng))
    return np.array(states)


def chain_grid_gap(chain, burn_in, grid, weights):
    shares = stats.ecdf(chain[burn_in:]).cdf.evaluate(grid)
    return (pd.Series(weights).cumsum() - shares).abs().max()


def density(theta):
    return np.exp(lighthouse(theta))


total = integrate.quad(density, -15, 15)[0]
lighthouse_mean = f"{integrate.quad(lambda t: t * density(t), -15, 15)[0] / total:.1f}"
lighthouse_chance_beyond = f"{integrate.quad(density, walker_at, 15)[0] / total:.0%}"
high_acceptance_meaning = "a"
