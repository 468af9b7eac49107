"""Evidence and Bayes factors"""

from math import comb

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, true_or_false, which_is_true


@question
def q_evidence_by_hand(rng):
    low, high = rng.randint(1, 4) / 10, rng.randint(6, 9) / 10
    weight, n = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]), rng.randint(3, 5)
    k = rng.randint(1, n - 1)
    fits = [comb(n, k) * rate**k * (1 - rate) ** (n - k) for rate in (low, high)]
    evidence = weight * fits[0] + (1 - weight) * fits[1]
    return Question(
        f"A model says that a success rate is {low} with probability {weight}, and otherwise "
        f"{high}. What is its evidence (marginal likelihood) for a count of {k} in {n} trials, "
        "in any order?",
        Number(digits=3),
        Answer(
            evidence,
            maximum_for_average=(max(fits), "That is the best fit. Evidence is the average fit."),
            prior_dropped=(sum(fits) / 2, "Weight each rate by its prior probability."),
            coefficient_dropped=(evidence / comb(n, k), "That is for one particular order."),
        ),
        f"The count has probability {fits[0]:.5f} at the low rate and {fits[1]:.5f} at the high "
        "one. Average them with the prior's weights.",
    )


@question
def q_coin_bayes_factor(rng):
    n = rng.randint(6, 14)
    k = rng.randint(2, n - 2)
    fair, flat = comb(n, k) / 2**n, 1 / (n + 1)
    best = comb(n, k) * (k / n) ** k * (1 - k / n) ** (n - k)
    return Question(
        f"A coin shows {k} heads in {n} flips. One model says that it is fair, and another gives "
        "its bias a flat prior. What is the Bayes factor in favour of the fair coin?",
        Number(digits=3),
        Answer(
            fair / flat,
            ratio_inverted=(flat / fair, "That is the factor in favour of the flat prior."),
            maximum_for_average=(
                fair / best,
                "That gives the second model its best bias, where it should average over all.",
            ),
            coefficient_in_one_model=(
                (n + 1) / 2**n,
                "Keep the binomial coefficient in both models, or in neither.",
            ),
        ),
        f"A fair coin gives this count probability {comb(n, k)}/{2**n}. A flat prior makes all "
        f"{n + 1} counts equally likely. Divide the first by 1/{n + 1}.",
    )


@question
def q_model_probability(rng):
    against = rng.randint(2, 9)
    return Question(
        f"One of two models is true. Before the data, the second is {against} times as probable "
        "as the first. The Bayes factor in favour of the first is $B$. Give the posterior "
        "probability of the first.",
        Formula({"B": (0.2, 20)}),
        Answer(
            f"B / (B + {against})",
            prior_dropped=("B / (B + 1)", "That assumes equally probable models."),
            odds_for_probability=(f"B / {against}", "Those are the posterior odds."),
            prior_inverted=(
                f"{against} * B / ({against} * B + 1)",
                "The prior favours the second model, not the first.",
            ),
        ),
        f"The posterior odds are $B$ to {against}. A probability is its side's share of the odds.",
    )


@question
def q_vague_alternative(rng):
    factor = rng.choice([10, 20, 50, 100])
    return which_is_true(
        rng,
        "A null model says that an effect is zero. The alternative gives it a uniform prior, "
        "already much wider than the likelihood. You make that prior "
        f"{factor} times as wide.",
        Claim(
            "width_is_harmless",
            f"The alternative's evidence becomes about {factor} times smaller.",
            "The alternative's evidence stays very nearly what it was before.",
            "The prior's density falls by that factor wherever the likelihood is appreciable.",
        ),
        Claim(
            "vague_favours_alternative",
            "The Bayes factor moves towards the model with no effect.",
            "The Bayes factor moves towards the model with an effect.",
            "The alternative now bets mostly on huge effects, which the data rule out.",
        ),
        Claim(
            "estimate_follows_width",
            "Under the alternative, the effect's posterior hardly changes.",
            "Under the alternative, the effect's posterior gets much wider.",
            "Within one model, the prior's constant height cancels when you normalize.",
        ),
        Claim(
            "null_follows_width",
            "The null model's evidence is exactly what it was before.",
            f"The null model's evidence becomes about {factor} times larger.",
            "A model's evidence depends on its own prior alone.",
        ),
    )


@question
def q_evidence_claims(rng):
    return true_or_false(
        rng,
        f"The Bayes factor for one model against another is {rng.randint(12, 90)}.",
        Claim(
            "relative_as_absolute",
            "The favoured model could still describe the data badly.",
            "The favoured model must therefore describe the data well.",
            "A Bayes factor only compares the two. It takes a predictive check to test either.",
        ),
        Claim(
            "bigger_model_wins",
            "The favoured model could be a special case of the other.",
            "The favoured model can't be a special case of the other.",
            "Evidence averages the fit over the prior, so unneeded freedom costs a model.",
        ),
        Claim(
            "improper_prior_allowed",
            "An improper prior on a parameter of just one model would make the factor arbitrary.",
            "An improper prior on a parameter of just one model would make the factor objective.",
            "An improper prior has an arbitrary constant, and nothing in the other model cancels "
            "it.",
        ),
    )
