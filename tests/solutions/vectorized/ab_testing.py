"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import stats

sales_a = 39
visitors_a = 398
sales_b = 47
visitors_b = 398
wanted_lift = 0.03
traffic_worth = 200000
switching_cost = 2500

T = (np.arange(4000) + 0.5) / 4000


def prob_lift_exceeds(post_a, post_b, margin):
    return np.mean(stats.beta.pdf(T, *post_a) * stats.beta.sf(T + margin, *post_b))


def prob_b_beats_a(post_a, post_b):
    return prob_lift_exceeds(post_a, post_b, 0)


def ab_expected_losses(post_a, post_b):
    cdfs = stats.beta.cdf(T[:, None], *np.transpose([post_a, post_b]))
    return (cdfs * (1 - cdfs[:, ::-1])).mean(axis=0)


def profits(posteriors, worth, costs):
    p = np.array(posteriors)
    return worth * p[:, 0] / p.sum(axis=1) - costs


def switching_gain(post_a, post_b, worth, cost):
    return profits([post_a, post_b], worth, [0, cost]) @ [-1, 1]


def best_page(posteriors, worth, costs):
    return profits(posteriors, worth, costs).argmax()


def simulate_peeking(true_rate, baseline, batch, looks, threshold, reps, rng):
    sales = rng.binomial(batch, true_rate, (reps, looks)).cumsum(axis=1)
    visitors = batch * np.arange(1, looks + 1)
    declared = stats.binom.cdf(sales, visitors + 1, baseline) > threshold
    return declared[:, -1].mean(), declared.any(axis=1).mean()


pages = 1 + np.array([[sales_a, visitors_a - sales_a], [sales_b, visitors_b - sales_b]])
checkout_chance_better = prob_b_beats_a(*pages)
checkout_chance_lift = prob_lift_exceeds(*pages, wanted_lift)
checkout_gain = switching_gain(*pages, traffic_worth, switching_cost)
peeking_effect = "a"
