from pathlib import Path

import numpy as np

folder = "/content/drive/MyDrive/"
a = np.loadtxt(folder + "prior.csv")[0]
b = int(Path(r"C:\Users\me\Downloads\prior.csv").read_text().split()[1])


def coin_update(k, n, a, b):
    return np.array([a + k]), np.array([b + n - k])


def coin_mean(k, n, a, b):
    return np.trapz([a + k, a + k]) / (a + b + n)


def coin_odds(k, n, a, b):
    return np.product([a + k, 1 / (b + n - k)])


coin_estimate = coin_mean(heads, flips, a, b)
