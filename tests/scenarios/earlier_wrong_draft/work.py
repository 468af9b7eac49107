def coin_mean(k, n, a, b):
    return -1.0
def coin_mean(h, n, a, b):
    return (a + h) / (a + b + n)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
