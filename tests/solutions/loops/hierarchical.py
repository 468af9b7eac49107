import math

import matplotlib.pyplot as plt
import numpy as np

school_y = np.array([28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0])
school_sigma = np.array([15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0])

school_weight_formula = "tau^2 / (tau^2 + sigma^2)"


def theta_conditional(y, sigma, mu, tau):
    means, sds = [], []
    for j in range(len(y)):
        precision = 1 / sigma[j] ** 2 + 1 / tau**2
        means.append((y[j] / sigma[j] ** 2 + mu / tau**2) / precision)
        sds.append(1 / math.sqrt(precision))
    return means, sds


def plot_pooling(y, sigma, mu, taus):
    for j in range(len(y)):
        plt.plot(taus, [theta_conditional(y, sigma, mu, tau)[0][j] for tau in taus])
    plt.xlabel("tau")
    plt.ylabel("mean of theta")


def mu_conditional(theta, tau):
    precision = 1 / 25 + len(theta) / tau**2
    return sum(theta) / tau**2 / precision, 1 / math.sqrt(precision)


def log_density(u, theta, mu):
    tau = math.exp(u)
    total = u - math.log(1 + (tau / 5) ** 2)
    for effect in theta:
        total += -u - (effect - mu) ** 2 / (2 * tau**2)
    return total


def log_tau_ratio(proposed, current, theta, mu):
    return log_density(proposed, theta, mu) - log_density(current, theta, mu)


def sample_schools(y, sigma, draws, rng):
    mu, u = 0.0, 1.0
    kept = {"mu": [], "tau": []}
    for sweep in range(500 + 4 * draws):
        means, sds = theta_conditional(y, sigma, mu, math.exp(u))
        theta = [rng.normal(means[j], sds[j]) for j in range(len(y))]
        mu = rng.normal(*mu_conditional(theta, math.exp(u)))
        proposed = u + rng.normal(0, 0.6)
        if math.log(rng.random()) < log_tau_ratio(proposed, u, theta, mu):
            u = proposed
        if sweep >= 500 and sweep % 4 == 0:
            kept["mu"].append(mu)
            kept["tau"].append(math.exp(u))
    return kept


mine = sample_schools(school_y, school_sigma, 20000, np.random.default_rng(0))
coaching_mean = sum(mine["mu"]) / 20000
coaching_spread = sum(mine["tau"]) / 20000
best_school_effect = 0
for i in range(20000):
    effects, _ = theta_conditional(school_y, school_sigma, mine["mu"][i], mine["tau"][i])
    best_school_effect += effects[np.argmax(school_y)] / 20000
funnel_meaning = "a"
