r"""The worked figures use the classic numbers: $n = 20$, $\mu = 3$ and $\sigma^2 = 1$.

## normal_map_formula, map_normal
Up to a constant, minus the log posterior is

$$\frac{1}{2 \sigma^2} \sum_i (x_i - \mu)^2 + \frac{\mu^2}{2 \tau^2}$$

Its derivative is zero when $n (\bar{x} - \mu) / \sigma^2 = \mu / \tau^2$, so the MAP is

$$\hat{\mu} = \frac{n \bar{x}}{n + \sigma^2 / \tau^2}$$

## tight_prior_limit
As $\tau^2 \to 0$ the prior becomes certain that $\mu$ is 0, and no amount of data moves the
estimate from there.

## loose_prior_limit
As $\tau^2 \to \infty$ the prior becomes flat, so the peak of the posterior is the peak of the
likelihood, $\bar{x}$.

## offset_maps
The MAP depends on the readings only through their count and their mean, so any array with those
will do. Work it out once for each prior variance.

## ridge_minimizer_formula
The derivative of $\sum_i (x_i - \mu)^2 + \lambda \mu^2$ is $-2 n (\bar{x} - \mu) + 2 \lambda \mu$,
which is zero at $\mu = n \bar{x} / (n + \lambda)$.

## ridge_penalty
Multiplying minus the log posterior by $2 \sigma^2$ doesn't move its minimum, and gives the residual
sum of squares plus $\lambda \mu^2$ with $\lambda = \sigma^2 / \tau^2$. The value of $\lambda$
depends on what stands beside it: next to the negative log-likelihood it would be $1 / (2 \tau^2)$.

## ridge_map
The gradient of the ridge objective is zero when $(X^T X + \lambda I) \beta = X^T y$. For
$\lambda > 0$ that matrix is positive definite, so there is one solution even with more columns than
rows.

## simulate_mse
Draw `reps` samples of $n$ readings, with the root of $\sigma^2$ as their standard deviation. Work
out both estimates for each sample, and average their squared distances from the true $\mu$.

## offset_map_mses
The MAP is a multiple $c \bar{x}$ of the sample mean. Its error is
$c (\bar{x} - \mu) - (1 - c) \mu$, and the first term averages to 0, so the mean square is

$$(1 - c)^2 \mu^2 + c^2 \, \frac{\sigma^2}{n}$$

The classic prior variances 0.1, 0.5, 1, 5 and 50 give 1.0222, 0.1157, 0.0658, 0.049897 and
0.049909.

## bias_variance_trade
Shrinking towards 0 adds bias and removes variance. A tight prior in the wrong place is very costly.
A little shrinkage helps, because the variance falls in proportion to the shrinkage while the
squared bias grows only with its square. The best choice is $\tau^2 = \mu^2$, if only you knew it.

## plot_estimates
Put every estimate at height 0, with its value on the x axis and its own entry in the legend.
"""

import numpy as np

from bayeslab import Answer, Law, expects, fair, mistake


def map_normal(x, sigma2, tau2):
    return np.sum(x) / (len(x) + sigma2 / tau2)


def ridge_penalty(sigma2, tau2):
    return sigma2 / tau2


def ridge_map(X, y, sigma2, tau2):
    penalty = ridge_penalty(sigma2, tau2) * np.eye(X.shape[1])
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def shrink_factor(n, sigma2, tau2):
    """The MAP is a multiple of the sample mean, so a mean of 1 gives the multiple."""
    return map_normal(np.ones(n), sigma2, tau2)


def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    mles = rng.normal(mu, np.sqrt(sigma2), size=(reps, n)).mean(axis=1)
    maps = shrink_factor(n, sigma2, tau2) * mles
    return np.mean((mles - mu) ** 2), np.mean((maps - mu) ** 2)


def plot_estimates(x, sigma2, tau2_values, true_mu):
    import matplotlib.pyplot as plt

    plt.scatter(np.mean(x), 0, marker="s", label="MLE")
    for tau2 in tau2_values:
        plt.scatter(map_normal(x, sigma2, tau2), 0, label=f"MAP, τ² = {tau2:g}")
    plt.axvline(true_mu, color="black", linestyle=":", label="true μ")
    plt.yticks([])
    plt.xlabel("μ")
    plt.legend()


@mistake(map_normal)
def variances_swapped(x, sigma2, tau2):
    """The two variances have changed places. A looser prior should shrink less, and noisier
    readings more."""
    return map_normal(x, tau2, sigma2)


@mistake(map_normal)
def sds_for_variances(x, sigma2, tau2):
    """You weigh the data and the prior by standard deviations. A Normal log density is divided by
    the variance."""
    return map_normal(x, sigma2**0.5, tau2**0.5)


