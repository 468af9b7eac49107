"""Model-written from the statement alone, with plain loops."""

import math

wait_count = 100
mean_wait = 2.3
calls_prior_shape = 2
calls_prior_rate = 0.5
good_range = [0.1, 2.0]
cut_range = [0.1, 0.5]
wide_range = [0.001, 100.0]

waits_shape_formula = "shape + n"
waits_rate_formula = "rate + n * xbar"


def gamma_exponential_posterior(n, xbar, shape, rate):
    return shape + n, rate + n * xbar


def gamma_cdf(x, shape, rate):
    z = rate * x
    term = math.exp(shape * math.log(z) - z - math.lgamma(shape + 1))
    total = 0
    for i in range(1, 5000):
        total += term
        term *= z / (shape + i)
    return total


def gamma_quantile(q, shape, rate):
    low = 0
    high = (shape + 10 * math.sqrt(shape)) / rate
    for _ in range(50):
        middle = (low + high) / 2
        if gamma_cdf(middle, shape, rate) < q:
            low = middle
        else:
            high = middle
    return low


a, b = gamma_exponential_posterior(wait_count, mean_wait, calls_prior_shape, calls_prior_rate)
exact_rate_summary = [a / b, (a - 1) / b, gamma_quantile(0.025, a, b), gamma_quantile(0.975, a, b)]


def make_grid(ends):
    return [ends[0] + (ends[1] - ends[0]) * i / 499 for i in range(500)]


def first_underflow(xbar, shape, rate, grid):
    for n in range(1, 1001):
        all_zero = True
        for lam in grid:
            prior = rate**shape / math.gamma(shape) * lam ** (shape - 1) * math.exp(-rate * lam)
            likelihood = lam**n * math.exp(-lam * n * xbar)
            if prior * likelihood != 0.0:
                all_zero = False
        if all_zero:
            return n
    return None


waits_to_underflow = first_underflow(
    mean_wait, calls_prior_shape, calls_prior_rate, make_grid(good_range)
)
why_naive_fails = "c"


def normalize_log_weights(log_weights):
    biggest = max(log_weights)
    weights = []
    for value in log_weights:
        weights.append(math.exp(value - biggest))
    total = sum(weights)
    return [w / total for w in weights]


def grid_posterior(log_prior, log_likelihood, grid):
    logs = []
    for point in grid:
        logs.append(log_prior(point) + log_likelihood(point))
    return normalize_log_weights(logs)


def first_reaching(grid, weights, q):
    total = 0
    for i in range(len(grid)):
        total += weights[i]
        if total >= q:
            return grid[i]
    return grid[-1]


def grid_summary(grid, weights, level):
    mean = 0
    best = 0
    for i in range(len(grid)):
        mean += grid[i] * weights[i]
        if weights[i] > weights[best]:
            best = i
    tail = (1 - level) / 2
    lower = first_reaching(grid, weights, tail)
    upper = first_reaching(grid, weights, 1 - tail)
    return mean, grid[best], lower, upper


def my_log_prior(lam):
    return (calls_prior_shape - 1) * math.log(lam) - calls_prior_rate * lam


def my_log_likelihood(lam):
    return wait_count * math.log(lam) - lam * wait_count * mean_wait


def summary_over(ends):
    grid = make_grid(ends)
    return list(grid_summary(grid, grid_posterior(my_log_prior, my_log_likelihood, grid), 0.95))


good_grid_centre = summary_over(good_range)[:2]
good_grid_interval = summary_over(good_range)[2:]
cut_grid_centre = summary_over(cut_range)[:2]
cut_grid_interval = summary_over(cut_range)[2:]
cut_grid_effect = "c"
wide_grid_summary = summary_over(wide_range)
wide_grid_effect = "d"


def diagnose_grid(grid, weights):
    limit = 1e-6 * max(weights)
    if weights[0] > limit or weights[-1] > limit:
        return "too_narrow"
    mean = 0
    for i in range(len(grid)):
        mean += grid[i] * weights[i]
    variance = 0
    for i in range(len(grid)):
        variance += weights[i] * (grid[i] - mean) ** 2
    if grid[1] - grid[0] > math.sqrt(variance):
        return "too_coarse"
    return "ok"
