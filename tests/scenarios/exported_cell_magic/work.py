get_ipython().run_cell_magic('time', '', 'def coin_mean(k, n, a, b):\n    return (a + k) / (a + b + n)\n')
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
