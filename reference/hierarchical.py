r"""A hierarchical model learns how alike the groups are, and pools them by that much.

## school_weight_formula

A Normal update weights each source by its precision. That of $y_j$ is $1 / \sigma_j^2$ and that of
the prior is $1 / \tau^2$, so the share of $y_j$ is $\tau^2 / (\tau^2 + \sigma_j^2)$. The noisiest
schools are pulled furthest towards $\mu$.

## theta_conditional

As functions of $\theta_j$, the prior and the likelihood are Normal kernels, so their precisions
add: $1 / \sigma_j^2 + 1 / \tau^2$. The variance is 1 over that, and the mean weights $y_j$ and
$\mu$ by their shares of it.

## plot_pooling

As $\tau$ falls to 0 every line meets at $\mu$, which is complete pooling. As it grows each line
tends to its own $y_j$, which is no pooling. Lines can cross: a high but noisy estimate may end up
below a lower, more precise one.

## mu_conditional

The $J$ effects are observations of $\mu$ with the precision $1 / \tau^2$ each, and the prior adds
$1 / 25$ at a mean of 0. So the precision is $J / \tau^2 + 1 / 25$, and the mean is
$\sum_j \theta_j / \tau^2$ divided by it.

## log_tau_ratio

With $\tau = e^u$, the log density of $u$ is, up to a constant,
$-\log(1 + \tau^2 / 25) - J u - \sum_j (\theta_j - \mu)^2 / (2 \tau^2) + u$. The terms are the
prior, the $J$ Normal densities with their factors $1 / \tau$, and the Jacobian. Without the last,
the prior is in effect divided by $\tau$, and has infinite mass near 0.

## sample_schools

Each update leaves the posterior unchanged, and so does a sweep of them. Arrays let this solution
run many chains side by side, at nearly the cost of one. It records the state after every fourth
sweep whether or not $\tau$ has moved, since the repeats are part of the sample.

## coaching_mean, coaching_spread, best_school_effect

Average the draws. To check them, integrate out the $\theta_j$ and then $\mu$, which are all Normal
given $\tau$, and put a grid on $\tau$ alone.

## best_school_effect

The data can't rule out $\tau = 0$, so the best school keeps only a small part of its lead.

## funnel_meaning

Given a small $\tau$, each $\theta_j$ is drawn within about $\tau$ of $\mu$, and $\mu$ within about
$\tau / \sqrt 8$ of their mean. Such tightly packed effects in turn keep $\tau$ small. The posterior
is a funnel, and one unknown at a time is a slow way through its neck.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, Density, expects, mistake

school_weight_formula = Answer(
    "tau^2 / (tau^2 + sigma^2)",
    weights_swapped=("sigma^2 / (tau^2 + sigma^2)", "A noisier school gets less weight, not more."),
    sds_for_variances=("tau / (tau + sigma)", "Precisions are 1 over variances, not over sds."),
)


def theta_conditional(y, sigma, mu, tau):
    precision = 1 / sigma**2 + 1 / tau**2
    return (y / sigma**2 + mu / tau**2) / precision, precision**-0.5


@mistake(theta_conditional)
def variances_returned(y, sigma, mu, tau):
    """Your second array holds variances. rng.normal will want their square roots."""
    means, sds = theta_conditional(y, sigma, mu, tau)
    return means, sds**2


@mistake(theta_conditional)
def sds_not_squared(y, sigma, mu, tau):
    """You treat sigma and tau as variances. They are standard deviations, so square them."""
    return theta_conditional(y, np.sqrt(sigma), mu, np.sqrt(tau))


@mistake(theta_conditional)
def weights_swapped(y, sigma, mu, tau):
    """Your noisiest schools keep the most of their own estimate. They should keep the least."""
    return theta_conditional(y, tau, mu, sigma)


@mistake(theta_conditional)
def shrunk_towards_zero(y, sigma, mu, tau):
    """You pull each school towards 0. The prior of theta is centred on mu."""
    return theta_conditional(y, sigma, 0, tau)


def plot_pooling(y, sigma, mu, taus):
    import matplotlib.pyplot as plt

    plt.plot(taus, [theta_conditional(y, sigma, mu, tau)[0] for tau in taus])
    plt.xlabel("tau")
    plt.ylabel("mean of theta")


@expects(plot_pooling)
def a_line_for_each_school(y, sigma, mu, taus):
    means = np.array([theta_conditional(y, sigma, mu, tau)[0] for tau in taus])
    return {"curves": [(taus, line) for line in means.T]}


@mistake(plot_pooling)
def weights_drawn(y, sigma, mu, taus):
    """You draw the weight on each school's estimate. Draw the mean that it leads to."""
    return a_line_for_each_school(np.ones_like(y), sigma, 0, taus)


