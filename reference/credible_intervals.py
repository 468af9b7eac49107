r"""
## equal_tailed_interval
At level $L$, a share $1 - L$ of the posterior is left out, half on each side. So the ends are the
posterior's quantiles at $(1 - L) / 2$ and $(1 + L) / 2$.

## highest_density_interval
With posterior quantile function $Q$, every interval from $Q(t)$ to $Q(t + L)$ holds mass $L$.
Minimize its width over $t$ between 0 and $1 - L$. The width has slope
$1 / f(\text{upper}) - 1 / f(\text{lower})$, where $f$ is the density, so the shortest interval has
equal densities at its ends, or else touches 0 or 1.

## damage_interval
The damaged crates are the successes, the opened crates are the trials, and the flat prior is
Beta(1, 1).

## damage_shortest_width
Subtract the ends of the shortest interval. The posterior leans to one side, so it is narrower than
the equal-tailed one, and nearer to 0.

## no_damage_upper_formula
With no successes and a flat prior the density only falls, so the shortest interval starts at 0. The
mass below $u$ is $1 - (1 - u)^{n + 1}$, and setting that to $L$ gives
$u = 1 - (1 - L)^{1 / (n + 1)}$.

## wald_interval
Go $z$ estimated standard errors to each side of $\hat{p} = k / n$, where $z$ is the Normal quantile
at $(1 + L) / 2$. At $k = 0$ the interval shrinks to a point.

## wilson_interval
With $c = z^2 / n$ the equation is $(1 + c) \theta^2 - (2 \hat{p} + c) \theta + \hat{p}^2 = 0$,
whose roots are

$$\frac{\hat{p} + c / 2 \pm \sqrt{c \hat{p} (1 - \hat{p}) + c^2 / 4}}{1 + c}$$

Its centre is pulled towards one half, much as a posterior mean is. At $k = 0$ it keeps a positive
width.

## interval_coverages
There are only $n + 1$ possible samples. Build each one's interval, and add up the Binomial
probabilities of the counts whose intervals contain $\theta$.

## plot_coverage
Work out the three coverages at each $\theta$, and draw one line for each method. Coverage jumps
whenever $\theta$ crosses the end of an interval, which makes the curves jagged.

## inspection_coverages
Coverage depends on the number of crates, the level and the true rate, and not on what she found. At
$n = 20$, $\theta = 0.1$ and level 0.95, Wald covers 0.876 of the time and the flat prior's interval
0.957. Nearly all of Wald's misses are the samples with $k = 0$.

## credible_meaning_choice
A credible interval holds $\theta$ with probability $L$ given the data, the model and the prior. Its
coverage is therefore $L$ on average over the prior, but at any one $\theta$ it may be higher or
lower.
"""

import numpy as np
from scipy import optimize, special

from bayeslab import Answer, expects, fair, mistake


def posterior_quantile(probability, k, n, alpha, beta):
    # The same as stats.beta.ppf(probability, alpha + k, beta + n - k).
    return special.betaincinv(alpha + k, beta + n - k, probability)


def two_sided_z(level):
    # The same as stats.norm.ppf((1 + level) / 2).
    return special.ndtri((1 + level) / 2)


def equal_tailed_interval(k, n, alpha, beta, level):
    tail, model = (1 - level) / 2, (k, n, alpha, beta)
    return posterior_quantile(tail, *model), posterior_quantile(1 - tail, *model)


@mistake(equal_tailed_interval)
def tails_not_halved(k, n, alpha, beta, level):
    """Each of your tails holds 1 - level. The two should share that much between them."""
    return equal_tailed_interval(k, n, alpha, beta, 2 * level - 1)


@mistake(equal_tailed_interval)
def normal_approximation(k, n, alpha, beta, level):
    """Mean plus or minus z standard deviations suits a Normal. Use the Beta's own quantiles."""
    mean = (alpha + k) / (alpha + beta + n)
    margin = two_sided_z(level) * np.sqrt(mean * (1 - mean) / (alpha + beta + n + 1))
    return mean - margin, mean + margin


@mistake(equal_tailed_interval)
def trials_for_failures(k, n, alpha, beta, level):
    """The posterior's second parameter gains the failures, and yours gains every trial."""
    return equal_tailed_interval(k, n + k, alpha, beta, level)


