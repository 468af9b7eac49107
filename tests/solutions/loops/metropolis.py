"""Model-written from the statement alone, with plain loops."""

import math
import random

import numpy as np

flashes = np.array([-1.2, 0.9, 1.6, 2.4, 6.8])
coast_sd = 3.0
walker_at = 1.8
walker_proposal = 2.6


def lighthouse(theta):
    total = -(theta**2) / (2 * coast_sd**2)
    for x in flashes:
        total -= math.log(1 + (x - theta) ** 2)
    return total


def acceptance_probability(log_current, log_proposed):
    if log_proposed >= log_current:
        return 1
    return math.exp(log_proposed - log_current)


walker_acceptance = acceptance_probability(lighthouse(walker_at), lighthouse(walker_proposal))
gamma_log_ratio = "(a - 1) * (log(y) - log(x)) - b * (y - x)"


def metropolis_step(log_target, current, step_size, rng):
    proposal = current + random.gauss(0, step_size)
    if random.random() < acceptance_probability(log_target(current), log_target(proposal)):
        return proposal
    return current


def metropolis_chain(log_target, start, step_size, n_steps, rng):
    states = [start]
    for _ in range(n_steps):
        states.append(metropolis_step(log_target, states[-1], step_size, rng))
    return states


def chain_grid_gap(chain, burn_in, grid, weights):
    kept = chain[burn_in:]
    cumulative = 0
    largest = 0
    for i in range(len(grid)):
        cumulative += weights[i]
        count = 0
        for state in kept:
            if state <= grid[i]:
                count += 1
        largest = max(largest, abs(count / len(kept) - cumulative))
    return largest


walk = metropolis_chain(lighthouse, 0, 2, 50000, np.random.default_rng())[1000:]
lighthouse_mean = sum(walk) / len(walk)
lighthouse_chance_beyond = len([state for state in walk if state > walker_at]) / len(walk)
high_acceptance_meaning = "a"
