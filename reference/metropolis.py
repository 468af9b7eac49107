r"""**Why it works.** The proposal is symmetric: $q(y \mid x) = q(x \mid y)$. If the walker is
distributed as $p$, the flow from $x$ to $y$ is
$p(x) \, q(y \mid x) \min(1, p(y) / p(x)) = q(y \mid x) \min(p(x), p(y))$, and the flow from $y$ to
$x$ is the same. Every exchange balances, so a step leaves $p$ unchanged, and a chain that can reach
everywhere settles into it.

## acceptance_probability
A ratio of densities is a *difference* of logs, so the acceptance probability is
$\exp(\min(0, \ell(y) - \ell(x)))$. Taking the minimum first avoids overflow, and an impossible
proposal gets $e^{-\infty} = 0$.

## walker_acceptance
Evaluate the lighthouse's log posterior, prior included, where the walker is and where it is asked
to go. Those two numbers are all that the acceptance probability needs.

## gamma_log_ratio
The log density is $(a - 1) \log x - b x$ plus a constant, so the difference is
$(a - 1) \log(y / x) - b (y - x)$. The constant $b^a / \Gamma(a)$ is gone, which is why the sampler
never needs the evidence.

## metropolis_step
Make one proposal, and accept it if a uniform draw falls below its acceptance probability. Otherwise
stay. If you try again until a proposal is accepted, you sample $p(x)$ times the chance of leaving
$x$, which is too flat.

## metropolis_chain
Record the state after every step, whether or not the walker moved. Proposals are refused most often
where the density is high, and the repeats are what gives those places their weight.

## chain_grid_gap
In one dimension a grid is almost exact, so it can test the sampler. At each grid point, compare the
share of the kept states at or below it with the running total of the weights, and take the largest
absolute difference.

## lighthouse_mean
Average the states after the burn-in, repeats included. The states are correlated, so the chain is
worth fewer independent draws than it has steps, and its average differs a little from the grid's.

## lighthouse_chance_beyond
A posterior probability is the share of the kept states for which the statement holds, or the total
weight of the grid points for which it does.

## high_acceptance_meaning
Tiny steps are nearly always accepted but go nowhere, and huge steps are nearly always refused. For
one parameter, steps of about 2.4 posterior standard deviations do best, and some 44% of them are
accepted.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, Law, expects, fair, mistake


def acceptance_probability(log_current, log_proposed):
    return np.exp(np.minimum(log_proposed - log_current, 0))


@mistake(acceptance_probability)
def ratio_of_logs(log_current, log_proposed):
    """You divide one log by the other. A ratio of densities is a difference of their logs."""
    return np.minimum(log_proposed / log_current, 1)


@mistake(acceptance_probability)
def ratio_inverted(log_current, log_proposed):
    """Your walker prefers to go downhill. The proposal's density belongs on top."""
    return acceptance_probability(log_proposed, log_current)


@mistake(acceptance_probability)
def ratio_not_capped(log_current, log_proposed):
    """A better proposal gives you a ratio above 1, and a probability stops at 1."""
    return np.exp(log_proposed - log_current)


def lighthouse_log_posterior(theta, flashes, coast_sd):
    distances = np.subtract.outer(theta, flashes)
    return -(theta**2) / (2 * coast_sd**2) - np.log1p(distances**2).sum(axis=-1)


def walker_acceptance(flashes, coast_sd, walker_at, walker_proposal):
    points = np.array([walker_at, walker_proposal])
    with_prior = lighthouse_log_posterior(points, flashes, coast_sd)
    without_prior = lighthouse_log_posterior(points, flashes, np.inf)
    return Answer(
        acceptance_probability(*with_prior),
        prior_dropped=(
            acceptance_probability(*without_prior),
            "That compares the likelihoods alone. The target is the posterior.",
        ),
    )


@fair("numbers")
def proposal_goes_downhill(flashes, coast_sd, walker_at, walker_proposal):
    return 0.05 < walker_acceptance(flashes, coast_sd, walker_at, walker_proposal).value < 0.9


