"""Credible and confidence intervals"""

from statistics import NormalDist

from bayeslab import Answer, Choice, Number, Question, question
from bayeslab.quiz.claims import Claim, among, true_or_false, which_are_true


@question
def q_interval_meaning(rng):
    level, low = rng.choice([80, 90, 95, 99]), rng.randint(12, 40)
    high = low + rng.randint(4, 15)
    kinds = {
        "credible": "credible interval for the mean",
        "confidence": "confidence interval for the mean",
        "predictive": "posterior predictive interval",
    }
    kind = rng.choice(list(kinds))
    return Question(
        f"A study of delivery times reports {low} to {high} minutes as a {level}% {kinds[kind]}. "
        "What does that kind of interval promise, by its definition?",
        Choice(),
        among(
            f"read_as_{kind}",
            read_as_credible=(
                f"Given these data, the true mean is in it with probability {level}%.",
                "A probability for the mean, given the data, is what a credible interval states.",
            ),
            read_as_confidence=(
                f"For any true mean, {level}% of intervals made this way contain it.",
                "Coverage over repeats, at each true value, is what a confidence interval states.",
            ),
            read_as_predictive=(
                f"Given these data, the next delivery is in it with probability {level}%.",
                "A probability for a new observation is what a predictive interval states.",
            ),
            read_as_replication=(
                f"If the study is repeated, {level}% of the new averages will be in it.",
                "No usual interval promises that: a new average has an error of its own.",
            ),
        ),
        "A credible interval fixes the data and speaks of the parameter. A confidence interval "
        "fixes the parameter and speaks of the procedure. A predictive one speaks of new data.",
    )


@question
def q_normal_interval_end(rng):
    mean, variance = rng.randint(100, 400) / 10, rng.choice([0.25, 0.36, 0.64, 1.44, 2.25, 4])
    level, sign = rng.choice([80, 90, 95]), rng.choice([-1, 1])
    z, sd = NormalDist().inv_cdf(0.5 + level / 200), variance**0.5
    return Question(
        f"A posterior is normal with mean {mean} and variance {variance}. What is the "
        f"{'upper' if sign > 0 else 'lower'} end of its equal-tailed {level}% credible interval?",
        Number(within=0.02),
        Answer(
            mean + sign * z * sd,
            tails_not_halved=(
                mean + sign * NormalDist().inv_cdf(level / 100) * sd,
                "The mass that is left out is split between two tails.",
            ),
            variance_for_sd=(mean + sign * z * variance, "Scale by the standard deviation."),
            other_end=(mean - sign * z * sd, "That is the other end."),
        ),
        f"Each tail holds {(100 - level) / 2:g}%, so the ends are {mean} ± {z:.3f} × {sd:g}.",
    )


@question
def q_no_failures_bound(rng):
    n, level = rng.randint(4, 20), rng.choice([80, 90, 95])
    tail = 1 - level / 100
    return Question(
        f"A part passes all {n} of its tests. With a flat prior on its pass rate, what is the "
        f"lower end of the {level}% highest-density interval?",
        Number(places=3),
        Answer(
            tail ** (1 / (n + 1)),
            equal_tailed_for_hdi=(
                (tail / 2) ** (1 / (n + 1)),
                "That is equal-tailed. This density peaks at 1, so only the low end is cut.",
            ),
            exponent_for_parameter=(
                tail ** (1 / n),
                "Integrating the density raises its power by one.",
            ),
            wald_for_credible=(1, "That is the Wald interval, which has no width here."),
        ),
        rf"The posterior is Beta({n + 1}, 1), whose density rises all the way to 1. Its CDF is "
        rf"$\theta^{{{n + 1}}}$; set that to {tail:.2f}.",
    )


@question
def q_highest_density_claims(rng):
    level = rng.choice([50, 80, 90, 95])
    return true_or_false(
        rng,
        f"A posterior is Gamma with shape {rng.randint(3, 9)}. Compare its {level}% equal-tailed "
        "and highest-density intervals.",
        Claim(
            "equal_tailed_shortest",
            "The highest-density interval is the shorter of the two.",
            "The equal-tailed interval is the shorter of the two.",
            "Taking the densest values first gathers the mass in the least width.",
        ),
        Claim(
            "shift_reversed",
            "Both ends of the highest-density interval are lower.",
            "Both ends of the highest-density interval are higher.",
            "It gives up thin values in the long right tail for dense ones on the left.",
        ),
        Claim(
            "hdi_transforms",
            "Taking logs of the ends gives the same kind of interval for the log only for the "
            "equal-tailed one.",
            "Taking logs of the ends gives the same kind of interval for the log only for the "
            "highest-density one.",
            "An increasing map keeps quantiles, but changes which values are densest.",
        ),
    )


@question
def q_coverage_claims(rng):
    level, n = rng.choice([90, 95]), rng.randint(10, 30)
    return which_are_true(
        rng,
        f"You compute {level}% intervals for a rate from {n} trials. Coverage is how often they "
        "contain the true rate.",
        Claim(
            "coverage_equals_level",
            f"At some true rates, a credible interval's coverage is below {level}%.",
            f"At every true rate, a credible interval's coverage is at least {level}%.",
            "Coverage at one fixed rate can be above or below the credible level.",
        ),
        Claim(
            "no_average_coverage",
            f"Over rates drawn from the prior, credible intervals cover exactly {level}%.",
            f"Over rates drawn from the prior, credible intervals cover less than {level}%.",
            "The level holds given each data set, so it holds on average over all of them.",
        ),
        Claim(
            "wald_trusted",
            "The Wald interval covers far too seldom when the rate is near zero.",
            "The Wald interval covers far too often when the rate is near zero.",
            "With no successes the Wald interval is the single point 0, which misses.",
        ),
        Claim(
            "credible_leaves_support",
            "A Wald interval can reach below zero, but an equal-tailed credible one can't.",
            "An equal-tailed credible interval can reach below zero, but a Wald one can't.",
            "Posterior quantiles stay where the prior has mass. Estimate ± margin need not.",
        ),
    )