@mistake(equal_tailed_interval)
def level_ignored(k, n, alpha, beta, level):
    """You always give the 95% interval, whatever level is asked for."""
    return equal_tailed_interval(k, n, alpha, beta, 0.95)


def highest_density_interval(k, n, alpha, beta, level):
    def ends(left_tail):
        return posterior_quantile([left_tail, left_tail + level], k, n, alpha, beta)

    def width(left_tail):
        lower, upper = ends(left_tail)
        return upper - lower

    return ends(optimize.minimize_scalar(width, bounds=(0, 1 - level), method="bounded").x)


@mistake(highest_density_interval)
def equal_tails_for_shortest(k, n, alpha, beta, level):
    """That is the equal-tailed interval. Sliding it towards the peak makes it shorter."""
    return equal_tailed_interval(k, n, alpha, beta, level)


@mistake(highest_density_interval)
def shortest_at_fixed_level(k, n, alpha, beta, level):
    """Your interval always holds 95% of the mass, whatever level is asked for."""
    return highest_density_interval(k, n, alpha, beta, 0.95)


@mistake(highest_density_interval)
def shortest_for_flat_prior(k, n, alpha, beta, level):
    """Your interval follows the likelihood alone, as if the prior were always flat."""
    return highest_density_interval(k, n, 1, 1, level)


def damage_interval(crates_damaged, crates_opened, report_level):
    k, n = crates_damaged, crates_opened
    return Answer(
        list(equal_tailed_interval(k, n, 1, 1, report_level)),
        tails_not_halved=(
            list(equal_tailed_interval(k, n, 1, 1, 2 * report_level - 1)),
            "Each of those tails holds all of 1 - level, and should hold half of it.",
        ),
        prior_dropped=(
            list(equal_tailed_interval(k, n, 0, 0, report_level)),
            "Even the flat prior adds 1 to each parameter of the Beta.",
        ),
    )


def damage_shortest_width(crates_damaged, crates_opened, report_level):
    model = crates_damaged, crates_opened, 1, 1, report_level
    lower, upper = highest_density_interval(*model)
    return Answer(
        upper - lower,
        equal_tailed_width=(
            np.ptp(equal_tailed_interval(*model)),
            "That is the width of the equal-tailed interval, and a shorter one exists.",
        ),
    )


no_damage_upper_formula = Answer(
    "1 - (1 - level)^(1 / (n + 1))",
    prior_dropped=("1 - (1 - level)^(1 / n)", "Integrating the density raises its power by 1."),
    tail_halved=(
        "1 - ((1 - level) / 2)^(1 / (n + 1))",
        "That ends the equal-tailed interval. Here all the mass left out lies above u.",
    ),
    level_for_tail=("1 - level^(1 / (n + 1))", "That puts the share level above u, not below it."),
)


def wald_interval(k, n, level):
    share = k / n
    margin = two_sided_z(level) * np.sqrt(share * (1 - share) / n)
    return share - margin, share + margin


@mistake(wald_interval)
def wald_one_sided_z(k, n, level):
    """Your z leaves 1 - level in each tail. The two tails should share that much."""
    return wald_interval(k, n, 2 * level - 1)


@mistake(wald_interval)
def wald_fixed_z(k, n, level):
    """Your z is always 1.96, which suits only the level 0.95."""
    return wald_interval(k, n, 0.95)


@mistake(wald_interval)
def wald_clipped(k, n, level):
    """You clip the ends to [0, 1]. Leave them as the formula gives them."""
    return np.clip(wald_interval(k, n, level), 0, 1)


def wilson_interval(k, n, level):
    share, c = k / n, two_sided_z(level) ** 2 / n
    margin = np.sqrt(c * share * (1 - share) + c**2 / 4)
    return (share + c / 2 - margin) / (1 + c), (share + c / 2 + margin) / (1 + c)


@mistake(wilson_interval)
def wilson_one_sided_z(k, n, level):
    """Your z leaves 1 - level in each tail. The two tails should share that much."""
    return wilson_interval(k, n, 2 * level - 1)


@mistake(wilson_interval)
def wilson_fixed_z(k, n, level):
    """Your z is always 1.96, which suits only the level 0.95."""
    return wilson_interval(k, n, 0.95)


