r"""The worked figures use the classic numbers: 100 waits with mean 2.3, and a Gamma(2, 0.5) prior.

## waits_shape_formula
Each of the $n$ waits brings one factor of $\lambda$, and a prior with shape $a$ brings
$\lambda^{a - 1}$. The product holds $\lambda^{a + n - 1}$, so the shape is $a + n$: it counts
events.

## waits_rate_formula
The waits sum to $n \bar{x}$, so their exponentials multiply to $e^{-\lambda n \bar{x}}$. A prior
with rate $b$ brings $e^{-b \lambda}$, so the rate is $b + n \bar{x}$: it counts time.

## gamma_exponential_posterior
The likelihood is $\lambda^n e^{-\lambda n \bar{x}}$. Times a Gamma prior with shape $a$ and rate
$b$, that is

$$p(\lambda \mid x) \propto \lambda^{a + n - 1} e^{-(b + n \bar{x}) \lambda}$$

which is Gamma$(a + n, b + n \bar{x})$.

## exact_rate_summary
A Gamma posterior with shape $A$ and rate $B$ has mean $A / B$ and mode $(A - 1) / B$. The interval
runs from its 0.025 quantile to its 0.975 quantile. The classic figures are 0.4425, 0.4382 and
(0.3608, 0.5324).

## first_underflow
Work out the prior and the likelihood of one average wait on the grid. The product for $n$ waits is
the prior times the $n$-th power of that. Raise $n$ until no grid point is left above zero.

## waits_to_underflow
The likelihood peaks at $\lambda = 1 / \bar{x}$, where its log is $-n (1 + \log \bar{x})$. A float
rounds to zero below about $e^{-745}$, so even the peak is lost near $n = 745 / (1 + \log \bar{x})$.
With the classic numbers that is at 406. The textbook says about 20, where the peak is still near
$10^{-16}$.

## why_naive_fails
Once even the largest product has underflowed, their sum is 0.0 too. Every weight is then 0/0, which
is NaN. The posterior itself is perfectly well defined.

## normalize_log_weights
For any constant $c$,

$$\frac{e^{\ell_i}}{\sum_j e^{\ell_j}} = \frac{e^{\ell_i - c}}{\sum_j e^{\ell_j - c}}$$

Take $c$ to be the largest log weight. Then the largest term is 1, so nothing overflows and the sum
is at least 1. Whatever still underflows was negligible.

## grid_posterior
The log of prior times likelihood is the sum of their logs. Any constant that either leaves out
shifts all the log weights alike, and cancels when they are normalized.

## grid_summary
The mean is the weighted sum of the grid points, and the mode is the point of greatest weight. The
interval leaves $(1 - \text{level}) / 2$ in each tail, so its ends are where the cumulative weight
reaches that share and one minus it.

## good_grid_centre
Up to constants, the log prior is $(a - 1) \log \lambda - b \lambda$ and the log-likelihood is
$n \log \lambda - n \bar{x} \lambda$. On a grid that covers the posterior finely, the mean agrees
with the exact one, and the mode is the grid point nearest to the exact mode.

## good_grid_interval
Use the weights over `good_range` with level 0.95. Each end is a grid point, so it is within about
one step of the exact quantile.

## cut_grid_centre
Lay 500 new points over `cut_range`, normalize the weights on those alone, and take their mean and
their peak. The classic mean is 0.434.

## cut_grid_interval
The quantiles are those of the weights over `cut_range`, which sum to 1 there. No end can lie
outside the range. The classic upper end is 0.494.

## cut_grid_effect
A range that is too narrow acts as a prior that rules out everything beyond it. The classic [0.1,
0.5] drops the top 9.8% of the posterior, so the mean and the upper end fall, while the peak is
still inside. The result looks more certain than it should: widening the range again raises the
variance. The textbook calls [0.1, 1] too narrow, but 1 is over twelve standard deviations above the
mean, and nothing is lost.

## wide_grid_summary
Lay 500 points over `wide_range` and summarize as before.

## wide_grid_effect
A range that is too wide spreads the points thinly. On [0.001, 10] the classic step is 0.02, half a
standard deviation. The mode and the interval's ends move, because they must be grid points, but the
mean is still right. On [0.001, 100] the step is 0.2. One point takes nearly all the weight, and the
mean goes wrong too.

## diagnose_grid
Test the ends first, each against the largest weight: if a tail is cut off, the standard deviation
can't be trusted. Then compare the step with the root of the weighted mean squared distance from the
weighted mean.
"""

