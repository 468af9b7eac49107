"""The likelihood principle and stopping rules"""

from math import comb

from bayeslab import Answer, Number, Question, question
from bayeslab.quiz.claims import Claim, true_or_false, which_are_true


def at_most(k, n):
    """The chance of k or fewer heads in n fair flips."""
    return sum(comb(n, j) for j in range(k + 1)) / 2**n


@question
def q_fixed_n_p_value(rng):
    n = rng.randint(7, 14)
    k = rng.randint(2, (n - 1) // 2)
    return Question(
        f"Ana decides to flip a coin {n} times, and gets {k} heads. What is her one-sided "
        "p-value for a fair coin, against a coin that favours tails?",
        Number(digits=3),
        Answer(
            at_most(k, n),
            pmf_for_tail=(comb(n, k) / 2**n, "A p-value also counts the more extreme outcomes."),
            observed_left_out=(at_most(k - 1, n), "The tail includes the observed count."),
            wrong_tail=(1 - at_most(k - 1, n), "A coin that favours tails gives few heads."),
        ),
        f"Add the binomial probabilities of 0 to {k} heads in {n} flips: "
        f"{at_most(k, n) * 2**n:.0f}/{2**n}.",
    )


@question
def q_stop_at_k_p_value(rng):
    k = rng.randint(2, 5)
    n = rng.randint(2 * k + 1, 2 * k + 5)
    return Question(
        f"Ben decides to flip a coin until he has {k} heads, which takes {n} flips. What is his "
        "one-sided p-value for a fair coin, against a coin that favours tails?",
        Number(digits=3),
        Answer(
            at_most(k - 1, n - 1),
            fixed_n_assumed=(
                at_most(k, n),
                "That fixes the number of flips. Here it is the number of flips that is random.",
            ),
            observed_left_out=(
                at_most(k - 1, n),
                "That is the chance of needing more flips. Include needing exactly this many.",
            ),
            pmf_for_tail=(
                comb(n - 1, k - 1) / 2**n,
                "That is the chance of exactly this many flips. Longer runs count too.",
            ),
        ),
        f"He needs {n} flips or more just when the first {n - 1} hold fewer than {k} heads.",
    )


@question
def q_likelihood_area(rng):
    n = rng.randint(5, 18)
    k = rng.randint(2, n - 2)
    return Question(
        rf"After {k} of {n} trials succeed, the likelihood is "
        rf"$L(\theta) = \binom{{{n}}}{{{k}}} \theta^{{{k}}} (1 - \theta)^{{{n - k}}}$. What is "
        r"the area under it, as $\theta$ goes from 0 to 1? You may use "
        r"$\int_0^1 t^i (1 - t)^j \, dt = i! \, j! / (i + j + 1)!$.",
        Number(digits=3),
        Answer(
            1 / (n + 1),
            likelihood_as_distribution=(
                1,
                "It adds up to 1 over the possible counts, for a fixed θ. Over θ it need not.",
            ),
            coefficient_dropped=(
                1 / ((n + 1) * comb(n, k)),
                "That leaves out the binomial coefficient.",
            ),
        ),
        f"The factorials cancel down to 1/{n + 1}. The area is not 1, because a likelihood is "
        "not a distribution over the parameter. It takes a prior and normalizing to make one.",
    )


@question
def q_what_stopping_changes(rng):
    k, n = rng.randint(3, 8), rng.randint(20, 40)

    def claim(mistake, thing, same, why):
        agree, differ = f"They must agree on {thing}.", f"They can differ on {thing}."
        return Claim(mistake, agree if same else differ, differ if same else agree, why)

    return which_are_true(
        rng,
        f"Two labs each see {k} successes in {n} trials. One had fixed the number of trials, and "
        "the other the number of successes. They use the same prior.",
        claim(
            "design_changes_posterior",
            "the posterior for the rate",
            True,
            "The likelihoods differ by a constant factor, which normalizing removes.",
        ),
        claim(
            "design_changes_mle",
            "the maximum likelihood estimate",
            True,
            "A constant factor doesn't move the likelihood's peak.",
        ),
        claim(
            "design_changes_ratio",
            "the likelihood ratio of two rates",
            True,
            "The design's counting factor is on both sides of a ratio, and cancels.",
        ),
        claim(
            "design_leaves_tests",
            "whether an exact test rejects",
            False,
            "A test sums over outcomes that didn't happen, and the design decides what those are.",
        ),
        claim(
            "design_leaves_intervals",
            "an exact confidence interval",
            False,
            "Coverage is about repeats of the experiment, and the two labs' repeats differ.",
        ),
    )


@question
def q_peeking_claims(rng):
    return true_or_false(
        rng,
        f"An analyst with a flat prior looks after every flip, for up to "
        rf"{rng.randrange(100, 500, 50)} flips. She stops and declares the coin biased as soon "
        rf"as $P(\theta < 1/2 \mid \text{{data}})$ exceeds 0.95.",
        Claim(
            "bayes_keeps_error_rate",
            "A fair coin gets declared biased far more often than 5% of the time.",
            "A fair coin gets declared biased at most about 5% of the time.",
            "Each look is another chance to cross the line. With 200 flips, a fair coin crosses "
            "it in about 31% of runs, against 5% with one look at the end.",
        ),
        Claim(
            "stopping_needs_correction",
            "Her posterior needs no correction for the number of times that she looked.",
            "Her posterior needs a correction for the number of times that she looked.",
            "Stopping depends only on the flips seen, so it adds no factor that involves θ. "
            "Peeking changes error rates, not the posterior.",
        ),
    )
