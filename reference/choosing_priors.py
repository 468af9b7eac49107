r"""
## beta_from_moments
Write $s = a + b$. Solving $v = m (1 - m) / (s + 1)$ gives $s = m (1 - m) / v - 1$, and then
$a = m s$ and $b = (1 - m) s$. A mean of 0.1 with a standard deviation of 0.025 gives Beta(14.3,
128.7): a statement that sounds modest weighs as much as 143 observations.

## expert_prior
Match the botanist's mean and standard deviation alone. The test tray is data, and has no place in
the prior.

## beta_from_quantiles
With $F$ the Beta's CDF, solve $F(\text{lower}) = (1 - \text{mass}) / 2$ and
$F(\text{upper}) = (1 + \text{mass}) / 2$. Searching over $\log a$ and $\log b$ keeps both positive.
Treating the Beta as a Normal gives a good start but a wrong answer, since it is skewed.

## log_odds_density
From $\theta = 1 / (1 + e^{-\phi})$ we get $d\theta / d\phi = \theta (1 - \theta)$. Multiplying the
Beta's density by that gives $\theta^a (1 - \theta)^b / B(a, b)$.

## jeffreys_poisson
The Poisson log-likelihood is $y \log r - r t$ plus a constant, and its second derivative is
$-y / r^2$. Since $E[y] = r t$, the information is $t / r$, with root $\sqrt{t / r}$. This prior has
no finite integral, but its posterior, Gamma$(y + 1/2, t)$, is proper.

## flat_prior_meaning
Half of a flat prior's mass lies between 1/4 and 3/4, which is log-odds between −1.1 and 1.1. The
other half is spread over all the rest of the line, so the log-odds have a bell around zero. No
prior is flat on every scale, so "flat" can't mean "knowing nothing".

## prior_predictive_tail
The count varies for two reasons: $\theta$ is unknown, and seeds are random given $\theta$. The
Beta-Binomial has both. Add up its probabilities from $k$ to $n$.

## expert_surprise
Use the botanist's prior as it was before the test, and count the observed number of sprouts in the
tail.

## simulate_prior_counts
Draw new log-odds for every count, turn them into a probability, and draw a Binomial. A Normal prior
with standard deviation 10 on the log-odds expects most trays to sprout completely or not at all,
which is a strong opinion and hardly a vague one.

## prior_sensitivity
Each prior gives the posterior Beta$(a + k, b + n - k)$. Take its area above the threshold.

## viable_chances
For 8 of 10, the flat prior, Jeffreys' prior and Beta(10, 10) give posterior means of 0.75, 0.773
and 0.6. The first two weigh two observations and one, so their areas above the viable rate nearly
agree. The third weighs twenty, and outvotes the ten seeds.
"""

import numpy as np
from scipy import optimize, special

from bayeslab import Answer, Law, expects, fair, mistake


def beta_from_moments(mean, sd):
    strength = mean * (1 - mean) / sd**2 - 1
    return mean * strength, (1 - mean) * strength


@mistake(beta_from_moments)
def strength_one_too_high(mean, sd):
    """The variance has a + b + 1 in its denominator, and you took all of that for a + b."""
    strength = mean * (1 - mean) / sd**2
    return mean * strength, (1 - mean) * strength


@mistake(beta_from_moments)
def sd_for_variance(mean, sd):
    """The equation is about the variance, and you put the standard deviation in its place."""
    return beta_from_moments(mean, sd**0.5)


@mistake(beta_from_moments)
def mode_matched(mean, sd):
    """Your Beta has its peak at the given value. A skewed Beta's mean lies elsewhere."""
    strength = sum(beta_from_moments(mean, sd))
    return 1 + mean * (strength - 2), 1 + (1 - mean) * (strength - 2)


def expert_prior(expert_mean, expert_sd, sprouted, sown):
    a, b = beta_from_moments(expert_mean, expert_sd)
    return Answer(
        [a, b],
        already_updated=(
            [a + sprouted, b + sown - sprouted],
            "That is the posterior. The prior knows nothing of the tray.",
        ),
    )


def beta_from_quantiles(lower, upper, mass):
    targets = np.array([1 - mass, 1 + mass]) / 2

    def misses(log_parameters):
        a, b = np.exp(log_parameters)
        return special.betaincinv(a, b, targets) - [lower, upper]

    start = beta_from_moments((lower + upper) / 2, (upper - lower) / 4)
    return tuple(np.exp(optimize.root(misses, np.log(start)).x))


@fair(beta_from_quantiles)
def parameters_in_stated_range(lower, upper, mass):
    return all(1.6 < value < 58 for value in beta_from_quantiles(lower, upper, mass))


@mistake(beta_from_quantiles)
def tails_not_halved(lower, upper, mass):
    """Each of your tails holds all the probability outside the interval. They should share it."""
    return beta_from_quantiles(lower, upper, 2 * mass - 1)


@mistake(beta_from_quantiles)
def normal_shortcut(lower, upper, mass):
    """You matched the moments of a Normal with this interval. A Beta is skewed, so that is only a
    starting point: its own tail probabilities must be right."""
    sd = (upper - lower) / (2 * special.ndtri((1 + mass) / 2))
    return beta_from_moments((lower + upper) / 2, sd)


def log_odds_density(phi, a, b):
    theta = special.expit(phi)
    density = theta ** (a - 1) * (1 - theta) ** (b - 1) / special.beta(a, b)
    return density * theta * (1 - theta)


def _slope(phi):
    return special.expit(phi) * special.expit(-phi)


@mistake(log_odds_density)
def no_jacobian(phi, a, b):
    """That is still a density per unit of theta. A unit of log-odds covers a different stretch of
    theta at each place, and the derivative accounts for it."""
    return log_odds_density(phi, a, b) / _slope(phi)