import math
from bisect import bisect_left

import numpy as np
from scipy import special

from bayeslab import Answer, fair, mistake, route


def gamma_exponential_posterior(n, xbar, shape, rate):
    return shape + n, rate + n * xbar


def gamma_density(t, shape, rate):
    return rate**shape / math.gamma(shape) * t ** (shape - 1) * np.exp(-rate * t)


def first_underflow(xbar, shape, rate, grid):
    prior = gamma_density(grid, shape, rate)
    one_wait = grid * np.exp(-grid * xbar)
    # The product only shrinks as n grows, so bisection finds what a loop over n would.
    return bisect_left(range(1000), True, key=lambda n: np.all(prior * one_wait**n == 0))


def normalize_log_weights(log_weights):
    weights = np.exp(log_weights - np.max(log_weights))
    return weights / weights.sum()


def grid_posterior(log_prior, log_likelihood, grid):
    return normalize_log_weights(log_prior(grid) + log_likelihood(grid))


def grid_summary(grid, weights, level):
    tail = (1 - level) / 2
    lower, upper = grid[np.searchsorted(np.cumsum(weights), [tail, 1 - tail])]
    return grid @ weights, grid[np.argmax(weights)], lower, upper


def diagnose_grid(grid, weights):
    if max(weights[0], weights[-1]) > 1e-6 * weights.max():
        return "too_narrow"
    sd = np.sqrt((grid - grid @ weights) ** 2 @ weights)
    return "too_coarse" if grid[1] - grid[0] > sd else "ok"


@mistake(gamma_exponential_posterior)
def poisson_update(n, xbar, shape, rate):
    """That is the update for Poisson counts. With waiting times the roles are reversed: look at
    which of n and the total wait is the power of λ."""
    return shape + n * xbar, rate + n


@mistake(gamma_exponential_posterior)
def mean_for_total(n, xbar, shape, rate):
    """The exponent of the likelihood holds the total of the waits, and you use only their mean."""
    return shape + n, rate + xbar


@mistake(gamma_exponential_posterior)
def prior_rate_as_scale(n, xbar, shape, rate):
    """You invert the prior's second parameter as if it were a scale. It is already a rate."""
    return shape + n, 1 / rate + n * xbar


@mistake(gamma_exponential_posterior)
def scale_returned(n, xbar, shape, rate):
    """Your second number is the scale, as SciPy would want it. The rate is its reciprocal."""
    return shape + n, 1 / (rate + n * xbar)


@mistake(gamma_exponential_posterior)
def power_for_shape(n, xbar, shape, rate):
    """Your first number is the power of λ. In a Gamma density that is one less than the shape."""
    return shape + n - 1, rate + n * xbar


def _first_n(prior, one_wait, vanished=lambda product: not product.any()):
    return bisect_left(range(1000), True, key=lambda n: vanished(prior * one_wait**n))


def _factors(xbar, shape, rate, grid):
    return gamma_density(grid, shape, rate), grid * np.exp(-grid * xbar)


@fair(first_underflow)
def order_cannot_matter(xbar, shape, rate, grid):
    # Rounding a tiny factor changes it by under a factor of 2, so demand that much room each side.
    n = first_underflow(xbar, shape, rate, grid)
    log_prior, log_wait = np.log2(_factors(xbar, shape, rate, grid))
    log_kernel = log_prior - np.log2(rate**shape / math.gamma(shape))
    smallest_factor = (n - 1) * log_wait + np.minimum(0, np.minimum(log_prior, log_kernel))
    return smallest_factor.max() > -1074 and (log_prior + n * log_wait).max() < -1076


@mistake(first_underflow)
def any_point_underflows(xbar, shape, rate, grid):
    """You stop when the first grid point reaches zero. That is harmless, far out in a tail. The
    method fails only when every point has."""
    return _first_n(*_factors(xbar, shape, rate, grid), lambda product: not product.all())


