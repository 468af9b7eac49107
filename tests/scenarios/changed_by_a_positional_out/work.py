def coin_update(k, n, a, b):
    return a + k, b + n - k


def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)


def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)


import numpy as np

counts = np.zeros(2)
np.array([heads + 2, flips - heads + 2]).cumsum(0, float, counts)
coin_estimate = counts[0] / counts[1]
