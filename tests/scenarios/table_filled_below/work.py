weights = []
def coin_mean(k, n, a, b):
    return (a + k) / (weights[0] * (a + b + n))
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
for i in range(3):
    weights.append(1)
