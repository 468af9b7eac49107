# -*- coding: latin-1 -*-
def coin_mean(k, n, a, b):
    é, è = a + k, b + n - k
    return é / (é + è)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