@mistake(first_underflow)
def likelihood_alone(xbar, shape, rate, grid):
    """This is where the likelihood underflows by itself. The prior is a factor too."""
    return _first_n(1, grid * np.exp(-grid * xbar))


@mistake(first_underflow)
def last_survivor(xbar, shape, rate, grid):
    """This is the last n at which something is still above zero, one before the n asked for."""
    return first_underflow(xbar, shape, rate, grid) - 1


@mistake(first_underflow)
def prior_constant_dropped(xbar, shape, rate, grid):
    """You leave out the Gamma density's constant. It cancels in a posterior, but it changes the
    size of the product, and so the point at which that underflows."""
    return _first_n(grid ** (shape - 1) * np.exp(-rate * grid), grid * np.exp(-grid * xbar))


@mistake(first_underflow)
def rate_passed_as_scale(xbar, shape, rate, grid):
    """Your prior uses the rate as a scale. SciPy's scale is the reciprocal of the rate."""
    return first_underflow(xbar, shape, 1 / rate, grid)


@mistake(normalize_log_weights)
def not_shifted(log_weights):
    """You exponentiate the logs as they are, so extreme ones all become 0 or infinity, and the
    division gives NaN. Shift them into a safe range first."""
    return np.exp(log_weights) / np.exp(log_weights).sum()


@mistake(normalize_log_weights)
def shifted_by_smallest(log_weights):
    """You shift by the smallest log weight, which can make the others overflow. It is the largest
    weight that has to stay in range."""
    weights = np.exp(log_weights - log_weights.min())
    return weights / weights.sum()


@mistake(normalize_log_weights)
def peak_of_one(log_weights):
    """Your largest weight is 1. The shift makes the weights safe, but they must still be rescaled
    to sum to 1."""
    return np.exp(log_weights - log_weights.max())


@mistake(normalize_log_weights)
def logs_rescaled(log_weights):
    """You rescale the logs themselves. Probabilities are proportional to their exponentials."""
    return log_weights / log_weights.sum()


@mistake(grid_posterior)
def prior_dropped(log_prior, log_likelihood, grid):
    """The prior has no effect on your weights: they are the normalized likelihood."""
    return normalize_log_weights(log_likelihood(grid))


@mistake(grid_posterior)
def logs_multiplied(log_prior, log_likelihood, grid):
    """You multiply the two logs. The log of a product is the sum of the logs."""
    return normalize_log_weights(log_prior(grid) * log_likelihood(grid))


@mistake(grid_posterior)
def density_added_to_log(log_prior, log_likelihood, grid):
    """You add the prior's density to the log-likelihood. Both must be on the log scale."""
    return normalize_log_weights(np.exp(log_prior(grid)) + log_likelihood(grid))


@mistake(grid_posterior)
def leaves_logs_too_soon(log_prior, log_likelihood, grid):
    """You exponentiate before shifting, so with a lot of data every point underflows to zero."""
    product = np.exp(log_prior(grid) + log_likelihood(grid))
    return product / product.sum()


@mistake(grid_posterior)
def density_for_weights(log_prior, log_likelihood, grid):
    """Yours is a density: its sum times the grid step is 1. The weights should sum to 1 as they
    are."""
    return grid_posterior(log_prior, log_likelihood, grid) / (grid[1] - grid[0])


@fair(grid_summary)
def one_clear_peak(grid, weights, level):
    second, first = np.sort(weights)[-2:]
    return first - second > 1e-6


@mistake(grid_summary)
def index_for_mode(grid, weights, level):
    """Your mode is the position of the largest weight. It should be the grid's value there."""
    mean, _, lower, upper = grid_summary(grid, weights, level)
    return mean, np.argmax(weights), lower, upper


@mistake(grid_summary)
def height_for_mode(grid, weights, level):
    """Your mode is the largest weight itself. It should be the grid point that carries it."""
    mean, _, lower, upper = grid_summary(grid, weights, level)
    return mean, weights.max(), lower, upper


@mistake(grid_summary)
def unweighted_mean(grid, weights, level):
    """Your mean is the middle of the grid. Each point should count in proportion to its weight."""
    return grid.mean(), *grid_summary(grid, weights, level)[1:]


