"""Checking a sampler"""

from math import sqrt

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, among, which_are_true


@question
def q_r_hat_from_variances(rng):
    within, between = rng.randint(12, 60) / 10, rng.randint(4, 30) / 10
    n = rng.choice([100, 200, 500])
    ratio = (n - 1) / n + between / within
    return Question(
        f"Eight half-chains have {n} draws each. Their variances average {within}, and the "
        f"variance of their eight means is {between}. What is the split R-hat?",
        Number(places=2),
        Answer(
            sqrt(ratio),
            root_not_taken=(ratio, "That is the ratio of the variances. R-hat is its root."),
            within_left_out=(
                sqrt(between / within),
                "The total variance holds the spread within the half-chains too.",
            ),
        ),
        f"The total variance is $({n - 1} / {n}) \\times {within} + {between}$. Divide it by "
        f"{within}, and take the square root.",
    )


@question
def q_geometric_ess(rng):
    draws, r = 1000 * rng.randint(2, 20), rng.randint(55, 95) / 100
    return Question(
        f"A chain has {draws:,} draws, and its autocorrelation at lag $t$ is ${r}^t$. What is its "
        "effective sample size?",
        Number(digits=3),
        Answer(
            draws * (1 - r) / (1 + r),
            one_direction_only=(draws * (1 - r), "Each lag counts twice, once in each direction."),
            first_lag_only=(draws / (1 + 2 * r), "Every lag counts, not only the first."),
        ),
        f"The autocorrelation time is $1 + 2 ({r} + {r}^2 + \\dots) = (1 + {r}) / (1 - {r})$. "
        "Divide the number of draws by it.",
    )


@question
def q_draws_for_an_error(rng):
    time = rng.randint(3, 40)
    return Question(
        f"A sampler has an autocorrelation time of {time}, and the posterior's standard deviation "
        "is $s$. How many draws give the posterior mean a Monte Carlo standard error of $d$?",
        Formula({"s": (0.5, 5), "d": (0.01, 0.2)}),
        Answer(
            f"{time} * (s / d)^2",
            correlation_ignored=("(s / d)^2", "That many independent draws would do."),
            square_left_out=(f"{time} * s / d", "An error falls only with the root of the draws."),
            time_squared=(f"{time}^2 * (s / d)^2", "The draws needed grow in proportion to tau."),
        ),
        f"An error of $d$ takes an effective sample size of $(s / d)^2$, and each effective draw "
        f"takes {time} real ones.",
    )


@question
def q_read_the_traces(rng):
    traces = {
        "drift": "climb steadily, side by side, from the first draw to the last",
        "peaks": "each look steady, but two stay in one band and two in another, far away",
        "slow": "all cross the same band many times, but in long, smooth waves",
    }
    state = rng.choice(list(traces))
    return Question(
        f"Four chains of {rng.randint(2, 9)},000 draws {traces[state]}. Why, most likely?",
        Choice(),
        among(
            f"took_for_{state}",
            took_for_drift=(
                "The warm-up has not yet ended.",
                "Chains that are still warming up move steadily in one direction.",
            ),
            took_for_peaks=(
                "The posterior has two peaks.",
                "Separate peaks show as chains that settle in separate bands.",
            ),
            took_for_slow=(
                "The steps are rather too short.",
                "Short steps alone give slow waves over one shared band.",
            ),
        ),
        "A shared trend means that the start is not yet forgotten, separate bands mean separate "
        "peaks, and slow waves over one band mean only a low effective sample size.",
    )


@question
def q_diagnostic_claims(rng):
    return which_are_true(
        rng,
        f"You check {rng.randint(3, 8)} chains from scattered starts.",
        Claim(
            "r_hat_proves_convergence",
            "An R-hat near 1 leaves open that every chain has missed a peak.",
            "An R-hat near 1 shows that the chains have found every peak.",
            "R-hat compares the chains with each other, not with the posterior.",
        ),
        Claim(
            "split_misread",
            "Chains are cut in two so that a shared drift shows as disagreement.",
            "Chains are cut in two so that their draws become less correlated.",
            "Whole chains that drift alike have the same mean, but their halves do not.",
        ),
        Claim(
            "thinning_adds_information",
            "Keeping every tenth draw saves memory, but adds no precision.",
            "Keeping every tenth draw makes the posterior mean more precise.",
            "Thinning throws information away. What is left is only less correlated.",
        ),
        Claim(
            "error_is_posterior_sd",
            "A longer run shrinks the Monte Carlo error, but not the posterior's spread.",
            "A longer run shrinks both the Monte Carlo error and the posterior's spread.",
            "The posterior's spread comes from the data and the prior, not from the sampler.",
        ),
        Claim(
            "one_ess_for_all",
            "Each parameter has an effective sample size of its own.",
            "All the parameters share one effective sample size.",
            "One run can move quickly in one direction and slowly in another.",
        ),
    )
