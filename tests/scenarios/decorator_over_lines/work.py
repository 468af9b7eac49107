def scale(by):
    return lambda f: lambda *a: by * f(*a)
!ls
@scale(
2,
)
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n) / 2
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
