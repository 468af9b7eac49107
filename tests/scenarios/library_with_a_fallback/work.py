try:
    from not_installed_bars import bar
except ImportError:
    bar = float
def coin_mean(k, n, a, b):
    return bar(a + k) / (a + b + n)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
