import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

growth_sd = 4.0
coefficient_sd = 20.0
planned_light = 14.0


def greenhouse_design(trays):
    X, y = [], []
    for _, row in trays.iterrows():
        if math.isnan(row["growth"]):
            continue
        X.append(
            [1, row["light"] - 10, int(row["soil"] == "compost"), int(row["soil"] == "manure")]
        )
        y.append(row["growth"])
    return X, y


my_X, my_y = greenhouse_design(pd.read_csv("greenhouse.csv"))
usable_trays = len(my_y)


def linear_posterior(X, y, sigma, prior_sd):
    k = len(X[0])
    mean = np.zeros(k)
    covariance = np.eye(k) * prior_sd**2
    for i in range(len(y)):
        row = np.array(X[i])
        spread = covariance @ row
        gain = spread / (row @ spread + sigma**2)
        mean = mean + gain * (y[i] - row @ mean)
        covariance = covariance - np.outer(gain, spread)
    return mean, covariance


m, C = linear_posterior(my_X, my_y, growth_sd, coefficient_sd)
light_effect = [m[1], math.sqrt(C[1][1])]


def contrast_table(draws, level):
    values = {"compost - plain": [], "manure - plain": [], "compost - manure": []}
    for row in draws.itertuples():
        values["compost - plain"].append(row.compost)
        values["manure - plain"].append(row.manure)
        values["compost - manure"].append(row.compost - row.manure)
    table = pd.DataFrame(columns=["mean", "lower", "upper", "positive"])
    for name, found in values.items():
        table.loc[name] = [
            sum(found) / len(found),
            np.quantile(found, (1 - level) / 2),
            np.quantile(found, (1 + level) / 2),
            len([v for v in found if v > 0]) / len(found),
        ]
    return table


wins = 0
for draw in np.random.default_rng(1).multivariate_normal(m, C, 100000):
    if draw[2] > draw[3]:
        wins += 1
compost_beats_manure = wins / 100000


def predict(mean, covariance, sigma, light):
    x = [1, light - 10, 0, 0]
    centre, variance = 0, sigma**2
    for i in range(4):
        centre += x[i] * mean[i]
        for j in range(4):
            variance += x[i] * covariance[i][j] * x[j]
    return centre, math.sqrt(variance)


def plot_growth_prediction(mean, covariance, sigma, lights):
    for k in [-2, 0, 2]:
        line = []
        for light in lights:
            centre, sd = predict(mean, covariance, sigma, light)
            line.append(centre + k * sd)
        plt.plot(lights, line)
    plt.xlabel("hours of light")
    plt.ylabel("growth (mm)")
    plt.show()


new_tray_sd = predict(m, C, growth_sd, planned_light)[1]

soil_advice = (
    "Use compost or manure, whichever is cheaper. Each probably adds about 2 mm over plain soil, "
    "though the true gain could be anywhere from a 1 mm loss to a 5 mm gain. There is about a 9 in "
    "10 chance that each beats plain soil. These trays can't say which of the two is better: the "
    "chance that it is compost is 54%."
)
