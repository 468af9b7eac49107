import numpy as np
ones = np.ones(3)
def coin_mean(k, n, a, b):
    return (a + k) / np.dot(ones, [a, b, n])
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
ones /= ones.sum()
