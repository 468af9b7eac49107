"""Predicting new data"""

from math import exp, prod

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_all_succeed(rng):
    a, b, m = rng.randint(3, 12), rng.randint(2, 6), rng.randint(2, 4)
    steps = " × ".join(f"{a + j}/{a + b + j}" for j in range(m))
    return Question(
        f"The posterior of a success rate is Beta({a}, {b}). What is the probability that the "
        f"next {m} trials all succeed?",
        Number(places=3),
        Answer(
            prod((a + j) / (a + b + j) for j in range(m)),
            mean_plugged_in=(
                (a / (a + b)) ** m,
                "That treats the rate as known. Each success makes a high rate more plausible.",
            ),
            mode_plugged_in=(
                ((a - 1) / (a + b - 2)) ** m,
                "That fixes the rate at its mode, where it should be averaged over.",
            ),
            one_trial_only=(a / (a + b), "That is the chance for a single trial."),
        ),
        f"Update after each imagined success, and multiply: {steps}.",
    )


@question
def q_predictive_variance(rng):
    m = rng.randint(2, 9)
    return Question(
        "Readings are normal with known variance $v$. The posterior of their mean is normal "
        f"with variance $w$. Give the predictive variance of the average of {m} new readings.",
        Formula({"v": (0.5, 9), "w": (0.1, 3)}),
        Answer(
            f"w + v / {m}",
            mean_plugged_in=(f"v / {m}", "That leaves out the uncertainty about the mean."),
            new_mean_each_time=(
                f"(w + v) / {m}",
                "The new readings share one unknown mean, so that part doesn't average away.",
            ),
            one_reading_only=("w + v", "That is for one reading. Averaging reduces the noise."),
        ),
        f"The average is the unknown mean, with variance $w$, plus independent noise with "
        f"variance $v / {m}$.",
    )


@question
def q_no_events(rng):
    shape, rate, weeks = rng.randint(2, 5), rng.randint(5, 12), rng.randint(2, 4)
    return Question(
        f"Outages are Poisson. The posterior of their weekly rate is Gamma with shape {shape} "
        f"and rate {rate}. What is the probability of no outage in the next {weeks} weeks?",
        Number(places=3),
        Answer(
            (rate / (rate + weeks)) ** shape,
            mean_plugged_in=(
                exp(-weeks * shape / rate),
                "That fixes the rate at its mean. Average the chance over the posterior instead.",
            ),
            exposure_ignored=((rate / (rate + 1)) ** shape, "That is for a single week."),
            probability_flipped=(
                (weeks / (rate + weeks)) ** shape,
                "The fraction is the wrong one: a longer wait should make no outage less likely.",
            ),
        ),
        rf"Average $e^{{-{weeks} \lambda}}$ over the posterior. The Gamma integral gives "
        f"$({rate}/{rate + weeks})^{shape}$.",
    )


@question
def q_predictive_check(rng):
    total, above, equal = rng.choice([200, 400, 500]), rng.randint(3, 30), rng.randint(4, 20)
    run = rng.randint(6, 11)
    return Question(
        f"Your data's longest run of failures is {run}. In {total} data sets simulated from the "
        f"posterior predictive, the longest run is longer in {above} and just as long in {equal}. "
        "Estimate the predictive p-value: the chance of a run at least as long as yours.",
        Number(places=3),
        Answer(
            (above + equal) / total,
            ties_left_out=(above / total, "At least as long includes just as long."),
            pmf_for_tail=(equal / total, "Longer runs count too."),
            wrong_tail=(1 - above / total, "That is the chance of a run at most as long."),
        ),
        f"It is ({above} + {equal})/{total}. A value near 0 says that the model seldom makes "
        "such streaks, which casts doubt on independent trials.",
    )


@question
def q_plug_in_claims(rng):
    m = rng.randint(5, 30)
    return which_are_true(
        rng,
        f"From a Beta posterior you predict the successes in {m} more trials. A plug-in is a "
        "binomial whose rate is fixed at one estimate.",
        Claim(
            "plug_in_as_wide",
            "The predictive has a larger variance than the posterior-mean plug-in.",
            "The predictive has the same variance as the posterior-mean plug-in.",
            "Over several trials, doubt about the shared rate adds to the binomial noise.",
        ),
        Claim(
            "plug_in_biased",
            "The predictive has the same mean as the posterior-mean plug-in.",
            "The predictive has a lower mean than the posterior-mean plug-in.",
            "The expected count is linear in the rate, so only the rate's mean matters.",
        ),
        Claim(
            "predictive_always_wider",
            "The predictive can be narrower than the maximum-likelihood plug-in.",
            "The predictive is always wider than the maximum-likelihood plug-in.",
            "A strong prior can pull the rate from near ½ towards 0 or 1, where counts vary less.",
        ),
        Claim(
            "noise_vanishes",
            "With endless past data, the predictive tends to a binomial.",
            "With endless past data, the predictive tends to one sure count.",
            "Data remove the doubt about the rate, but not the randomness of new trials.",
        ),
    )
