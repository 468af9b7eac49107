import not_installed_plots as nip
from not_installed_bars import bar
nip.set_theme()
for i in bar(range(3)):
    print(i)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_mean(k, n, a, b):
    return (a + k) / (a + b + n)
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
