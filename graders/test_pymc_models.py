import numpy as np

from bayeslab import Choice, Formula, Number, ask, chain, model


def numbers(rng):
    return {"trial_dose": rng.integers(-25, 16) / 100, "safe_dose": rng.integers(-42, -19) / 100}


def picture(figure):
    """Draws from the prior of one school. Centred, they form a funnel with a neck too narrow for
    steps that suit its mouth. Non-centred, one step size suits everywhere."""
    rng = np.random.default_rng(0)
    tau, z = 5 * np.abs(rng.standard_cauchy(600)), rng.normal(size=600)
    centred, other = figure.subplots(1, 2, sharey=True)
    centred.scatter(tau * z, np.log(tau), 4)
    centred.set(xlabel=r"$\theta - \mu$", ylabel=r"$\log \tau$", xlim=(-40, 40), ylim=(-3, 4))
    other.scatter(z, np.log(tau), 4)
    other.set(xlabel="$z$")


test_non_centred_formula = ask(
    "A school's effect, non-centred", Formula({"mu": (-5, 10), "tau": (0.5, 9), "z": (-2, 2)})
)


def study(rng):
    return {"y": rng.normal(9, 12, 8).round(), "sigma": rng.integers(9, 19, 8).astype(float)}


test_schools_model = model("The eight schools", ["mu", "tau", "theta"], study, points=4)
test_divergence_meaning = ask("What to do about divergences", Choice())


def assay(rng):
    groups = rng.integers(5, 8)
    doses, animals = np.sort(rng.uniform(-1, 1, groups)).round(2), rng.integers(4, 12, groups)
    deaths = rng.binomial(animals, 1 / (1 + np.exp(-0.5 - 2 * doses)))
    return {"doses": doses, "animals": animals, "deaths": deaths}


test_assay_model = model("A logistic regression", ["alpha", "beta"], assay, points=3)
test_assay_trace = chain("Its draws", ["alpha", "beta"], points=2)
test_assay_slope = ask("The slope", Number(within=0.8))
test_trial_risk = ask("The risk at your dose", Number(within=0.03))
test_safe_dose_doubt = ask("Whether your other dose is safe", Number(within=0.07))
