from numpy import exp, log
def coin_mean(k, n, a, b):
    return exp(log([a + k, a + b + n]) @ [1, -1])
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
from math import *
