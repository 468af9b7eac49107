"""Grids and the log scale"""

from math import exp, floor, log, log10

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, among, true_or_false


@question
def q_exponential_rate(rng):
    shape, rate = rng.randint(2, 6), rng.randint(2, 8)
    n, mean = rng.randint(4, 15), rng.randint(15, 45) / 10
    total = n * mean
    return Question(
        rf"Waiting times are exponential with rate $\lambda$, whose prior is Gamma with shape "
        rf"{shape} and rate {rate}. You see {n} waits that average {mean} minutes. What is the "
        r"posterior mean of $\lambda$?",
        Number(digits=3),
        Answer(
            (shape + n) / (rate + total),
            mean_for_sum=((shape + n) / (rate + mean), "The rate grows by the total wait."),
            poisson_rule=(
                (shape + total) / (rate + n),
                "That is the rule for counts. For waits, n goes to the shape.",
            ),
            rate_as_scale=(
                (shape + n) / (1 / rate + total),
                "The prior's second number is already a rate, so don't invert it.",
            ),
            prior_dropped=(1 / mean, "That is the maximum likelihood estimate, with no prior."),
        ),
        f"The shape gains the number of waits and the rate gains their total, which gives "
        f"Gamma({shape + n}, {rate + total:g}). Its mean is shape over rate.",
    )


@question
def q_exponential_log_posterior(rng):
    shape, rate = rng.randint(3, 9), rng.randint(2, 9)
    return Question(
        f"You see $n$ exponential lifetimes that add up to $s$. Their rate $r$ has a Gamma prior "
        f"with shape {shape} and rate {rate}. Give the log posterior density of $r$, leaving out "
        "every term that is free of $r$.",
        Formula({"n": (2, 30), "s": (1, 40), "r": (0.2, 3)}),
        Answer(
            f"(n + {shape - 1}) * log(r) - (s + {rate}) * r",
            shape_for_exponent=(
                f"(n + {shape}) * log(r) - (s + {rate}) * r",
                "A Gamma density raises r to its shape minus one.",
            ),
            poisson_rule=(
                f"(s + {shape - 1}) * log(r) - (n + {rate}) * r",
                "Each lifetime brings one factor of r, and their total goes in the exponential.",
            ),
            sign_lost=(
                f"(n + {shape - 1}) * log(r) + (s + {rate}) * r",
                "Both densities decay as r grows, so the linear term is negative.",
            ),
        ),
        rf"Add the log likelihood $n \log r - s r$ to the log prior "
        rf"${shape - 1} \log r - {rate} r$.",
    )


@question
def q_log_weights(rng):
    top, gaps = -rng.randint(900, 2500), [0, *rng.sample(range(1, 5), 2)]
    rng.shuffle(gaps)
    logs, i = [top - gap for gap in gaps], rng.randrange(3)
    total = sum(exp(-gap) for gap in gaps)
    return Question(
        f"On a grid of three points, the natural logs of prior times likelihood are ${logs[0]}$, "
        f"${logs[1]}$ and ${logs[2]}$. What is the posterior probability of the "
        f"{['first', 'second', 'third'][i]} point?",
        Number(places=3),
        Answer(
            exp(-gaps[i]) / total,
            logs_normalized=(logs[i] / sum(logs), "Leave the log scale before you normalize."),
            divided_by_max=(
                exp(-gaps[i]),
                "That is relative to the highest point. The three must add up to 1.",
            ),
            base_ten=(
                10 ** -gaps[i] / sum(10**-gap for gap in gaps),
                "These are natural logs, so the base is e.",
            ),
        ),
        f"Subtract the largest log, exponentiate, and divide by the sum: "
        f"$e^{{{-gaps[i]}}} / {total:.4f}$.",
    )


@question
def q_underflow_point(rng):
    factor = rng.randint(11, 49) / 100
    n = floor(-324 / log10(factor)) + 1
    return Question(
        f"A program multiplies $n$ likelihood factors, each equal to {factor}. Suppose that it "
        "computes exactly, but stores any result below $10^{-324}$ as zero. What is the least "
        "$n$ for which it gets zero?",
        Number(whole=True),
        Answer(
            n,
            rounded_down=(n - 1, "At that n the product is still just above the limit."),
            bases_mixed=(
                floor(-324 / log(factor)) + 1,
                "The limit is a power of ten, so take the factor's log to base ten too.",
            ),
        ),
        rf"The product's base-ten log is $n \times ({log10(factor):.5f})$, which first falls "
        f"below $-324$ at $n = {n}$. Real floats give out at about the same place.",
    )


@question
def q_grid_fault(rng):
    mean, sd = rng.randint(40, 90) / 100, rng.randint(2, 5) / 100
    fault = rng.choice(["narrow", "coarse", "neither"])
    points = rng.choice([201, 401, 501])
    end = {"narrow": mean + sd, "coarse": rng.choice([200, 400]), "neither": rng.randint(2, 3)}
    return Question(
        f"A posterior is close to normal, with mean {mean} and standard deviation {sd}. You "
        f"compute it on {points} evenly spaced points from 0 to {end[fault]:g}. How does the "
        "grid do?",
        Choice(),
        among(
            f"took_for_{fault}",
            took_for_narrow=(
                "Its range cuts off some of the mass.",
                "Both ends lie many standard deviations from the mean, so nothing is cut off.",
            ),
            took_for_coarse=(
                "Its step is too long for the peak.",
                "The step is a fraction of a standard deviation, which is fine enough.",
            ),
            took_for_neither=(
                "Its range and step are both adequate.",
                "Measure both the step and the distance to each end in standard deviations.",
            ),
        ),
        f"The step is {end[fault] / (points - 1) / sd:.2f} standard deviations, and should be "
        f"below 1. The upper end is {(end[fault] - mean) / sd:.1f} standard deviations above "
        "the mean, and should be 5 or more.",
    )


@question
def q_grid_claims(rng):
    return true_or_false(
        rng,
        f"A bell-shaped posterior from {rng.randrange(500, 5000, 100)} observations is computed "
        "on a grid.",
        Claim(
            "nan_blamed_on_grid",
            "If prior times likelihood underflows everywhere, normalizing it gives NaN.",
            "If prior times likelihood underflows everywhere, normalizing it repairs the loss.",
            "Once every weight is 0.0 their ratios are gone, and normalizing divides 0 by 0.",
        ),
        Claim(
            "truncation_widens",
            "A range that cuts off one tail makes the variance come out too small.",
            "A range that cuts off one tail makes the variance come out too large.",
            "The lost tail held the values far from the mean. Widening the range restores them.",
        ),
        Claim(
            "sum_taken_as_check",
            "The normalized weights add up to 1 even when the range misses the peak.",
            "Normalized weights that add up to 1 show that the range covers the peak.",
            "Normalizing forces the sum to 1 on any range. Look at the end weights instead.",
        ),
    )
