"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np

flashes = np.array([-1.2, 0.9, 1.6, 2.4, 6.8])
coast_sd = 3.0
walker_at = 1.8
walker_proposal = 2.6


def acceptance_probability(log_current, log_proposed):
    return np.exp(np.minimum(log_proposed - log_current, 0))


def metropolis_step(log_target, current, step_size, rng):
    proposal = current + step_size * rng.standard_normal()
    return np.where(
        log_target(current) - log_target(proposal) < rng.exponential(), proposal, current
    )


def metropolis_chain(log_target, start, step_size, n_steps, rng):
    jumps = rng.normal(0, step_size, n_steps)
    log_u = np.log(rng.random(n_steps))
    chain = np.full(n_steps + 1, start, dtype=float)
    for i in range(n_steps):
        accepted = log_u[i] < log_target(chain[i] + jumps[i]) - log_target(chain[i])
        chain[i + 1] = chain[i] + accepted * jumps[i]
    return chain


def chain_grid_gap(chain, burn_in, grid, weights):
    kept = np.sort(chain[burn_in:])
    return np.abs(np.searchsorted(kept, grid, side="right") / kept.size - weights.cumsum()).max()


def log_lighthouse(theta):
    return -0.5 * (theta / coast_sd) ** 2 - np.log1p(np.subtract.outer(theta, flashes) ** 2).sum(
        axis=-1
    )


walker_acceptance = acceptance_probability(*log_lighthouse(np.array([walker_at, walker_proposal])))
gamma_log_ratio = "(1 - a) * log(x / y) + b * (x - y)"
draws = metropolis_chain(log_lighthouse, 0, 2, 50_000, np.random.default_rng(0))[1000:]
lighthouse_mean = draws.mean()
lighthouse_chance_beyond = (draws > walker_at).mean()
high_acceptance_meaning = "a"
