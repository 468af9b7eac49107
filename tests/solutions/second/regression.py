"""Model-written, by other methods than the reference's."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

growth_sd = 4.0
coefficient_sd = 20.0
planned_light = 14.0


def greenhouse_design(trays):
    kept = trays[trays.growth.notna()]
    soils = pd.get_dummies(kept.soil).reindex(columns=["compost", "manure"], fill_value=False)
    return pd.DataFrame({"one": 1, "light": kept.light - 10}).join(soils), kept.growth


X, y = greenhouse_design(pd.read_csv("greenhouse.csv"))
usable_trays = len(X)


def linear_posterior(X, y, sigma, prior_sd):
    X, y = np.asarray(X, float), np.asarray(y, float)
    gain = prior_sd**2 * X.T @ np.linalg.inv(prior_sd**2 * X @ X.T + sigma**2 * np.eye(len(y)))
    return gain @ y, prior_sd**2 * (np.eye(X.shape[1]) - gain @ X)


m, C = linear_posterior(X, y, growth_sd, coefficient_sd)
light_effect = (m[1], C[1, 1] ** 0.5)


def contrast_table(draws, level):
    draws, rows = draws.assign(plain=0), {}
    for a, b in [("compost", "manure"), ("compost", "plain"), ("manure", "plain")]:
        d = draws[a] - draws[b]
        low, high = np.percentile(d, [50 - 50 * level, 50 + 50 * level])
        rows[f"{a} - {b}"] = {"mean": d.mean(), "positive": np.mean(d > 0), "lower": low}
        rows[f"{a} - {b}"]["upper"] = high
    return pd.DataFrame.from_dict(rows, orient="index")


sample = np.random.default_rng().multivariate_normal(m, C, 100_000)
table = contrast_table(
    pd.DataFrame(sample, columns=["intercept", "light", "compost", "manure"]), 0.9
)
compost_beats_manure = table.loc["compost - manure", "positive"]


def plot_growth_prediction(mean, covariance, sigma, lights):
    rows = np.zeros((len(lights), 4))
    rows[:, 0], rows[:, 1] = 1, lights - 10
    sds = np.sqrt(np.diag(rows @ covariance @ rows.T) + sigma**2)
    for steps in (-2, 0, 2):
        plt.plot(lights, rows @ mean + steps * sds)
    plt.xlabel("hours of light")
    plt.ylabel("growth")


x = np.array([1, planned_light - 10, 0, 0])
new_tray_sd = np.sqrt(x @ C @ x + growth_sd**2)
soil_advice = "Use either enriched soil. These trays don't settle which of the two is better."
