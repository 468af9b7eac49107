from helpers import *


def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)


coin_estimate = (heads + 2) / (flips + 4)