@mistake(map_normal)
def variances_squared(x, sigma2, tau2):
    """You square sigma2 and tau2, which are variances already."""
    return map_normal(x, sigma2**2, tau2**2)


@mistake(map_normal)
def noise_ignored(x, sigma2, tau2):
    """The noise variance has no effect on your estimate. Noisier readings should count for less."""
    return map_normal(x, 1, tau2)


@mistake(map_normal)
def sample_size_dropped(x, sigma2, tau2):
    """You treat the sample mean as a single reading. A mean of n readings is n times as precise."""
    return np.mean(x) / (1 + sigma2 / tau2)


@mistake(map_normal)
def sample_mean(x, sigma2, tau2):
    """This is the MLE. The prior should pull it towards zero."""
    return np.mean(x)


@mistake(ridge_penalty)
def ratio_inverted(sigma2, tau2):
    """Your penalty grows as the prior loosens. A looser prior should penalize less."""
    return tau2 / sigma2


@mistake(ridge_penalty)
def ratio_of_sds(sigma2, tau2):
    """This is a ratio of standard deviations. The log densities hold the variances."""
    return (sigma2 / tau2) ** 0.5


@mistake(ridge_penalty)
def noise_dropped(sigma2, tau2):
    """The noise variance is missing. Clearing it from the sum of squares rescales the penalty."""
    return 1 / tau2


@mistake(ridge_penalty)
def penalty_for_log_likelihood(sigma2, tau2):
    """That penalty belongs beside the negative log-likelihood. Here it stands beside the bare sum
    of squares, so the whole objective has been rescaled."""
    return 1 / (2 * tau2)


@mistake(ridge_penalty)
def stray_half(sigma2, tau2):
    """Your penalty is half the size. The prior and the likelihood both have a factor of one half,
    and it cancels."""
    return sigma2 / (2 * tau2)


@mistake(ridge_map)
def least_squares(X, y, sigma2, tau2):
    """These are the least-squares coefficients, with no penalty and so no prior."""
    return np.linalg.pinv(X) @ y


@mistake(ridge_map)
def penalty_on_every_entry(X, y, sigma2, tau2):
    """You add λ to every entry of the matrix. Each coefficient is penalized by itself, so only the
    diagonal changes."""
    return np.linalg.solve(X.T @ X + sigma2 / tau2, X.T @ y)


@mistake(ridge_map)
def columns_fitted_alone(X, y, sigma2, tau2):
    """You fit each column as if the others weren't there. Correlated columns must be solved for
    together."""
    return X.T @ y / ((X**2).sum(axis=0) + sigma2 / tau2)


@mistake(ridge_map)
def mean_of_squares(X, y, sigma2, tau2):
    """Your penalty is n times too strong, as if it stood beside the mean squared residual. The
    objective has their sum."""
    return ridge_map(X, y, len(y) * sigma2, tau2)


@mistake(ridge_map)
def intercept_fitted(X, y, sigma2, tau2):
    """You centre the data or fit an intercept, as some libraries do by default. This model has
    none."""
    return ridge_map(X - X.mean(axis=0), y - y.mean(), sigma2, tau2)


@expects(simulate_mse)
def chi_squared_laws(mu, sigma2, tau2, n, reps):
    from scipy import stats

    factor = shrink_factor(n, sigma2, tau2)
    variance = factor**2 * sigma2 / n
    noncentrality = reps * ((1 - factor) * mu) ** 2 / variance
    map_law = stats.ncx2(reps, noncentrality) if noncentrality else stats.chi2(reps)
    return [Law(stats.chi2(reps), scale=sigma2 / n / reps), Law(map_law, scale=variance / reps)]


def _errors(mu, sigma2, tau2, n, reps, rng):
    mles = rng.normal(mu, np.sqrt(sigma2 / n), reps)
    return np.array([mles - mu, shrink_factor(n, sigma2, tau2) * mles - mu])


@mistake(simulate_mse)
def variance_as_sd(mu, sigma2, tau2, n, reps, rng):
    """Your readings are drawn with sigma2 as their standard deviation. It is their variance."""
    mles = rng.normal(mu, sigma2 / np.sqrt(n), reps)
    return np.mean((mles - mu) ** 2), np.mean((shrink_factor(n, sigma2, tau2) * mles - mu) ** 2)


@mistake(simulate_mse)
def bias_left_out(mu, sigma2, tau2, n, reps, rng):
    """You measure each estimator's spread about its own average. The error is measured from the
    true mu, so that bias counts too."""
    return _errors(mu, sigma2, tau2, n, reps, rng).var(axis=1)


