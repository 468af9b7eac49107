r"""Each update multiplies two kernels of the same form, so their exponents add.

## beta_after_batches
A batch with $k$ successes in $n$ trials multiplies the kernel by $\theta^k (1 - \theta)^{n - k}$.
So it adds $k$ to the first parameter and $n - k$ to the second, and the rows are running totals.

## booking_parameters
Update your prior with each week in turn, and keep the last row. Beta(2, 2) with 3 of 10, 6 of 20
and 14 of 50 passes through Beta(5, 9) and Beta(11, 23) to Beta(25, 59).

## pooled_batches_choice
The batches' likelihoods multiply, and powers of one base add. So only the totals appear, and
neither the order of the batches nor their grouping matters.

## gamma_poisson_update
The factors $t_i^{y_i} / y_i!$ are free of $\lambda$, which leaves

$$\lambda^{a - 1} e^{-b \lambda} \prod_i \lambda^{y_i} e^{-\lambda t_i} = \lambda^{a
+ \sum y_i - 1} e^{-(b + \sum t_i) \lambda}$$

The posterior is Gamma$(a + \sum y_i, b + \sum t_i)$: the prior acts as $a$ events seen in an
exposure of $b$.

## poisson_rate_above
Update first, then take the posterior Gamma's area above the threshold. With `scipy.stats.gamma.sf`,
the scale is one over the posterior's rate.

## walk_in_rate_mean
A Gamma's mean is its shape over its rate. The classic prior and 3 events in one hour give Gamma(5,
2), with mean 2.5.

## normal_normal_update
Up to a constant, the log of prior times likelihood is

$$-\frac{\mu^2}{2} \left(\frac{1}{\tau^2} + \frac{n}{\sigma^2}\right)
+ \mu \left(\frac{\mu_0}{\tau^2} + \frac{\sum x_i}{\sigma^2}\right)$$

The first bracket is $1 / v$ and the second is $m / v$. Precisions add, and the mean is an average
weighted by precision.

## pressure_posterior_sd
The update returns a variance, so take its root. It depends on how many readings you took, and not
on what they were.

## dirichlet_posterior_mean
$\prod_j \theta_j^{a_j + c_j - 1}$ is the kernel of a Dirichlet with parameters $a_j + c_j$, whose
means are those parameters over their sum. A kind that was never seen keeps a positive mean.

## kernel_rate_mean
The power in a Gamma's kernel is one less than its shape. So $\lambda^p e^{-q \lambda}$ is
Gamma$(p + 1, q)$, with mean $(p + 1) / q$.

## geometric_mean_formula
The $n$ punctures give $\theta^n (1 - \theta)^{s - n}$, just as $n$ successes in $s$ trials would.
So the posterior is Beta$(a + n, b + s - n)$, with mean $(a + n) / (a + b + s)$.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, fair, mistake


def beta_after_batches(successes, trials, alpha, beta):
    steps = np.column_stack([successes, trials - successes])
    return np.vstack([[alpha, beta], steps]).cumsum(axis=0)


@mistake(beta_after_batches)
def trials_for_failures(successes, trials, alpha, beta):
    """The second parameter counts failures, and yours grows by every trial."""
    return beta_after_batches(successes, trials + successes, alpha, beta)


@mistake(beta_after_batches)
def successes_and_failures_swapped(successes, trials, alpha, beta):
    """Successes raise the power of theta, so they belong to the first parameter."""
    return beta_after_batches(trials - successes, trials, alpha, beta)


@mistake(beta_after_batches)
def prior_swapped(successes, trials, alpha, beta):
    """The prior's parameters have changed places: alpha goes with the successes."""
    return beta_after_batches(successes, trials, beta, alpha)


@mistake(beta_after_batches)
def earlier_batches_forgotten(successes, trials, alpha, beta):
    """Each batch starts again from the first prior. It should start from the latest posterior."""
    rows = np.column_stack([alpha + successes, beta + trials - successes])
    return np.vstack([[alpha, beta], rows])


@mistake(beta_after_batches)
def prior_row_missing(successes, trials, alpha, beta):
    """The updates are right, but the first row should be the prior, before any batch."""
    return beta_after_batches(successes, trials, alpha, beta)[1:]


