import numpy as np

from bayeslab import Choice, Expression, Formula, Number, ask, assert_close, function


def numbers(rng):
    count, mean = rng.integers(60, 161), rng.integers(180, 321) / 100
    return {
        "wait_count": count,
        "mean_wait": mean,
        "calls_prior_shape": rng.integers(2, 6),
        "calls_prior_rate": rng.choice([0.5, 1.5, 2.0, 2.5]),
        "good_range": [0.1, rng.integers(15, 21) / 10],
        "cut_range": [0.1, round((1 + rng.uniform(0.8, 1.5) / count**0.5) / mean, 2)],
        "wide_range": [0.001, float(rng.integers(80, 131))],
    }


SYMBOLS = {"n": (1, 200), "xbar": (0.2, 9.0), "shape": (0.5, 9.0), "rate": (0.2, 9.0)}

test_waits_shape_formula = ask("Derive the posterior's shape", Formula(SYMBOLS))
test_waits_rate_formula = ask("Derive the posterior's rate", Formula(SYMBOLS))


def waits(rng):
    return {
        "n": rng.integers(3, 80),
        "xbar": rng.integers(3, 60) / 10,
        "shape": rng.integers(2, 14) / 2,
        "rate": rng.integers(2, 40) / 10,
    }


@function(
    waits, edges={"a single wait": lambda rng: waits(rng) | {"n": 1}}, returns=["shape", "rate"]
)
def test_gamma_exponential_posterior(got, want):
    """The exact posterior"""
    assert_close(got, want)


test_exact_rate_summary = ask(
    "Summarize your exact posterior",
    Number(digits=4, size=4),
    builds_on=["gamma_exponential_posterior"],
)


def even_grid(start, step, size):
    return np.round(start + step * np.arange(size), 6)


def long_waits(rng):
    xbar = rng.integers(80, 400) / 10
    step = round(0.3 / xbar, 3)
    return {
        "xbar": xbar,
        "shape": rng.integers(2, 6),
        "rate": rng.choice([0.2, 0.5, 2.0, 4.0]),
        "grid": even_grid(step, step, rng.integers(6, 10)),
    }


def steep_prior(rng):
    """Here the prior's decay moves the answer. Points stay below 1, so that no factor grows."""
    return {
        "xbar": rng.integers(60, 80) / 10,
        "shape": 1,
        "rate": rng.integers(24, 32) / 2,
        "grid": even_grid(0.8, 0.03, 6),
    }


@function(long_waits, points=2, count=6, edges={"a very steep prior": steep_prior}, seconds=10)
def test_first_underflow(got, want):
    """Find where the plain product underflows"""
    assert_close(got, want)


test_waits_to_underflow = ask(
    "Where your own product underflows", Number(within=1), builds_on=["first_underflow"]
)
test_why_naive_fails = ask("Why the plain product gives NaN", Choice())


def logs_near(rng, centre):
    return {"log_weights": np.round(centre + rng.uniform(-3, 3, rng.integers(3, 7)), 1)}


def logs_with(rng, extra):
    return {"log_weights": rng.permutation([*logs_near(rng, -8)["log_weights"], extra])}


@function(
    lambda rng: logs_near(rng, rng.integers(-30, -4)),
    points=2,
    count=8,
    edges={
        "every log weight below -800": lambda rng: logs_near(rng, -rng.integers(810, 9000)),
        "every log weight above 800": lambda rng: logs_near(rng, rng.integers(810, 9000)),
        "a log weight of -inf": lambda rng: logs_with(rng, -np.inf),
        "log weights thousands apart": lambda rng: logs_with(rng, -rng.integers(6000, 9000)),
    },
)
def test_normalize_log_weights(got, want):
    """Turn log weights into probabilities"""
    assert_close(got, want)


# Gamma, log-normal and heavy-tailed priors, each without its constant.
LOG_PRIORS = ["a * log(t) - b * t", "-log(t) - a * log(b * t)^2", "-a * log(1 + (b * t)^2)"]


def model(rng, n, start, step):
    """n waits whose likelihood peaks near the middle of a short grid."""
    grid = even_grid(start, step, rng.integers(6, 10))
    total = round(n / rng.uniform(grid[2], grid[-3]), 1)
    a, b = rng.integers(2, 7, 2) / 2
    return {
        "log_prior": Expression(LOG_PRIORS[rng.integers(3)], "t", a=float(a), b=float(b)),
        "log_likelihood": Expression("n * log(t) - total * t", "t", n=int(n), total=float(total)),
        "grid": grid,
    }


def small_sample(rng):
    return model(rng, rng.integers(3, 15), rng.integers(1, 5) / 10, rng.choice([0.1, 0.2, 0.25]))


def huge_sample(rng):
    return model(rng, 1000 * rng.integers(5, 30), rng.integers(30, 60) / 100, 0.002)


def bounded_prior(rng):
    case = small_sample(rng)
    top = round(float(case["grid"][-2]) - 0.05, 2)
    return case | {"log_prior": Expression("log(max(top - t, 0))", "t", top=top)}