gamma_log_ratio = Answer(
    "(a - 1) * log(y / x) - b * (y - x)",
    ratio_inverted=(
        "(a - 1) * log(x / y) - b * (x - y)",
        "The proposal's density belongs on top of the ratio.",
    ),
    ratio_of_logs=(
        "((a - 1) * log(y) - b * y) / ((a - 1) * log(x) - b * x)",
        "The log of a ratio is the difference of the logs, not their ratio.",
    ),
    log_not_taken=("(y / x)^(a - 1) * exp(-b * (y - x))", "That is the ratio. Give its log."),
    exponent_off_by_one=("a * log(y / x) - b * (y - x)", "The density's power is a - 1."),
)


def metropolis_step(log_target, current, step_size, rng):
    proposal = rng.normal(current, step_size)
    chance = acceptance_probability(log_target(current), log_target(proposal))
    return proposal if rng.random() < chance else current


def _law_of_walk(log_target, start, step_size, n_steps):
    """The laws of the last state, the last step's length and its change in log density.

    The walk is put on a fine lattice. The start is a lattice point and the cuts lie midway between
    points, so the atom that rejections leave at the start is counted exactly.
    """
    spacing = step_size / 16
    offsets = np.arange(-112, 113)
    states = start + spacing * offsets
    logs = log_target(states)
    jumps, rises = np.abs(offsets[:, None] - offsets), logs - logs[:, None]
    proposed = np.exp(-((np.arange(offsets.size) / 16) ** 2) / 2) / (16 * np.sqrt(2 * np.pi))
    moves = proposed[jumps] * np.clip(acceptance_probability(logs[:, None], logs), 0, 1)
    stays = 1 - moves.sum(axis=1)

    after = (offsets == 0).astype(float)
    for _ in range(n_steps):
        before, after = after, after @ moves + after * stays
    cells = np.array([-40, -32, -24, -16, -9, -4, 3, 8, 15, 23, 31, 39])
    below = after.cumsum()[cells - offsets[0]]
    lengths = np.array([6, 12, 20])
    shorter = [before @ (stays + (moves * (jumps <= length)).sum(axis=1)) for length in lengths]
    distances = [1e-9, *spacing * (lengths + 0.5)]
    changes = [-0.7, 0.7]
    lower = [before @ (stays * (c > 0) + (moves * (rises <= c)).sum(axis=1)) for c in changes]
    state, length = "the last state", "the last step's length"
    if n_steps == 1:
        state, length = "the state that is returned", "the distance moved from current"
    return [
        Law.cuts(start + spacing * (cells + 0.5), below, error=1e-3, name=state),
        Law.cuts(distances, [before @ stays, *shorter], error=1e-3, name=length),
        Law.cuts(changes, lower, error=5e-3, name="the last change in log density"),
    ]


@expects(metropolis_step)
def law_of_one_step(log_target, current, step_size):
    return _law_of_walk(log_target, current, step_size, 1)[:2]


def _step_until_accepted(log_target, current, log_current, step_size, rng):
    while True:
        proposal = rng.normal(current, step_size)
        log_proposed = log_target(proposal)
        if log_proposed - log_current > -rng.exponential():
            return proposal, log_proposed


@mistake(metropolis_step)
def retries_until_accepted(log_target, current, step_size, rng):
    """Your walker always moves, as if it tried until a proposal was accepted. A rejection is a
    step too: staying put is how likely places get their weight."""
    return _step_until_accepted(log_target, current, log_target(current), step_size, rng)[0]


@mistake(metropolis_step)
def downhill_always_accepted(log_target, current, step_size, rng):
    """Your walker accepts nearly everything. See that a rejection returns current, and that the
    ratio of densities comes from a difference of their logs, not from dividing the logs."""
    proposal = rng.normal(current, step_size)
    return proposal if rng.random() < log_target(proposal) / log_target(current) else current


