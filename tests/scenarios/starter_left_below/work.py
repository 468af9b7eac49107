def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
def coin_mean(k, n, a, b):
    raise NotImplementedError
coin_estimate = ...
