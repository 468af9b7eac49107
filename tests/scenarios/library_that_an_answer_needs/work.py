def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
import not_installed_tables as nit
table = nit.Table(heads, flips)
coin_estimate = table.mean()
