import numpy as np


def data_weight(n, alpha, beta):
    prior_size = alpha + beta
    return n / (n + prior_size)


def posterior_mean(k, n, alpha, beta):
    w = data_weight(n, alpha, beta)
    proportion = k / n
    prior_mean = alpha / (alpha + beta)
    return w * proportion + (1 - w) * prior_mean


def n_for_weight(target, alpha, beta):
    n = 0
    while data_weight(n, alpha, beta) < target:
        n += 1
    return n