def booking_parameters(bookings, quotes, booking_prior):
    a, b = beta_after_batches(bookings, quotes, *booking_prior)[-1]
    k, n = bookings.sum(), quotes.sum()
    return Answer(
        [a, b],
        prior_dropped=([k, n - k], "Those are the data's counts. The prior adds to them."),
        kernel_exponents=([a - 1, b - 1], "Those are the kernel's exponents, each 1 too small."),
        trials_for_failures=([a, b + k], "The second parameter gains only the quotes that failed."),
    )


pooled_batches_choice = Answer(
    "It is the same, as the likelihood depends only on the totals.",
    prior_counted_again=(
        "It is wider, as your updates count the prior once in every week.",
        "The first prior enters once. Later weeks start from a posterior and add only new data.",
    ),
    recent_data_weigh_more=(
        "It has another mean, as your updates favour the latest week.",
        "A booking adds 1 to the first parameter whichever week it came in.",
    ),
    needs_equal_batches=(
        "It differs, unless all the weeks had equally many quotes.",
        "The updates add counts, not proportions, so a large week already weighs more in both.",
    ),
)


def gamma_poisson_update(counts, exposures, shape, rate):
    return shape + np.sum(counts), rate + np.sum(exposures)


@mistake(gamma_poisson_update)
def exposure_ignored(counts, exposures, shape, rate):
    """You count each spell as one unit of time. A longer spell says more about the rate."""
    return shape + np.sum(counts), rate + len(counts)


@mistake(gamma_poisson_update)
def counts_and_exposures_swapped(counts, exposures, shape, rate):
    """Events raise the power of lambda, so they go to the shape. Time goes to the rate."""
    return gamma_poisson_update(exposures, counts, shape, rate)


@mistake(gamma_poisson_update)
def exponential_rule(counts, exposures, shape, rate):
    """That is the update for exponential waiting times. These data are counts of events."""
    return shape + len(counts), rate + np.sum(counts)


@mistake(gamma_poisson_update)
def mean_for_sum(counts, exposures, shape, rate):
    """Every event adds to the shape, so it gains the total count and not the average."""
    return shape + np.mean(counts), rate + np.sum(exposures)


@mistake(gamma_poisson_update)
def prior_rate_read_as_scale(counts, exposures, shape, rate):
    """The prior is already given by its rate, so it needs no inverting."""
    return gamma_poisson_update(counts, exposures, shape, 1 / rate)


@mistake(gamma_poisson_update)
def scale_returned(counts, exposures, shape, rate):
    """Your second number is the posterior's scale. Its rate is the reciprocal of that."""
    shape, rate = gamma_poisson_update(counts, exposures, shape, rate)
    return shape, 1 / rate


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    shape, rate = gamma_poisson_update(counts, exposures, shape, rate)
    # The same as stats.gamma.sf(threshold, shape, scale=1 / rate).
    return special.gammaincc(shape, rate * threshold)


@fair(poisson_rate_above)
def _tail_is_moderate(threshold, counts, exposures, shape, rate):
    return 0.02 < poisson_rate_above(threshold, counts, exposures, shape, rate) < 0.98


@mistake(poisson_rate_above)
def lower_tail(threshold, counts, exposures, shape, rate):
    """That is the probability that the rate is below the threshold."""
    return 1 - poisson_rate_above(threshold, counts, exposures, shape, rate)


@mistake(poisson_rate_above)
def rate_passed_as_scale(threshold, counts, exposures, shape, rate):
    """The posterior's rate is being used as a scale. The scale is 1 / rate."""
    shape, rate = gamma_poisson_update(counts, exposures, shape, rate)
    return special.gammaincc(shape, threshold / rate)


@mistake(poisson_rate_above)
def scale_passed_as_location(threshold, counts, exposures, shape, rate):
    """SciPy reads the argument after the shape as a shift, `loc`. Pass the scale by its name."""
    shape, rate = gamma_poisson_update(counts, exposures, shape, rate)
    return special.gammaincc(shape, max(threshold - 1 / rate, 0))


@mistake(poisson_rate_above)
def prior_tail(threshold, counts, exposures, shape, rate):
    """That is the probability under the prior. Update with the data first."""
    return special.gammaincc(shape, rate * threshold)


def walk_in_rate_mean(walk_ins, hours_watched, walk_in_prior):
    shape, rate = gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)
    return Answer(
        shape / rate,
        prior_dropped=(
            walk_ins.sum() / hours_watched.sum(),
            "That is the observed rate, which leaves out the prior.",
        ),
        rate_as_scale=(shape * rate, "The mean is shape times scale, and you used the rate."),
        mode_for_mean=((shape - 1) / rate, "That is the posterior's mode."),
    )