@mistake(metropolis_step)
def only_uphill(log_target, current, step_size, rng):
    """Your walker hardly ever goes downhill, so it would climb to the peak and stay there. A
    worse proposal must sometimes be accepted, with the ratio of the densities as its chance."""
    proposal = rng.normal(current, step_size)
    return proposal if log_target(proposal) > log_target(current) else current


@mistake(metropolis_step)
def never_moves(log_target, current, step_size, rng):
    """Your walker hardly ever leaves its place. See that the proposal is drawn around current,
    and that an accepted one becomes the new state."""
    return current


def _accepted_or_current(log_target, current, proposal, draw):
    chance = acceptance_probability(log_target(current), log_target(proposal))
    return proposal if draw < chance else current


@mistake(metropolis_step)
def acceptance_reversed(log_target, current, step_size, rng):
    """Your walker moves when it should stay, and stays when it should move. An event of
    probability p happens when a uniform draw is below p, not above it."""
    proposal = rng.normal(current, step_size)
    chance = acceptance_probability(log_target(current), log_target(proposal))
    return proposal if rng.random() > chance else current


@mistake(metropolis_step)
def normal_for_uniform(log_target, current, step_size, rng):
    """Your walker accepts too many poor proposals, as if the chance were compared with a Normal
    draw. Only a draw that is uniform between 0 and 1 is below p with probability p."""
    return _accepted_or_current(log_target, current, rng.normal(current, step_size), rng.normal())


@mistake(metropolis_step)
def step_size_as_mean(log_target, current, step_size, rng):
    """Your moves all go one way, by about step_size. The first argument of rng.normal is the mean,
    and the second is the standard deviation."""
    return _accepted_or_current(log_target, current, current + rng.normal(step_size), rng.random())


@mistake(metropolis_step)
def current_added_twice(log_target, current, step_size, rng):
    """Your proposals are centred on twice current. A draw whose mean is current is the proposal
    already, and a draw that is added to current needs a mean of 0."""
    proposal = current + rng.normal(current, step_size)
    return _accepted_or_current(log_target, current, proposal, rng.random())


@mistake(metropolis_step)
def proposal_around_zero(log_target, current, step_size, rng):
    """Your proposals are centred on 0, wherever the walker is. Centre them on current."""
    return _accepted_or_current(log_target, current, rng.normal(0, step_size), rng.random())


@mistake(metropolis_step)
def step_size_squared(log_target, current, step_size, rng):
    """Your proposals are spread far too widely, as if by the square of step_size. rng.normal takes
    a standard deviation, not a variance."""
    proposal = rng.normal(current, step_size**2)
    return _accepted_or_current(log_target, current, proposal, rng.random())


@mistake(metropolis_step)
def proposal_around_step_size(log_target, current, step_size, rng):
    """Your proposals lie near step_size, wherever the walker is. The first argument of rng.normal
    is the mean, and the second is the standard deviation."""
    return _accepted_or_current(log_target, current, rng.normal(step_size), rng.random())


def metropolis_chain(log_target, start, step_size, n_steps, rng):
    states = [start]
    for _ in range(n_steps):
        states.append(metropolis_step(log_target, states[-1], step_size, rng))
    return np.array(states)


@expects(metropolis_chain)
def law_of_short_chain(log_target, start, step_size, n_steps):
    return _law_of_walk(log_target, start, step_size, n_steps)


@mistake(metropolis_chain)
def rejections_dropped(log_target, start, step_size, n_steps, rng):
    """Your chain holds only accepted proposals. After a rejection, record the old state again."""
    states, log_current = [start], log_target(start)
    for _ in range(n_steps):
        state, log_current = _step_until_accepted(
            log_target, states[-1], log_current, step_size, rng
        )
        states.append(state)
    return states


