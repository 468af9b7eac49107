"""Model-written from the statement alone, with plain loops."""

import math

import matplotlib.pyplot as plt

crates_opened = 20
crates_damaged = 2
report_level = 0.95
true_damage_rate = 0.1

CELLS = 10000


def posterior_cells(k, n, alpha, beta):
    weights = []
    for i in range(CELLS):
        theta = (i + 0.5) / CELLS
        weights.append(theta ** (alpha + k - 1) * (1 - theta) ** (beta + n - k - 1))
    total = sum(weights)
    return [w / total for w in weights]


def quantile(weights, q):
    total = 0
    for i in range(CELLS):
        if total + weights[i] >= q:
            return (i + (q - total) / weights[i]) / CELLS
        total += weights[i]
    return 1.0


def equal_tailed_interval(k, n, alpha, beta, level):
    weights = posterior_cells(k, n, alpha, beta)
    return quantile(weights, (1 - level) / 2), quantile(weights, (1 + level) / 2)


def highest_density_interval(k, n, alpha, beta, level):
    weights = posterior_cells(k, n, alpha, beta)
    left = weights.index(max(weights))
    right = left
    mass = weights[left]
    while mass < level:
        if right == CELLS - 1 or (left > 0 and weights[left - 1] > weights[right + 1]):
            left -= 1
            mass += weights[left]
        else:
            right += 1
            mass += weights[right]
    return left / CELLS, (right + 1) / CELLS


damage_interval = list(equal_tailed_interval(crates_damaged, crates_opened, 1, 1, report_level))
shortest = highest_density_interval(crates_damaged, crates_opened, 1, 1, report_level)
damage_shortest_width = shortest[1] - shortest[0]
no_damage_upper_formula = "1 - (1 - level) ** (1 / (n + 1))"


def z_for(level):
    low = 0
    high = 10
    while high - low > 1e-10:
        middle = (low + high) / 2
        if math.erf(middle / math.sqrt(2)) < level:
            low = middle
        else:
            high = middle
    return low


def wald_interval(k, n, level):
    p = k / n
    half = z_for(level) * math.sqrt(p * (1 - p) / n)
    return p - half, p + half


def wilson_interval(k, n, level):
    p = k / n
    z = z_for(level)
    a = 1 + z * z / n
    b = -2 * p - z * z / n
    root = math.sqrt(b * b - 4 * a * p * p)
    return (-b - root) / (2 * a), (-b + root) / (2 * a)


def interval_coverages(n, theta, level):
    coverages = [0, 0, 0]
    for k in range(n + 1):
        chance = math.comb(n, k) * theta**k * (1 - theta) ** (n - k)
        intervals = [
            equal_tailed_interval(k, n, 1, 1, level),
            wald_interval(k, n, level),
            wilson_interval(k, n, level),
        ]
        for i in range(3):
            if intervals[i][0] <= theta <= intervals[i][1]:
                coverages[i] += chance
    return coverages


def plot_coverage(n, thetas, level):
    rows = []
    for theta in thetas:
        rows.append(interval_coverages(n, theta, level))
    names = ["credible", "Wald", "Wilson"]
    for i in range(3):
        plt.plot(thetas, [row[i] for row in rows], label=names[i])
    plt.axhline(level, color="gray")
    plt.xlabel("theta")
    plt.ylabel("coverage")
    plt.legend()
    plt.show()


inspection_coverages = interval_coverages(crates_opened, true_damage_rate, report_level)
credible_meaning_choice = "d"
