import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg, stats

growth_sd = 4.0
coefficient_sd = 20.0
planned_light = 14.0


def greenhouse_design(trays):
    kept = trays.dropna(subset="growth")
    soils = pd.get_dummies(kept.soil).reindex(columns=["compost", "manure"], fill_value=False)
    X = soils.assign(intercept=1, light=kept.light - 10)
    return X[["intercept", "light", "compost", "manure"]], kept.growth


greenhouse = pd.read_csv("greenhouse.csv")
usable_trays = greenhouse.growth.count()


def linear_posterior(X, y, sigma, prior_sd):
    X, y = np.asarray(X, float), np.asarray(y, float)
    identity = np.eye(X.shape[1])
    factor = linalg.cho_factor(X.T @ X / sigma**2 + identity / prior_sd**2)
    return linalg.cho_solve(factor, X.T @ y / sigma**2), linalg.cho_solve(factor, identity)


m, C = linear_posterior(*greenhouse_design(greenhouse), growth_sd, coefficient_sd)
light_effect = (m[1], np.sqrt(C[1, 1]))


def contrast_table(draws, level):
    contrasts = pd.DataFrame(
        {
            "compost - manure": draws.eval("compost - manure"),
            "compost - plain": draws.compost,
            "manure - plain": draws.manure,
        }
    )
    return pd.DataFrame(
        {
            "mean": contrasts.mean(),
            "positive": contrasts.gt(0).mean(),
            "lower": contrasts.quantile(0.5 - level / 2),
            "upper": contrasts.quantile(0.5 + level / 2),
        }
    )


difference = np.array([0, 0, 1, -1])
compost_beats_manure = stats.norm(difference @ m, np.sqrt(difference @ C @ difference)).sf(0)


def plot_growth_prediction(mean, covariance, sigma, lights):
    rows = np.zeros((len(lights), 4))
    rows[:, 0], rows[:, 1] = 1, lights - 10
    centre = rows @ mean
    sd = np.sqrt(np.einsum("ij,jk,ik->i", rows, covariance, rows) + sigma**2)
    lines = pd.DataFrame({"mean": centre, "low": centre - 2 * sd, "high": centre + 2 * sd}, lights)
    _, ax = plt.subplots()
    lines.plot(ax=ax, xlabel="Light (hours)", ylabel="Growth (mm)")
    ax.fill_between(lights, lines.low, lines.high, alpha=0.2)
    return ax


planned = np.array([1, planned_light - 10, 0, 0])
new_tray_sd = np.sqrt(planned @ C @ planned + growth_sd**2)

soil_advice = (
    "Use compost or manure, whichever is cheaper. Each probably adds about 2 mm over plain soil, "
    "though the true gain could be anywhere from a 1 mm loss to a 5 mm gain. There is about a 9 in "
    "10 chance that each beats plain soil. These trays can't say which of the two is better: the "
    "chance that it is compost is 54%."
)
