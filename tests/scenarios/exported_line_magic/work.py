def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
get_ipython().run_line_magic('matplotlib', 'inline')
x = get_ipython().run_line_magic('time', '(heads + 2) / (flips + 4)')
coin_estimate = x
