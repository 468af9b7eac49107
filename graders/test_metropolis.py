import numpy as np

from bayeslab import (
    Choice,
    Expression,
    Formula,
    Number,
    as_array,
    ask,
    assert_close,
    assert_plausible,
    function,
    simulation,
)


def numbers(rng):
    centre = rng.choice([-1, 1]) * rng.uniform(1.5, 5)
    offsets = rng.uniform([-4, -1.2, -0.3, 0.4, 2.5], [-2, -0.4, 0.3, 1.2, 7])
    walker_at = centre + rng.uniform(-0.5, 0.5)
    return {
        "flashes": (centre + offsets).round(1),
        "coast_sd": rng.integers(5, 9) / 2,
        "walker_at": round(walker_at, 1),
        "walker_proposal": round(walker_at + rng.choice([-1, 1]) * rng.uniform(0.7, 1.3), 1),
    }


def move(rng, levels=(4, 20), changes=(-3, 1.2)):
    log_current = -rng.uniform(*levels)
    return {
        "log_current": round(log_current, 2),
        "log_proposed": round(log_current + rng.uniform(*changes), 2),
    }


@function(
    move,
    points=2,
    count=16,
    edges={
        "log densities below -800": lambda rng: move(rng, (850, 2000), changes=(-3, -0.2)),
        "a vastly better proposal": lambda rng: move(rng, (1600, 2000), changes=(800, 1500)),
        "an impossible proposal": lambda rng: move(rng) | {"log_proposed": -np.inf},
    },
)
def test_acceptance_probability(got, want):
    """The acceptance probability"""
    assert_close(got, want)


test_walker_acceptance = ask(
    "One move of your walker", Number(digits=3), builds_on=["acceptance_probability"]
)
test_gamma_log_ratio = ask(
    "The log ratio for a Gamma target",
    Formula({"x": (0.2, 6), "y": (0.2, 6), "a": (1.5, 9), "b": (0.3, 4)}),
)


def walk(rng, distances):
    """A Normal target, a start that many standard deviations from its peak, and a step size."""
    m, s = round(rng.choice([-1, 1]) * rng.uniform(5, 15), 1), round(rng.uniform(2.5, 3), 1)
    log_target = Expression(
        "-(t - m)**2 / w - c", "t", m=m, w=round(2 * s**2, 1), c=rng.integers(3, 9)
    )
    start = m + rng.choice([-1, 1]) * s * rng.uniform(*distances)
    return log_target, round(start, 1), round(s * rng.uniform(1.7, 2), 1)


def one_step(rng):
    log_target, current, step_size = walk(rng, distances=(0.25, 0.4))
    return {"log_target": log_target, "current": current, "step_size": step_size}


def state_and_distance(state, case):
    state = float(as_array(state, ()))
    return [state, abs(state - case.current)]


@simulation(
    one_step,
    points=3,
    count=1,
    calls=1800,
    observe=state_and_distance,
    builds_on=["acceptance_probability"],
)
def test_metropolis_step(got, want):
    """One random-walk step"""
    assert_plausible(got, want)


def short_chain(rng):
    log_target, start, step_size = walk(rng, distances=(3, 3.5))
    return {"log_target": log_target, "start": start, "step_size": step_size, "n_steps": 4}


def end_and_last_step(chain, case):
    if isinstance(chain, list):
        assert len(chain) == case.n_steps + 1, (
            "A chain holds start and then one state for every step, rejected or not."
            f" That makes {case.n_steps + 1} states here, and yours has {len(chain)}."
        )
    chain = as_array(chain, (case.n_steps + 1,)).tolist()
    assert abs(chain[0] - case.start) < 1e-9, "The first state of the chain should be start."
    before, after = chain[-2:]
    rise = case.log_target(after) - case.log_target(before) if after != before else 0.0
    return [after, abs(after - before), rise]


@simulation(
    short_chain,
    points=3,
    count=1,
    calls=900,
    observe=end_and_last_step,
    builds_on=["acceptance_probability", "metropolis_step"],
)
def test_metropolis_chain(got, want):
    """A chain"""
    assert_plausible(got, want)


def chain_and_grid(rng):
    burn_in = rng.integers(3, 7)
    grid = np.arange(-3.0, 4.0)
    # Odd hundredths, so that no state lies on a grid point.
    states = rng.normal(rng.uniform(-1.5, 0.5), 1, 10).round(1) + 0.05
    kept = np.repeat(states, rng.integers(1, 4, states.size))
    return {
        "chain": np.concatenate([np.linspace(8.05, 4.05, burn_in), kept]).round(2),
        "burn_in": burn_in,
        "grid": grid,
        "weights": rng.multinomial(100, [0.03, 0.1, 0.22, 0.3, 0.22, 0.1, 0.03]) / 100,
    }


def states_on_grid(rng):
    case = chain_and_grid(rng)
    return case | {"chain": case["chain"].round()}


@function(
    chain_and_grid,
    points=2,
    edges={
        "no burn-in": lambda rng: chain_and_grid(rng) | {"burn_in": 0},
        "states that lie on grid points": states_on_grid,
    },
)
def test_chain_grid_gap(got, want):
    """A chain against a grid"""
    assert_close(got, want)


test_lighthouse_mean = ask("Your lighthouse's posterior mean", Number(within=0.05))
test_lighthouse_chance_beyond = ask("The chance that it lies further on", Number(within=0.03))
test_high_acceptance_meaning = ask("What a very high acceptance rate suggests", Choice())


def picture(figure, flashes, walker_at, walker_proposal):
    """Your coast from above. A lighthouse at the walker's position, or at the proposed one, would
    send its flashes along these lines. The more slanted a line, the less likely its flash."""
    axes = figure.subplots()
    axes.axhspan(-0.2, 0, color="wheat")
    for colour, name, theta in (("C0", "walker", walker_at), ("C1", "proposal", walker_proposal)):
        axes.plot([np.full(len(flashes), theta), flashes], [1, 0], color=colour, alpha=0.5)
        axes.plot(theta, 1, "*", color=colour, markersize=14, label=name)
    axes.plot(flashes, np.zeros(len(flashes)), "o", color="black", label="flashes")
    axes.set(xlabel="position along the coast (km)", ylim=(-0.2, 1.15), yticks=[])
    axes.legend(loc="upper right")
