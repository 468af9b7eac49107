def halved(x):
    total = 0
    while total < 300:
        total += 1
    return x / 2
def coin_mean(k, n, a, b):
    x = 1
    while x >= 0:
        x = halved(x)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