@mistake(simulate_mse)
def averaged_before_squaring(mu, sigma2, tau2, n, reps, rng):
    """You average the errors and then square, which lets them cancel and leaves only the bias."""
    return _errors(mu, sigma2, tau2, n, reps, rng).mean(axis=1) ** 2


@mistake(simulate_mse)
def root_taken(mu, sigma2, tau2, n, reps, rng):
    """These are on the scale of the errors, like a root mean square. The MSE stays squared."""
    return np.sqrt((_errors(mu, sigma2, tau2, n, reps, rng) ** 2).mean(axis=1))


@mistake(simulate_mse)
def truth_drawn_from_prior(mu, sigma2, tau2, n, reps, rng):
    """You draw a new true mean from the prior for each data set. It should stay fixed at mu."""
    truths = rng.normal(0, np.sqrt(tau2), reps)
    return (_errors(truths, sigma2, tau2, n, reps, rng) ** 2).mean(axis=1)


@expects(plot_estimates)
def estimates_and_truth(x, sigma2, tau2_values, true_mu):
    return {"marks": [np.mean(x), *(map_normal(x, sigma2, t) for t in tau2_values), true_mu]}


@fair(plot_estimates)
def marks_stand_apart(x, sigma2, tau2_values, true_mu):
    marks = estimates_and_truth(x, sigma2, tau2_values, true_mu)["marks"]
    return np.diff(np.sort(marks)).min() > 0.15 and np.abs(x - true_mu).min() > 0.05


@mistake(plot_estimates)
def variances_marked(x, sigma2, tau2_values, true_mu):
    """You mark the prior variances themselves. Mark the estimate that each one leads to."""
    return {"marks": [np.mean(x), *tau2_values, true_mu]}


normal_map_formula = Answer(
    "n * xbar / (n + sigma2 / tau2)",
    variances_swapped=(
        "n * xbar / (n + tau2 / sigma2)",
        "In that formula a looser prior shrinks more. It should shrink less.",
    ),
    sample_size_dropped=(
        "xbar / (1 + sigma2 / tau2)",
        "That is for a single reading. The likelihood has n terms.",
    ),
    variances_squared=(
        "n * xbar / (n + sigma2^2 / tau2^2)",
        "The symbols sigma2 and tau2 are variances already.",
    ),
)

tight_prior_limit = Answer(
    "0", limits_swapped=("xbar", "A tiny prior variance is a very firm belief, not a vague one.")
)

loose_prior_limit = Answer(
    "xbar", limits_swapped=("0", "A huge prior variance is a very vague belief, not a firm one.")
)

ridge_minimizer_formula = Answer(
    "n * xbar / (n + lam)",
    mean_of_squares=("xbar / (1 + lam)", "The objective has the sum of n squares, not their mean."),
    stray_two=(
        "n * xbar / (n + 2 * lam)",
        "Both terms are squares, so both derivatives have a factor of 2.",
    ),
)


def offset_maps(reading_count, reading_mean, reading_variance, offset_prior_variances):
    x = np.full(reading_count, reading_mean)
    return Answer(
        [map_normal(x, reading_variance, tau2) for tau2 in offset_prior_variances],
        sample_size_dropped=(
            sample_size_dropped(x, reading_variance, offset_prior_variances),
            "That treats the mean of all your readings as a single reading.",
        ),
    )


def offset_map_mses(reading_count, reading_variance, offset_prior_variances, true_offset):
    factors = shrink_factor(reading_count, reading_variance, offset_prior_variances)
    squared_bias = ((1 - factors) * true_offset) ** 2
    mle_variance = reading_variance / reading_count
    return Answer(
        squared_bias + factors**2 * mle_variance,
        bias_left_out=(factors**2 * mle_variance, "Those are the variances. The bias counts too."),
        variance_left_out=(squared_bias, "Those are the squared biases. The variance counts too."),
        variance_not_shrunk=(
            squared_bias + mle_variance,
            "That uses the MLE's variance. Shrinking an estimate shrinks its variance as well.",
        ),
        factor_not_squared=(
            squared_bias + factors * mle_variance,
            "Multiplying an estimate by a constant multiplies its variance by the square.",
        ),
    )


bias_variance_trade = Answer(
    "It has more bias and less variance, so its MSE may be lower or higher.",
    map_always_wins=(
        "It has more bias and less variance, and its MSE is lower for every prior.",
        "A tight prior far from the truth adds much more squared bias than it saves in variance.",
    ),
    unbiased_always_wins=(
        "It has more bias and the same variance, so its MSE is always higher.",
        "Shrinking also reduces the variance, and under a loose prior that outweighs the bias.",
    ),
    trade_reversed=(
        "It has less bias and more variance, so its MSE may be lower or higher.",
        "The MLE has no bias to reduce. Pulling it towards zero adds bias and steadies it.",
    ),
)
