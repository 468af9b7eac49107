def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
import shutil
shutil.copy('prior.txt', 'copy.txt')
coin_estimate = (heads + int(open('copy.txt').read())) / (flips + 4)
