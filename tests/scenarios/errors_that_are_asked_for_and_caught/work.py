import warnings

import numpy as np

np.seterr(divide="raise")


def coin_mean(k, n, a, b):
    try:
        np.log(0.0)
    except FloatingPointError:
        return (a + k) / (a + b + n)


def coin_odds(k, n, a, b):
    try:
        np.sqrt(-1.0)
    except RuntimeWarning:
        return (a + k) / (b + n - k)


warnings.simplefilter("error", RuntimeWarning)


def coin_update(k, n, a, b):
    return a + k, b + n - k


coin_estimate = coin_mean(heads, flips, 2, 2)