def mu_conditional(theta, tau):
    theta = np.asarray(theta)
    precision = len(theta) / tau**2 + 1 / 25
    return theta.sum(axis=0) / tau**2 / precision, precision**-0.5


def _mu_given(theta, tau, prior_variance, count):
    precision = count / tau**2 + 1 / prior_variance
    return count * theta.mean(axis=0) / tau**2 / precision, precision**-0.5


@mistake(mu_conditional)
def variance_returned(theta, tau):
    """Your second number is the variance. Give its square root."""
    mean, sd = mu_conditional(theta, tau)
    return mean, sd**2


@mistake(mu_conditional)
def prior_left_out(theta, tau):
    """That is the conditional under a flat prior. Here mu has a Normal prior, with sd 5."""
    return _mu_given(theta, tau, np.inf, len(theta))


@mistake(mu_conditional)
def prior_variance_of_five(theta, tau):
    """You give mu's prior a variance of 5. That is its standard deviation."""
    return _mu_given(theta, tau, 5, len(theta))


@mistake(mu_conditional)
def one_effect_counted(theta, tau):
    """You count the mean of theta as one observation. Each effect adds its own precision."""
    return _mu_given(theta, tau, 25, 1)


def log_tau_density(u, theta, mu):
    theta = np.asarray(theta)
    tau = np.exp(u)
    effects = -len(theta) * u - ((theta - mu) ** 2).sum(axis=0) / (2 * tau**2)
    return effects - np.log1p((tau / 5) ** 2) + u


def log_tau_ratio(proposed, current, theta, mu):
    return log_tau_density(proposed, theta, mu) - log_tau_density(current, theta, mu)


@mistake(log_tau_ratio)
def no_jacobian(proposed, current, theta, mu):
    """That is the ratio of the densities of tau. Those of log(tau) have a further factor tau."""
    return log_tau_ratio(proposed, current, theta, mu) - (proposed - current)


@mistake(log_tau_ratio)
def normal_constants_dropped(proposed, current, theta, mu):
    """You leave out the 1 / tau of each Normal density. It is no constant when tau moves."""
    return log_tau_ratio(proposed, current, theta, mu) + len(theta) * (proposed - current)


@mistake(log_tau_ratio)
def half_cauchy_left_out(proposed, current, theta, mu):
    """You leave out the half-Cauchy prior of tau."""
    ratio = (25 + np.exp(2 * proposed)) / (25 + np.exp(2 * current))
    return log_tau_ratio(proposed, current, theta, mu) + np.log(ratio)


@mistake(log_tau_ratio)
def ratio_inverted(proposed, current, theta, mu):
    """Your sign is the wrong way round. The proposal's density belongs on top."""
    return log_tau_ratio(current, proposed, theta, mu)