@function(
    small_sample,
    points=2,
    count=8,
    edges={
        "thousands of observations": huge_sample,
        "a prior that is zero on part of the grid": bounded_prior,
    },
    builds_on=["normalize_log_weights"],
)
def test_grid_posterior(got, want):
    """The posterior on a grid"""
    assert_close(got, want)


def on_a_grid(rng, heights):
    """Heights as readable weights on an even grid. The peak absorbs the rounding."""
    weights = np.array([float(f"{share:.3g}") for share in (heights / heights.sum()).tolist()])
    weights[weights.argmax()] += 1 - weights.sum()
    start, step = rng.integers(1, 20) / 10, rng.choice([0.02, 0.05, 0.1, 0.25])
    return {"grid": even_grid(start, step, len(weights)), "weights": weights}


def at_some_level(rng, heights):
    return on_a_grid(rng, heights) | {"level": rng.choice([0.5, 0.6, 0.8, 0.9, 0.95])}


def skewed(rng):
    t = np.linspace(0.1, 9, rng.integers(50, 61))
    heights = t ** rng.uniform(0.7, 2) * np.exp(-t)
    return at_some_level(rng, heights[:: rng.choice([1, -1])])


def peak_at_an_end(rng):
    heights = np.exp(-np.linspace(0, rng.uniform(3, 5), 60))
    return at_some_level(rng, heights[:: rng.choice([1, -1])])


@function(
    skewed,
    points=2,
    count=8,
    edges={"the peak at an end of the grid": peak_at_an_end},
    returns=["mean", "mode", "lower", "upper"],
)
def test_grid_summary(got, want, case):
    """Summarize a grid posterior"""
    slack = 1.5 * (case.grid[1] - case.grid[0])
    assert_close(got, want, abs=[1e-9, 1e-9, slack, slack])


GRID_WORK = ["normalize_log_weights", "grid_posterior", "grid_summary"]

# An interval's tolerance is 1.5 of the longest steps that its range can have.
test_good_grid_centre = ask(
    "Mean and mode on the good grid", Number(digits=4, size=2), points=0.5, builds_on=GRID_WORK
)
test_good_grid_interval = ask(
    "The interval on the good grid", Number(within=0.006, size=2), points=0.5, builds_on=GRID_WORK
)
test_cut_grid_centre = ask(
    "Mean and mode on the cut grid", Number(digits=4, size=2), points=0.5, builds_on=GRID_WORK
)
test_cut_grid_interval = ask(
    "The interval on the cut grid", Number(within=0.002, size=2), points=0.5, builds_on=GRID_WORK
)
test_cut_grid_effect = ask("What a cut range distorts", Choice())
test_wide_grid_summary = ask(
    "The summary on the wide grid", Number(digits=3, size=4), builds_on=GRID_WORK
)
test_wide_grid_effect = ask("What a far too wide range distorts", Choice())


def bell(rng, width, left=7.0, right=7.0):
    """A bell `width` steps wide, with about `left` and `right` widths of grid on its sides."""
    steps = np.arange(-np.ceil(left * width), np.ceil(right * width) + 1) + rng.uniform(-0.2, 0.2)
    return on_a_grid(rng, np.exp(-0.5 * (steps / width) ** 2))


def bell_ending_at(rng, millionths):
    """One end has about that share of the largest weight, and the other is just under the limit."""
    ends = rng.permutation([millionths, 0.7]) * rng.uniform(0.85e-6, 1.15e-6, 2)
    left, right = np.sqrt(-2 * np.log(ends))
    return on_a_grid(rng, np.exp(-0.5 * np.linspace(-left, right, 30) ** 2))


def any_bell(rng):
    kind = rng.integers(3)
    width = rng.uniform(0.4, 0.85) if kind == 0 else rng.uniform(1.2, 2.5)
    return bell(rng, width, *rng.permutation([7, rng.uniform(1, 4) if kind == 1 else 7]))


@function(
    any_bell,
    points=2,
    count=18,
    edges={
        "only the lower tail cut off": lambda rng: bell(rng, 2, left=rng.uniform(1, 4)),
        "only the upper tail cut off": lambda rng: bell(rng, 2, right=rng.uniform(1, 4)),
        "an end weight just over the limit": lambda rng: bell_ending_at(rng, 1.5),
        "end weights just under the limit": lambda rng: bell_ending_at(rng, 0.7),
        "both faults at once": lambda rng: bell(rng, rng.uniform(0.5, 0.8), left=2, right=2),
    },
    builds_on=["grid_summary"],
)
def test_diagnose_grid(got, want):
    """Diagnose a bad grid"""
    assert_close(got, want)


def picture(figure, wait_count, mean_wait, good_range):
    """The likelihood of your waits, and of two and four times as many. More data make it narrower,
    and also far smaller: the scale on the left is in powers of ten."""
    axes, rates = figure.subplots(), np.linspace(*good_range, 300)
    for n in (wait_count, 2 * wait_count, 4 * wait_count):
        axes.plot(rates, n * np.log10(rates / np.exp(rates * mean_wait)), label=f"{n} waits")
    axes.set(xlabel="rate λ", ylabel="log₁₀ of the likelihood")
    axes.legend()
