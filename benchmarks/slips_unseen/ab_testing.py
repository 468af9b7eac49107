import numpy as np
from scipy import integrate, stats


def prob_b_beats_a(post_a, post_b):
    def integrand(t):
        return stats.beta.pdf(t, *post_b) * stats.beta.cdf(t, *post_a)

    value, error = integrate.quad(integrand, 0, 1)
    return value


def prob_lift_exceeds(post_a, post_b, margin):
    t = np.linspace(0, 1, 5001)
    step = t[1] - t[0]
    density_b = stats.beta.pdf(t, *post_b)
    a_below = stats.beta.cdf(t - margin, *post_a)
    return np.sum(density_b * a_below) * step


def ab_expected_losses(post_a, post_b):
    t = np.linspace(0, 1, 5001)
    step = t[1] - t[0]
    cdf_a = stats.beta.cdf(t, post_a[0], post_a[1])
    cdf_b = stats.beta.cdf(t, post_b[0], post_b[1])
    keep_loss = np.sum(cdf_a * (1 - cdf_b)) * step
    switch_loss = np.sum(cdf_b * (1 - cdf_a)) * step
    return keep_loss, switch_loss


def beta_mean(params):
    a, b = params
    return a / (a + b)


def switching_gain(post_a, post_b, worth, cost):
    lift = beta_mean(post_b) - beta_mean(post_a)
    return worth * lift - cost


def best_page(posteriors, worth, costs):
    profits = []
    for post, cost in zip(posteriors, costs):
        profits.append(worth * beta_mean(post) - cost)
    return int(np.argmax(profits))