def sample_schools(y, sigma, draws, rng):
    chains, warm_up, thin = 50, 200, 4
    y, sigma = y[:, None], sigma[:, None]  # a row for each school, and a column for each chain
    mu, u, kept = np.zeros(chains), np.ones(chains), []
    for _ in range(warm_up + thin * -(-draws // chains)):
        theta = rng.normal(*theta_conditional(y, sigma, mu, np.exp(u)))
        mu = rng.normal(*mu_conditional(theta, np.exp(u)))
        proposed = rng.normal(u, 0.6)
        accepted = np.log(rng.random(chains)) < log_tau_ratio(proposed, u, theta, mu)
        u = np.where(accepted, proposed, u)
        kept.append([mu, np.exp(u)])
    mu, tau = np.transpose(kept[warm_up::thin], (1, 2, 0))
    return {"mu": mu.ravel()[:draws], "tau": tau.ravel()[:draws]}


def _log_posterior(mu, tau, y, sigma):
    variances = sigma**2 + tau[:, None] ** 2
    fit = -(np.log(variances) + (y - mu[:, None]) ** 2 / variances).sum(axis=1) / 2
    return fit - mu**2 / 50 - np.log1p((tau / 5) ** 2)


@expects(sample_schools)
def posterior_of_schools(y, sigma, draws):
    return Density(
        lambda mu, tau: _log_posterior(mu, tau, y, sigma), mu=(-np.inf, np.inf), tau=(0, np.inf)
    )


_STEP = 0.01
_TAUS = np.exp(np.arange(-8, 7, _STEP))
_HALF_CAUCHY = -np.log1p((_TAUS / 5) ** 2)


def _given_tau(y, variances, mu_variance=25, tau_prior=_HALF_CAUCHY):
    """For each of _TAUS: its probability, and the mean and sd of mu."""
    precision = (1 / variances).sum(axis=1) + 1 / mu_variance
    mean = (y / variances).sum(axis=1) / precision
    misfit = (np.log(variances) + y**2 / variances).sum(axis=1) - precision * mean**2
    log_prior = np.log(_TAUS) + tau_prior
    return special.softmax(log_prior - (misfit + np.log(precision)) / 2), mean, precision**-0.5


def _exact_draws(y, variances, draws, rng, **priors):
    chances, mean, sd = _given_tau(y, variances, **priors)
    at = rng.choice(_TAUS.size, draws, p=chances)
    spread_in_cell = np.exp(_STEP * rng.uniform(-0.5, 0.5, draws))
    return {"mu": rng.normal(mean[at], sd[at]), "tau": _TAUS[at] * spread_in_cell}


def _variances(sigma):
    return sigma**2 + _TAUS[:, None] ** 2


def _walk(y, sigma, chains, steps, rng, jacobian=1):
    """Random walks on mu and log tau, as an array of shape (chains, steps, 2)."""
    here, height, states = np.ones((chains, 2)), -np.inf, []
    for jump in rng.normal(0, [5.5, 1.8], (steps, chains, 2)):
        mu, u = (here + jump).T
        found = _log_posterior(mu, np.exp(u), y, sigma) + jacobian * u
        moves = found > height - rng.exponential(size=chains)
        here, height = here + jump * moves[:, None], np.where(moves, found, height)
        states.append(here)
    return np.swapaxes(states, 0, 1)


def _by_name(states):
    return {"mu": states[..., 0], "tau": np.exp(states[..., 1])}


@mistake(sample_schools)
def jacobian_missing(y, sigma, draws, rng):
    """Your tau sinks towards 0, as it does in a walk on log(tau) without the Jacobian. The density
    of log(tau) is that of tau times tau."""
    return _by_name(_walk(y, sigma, 40, 2000 + draws // 40 + 1, rng, jacobian=0)[:, 2000:])


@mistake(sample_schools)
def rejections_dropped(y, sigma, draws, rng):
    """Your draws are too spread out, as they are when only accepted proposals are kept. After a
    rejection, record the old state again: the repeats give likely places their weight."""
    length = draws // 100 + 1
    walks = _walk(y, sigma, 100, 100 + 15 * length, rng)[:, 100:]
    moved = [walk[1:][np.diff(walk[:, 0]) != 0] for walk in walks]
    return _by_name(np.array([states[::3][:length] for states in moved]))


@mistake(sample_schools)
def variance_for_sd(y, sigma, draws, rng):
    """Your draws hardly feel the data, as when a variance is passed where a Normal wants its
    standard deviation."""
    return _exact_draws(y, _variances(sigma) ** 2, draws, rng)


@mistake(sample_schools)
def sigma_not_squared(y, sigma, draws, rng):
    """You trust the estimates far too much, as if sigma held variances. It holds standard
    deviations."""
    return _exact_draws(y, _variances(np.sqrt(sigma)), draws, rng)


@mistake(sample_schools)
def complete_pooling(y, sigma, draws, rng):
    """That is complete pooling: with tau at 0, every school has the same effect. Here tau is
    unknown, and has to be sampled too."""
    _, mean, sd = _given_tau(y, _variances(sigma))
    return {"mu": rng.normal(mean[0], sd[0], draws), "tau": np.zeros(draws)}


@mistake(sample_schools)
def mu_prior_too_tight(y, sigma, draws, rng):
    """Your mu is held too near 0, as if 5 were its prior's variance. It is the prior's sd."""
    return _exact_draws(y, _variances(sigma), draws, rng, mu_variance=5)


@mistake(sample_schools)
def mu_prior_left_out(y, sigma, draws, rng):
    """Your mu is not pulled towards 0 at all, as if its prior were flat."""
    return _exact_draws(y, _variances(sigma), draws, rng, mu_variance=np.inf)


@mistake(sample_schools)
def half_normal_prior(y, sigma, draws, rng):
    """Your tau has too light a tail, as if its prior were half-Normal. It is half-Cauchy."""
    return _exact_draws(y, _variances(sigma), draws, rng, tau_prior=-(_TAUS**2) / 50)


@mistake(sample_schools)
def theta_drawn_with_variance(y, sigma, draws, rng):
    """Your tau blows up, as it does when each theta is drawn with a variance where rng.normal
    wants a standard deviation."""
    y, sigma = y[:, None], sigma[:, None]
    mu, u, kept = np.zeros(100), np.full(100, 3.0), []
    for _ in range(100 + draws // 100 + 1):
        means, sds = theta_conditional(y, sigma, mu, np.exp(u))
        theta = rng.normal(means, sds**2)
        mu, proposed = rng.normal(*mu_conditional(theta, np.exp(u))), rng.normal(u, 0.6)
        u = np.where(np.log(rng.random(100)) < log_tau_ratio(proposed, u, theta, mu), proposed, u)
        kept.append([mu, u])
    return _by_name(np.transpose(kept[100:], (2, 0, 1)))


@mistake(sample_schools)
def log_tau_returned(y, sigma, draws, rng):
    """Those are draws of log(tau). Exponentiate them before you return them."""
    found = _exact_draws(y, _variances(sigma), draws, rng)
    return found | {"tau": np.log(found["tau"])}


def coaching_mean(school_y, school_sigma):
    chances, mean, _ = _given_tau(school_y, _variances(school_sigma))
    return Answer(
        chances @ mean,
        estimates_averaged=(
            np.average(school_y, weights=school_sigma**-2.0),
            "That is the pooled estimate from the data alone. The prior pulls mu towards 0.",
        ),
    )


def coaching_spread(school_y, school_sigma):
    chances, _, _ = _given_tau(school_y, _variances(school_sigma))
    return Answer(
        chances @ _TAUS,
        spread_of_estimates=(
            school_y.std(ddof=1),
            "That is the spread of the estimates, most of which is their own noise.",
        ),
    )


def best_school_effect(school_y, school_sigma):
    chances, mean, _ = _given_tau(school_y, _variances(school_sigma))
    best = school_y.argmax()
    return Answer(
        chances @ theta_conditional(school_y[best], school_sigma[best], mean, _TAUS)[0],
        no_pooling=(school_y[best], "That is its own estimate, with no pooling at all."),
    )


funnel_meaning = Answer(
    "The effects and their mean hold each other within about tau.",
    funnel_is_rejection=(
        "Most of the draws of the effects are then rejected as unlikely.",
        "A draw from a conditional is always kept. It is just very near the last one.",
    ),
    funnel_is_low_prior=(
        "The prior gives such values of tau hardly any weight.",
        "The half-Cauchy density is at its highest at 0.",
    ),
    funnel_is_rounding=(
        "Dividing by a small tau loses most of the digits to rounding.",
        "The arithmetic is accurate. It is the steps that are tiny.",
    ),
)
