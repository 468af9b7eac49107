def coin_update(k, n, a, b):
    return a + k, b + n - k


def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
