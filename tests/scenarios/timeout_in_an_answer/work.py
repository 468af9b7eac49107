def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
total = 0
for i in range(10**12):
    total += coin_mean(1, 2, 3, 4)
coin_estimate = total
