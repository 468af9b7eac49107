import numpy as np

from bayeslab import Choice, Number, ask, assert_close, assert_drawn, function, plot


def numbers(rng):
    second, third = rng.integers(22, 36), rng.integers(4, 16)
    infected = rng.integers(10, 41, 2)
    return {
        "machine_shares": np.array([100 - second - third, second, third]) / 100,
        "defect_rates": rng.integers([8, 45, 85], [30, 75, 125]) / 1000,
        "wanted_certainty": rng.integers(60, 100) / 100,
        "clinic_shares": np.append(infected, 100 - infected.sum()) / 100,
        "swab_sensitivities": rng.integers([75, 35], [96, 66]) / 100,
        "swab_specificity": rng.integers(80, 98) / 100,
        "scan_sensitivities": rng.integers([65, 25], [91, 46]) / 100,
        "scan_specificity": rng.integers(80, 98) / 100,
    }


def shares(rng, size):
    """Whole percentages above zero that add up to one."""
    cuts = np.sort(rng.choice(np.arange(2, 99), size - 1, replace=False))
    return np.diff([0, *cuts, 100]) / 100


def chances(rng, shape):
    return rng.integers(5, 96, shape) / 100


def one_observation(rng):
    size = rng.integers(2, 6)
    return {"prior": shares(rng, size), "likelihood": chances(rng, size)}


def zero_prior(rng):
    return {"prior": rng.permutation([0, *shares(rng, 3)]), "likelihood": chances(rng, 4)}


def zero_likelihood(rng):
    return {"prior": shares(rng, 4), "likelihood": rng.permutation([0, *chances(rng, 3)])}


@function(
    one_observation,
    points=2,
    edges={"a prior of zero": zero_prior, "a likelihood of zero": zero_likelihood},
)
def test_posterior(got, want):
    """Bayes' rule for one observation"""
    assert_close(got, want)


test_after_one_defect = ask(
    "The machines after one defect", Number(digits=3, size=3), builds_on=["posterior"]
)


def table(rng, rows, columns):
    return {"prior": shares(rng, columns), "likelihoods": chances(rng, (rows, columns))}


def several_observations(rng):
    return table(rng, *rng.choice([2, 3, 4, 5], 2, replace=False))


def ruled_out(rng):
    case = table(rng, 4, 3)
    case["likelihoods"][rng.integers(3), rng.integers(3)] = 0
    return case


TABLE_EDGES = {
    "a single observation": lambda rng: table(rng, 1, 3),
    "as many observations as hypotheses": lambda rng: table(rng, 3, 3),
    "thirty observations": lambda rng: table(rng, 30, 2),
    "an observation that rules a hypothesis out": ruled_out,
}


@function(several_observations, points=2, count=8, edges=TABLE_EDGES, builds_on=["posterior"])
def test_sequential_posteriors(got, want):
    """Update one observation at a time"""
    assert_close(got, want)


@function(
    several_observations,
    points=2,
    count=8,
    edges=TABLE_EDGES,
    builds_on=["posterior", "sequential_posteriors"],
)
def test_batch_posterior(got, want):
    """Update on all the observations at once"""
    assert_close(got, want)


test_after_two_defects = ask(
    "The machines after two defects",
    Number(digits=3, size=3),
    builds_on=["posterior", "sequential_posteriors", "batch_posterior"],
)


def rising(rng):
    size = rng.integers(2, 5)
    index = rng.integers(size)
    likelihood = rng.integers(10, 50, size) / 100
    likelihood[index] = rng.integers(60, 80) / 100
    return {
        "prior": shares(rng, size),
        "likelihood": likelihood,
        "index": index,
        "threshold": rng.choice([0.9, 0.95, 0.98, 0.99, 0.999]),
    }


def already_enough(rng):
    case = rising(rng)
    return case | {"threshold": round(0.8 * case["prior"][case["index"]], 3)}


def level_with_threshold(rng):
    # Halves are exact in floating point, so the tie holds however the update is written.
    index = rng.integers(2)
    likelihood = np.roll(rng.integers([60, 10], [90, 50]) / 100, index)
    return {"prior": np.full(2, 0.5), "likelihood": likelihood, "index": index, "threshold": 0.5}


def overtaken_later(rng):
    second = rng.integers(8, 25)
    return {
        "prior": np.array([98 - second, second, 2]) / 100,
        "likelihood": rng.integers([15, 40, 55], [25, 50, 65]) / 100,
        "index": 1,
        "threshold": rng.choice([0.55, 0.6, 0.65]),
    }


def slowest(rng):
    """Weak evidence, and a threshold between the probabilities after 59 and 60 observations."""
    prior, likelihood = shares(rng, 2), (rng.integers(60, 90) - np.array([0, 3])) / 100
    odds = prior[0] / prior[1] * (likelihood[0] / likelihood[1]) ** 59.5
    threshold = round(odds / (1 + odds), 6)
    return {"prior": prior, "likelihood": likelihood, "index": 0, "threshold": threshold}


@function(
    rising,
    points=2,
    count=10,
    edges={
        "a prior already above the threshold": already_enough,
        "a prior equal to the threshold": level_with_threshold,
        "a hypothesis that rises and then falls": overtaken_later,
        "evidence so weak that it takes dozens of observations": slowest,
    },
    builds_on=["posterior"],
)
def test_observations_needed(got, want):
    """Count the observations needed"""
    assert_close(got, want)


test_defects_to_blame = ask(
    "Defects needed to blame the third machine",
    Number(whole=True),
    builds_on=["observations_needed"],
)


def trajectories(rng):
    return {
        "prior": shares(rng, 3),
        "likelihood": rng.permutation(rng.integers([10, 30, 50], [25, 45, 70])) / 100,
        "n_max": rng.integers(5, 11),
    }


@plot(trajectories, points=2, builds_on=["posterior", "sequential_posteriors"])
def test_plot_trajectories(got, want):
    """Plot the probabilities as evidence builds up"""
    assert_drawn(got, want, axis_labels="xy", legend=True, same_axes=True)


test_long_run_winner = ask("An endless run of defects", Choice())

test_after_both_tests = ask(
    "The patient after both tests",
    Number(digits=3, size=3),
    points=2,
    builds_on=["posterior", "sequential_posteriors", "batch_posterior"],
)


def picture(figure, machine_shares, defect_rates):
    """Your factory. A bar's width is a machine's share of the crates, and its height is the chance
    of a defect. Once you have seen a defect, only the shaded area is still possible."""
    axes, left = figure.subplots(), 0
    for number, (share, rate) in enumerate(zip(machine_shares, defect_rates, strict=True), 1):
        axes.bar(left, rate, share, align="edge", edgecolor="white", label=f"machine {number}")
        left += share
    axes.set(xlim=(0, 1), xlabel="share of the crates (prior)", ylabel="defect rate (likelihood)")
    axes.legend()