def normal_normal_update(x, sigma2, mu0, tau2):
    variance = 1 / (1 / tau2 + len(x) / sigma2)
    return variance * (mu0 / tau2 + np.sum(x) / sigma2), variance


@mistake(normal_normal_update)
def sample_size_dropped(x, sigma2, mu0, tau2):
    """You treat the average as one reading. An average of n readings is n times as precise."""
    return normal_normal_update([np.mean(x)], sigma2, mu0, tau2)


@mistake(normal_normal_update)
def variances_added(x, sigma2, mu0, tau2):
    """Data make you surer of mu. It is the precisions that add, not the variances."""
    return normal_normal_update(x, sigma2, mu0, tau2)[0], tau2 + sigma2 / len(x)


@mistake(normal_normal_update)
def prior_mean_dropped(x, sigma2, mu0, tau2):
    """Your mean is pulled towards 0. It should be pulled towards the prior's mean."""
    return normal_normal_update(x, sigma2, 0, tau2)


@mistake(normal_normal_update)
def variances_as_weights(x, sigma2, mu0, tau2):
    """Your mean leans towards the noisier source. Weight each source by its precision."""
    noise = sigma2 / len(x)
    mean = (noise * np.mean(x) + tau2 * mu0) / (noise + tau2)
    return mean, normal_normal_update(x, sigma2, mu0, tau2)[1]


@mistake(normal_normal_update)
def variances_squared(x, sigma2, mu0, tau2):
    """sigma2 and tau2 are variances already, and you square them again."""
    return normal_normal_update(x, sigma2**2, mu0, tau2**2)


@mistake(normal_normal_update)
def sd_returned(x, sigma2, mu0, tau2):
    """Your second number is the standard deviation, and the variance is asked for."""
    mean, variance = normal_normal_update(x, sigma2, mu0, tau2)
    return mean, np.sqrt(variance)


@mistake(normal_normal_update)
def precision_returned(x, sigma2, mu0, tau2):
    """Your second number is the precision. The variance is its reciprocal."""
    mean, variance = normal_normal_update(x, sigma2, mu0, tau2)
    return mean, 1 / variance


def pressure_posterior_sd(gauge_readings, gauge_variance, pressure_prior):
    _, variance = normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)
    return Answer(
        np.sqrt(variance),
        variance_for_sd=(variance, "That is the variance."),
        prior_dropped=(
            np.sqrt(gauge_variance / len(gauge_readings)),
            "That is the standard error of the average. The prior adds precision too.",
        ),
    )


def dirichlet_posterior_mean(counts, alphas):
    updated = alphas + counts
    return updated / updated.sum()


@mistake(dirichlet_posterior_mean)
def observed_shares(counts, alphas):
    """Those are the observed shares, which leave out the prior."""
    return counts / counts.sum()


@mistake(dirichlet_posterior_mean)
def dirichlet_mode(counts, alphas):
    """You normalize the kernel's exponents, which gives the mode. The mean uses the parameters."""
    return dirichlet_posterior_mean(counts, alphas - 1)


@mistake(dirichlet_posterior_mean)
def parameters_returned(counts, alphas):
    """Those are the posterior's parameters. The means are probabilities, and sum to 1."""
    return alphas + counts


@mistake(dirichlet_posterior_mean)
def prior_missing_from_total(counts, alphas):
    """Your means sum to more than 1, because the total leaves out the prior's pseudo-counts."""
    return (alphas + counts) / counts.sum()


def kernel_rate_mean(kernel_power, kernel_decay):
    return Answer(
        (kernel_power + 1) / kernel_decay,
        power_for_shape=(kernel_power / kernel_decay, "The power of lambda is not the shape."),
        rate_as_scale=(
            (kernel_power + 1) * kernel_decay,
            "The multiplier in the exponential is a rate, and you used it as a scale.",
        ),
    )


geometric_mean_formula = Answer(
    "(a + n) / (a + b + s)",
    tries_for_failures=("(a + n) / (a + b + n + s)", "Not every try failed: n of them held."),
    prior_dropped=("n / s", "That is the maximum likelihood estimate, without the prior."),
    roles_swapped=("(a + s) / (a + b + n)", "The successes number n, and the trials s."),
    mode_for_mean=("(a + n - 1) / (a + b + s - 2)", "That is the posterior's mode."),
)
