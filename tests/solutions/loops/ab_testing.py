"""Model-written from the statement alone, with plain loops."""

import math

from scipy import stats

sales_a = 39
visitors_a = 398
sales_b = 47
visitors_b = 398
wanted_lift = 0.03
traffic_worth = 200000
switching_cost = 2500

STEPS = 3000


def beta_pdf(t, post):
    a, b = post
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp((a - 1) * math.log(t) + (b - 1) * math.log(1 - t) - log_beta)


def prob_b_beats_a(post_a, post_b):
    return prob_lift_exceeds(post_a, post_b, 0)


def prob_lift_exceeds(post_a, post_b, margin):
    total = 0
    for i in range(STEPS):
        t = (i + 0.5) / STEPS
        total += beta_pdf(t, post_b) * stats.beta.cdf(t - margin, post_a[0], post_a[1]) / STEPS
    return total


page_a = (1 + sales_a, 1 + visitors_a - sales_a)
page_b = (1 + sales_b, 1 + visitors_b - sales_b)
checkout_chance_better = prob_b_beats_a(page_a, page_b)
checkout_chance_lift = prob_lift_exceeds(page_a, page_b, wanted_lift)


def ab_expected_losses(post_a, post_b):
    keep = 0
    switch = 0
    for i in range(STEPS):
        t = (i + 0.5) / STEPS
        below_a = stats.beta.cdf(t, post_a[0], post_a[1])
        below_b = stats.beta.cdf(t, post_b[0], post_b[1])
        keep += below_a * (1 - below_b) / STEPS
        switch += below_b * (1 - below_a) / STEPS
    return keep, switch


def beta_mean(post):
    return post[0] / (post[0] + post[1])


def switching_gain(post_a, post_b, worth, cost):
    return worth * (beta_mean(post_b) - beta_mean(post_a)) - cost


def best_page(posteriors, worth, costs):
    profits = []
    for i in range(len(posteriors)):
        profits.append(worth * beta_mean(posteriors[i]) - costs[i])
    return profits.index(max(profits))


checkout_gain = switching_gain(page_a, page_b, traffic_worth, switching_cost)


def simulate_peeking(true_rate, baseline, batch, looks, threshold, reps, rng):
    at_last = 0
    at_any = 0
    for _ in range(reps):
        sales = 0
        visitors = 0
        ever = False
        for _ in range(looks):
            for _ in range(batch):
                visitors += 1
                if rng.random() < true_rate:
                    sales += 1
            declared = 1 - stats.beta.cdf(baseline, 1 + sales, 1 + visitors - sales) > threshold
            if declared:
                ever = True
        if declared:
            at_last += 1
        if ever:
            at_any += 1
    return at_last / reps, at_any / reps


peeking_effect = "a"
