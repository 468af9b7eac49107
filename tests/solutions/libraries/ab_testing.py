"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, stats

sales_a = 39
visitors_a = 398
sales_b = 47
visitors_b = 398
wanted_lift = 0.03
traffic_worth = 200000
switching_cost = 2500


def prob_b_beats_a(post_a, post_b):
    return stats.beta(*post_b).expect(stats.beta(*post_a).cdf)


def prob_lift_exceeds(post_a, post_b, margin):
    a, b = stats.beta(*post_a), stats.beta(*post_b)
    return integrate.quad(lambda t: b.pdf(t) * a.cdf(t - margin), 0, 1)[0]


page_a = (1 + sales_a, 1 + visitors_a - sales_a)
page_b = (1 + sales_b, 1 + visitors_b - sales_b)
checkout_chance_better = f"{prob_b_beats_a(page_a, page_b):.3f}"
checkout_chance_lift = f"{prob_lift_exceeds(page_a, page_b, wanted_lift):.1%}"


def ab_expected_losses(post_a, post_b):
    a, b = stats.beta(*post_a), stats.beta(*post_b)
    keep = integrate.quad(lambda t: a.cdf(t) * b.sf(t), 0, 1)[0]
    switch = integrate.quad(lambda t: b.cdf(t) * a.sf(t), 0, 1)[0]
    return keep, switch


def switching_gain(post_a, post_b, worth, cost):
    keep, switch = ab_expected_losses(post_a, post_b)
    return worth * (keep - switch) - cost


def best_page(posteriors, worth, costs):
    return (worth * pd.Series([stats.beta(*p).mean() for p in posteriors]) - costs).idxmax()


checkout_gain = f"{switching_gain(page_a, page_b, traffic_worth, switching_cost):.0f}"


def simulate_peeking(true_rate, baseline, batch, looks, threshold, reps, rng):
    visitors = batch * np.arange(1, looks + 1)
    declared = []
    for _ in range(reps):
        sales = stats.binom(batch, true_rate).rvs(looks, random_state=rng).cumsum()
        declared.append(stats.beta(1 + sales, 1 + visitors - sales).sf(baseline) > threshold)
    declared = pd.DataFrame(declared)
    return declared.iloc[:, -1].mean(), declared.any(axis=1).mean()


peeking_effect = "a"