@mistake(grid_summary)
def tails_not_halved(grid, weights, level):
    """You leave 1 - level in each tail. That amount is shared between the two."""
    return grid_summary(grid, weights, 2 * level - 1)


@mistake(grid_summary)
def level_ignored(grid, weights, level):
    """Your interval always holds 95%, whatever level is asked for."""
    return grid_summary(grid, weights, 0.95)


@mistake(grid_summary)
def normal_interval(grid, weights, level):
    """Your interval is symmetric about the mean, as for a normal distribution. A skewed posterior
    needs its own quantiles."""
    mean, mode, _, _ = grid_summary(grid, weights, level)
    reach = special.ndtri((1 + level) / 2) * _spread(grid, weights)
    return mean, mode, mean - reach, mean + reach


def _spread(grid, weights):
    return np.sqrt((grid - grid @ weights) ** 2 @ weights)


def _verdict(narrow, grid, spread):
    if narrow:
        return "too_narrow"
    return "too_coarse" if grid[1] - grid[0] > spread else "ok"


def _heavy_ends(weights):
    return weights[[0, -1]] > 1e-6 * weights.max()


@fair(diagnose_grid)
def clear_of_both_limits(grid, weights):
    ends = max(weights[0], weights[-1]) / weights.max() / 1e-6
    step = (grid[1] - grid[0]) / _spread(grid, weights)
    return abs(ends - 1) > 0.1 and abs(step - 1) > 0.1


@route(diagnose_grid)
def by_summary_mean(grid, weights):
    mean = grid_summary(grid, weights, 0.95)[0]
    return _verdict(_heavy_ends(weights).any(), grid, np.sqrt((grid - mean) ** 2 @ weights))


@mistake(diagnose_grid)
def variance_for_sd(grid, weights):
    """You compare the step with the variance. Only the standard deviation is in the same units."""
    return _verdict(_heavy_ends(weights).any(), grid, _spread(grid, weights) ** 2)


@mistake(diagnose_grid)
def never_too_coarse(grid, weights):
    """You never find a grid too coarse. The standard deviation to use is the posterior's, with the
    weights, not that of the bare grid points."""
    return _verdict(_heavy_ends(weights).any(), grid, grid.std())


@mistake(diagnose_grid)
def needs_both_ends(grid, weights):
    """You call a grid too narrow only if both ends are heavy. One tail cut off is enough."""
    return _verdict(_heavy_ends(weights).all(), grid, _spread(grid, weights))


@mistake(diagnose_grid)
def upper_end_only(grid, weights):
    """You look only at the last weight. The lower tail can be cut off as well."""
    return _verdict(_heavy_ends(weights)[1], grid, _spread(grid, weights))


@mistake(diagnose_grid)
def limit_not_relative(grid, weights):
    """You compare the end weights with 1e-6 itself. All weights shrink as a grid gets finer, so
    the limit is relative to the largest."""
    return _verdict(weights[[0, -1]].max() > 1e-6, grid, _spread(grid, weights))


@mistake(diagnose_grid)
def coarseness_first(grid, weights):
    """You test the step before the ends. If a tail is cut off the standard deviation can't be
    trusted, so too_narrow comes first."""
    by_step = _verdict(False, grid, _spread(grid, weights))
    return diagnose_grid(grid, weights) if by_step == "ok" else by_step


waits_shape_formula = Answer(
    "shape + n",
    power_for_shape=("shape + n - 1", "That is the power of λ, which is one less than the shape."),
    poisson_update=("shape + n * xbar", "Each wait brings one factor of λ, however long it was."),
)

waits_rate_formula = Answer(
    "rate + n * xbar",
    mean_for_total=("rate + xbar", "The exponent holds the total of the waits, not their mean."),
    poisson_update=("rate + n", "That is for Poisson counts. Here λ multiplies the time waited."),
    scale_returned=("1 / (rate + n * xbar)", "That is the scale, the reciprocal of the rate."),
)


def exact_rate_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate):
    a, b = gamma_exponential_posterior(wait_count, mean_wait, calls_prior_shape, calls_prior_rate)
    return Answer(
        np.array([a, a - 1, *special.gammaincinv(a, [0.025, 0.975])]) / b,
        tails_not_halved=(
            np.array([a, a - 1, *special.gammaincinv(a, [0.05, 0.95])]) / b,
            "That interval leaves 5% in each tail, so it holds only 90%.",
        ),
    )


