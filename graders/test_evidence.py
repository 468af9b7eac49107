import numpy as np

from bayeslab import (
    Choice,
    Expression,
    Formula,
    Number,
    ask,
    assert_close,
    assert_drawn,
    function,
    plot,
)


def numbers(rng):
    spins = rng.integers(40, 140)
    return {
        "spun_heads": round(spins / 2 + rng.choice([-1, 1]) * rng.uniform(1, 1.6) * spins**0.5),
        "spins": spins,
        "bias_shape": rng.integers(3, 17) / 2,
        "prior_biased": round(rng.uniform(0.05, 0.35), 2),
    }


def count(rng, trials=(8, 50)):
    n = rng.integers(*trials)
    a, b = rng.uniform(2, 8, 2).round(1)
    return {"k": round(n * rng.uniform(0.2, 0.8)), "n": n, "a": a, "b": b}


@function(
    count,
    points=2,
    edges={
        "no successes": lambda rng: count(rng, trials=(4, 12)) | {"k": 0},
        "thousands of trials": lambda rng: count(rng, trials=(2000, 3000)),
    },
)
def test_log_evidence_binomial(got, want):
    """The evidence of a binomial count"""
    assert_close(got, want, abs=1e-3)


test_spin_evidence = ask(
    "The evidence for a biased coin", Number(digits=3), builds_on=["log_evidence_binomial"]
)
test_poisson_evidence_formula = ask(
    "The evidence of a Poisson count", Formula({"y": (0, 8), "a": (0.5, 6), "b": (0.3, 4)})
)


def log_rate_model(rng, offset=0):
    """A Poisson count whose log rate t has a Normal prior. The offset stands for further data."""
    m, s = round(rng.uniform(1.5, 2.5), 1), round(rng.uniform(0.4, 0.9), 1)
    y = round(np.exp(m + s * rng.uniform(-1, 1)))
    return {
        "log_prior": Expression("-((t - m) / s)**2 / 2 - log(s * sqrt(2 * pi))", "t", m=m, s=s),
        "log_likelihood": Expression("y * t - exp(t) - lgamma(y + 1) - c", "t", y=y, c=offset),
        "grid": np.linspace(m - 6 * s, m + 6 * s, 121).round(2),
    }


@function(
    log_rate_model,
    points=2,
    count=8,
    edges={"log-likelihoods below -800": lambda rng: log_rate_model(rng, rng.integers(850, 2000))},
)
def test_log_evidence_grid(got, want):
    """The evidence on a grid"""
    assert_close(got, want, rel=0, abs=1e-3)


def contest(rng):
    case = count(rng)
    theta0 = np.clip(case["k"] / case["n"] + rng.uniform(-0.2, 0.2), 0.1, 0.9)
    return case | {"theta0": round(theta0, 2)}


@function(contest, points=2, builds_on=["log_evidence_binomial"])
def test_bayes_factor_point(got, want):
    """A Bayes factor against a point hypothesis"""
    assert_close(got, want, rel=1e-3)


def models(rng, levels=(3, 20)):
    size = rng.integers(3, 6)
    shares = rng.dirichlet(np.ones(size))
    percentages = 5 + rng.multinomial(100 - 5 * size, shares)
    return {
        "log_evidences": (rng.uniform(-2, 2, size) - rng.uniform(*levels)).round(2),
        "prior_probabilities": percentages / 100,
    }


@function(
    models,
    points=2,
    edges={"log evidences below -800": lambda rng: models(rng, levels=(850, 2000))},
)
def test_model_probabilities(got, want):
    """Posterior probabilities of models"""
    assert_close(got, want)


test_spin_bayes_factor = ask(
    "Your coin's Bayes factor",
    Number(digits=3),
    builds_on=["log_evidence_binomial", "bayes_factor_point"],
)
test_spin_chance_biased = ask(
    "The probability that your coin is biased",
    Number(within=0.002),
    builds_on=[
        "log_evidence_binomial",
        "bayes_factor_point",
        "model_probabilities",
        "spin_bayes_factor",
    ],
)


def strengths(rng):
    n, theta0 = rng.integers(30, 60), round(rng.uniform(0.25, 0.4), 2)
    return {
        "k": round(n * theta0 + rng.uniform(1, 1.3) * n**0.5),
        "n": n,
        "theta0": theta0,
        "strengths": np.array([1, 2, 5, 10, 20, 50, 100, 200, 500], dtype=float),
    }


@plot(strengths, count=1, builds_on=["log_evidence_binomial", "bayes_factor_point"])
def test_plot_bayes_factors(got, want):
    """The Bayes factor under ever stronger priors"""
    assert_drawn(got, want, legend=False)


test_vague_prior_effect = ask("What an ever wider prior does to a Bayes factor", Choice())


def picture(figure, spins, spun_heads, bias_shape):
    """What each model expected of your coin, from simulated spins. The fair coin bets everything
    on the middle, and the biased one spreads its bet. The evidence is the bet on what you saw."""
    axes, rng = figure.subplots(), np.random.default_rng(0)
    for name, theta in (("fair", 0.5), ("biased", rng.beta(bias_shape, bias_shape, 20_000))):
        heads = rng.binomial(spins, theta, 20_000)
        axes.hist(heads, np.arange(spins + 2) - 0.5, alpha=0.6, label=name)
    axes.axvline(spun_heads, color="black", label="your count")
    axes.set(xlabel=f"heads in {spins} spins", yticks=[])
    axes.legend()
