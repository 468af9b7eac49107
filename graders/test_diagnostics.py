import numpy as np

from bayeslab import (
    Choice,
    Formula,
    Number,
    as_array,
    ask,
    assert_close,
    assert_drawn,
    function,
    plot,
)


def numbers(rng):
    return {
        "half_means": (rng.uniform(4, 9) + rng.permutation(4) * rng.uniform(0.3, 0.6)).round(1),
        "half_variances": rng.uniform(0.3, 0.8, 4).round(2),
        "half_length": 10 * rng.integers(2, 7),
        "half_life_sd": round(rng.uniform(0.55, 0.95), 2),
        "half_life_ess": 10 * rng.integers(12, 40),
    }


def wandering(rng, count, length, memory):
    """Chains whose autocorrelation at lag t is memory ** t."""
    chains = rng.normal(size=(count, length))
    for step in range(1, length):
        chains[:, step] = memory * chains[:, step - 1] + np.sqrt(1 - memory**2) * chains[:, step]
    return chains


def picture(figure):
    """Three runs of three chains each. Only on the left do the chains cover the same band."""
    rng = np.random.default_rng(1)
    runs = {
        "Healthy": wandering(rng, 3, 200, 0.4),
        "Slow": wandering(rng, 3, 200, 0.98),
        "Drifting": wandering(rng, 3, 200, 0.4) / 2 + np.linspace(-2, 2, 200),
    }
    for axes, (title, chains) in zip(figure.subplots(1, 3, sharey=True), runs.items(), strict=True):
        axes.plot(chains.T, linewidth=0.7)
        axes.set(title=title, xlabel="draw")


def short_chains(rng, length=None, count=None):
    count, length = count or rng.integers(2, 4), length or 2 * rng.integers(4, 7)
    chains = wandering(rng, count, length, 0.5) + rng.normal(5, 1, (count, 1))
    return {"chains": (2 * chains).round(1)}


def odd_chains(rng):
    return short_chains(rng, length=2 * rng.integers(4, 7) + 1)


@plot(lambda rng: short_chains(rng, length=20, count=3), count=1)
def test_plot_traces(got, want):
    """A trace plot"""
    assert_drawn(got, want, legend=False)


@function(short_chains, count=6, edges={"an odd length": odd_chains})
def test_split_chains(got, want):
    """Cut chains in two"""
    assert_close(sorted(as_array(got, np.shape(want)).tolist()), sorted(want))


@function(
    short_chains,
    points=2,
    count=8,
    edges={"an odd length": odd_chains, "one chain": lambda rng: short_chains(rng, count=1)},
    builds_on=["split_chains"],
)
def test_split_r_hat(got, want):
    """Split R-hat"""
    assert_close(got, want)


test_half_life_r_hat = ask("The first run's R-hat", Number(places=3))
test_geometric_ess_formula = ask(
    "The ESS under geometric autocorrelation", Formula({"N": (100, 5000), "r": (0.05, 0.95)})
)


@function(lambda rng: {"chain": short_chains(rng, count=1)["chains"][0]}, points=2, count=8)
def test_autocovariances(got, want):
    """Autocovariances"""
    assert_close(got, want, abs=1e-9)


def noisy_decay(rng, lags=None, memory=(0.4, 0.7), noise=0.12):
    lags = lags or 2 * rng.integers(6, 9)
    estimates = rng.uniform(*memory) ** np.arange(lags) + rng.normal(0, noise, lags)
    return {"correlations": np.append(1, estimates[1:].round(2))}


@function(
    noisy_decay,
    points=2,
    edges={
        "no negative pair": lambda rng: noisy_decay(rng, memory=(0.88, 0.93), noise=0.02),
        "an odd number of lags": lambda rng: noisy_decay(rng, 7, (0.8, 0.9), noise=0.02),
        "a negative rho_1": lambda rng: noisy_decay(rng, memory=(-0.3, -0.2), noise=0.03),
    },
)
def test_autocorrelation_time(got, want):
    """Geyer's rule"""
    assert_close(got, want)


def long_chains(rng, memory=(0.5, 0.8), apart=0.0, drift=0.0):
    count, length = rng.integers(2, 4), 2 * rng.integers(150, 200)
    chains = wandering(rng, count, length, rng.uniform(*memory))
    chains += apart * np.arange(count)[:, None] + np.linspace(0, drift, length)
    return {"chains": (rng.uniform(2, 4) * chains + rng.uniform(5, 20)).round(2)}


SICK = {
    "chains that disagree": lambda rng: long_chains(rng, apart=rng.uniform(1.5, 2.5)),
    "chains that drift together": lambda rng: long_chains(rng, drift=rng.uniform(3, 5)),
}
ESS_PARTS = ["split_chains", "autocovariances", "autocorrelation_time"]


@function(long_chains, points=3, count=4, edges=SICK, builds_on=ESS_PARTS, seconds=10)
def test_effective_sample_size(got, want):
    """The effective sample size"""
    assert_close(got, want, rel=0.03)


@function(long_chains, count=4, builds_on=[*ESS_PARTS, "effective_sample_size"], seconds=10)
def test_monte_carlo_error(got, want):
    """The Monte Carlo standard error"""
    assert_close(got, want, rel=0.02)


def chains_and_limits(rng):
    ailment = [{"memory": (0.1, 0.3)}, {"memory": (0.7, 0.8)}, {"apart": 1.5}, {"drift": 3}]
    return long_chains(rng, **ailment[rng.integers(4)]) | {
        "most_r_hat": rng.choice([1.05, 1.1]),
        "least_ess": 50 * rng.integers(4, 7),
    }


@function(
    chains_and_limits,
    points=2,
    count=8,
    builds_on=[*ESS_PARTS, "split_r_hat", "effective_sample_size"],
    seconds=10,
)
def test_diagnose_chains(got, want):
    """Healthy or sick"""
    assert_close(got, want)


test_half_life_error = ask("The second run's Monte Carlo error", Number(digits=3))
test_half_life_lengthening = ask(
    "How much longer to run", Number(digits=2), builds_on=["half_life_error"]
)
test_good_r_hat_meaning = ask("What a good R-hat shows", Choice())