@mistake(wilson_interval)
def wilson_not_recentred(k, n, level):
    """The width is right, but the two roots are not centred on k / n. They lean towards 1/2."""
    lower, upper = wilson_interval(k, n, level)
    return k / n - (upper - lower) / 2, k / n + (upper - lower) / 2


def all_intervals(n, level):
    """An array indexed by method, then by end, then by count."""
    k = np.arange(n + 1)
    credible = equal_tailed_interval(k, n, 1, 1, level)
    return np.array([credible, wald_interval(k, n, level), wilson_interval(k, n, level)])


def covering_counts(n, theta, level):
    ends = all_intervals(n, level)
    return (ends[:, 0] <= theta) & (theta <= ends[:, 1])


def count_probabilities(n, theta):
    k = np.arange(n + 1)
    return special.binom(n, k) * theta**k * (1 - theta) ** (n - k)


def interval_coverages(n, theta, level):
    return covering_counts(n, theta, level) @ count_probabilities(n, theta)


@fair(interval_coverages)
def _clear_of_the_ends(n, theta, level):
    # Any interval that passes its own part must cover the same counts.
    return np.abs(all_intervals(n, level)[..., None] - theta).min() > 6e-4


@mistake(interval_coverages)
def level_for_coverage(n, theta, level):
    """The level is what a method aims for. Its coverage at one theta has to be worked out."""
    return level, level, level


@mistake(interval_coverages)
def counts_equally_likely(n, theta, level):
    """You give the share of the counts that cover theta. Weight each count by its probability."""
    return covering_counts(n, theta, level).mean(axis=1)


@mistake(interval_coverages)
def last_count_skipped(n, theta, level):
    """Your sum stops one short. All n trials may succeed."""
    return covering_counts(n, theta, level)[:, :-1] @ count_probabilities(n, theta)[:-1]


@mistake(interval_coverages)
def methods_out_of_order(n, theta, level):
    """The numbers are right, but the credible interval comes first and Wilson's last."""
    return interval_coverages(n, theta, level)[::-1]


def plot_coverage(n, thetas, level):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    coverages = [interval_coverages(n, theta, level) for theta in thetas]
    axes.plot(thetas, coverages, label=["credible, flat prior", "Wald", "Wilson"])
    axes.axhline(level, color="grey", linestyle=":")
    axes.set(xlabel="true theta", ylabel="coverage")
    axes.legend()


@expects(plot_coverage)
def _three_curves(n, thetas, level):
    coverages = np.array([interval_coverages(n, theta, level) for theta in thetas])
    return {"curves": [(thetas, column) for column in coverages.T]}


@fair(plot_coverage)
def _clear_and_distinct(n, thetas, level):
    (_, credible), _, (_, wilson) = _three_curves(n, thetas, level)["curves"]
    return _clear_of_the_ends(n, thetas, level) and np.abs(credible - wilson).max() > 0.02


@mistake(plot_coverage)
def drawn_against_position(n, thetas, level):
    """Your x axis counts the points 0, 1, 2 and so on. It should show theta."""
    curves = _three_curves(n, thetas, level)["curves"]
    return {"curves": [(np.arange(len(thetas)), column) for _, column in curves]}


def inspection_coverages(crates_opened, true_damage_rate, report_level):
    return Answer(
        list(interval_coverages(crates_opened, true_damage_rate, report_level)),
        level_for_coverage=(
            [report_level] * 3,
            "That is the aim, which none of them hits exactly.",
        ),
    )


@fair("numbers")
def _own_rate_clear_of_the_ends(crates_opened, true_damage_rate, report_level):
    return _clear_of_the_ends(crates_opened, true_damage_rate, report_level)


credible_meaning_choice = Answer(
    "Given the model, prior and data, theta is in it with probability 0.9.",
    credible_as_coverage=(
        "Whatever theta is, 90% of repeated studies give one that contains it.",
        "That is coverage, which varies with theta. It is 90% only on average over the prior.",
    ),
    parameter_as_prediction=(
        "A new sample's share of successes falls in it with probability 0.9.",
        "The interval is for theta. A new sample has noise of its own, and needs the predictive.",
    ),
    every_interval_highest_density=(
        "Every value inside it has a higher density than every value outside it.",
        "Only the highest-density interval has that property. An equal-tailed one often lacks it.",
    ),
)
