import arviz as az
import numpy as np
import pymc as pm
from scipy import special

trial_dose = -0.2
safe_dose = -0.25
assay_doses = np.array([-0.86, -0.30, -0.05, 0.73])
assay_animals = np.array([5, 5, 5, 5])
assay_deaths = np.array([0, 1, 3, 5])

non_centred_formula = r"\mu + \tau z"


def schools_model(y, sigma):
    with pm.Model(coords={"school": list("ABCDEFGH")}) as model:
        errors = pm.Data("errors", sigma, dims="school")
        mu = pm.Normal("mu", 0, 5)
        tau = pm.HalfStudentT("tau", nu=1, sigma=5)
        z = pm.Normal("z", dims="school")
        theta = pm.Deterministic("theta", mu + tau * z, dims="school")
        pm.Normal("y", theta, errors, observed=y, dims="school")
    return model


divergence_meaning = "d"


def assay_model(doses, animals, deaths):
    with pm.Model() as model:
        alpha = pm.Normal("alpha", 0, 2.5)
        beta = pm.Normal("beta", 0, 10)
        pm.Binomial("deaths", n=animals, logit_p=alpha + beta * doses, observed=deaths)
    return model


with assay_model(assay_doses, assay_animals, assay_deaths):
    assay_trace = pm.sample(random_seed=1)

posterior = az.extract(assay_trace)
assay_slope = az.summary(assay_trace).loc["beta", "mean"]
trial_risk = special.expit(posterior["alpha"] + posterior["beta"] * trial_dose).mean()
safe_dose_doubt = (special.expit(posterior["alpha"] + posterior["beta"] * safe_dose) > 0.2).mean()