@mistake(metropolis_chain)
def stale_log_density(log_target, start, step_size, n_steps, rng):
    """You compare every proposal with the density at the start. It must move with the walker."""
    states = [start]
    for jump, bar in zip(*_jumps_and_bars(log_target, start, step_size, n_steps, rng), strict=True):
        states.append(states[-1] + jump * (log_target(states[-1] + jump) > bar))
    return states


@mistake(metropolis_chain)
def every_step_from_start(log_target, start, step_size, n_steps, rng):
    """Each of your steps sets out from the start. It should go on from where the last one ended."""
    jumps, bars = _jumps_and_bars(log_target, start, step_size, n_steps, rng)
    return np.append(start, start + jumps * (log_target(start + jumps) > bars))


def _jumps_and_bars(log_target, start, step_size, n_steps, rng):
    """The proposed jumps, and the log density that each must beat to be accepted from the start."""
    return rng.normal(0, step_size, n_steps), log_target(start) - rng.exponential(size=n_steps)


@mistake(metropolis_chain)
def stuck_at_start(log_target, start, step_size, n_steps, rng):
    """Your chain never moves. Each step's result must become the current state."""
    return [start] * (n_steps + 1)


def chain_grid_gap(chain, burn_in, grid, weights):
    kept = np.sort(chain[burn_in:])
    shares = np.searchsorted(kept, grid, side="right") / len(kept)
    return np.abs(shares - np.cumsum(weights)).max()


@mistake(chain_grid_gap)
def burn_in_kept(chain, burn_in, grid, weights):
    """Your shares include the burn-in, whose states still reflect the start."""
    return chain_grid_gap(chain, 0, grid, weights)


@mistake(chain_grid_gap)
def repeats_removed(chain, burn_in, grid, weights):
    """You count each distinct state once. Repeats are part of the sample."""
    return chain_grid_gap(np.unique(chain[burn_in:]), 0, grid, weights)


@mistake(chain_grid_gap)
def signed_gap(chain, burn_in, grid, weights):
    """You see only the gaps where the chain's share is the larger. The other sign counts too."""
    return np.max(np.mean(chain[burn_in:, None] <= grid, axis=0) - np.cumsum(weights))


@mistake(chain_grid_gap)
def weights_not_accumulated(chain, burn_in, grid, weights):
    """You compare cumulative shares with single weights. Add the weights up to each point."""
    return np.abs(np.mean(chain[burn_in:, None] <= grid, axis=0) - weights).max()


def lighthouse_grid(flashes, coast_sd, boundary=0.0):
    """Cells of width 0.05 with an edge at `boundary`. A long chain estimates the same numbers."""
    grid = boundary + 0.05 * (np.arange(-300, 300) + 0.5)
    return grid, special.softmax(lighthouse_log_posterior(grid, flashes, coast_sd))


def lighthouse_mean(flashes, coast_sd):
    grid, weights = lighthouse_grid(flashes, coast_sd)
    return Answer(
        grid @ weights,
        average_of_flashes=(
            np.mean(flashes),
            "That is the average of the flashes. If your chain starts there, see whether it ever"
            " moved. A Cauchy likelihood discounts the far flashes, which the average does not.",
        ),
    )


def lighthouse_chance_beyond(flashes, coast_sd, walker_at):
    grid, weights = lighthouse_grid(flashes, coast_sd, walker_at)
    chance = weights[grid > walker_at].sum()
    return Answer(chance, other_side=(1 - chance, "That is the probability below walker_at."))


high_acceptance_meaning = Answer(
    "The steps are too small, so it explores the posterior slowly.",
    acceptance_is_quality=(
        "The steps are well tuned, so hardly any of its work is wasted.",
        "Tiny moves are nearly always accepted, but each state is almost a copy of the last.",
    ),
    steps_too_large=(
        "The steps are too large, so it keeps jumping over the peak.",
        "Large steps land where the density is low, and most of them are rejected.",
    ),
    acceptance_is_convergence=(
        "The burn-in is over, so its states now follow the posterior.",
        "Small steps are accepted anywhere, even far from the bulk of the posterior.",
    ),
)
