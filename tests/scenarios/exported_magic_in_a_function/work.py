def coin_mean(k, n, a, b):
    get_ipython().run_line_magic('time', 'total = a + b + n')
    get_ipython().system('ls')
    return (a + k) / total
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
