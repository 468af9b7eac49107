"""Model-written, by other methods than the reference's."""

import numpy as np
import pymc as pm

trial_dose = -0.2
safe_dose = -0.25

non_centred_formula = "z * tau + mu"


def schools_model(y, sigma):
    model = pm.Model(coords={"school": range(len(y))})
    with model:
        tau = pm.HalfStudentT("tau", nu=1, sigma=5)
        theta = pm.Normal("theta", pm.Normal("mu", tau=0.04), tau, dims="school")
        pm.Normal("estimates", theta, sigma, observed=y, dims="school")
    return model


divergence_meaning = "d"

assay_doses = np.array([-0.86, -0.30, -0.05, 0.73])
assay_animals = np.array([5, 5, 5, 5])
assay_deaths = np.array([0, 1, 3, 5])


def assay_model(doses, animals, deaths):
    died = np.concatenate([np.arange(n) < k for n, k in zip(animals, deaths, strict=True)])
    with pm.Model() as model:
        alpha, beta = pm.Normal("alpha", 0, 2.5), pm.Normal("beta", 0, 10)
        p = 1 / (1 + pm.math.exp(-(alpha + beta * np.repeat(doses, animals))))
        pm.Bernoulli("died", p, observed=died)
    return model


with assay_model(assay_doses, assay_animals, assay_deaths):
    assay_trace = pm.sample(cores=4)

a, b = (assay_trace.posterior[name].values for name in ("alpha", "beta"))
assay_slope = pm.stats.summary(assay_trace).loc["beta", "mean"]
trial_risk = np.mean(1 / (1 + np.exp(-a - b * trial_dose)))
safe_dose_doubt = np.mean(a + b * safe_dose > np.log(0.2 / 0.8))