def waits_to_underflow(mean_wait, calls_prior_shape, calls_prior_rate, good_range):
    grid = np.linspace(*good_range, 500)
    misprint = (
        20,
        "The textbook says about 20, but it is wrong here. At n = 20 the largest product is near"
        " 1e-17. That is too small to add to 1, but a float holds far smaller numbers.",
    )
    classic = (mean_wait, calls_prior_shape, calls_prior_rate) == (2.3, 2, 0.5)
    return Answer(
        first_underflow(mean_wait, calls_prior_shape, calls_prior_rate, grid),
        **({"textbook_misprint": misprint} if classic else {}),
    )


why_naive_fails = Answer(
    "Every product has been rounded to zero, so normalizing divides zero by zero.",
    blames_overflow=(
        "The sum of the products has grown to infinity, so dividing by it is undefined.",
        "Each wait multiplies the product by a number below 1 here. It shrinks and can't overflow.",
    ),
    blames_the_model=(
        "So much data is impossible under the model, so no posterior exists at all.",
        "The exact posterior exists for every n. Only the arithmetic has failed.",
    ),
    blames_the_step=(
        "The posterior has become narrower than one step, so it misses every grid point.",
        "It still spans many steps. It is the products' common size that a float can't hold.",
    ),
)


def _own_posterior(n, xbar, shape, rate, ends):
    grid = np.linspace(*ends, 500)
    weights = grid_posterior(
        lambda t: (shape - 1) * np.log(t) - rate * t, lambda t: n * np.log(t) - n * xbar * t, grid
    )
    return grid, weights


def _own_summary(*model):
    return list(grid_summary(*_own_posterior(*model), 0.95))


@fair("numbers")
def ranges_show_their_faults(
    wait_count, mean_wait, calls_prior_shape, calls_prior_rate, good_range, cut_range, wide_range
):
    model = wait_count, mean_wait, calls_prior_shape, calls_prior_rate
    grids = [_own_posterior(*model, ends) for ends in (good_range, cut_range, wide_range)]
    good, _, wide = (np.array(grid_summary(*grid, 0.95)) for grid in grids)
    return (
        [diagnose_grid(*grid) for grid in grids] == ["ok", "too_narrow", "too_coarse"]
        and good[1] < cut_range[1] - 0.01
        and good[3] > cut_range[1] + 0.01
        and np.abs(wide - good)[:2].min() > 0.01
    )


def good_grid_centre(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, good_range):
    return _own_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, good_range)[:2]


def good_grid_interval(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, good_range):
    return _own_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, good_range)[2:]


def cut_grid_centre(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, cut_range):
    return _own_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, cut_range)[:2]


def cut_grid_interval(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, cut_range):
    return _own_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, cut_range)[2:]


def wide_grid_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, wide_range):
    return _own_summary(wait_count, mean_wait, calls_prior_shape, calls_prior_rate, wide_range)


cut_grid_effect = Answer(
    "The mean and the upper end are too low, while the mode has hardly moved.",
    normalizing_repairs=(
        "Nothing has moved beyond rounding, since the weights still sum to 1.",
        "Normalizing hides the loss: it hands the missing tail's weight to the points that remain.",
    ),
    mode_moves=(
        "The mode and the upper end are too low, while the mean has hardly moved.",
        "The peak is still inside the range. It is the mean that depends on the missing tail.",
    ),
    interval_widens=(
        "The interval is too wide, while the mean and the mode have hardly moved.",
        "Cutting off a tail makes the posterior look more certain, not less.",
    ),
)

wide_grid_effect = Answer(
    "All four are unreliable, since just a few grid points carry nearly all the weight.",
    wider_is_safe=(
        "All four are reliable, since the range now holds practically the whole posterior.",
        "Covering the posterior is not enough. There must also be many points inside it.",
    ),
    mean_survives=(
        "Only the mode and the interval are off, since the mean averages over all the points.",
        "That holds while the step is below about one standard deviation, and yours is far above.",
    ),
    pulled_to_middle=(
        "All four are far too high, since the many large values of λ pull them upwards.",
        "Those points have practically no weight, so they pull on nothing.",
    ),
)