@mistake(log_odds_density)
def jacobian_inverted(phi, a, b):
    """Your derivative is upside down: you need the change in theta for each unit of log-odds."""
    return log_odds_density(phi, a, b) / _slope(phi) ** 2


jeffreys_poisson = Answer(
    "sqrt(t / r)",
    no_square_root=("t / r", "That is the information itself. The rule takes its square root."),
    area_dropped=("1 / sqrt(r)", "The shape is right, but the information also depends on t."),
    information_inverted=(
        "sqrt(r / t)",
        "That is the standard deviation of the estimate y / t. Information runs the other way.",
    ),
)

flat_prior_meaning = Answer(
    "Log-odds near zero are more plausible than those far from zero.",
    flat_everywhere=(
        "All values of the log-odds are just as plausible as one another.",
        "Flatness doesn't survive this change of scale: the derivative reshapes the density.",
    ),
    stretch_reversed=(
        "Log-odds far from zero are more plausible than those near zero.",
        "Thin slivers of theta near 0 and 1 are spread over endless log-odds, so they thin out.",
    ),
    says_nothing=(
        "Nothing, until the log-odds are given a prior of their own.",
        "The log-odds are a function of theta, so a prior on one fixes the prior on the other.",
    ),
)


def prior_predictive_tail(k, n, a, b):
    counts = np.arange(k, n + 1)
    log_ratios = special.betaln(a + counts, b + n - counts) - special.betaln(a, b)
    return np.sum(special.comb(n, counts) * np.exp(log_ratios))


@mistake(prior_predictive_tail)
def observed_count_left_out(k, n, a, b):
    """You found P(K > k). "At least k" includes k itself."""
    return prior_predictive_tail(k + 1, n, a, b)


@mistake(prior_predictive_tail)
def lower_tail(k, n, a, b):
    """You found P(K <= k), the tail on the other side."""
    return 1 - prior_predictive_tail(k + 1, n, a, b)


@mistake(prior_predictive_tail)
def prior_mean_plugged_in(k, n, a, b):
    """A binomial at the prior mean treats theta as known. Average over the whole prior."""
    return special.bdtrc(k - 1, n, a / (a + b))


@mistake(prior_predictive_tail)
def tail_of_theta(k, n, a, b):
    """That is the prior chance that theta exceeds k/n. The count also varies around n theta."""
    return 1 - special.betainc(a, b, k / n)


@mistake(prior_predictive_tail)
def data_used_twice(k, n, a, b):
    """You updated the prior with the count that it is meant to predict. Leave it as it was."""
    return prior_predictive_tail(k, n, a + k, b + n - k)


def expert_surprise(expert_mean, expert_sd, sprouted, sown):
    a, b = expert_prior(expert_mean, expert_sd, sprouted, sown).value
    return Answer(
        prior_predictive_tail(sprouted, sown, a, b),
        observed_count_left_out=(
            prior_predictive_tail(sprouted + 1, sown, a, b),
            "That is the chance of more sprouts than were seen. Include the count itself.",
        ),
    )


def simulate_prior_counts(n, mu, sd, size, rng):
    log_odds = rng.normal(mu, sd, size)
    return rng.binomial(n, special.expit(log_odds))


@expects(simulate_prior_counts)
def binomial_averaged_over_prior(n, mu, sd, size):
    z = np.linspace(-8, 8, 401)
    weights = special.softmax(-(z**2) / 2)
    counts = np.array([0, n // 6, n // 3, n // 2, 2 * n // 3, 5 * n // 6, n - 1])
    below = special.bdtr(counts[:, None], n, special.expit(mu + sd * z)) @ weights
    return Law.cuts(counts + 0.5, below, error=1e-8, name="the count")


@mistake(simulate_prior_counts)
def parameter_held_fixed(n, mu, sd, size, rng):
    """All your counts share the central log-odds mu. Each count needs its own draw of them."""
    return rng.binomial(n, special.expit(mu), size)


@mistake(simulate_prior_counts)
def variance_for_sd(n, mu, sd, size, rng):
    """Your log-odds are spread too widely: the Normal's scale is sd itself, not its square."""
    return simulate_prior_counts(n, mu, sd**2, size, rng)


@mistake(simulate_prior_counts)
def log_odds_reversed(n, mu, sd, size, rng):
    """You counted failures. Higher log-odds should make a success more likely."""
    return simulate_prior_counts(n, -mu, sd, size, rng)


def prior_sensitivity(k, n, priors, threshold):
    return [1 - special.betainc(a + k, b + n - k, threshold) for a, b in priors]


@mistake(prior_sensitivity)
def area_below_threshold(k, n, priors, threshold):
    """A CDF gives the probability below the threshold, and the question is about above it."""
    return 1 - np.array(prior_sensitivity(k, n, priors, threshold))


@mistake(prior_sensitivity)
def priors_not_updated(k, n, priors, threshold):
    """Those are the probabilities before the data. Update each prior first."""
    return prior_sensitivity(0, 0, priors, threshold)


@mistake(prior_sensitivity)
def trials_for_failures(k, n, priors, threshold):
    """The second parameter gains only the failures, and yours gains every trial."""
    return prior_sensitivity(k, n + k, priors, threshold)


def viable_chances(sprouted, sown, viable_rate):
    chances = prior_sensitivity(sprouted, sown, [(1, 1), (0.5, 0.5), (10, 10)], viable_rate)
    return Answer(
        list(chances),
        area_below_threshold=(
            [1 - chance for chance in chances],
            "Those are the chances that the batch falls short of the rate.",
        ),
    )
