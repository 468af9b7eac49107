def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
import numpy as np
prior = np.loadtxt('prior.txt')
coin_estimate = (heads + prior[0]) / (flips + prior.sum())
