import numpy as np

from bayeslab import Choice, Number, ask, assert_close, assert_plausible, function, simulation


def numbers(rng):
    rate, successes, goal = rng.integers(30, 66) / 100, rng.integers(3, 10), rng.integers(4, 10)
    # A long enough wait to put the p-values near 0.05.
    wait = (successes + rng.uniform(1.9, 2.4) * (successes * (1 - rate)) ** 0.5) / rate
    stop = round(goal / rate) + rng.integers(5, 16)
    return {
        "claimed_rate": rate,
        "lighter_successes": successes,
        "lighter_trials": round(wait),
        "capped_goal": goal,
        "capped_limit": stop + rng.integers(2, 7),
        "capped_stop": stop,
    }


def experiment(rng, fewest=8, most=25):
    n, theta0 = rng.integers(fewest, most), rng.integers(30, 76) / 100
    return {"k": max(2, round(n * theta0 * rng.uniform(0.6, 1))), "n": n, "theta0": theta0}


def no_failures(case):
    return case | {"k": case["n"]}


TEST_EDGES = {
    "no failures": lambda rng: no_failures(experiment(rng)),
    "over a hundred trials": lambda rng: experiment(rng, 101, 140),
}


@function(
    experiment,
    points=2,
    count=8,
    edges={"no successes": lambda rng: experiment(rng, 4, 9) | {"k": 0}} | TEST_EDGES,
)
def test_binomial_p_value(got, want):
    """The p-value for a fixed number of trials"""
    assert_close(got, want)


@function(
    experiment,
    points=2,
    count=8,
    edges={"a single success": lambda rng: experiment(rng, 4, 9) | {"k": 1}} | TEST_EDGES,
    builds_on=["binomial_p_value"],
)
def test_negative_binomial_p_value(got, want):
    """The p-value for a fixed number of successes"""
    assert_close(got, want)


test_fixed_trials_p = ask("Asha's p-value", Number(digits=3), builds_on=["binomial_p_value"])
test_fixed_successes_p = ask(
    "Ben's p-value", Number(digits=3), builds_on=["binomial_p_value", "negative_binomial_p_value"]
)


def counts(rng):
    n = rng.integers(5, 40)
    alpha, beta = rng.integers(1, 16, 2) / 2
    return {"k": rng.integers(1, n), "n": n, "alpha": alpha, "beta": beta}


@function(
    counts,
    count=8,
    edges={
        "no successes": lambda rng: counts(rng) | {"k": 0},
        "no failures": lambda rng: no_failures(counts(rng)),
    },
    returns=["alpha", "beta"],
)
def test_beta_posterior(got, want):
    """The posterior"""
    assert_close(got, want)


test_lighter_interval = ask(
    "Asha's credible interval", Number(digits=3, size=2), builds_on=["beta_posterior"]
)
test_stopping_rule_effect = ask("What depends on the stopping rule", Choice())


def design(rng, r=None, room=None):
    r = r or rng.integers(2, 6)
    room = rng.integers(2, 8) if room is None else room
    return {"r": r, "n_max": r + room, "theta": rng.integers(20, 71) / 100}


@function(
    design,
    points=2,
    count=8,
    edges={
        "a stop at the first success": lambda rng: design(rng, r=1),
        "n_max equal to r": lambda rng: design(rng, room=0),
    },
    builds_on=["binomial_p_value", "negative_binomial_p_value"],
)
def test_capped_design_pmf(got, want):
    """The length of a capped run"""
    assert_close(got, want)


test_capped_posterior = ask(
    "Cara's posterior", Number(whole=True, size=2), builds_on=["beta_posterior"]
)
test_capped_p = ask(
    "Cara's p-value",
    Number(digits=3),
    builds_on=["binomial_p_value", "negative_binomial_p_value", "capped_design_pmf"],
)
test_why_capped_is_harder = ask("Why the cap is harder for a frequentist", Choice())


def repeated_runs(rng):
    """Caps that often bind and caps that seldom do, at levels high enough to measure quickly."""
    r, theta0 = rng.integers(2, 6), rng.integers(35, 71) / 100
    room = rng.integers(0, 2) if rng.random() < 0.6 else rng.integers(6, 10)
    return {
        "r": r,
        "n_max": round(r / theta0) + room,
        "theta0": theta0,
        "level": rng.choice([0.25, 0.3, 0.35, 0.4]),
        "reps": 2000,
    }


@simulation(
    repeated_runs,
    points=3,
    count=2,
    estimates="reps",
    small=5,
    seconds=20,
    builds_on=["binomial_p_value", "beta_posterior"],
    returns=["p-value", "posterior"],
)
def test_simulate_error_rates(got, want):
    """Simulate both rules' error rates"""
    assert_plausible(got, want)


test_bayes_error_rate = ask("The posterior rule's error rate", Choice())


def picture(figure, lighter_successes, lighter_trials):
    """One run of attempts, such as your testers saw. Asha's would have ended anywhere on the
    vertical line, and Ben's anywhere on the horizontal one. Theirs ended where the two cross."""
    axes, k, n = figure.subplots(), lighter_successes, lighter_trials
    axes.plot([n, n], [0, 2 * k + 1], linewidth=3, label="Asha stops")
    axes.plot([k, 1.5 * n], [k, k], linewidth=3, label="Ben stops")
    attempts = np.arange(n + 1)
    axes.plot(attempts, attempts * k // n, ".-", color="black", label="the run")
    axes.set(xlabel="attempts", ylabel="successes so far")
    axes.locator_params(integer=True)
    axes.legend(loc="upper left")
