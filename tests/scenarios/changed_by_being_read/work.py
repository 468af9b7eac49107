def coin_update(k, n, a, b):
    return a + k, b + n - k


def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)


def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)


from collections import defaultdict

seen = defaultdict(int)
for flip in range(flips + 4):
    seen[flip]
coin_estimate = (heads + 2) / max(len(seen), 1)
