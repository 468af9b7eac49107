import numpy as np

from bayeslab import Choice, Formula, Number, ask, assert_close, assert_drawn, function, plot


def numbers(rng):
    sown = rng.integers(25, 91)
    return {
        "seeds_sown": sown,
        "seeds_sprouted": round(sown * rng.uniform(0.68, 0.92)),
        # Never whole, so that no weight falls exactly on 0.99.
        "sprout_alpha": (10 * rng.integers(1, 8) + rng.integers(1, 10)) / 10,
        "sprout_beta": rng.integers(3, 14),
    }


PRIOR = {"alpha": (0.5, 20.0), "beta": (0.5, 20.0)}

test_data_weight_formula = ask("Derive the data weight", Formula({"n": (1, 200)} | PRIOR))
test_weighted_mean_formula = ask(
    "Write the mean as a weighted average", Formula({"w": (0.05, 0.95), "p": (0.05, 0.95)} | PRIOR)
)


def prior(rng):
    return {"alpha": rng.integers(12, 120) / 10, "beta": rng.integers(12, 120) / 10}


def sample_size(rng):
    return {"n": rng.integers(3, 80)} | prior(rng)


@function(sample_size, edges={"no data": lambda rng: sample_size(rng) | {"n": 0}})
def test_data_weight(got, want):
    """The weight on the data"""
    assert_close(got, want)


def sample(rng):
    case = sample_size(rng)
    return {"k": rng.integers(1, case["n"])} | case


def all_successes(rng):
    case = sample(rng)
    return case | {"k": case["n"]}


@function(
    sample,
    points=2,
    edges={"no successes": lambda rng: sample(rng) | {"k": 0}, "no failures": all_successes},
    builds_on=["data_weight"],
)
def test_posterior_mean(got, want):
    """The posterior mean"""
    assert_close(got, want)


test_sprout_data_weight = ask(
    "The weight on your seeds", Number(digits=3), builds_on=["data_weight"]
)
test_sprout_estimate = ask(
    "Your estimate of the sprouting rate",
    Number(digits=3),
    builds_on=["data_weight", "posterior_mean"],
)
test_prior_size_meaning = ask("The prior's effective sample size", Choice())


def target_weight(rng):
    return {"target": rng.integers(30, 96) / 100} | prior(rng)


def exact_tie(rng):
    # Only at one half is every form exact in floats: even 0.75 upsets s / (1 / w - 1).
    alpha, beta = rng.integers(1, 15, 2)
    return {"target": 0.5, "alpha": alpha, "beta": beta}


@function(
    target_weight,
    points=2,
    edges={
        "a weight that meets the target exactly": exact_tie,
        "a target close to 1": lambda rng: {"target": rng.choice([0.98, 0.99])} | prior(rng),
    },
    builds_on=["data_weight"],
)
def test_n_for_weight(got, want):
    """The sample size for a given weight"""
    assert_close(got, want)


test_n_for_99_formula = ask("Derive the sample size for 99%", Formula(PRIOR))
test_seeds_for_99 = ask(
    "Seeds needed for 99%", Number(whole=True), builds_on=["data_weight", "n_for_weight"]
)


def two_priors(rng):
    weak = [(1, 1), (0.5, 1.5), (1.5, 0.5)][rng.integers(3)]
    strong = (int(rng.integers(2, 6)), int(rng.integers(7, 14)))
    return {
        "proportion": rng.integers(82, 96) / 100,
        "priors": [weak, strong],
        "n_max": 10 * rng.integers(21, 26),
    }


@plot(two_priors, points=2, builds_on=["data_weight", "posterior_mean", "n_for_weight"])
def test_plot_shrinkage(got, want):
    """Plot the prior's fading pull"""
    # At a weight of 0.9, rounding error puts a right formula one trial too high.
    assert_drawn(got, want, axis_labels="xy", legend=True, mark_within=1.01, same_axes=True)


def picture(figure, seeds_sown, seeds_sprouted, sprout_alpha, sprout_beta):
    """Your prior, and the likelihood of your seeds, each scaled to the same height. The posterior
    mean lies somewhere between the two dotted lines. Where?"""
    axes, theta = figure.subplots(), np.linspace(0.002, 0.998, 400)
    for name, ups, downs, centre in (
        ("prior", sprout_alpha - 1, sprout_beta - 1, sprout_alpha / (sprout_alpha + sprout_beta)),
        ("likelihood", seeds_sprouted, seeds_sown - seeds_sprouted, seeds_sprouted / seeds_sown),
    ):
        height = theta**ups * (1 - theta) ** downs
        (line,) = axes.plot(theta, height / height.max(), label=name)
        axes.fill_between(theta, height / height.max(), alpha=0.15)
        axes.axvline(centre, color=line.get_color(), linestyle=":")
    axes.set(xlim=(0, 1), ylim=(0, 1.05), yticks=[], xlabel="chance of sprouting θ")
    axes.legend()
