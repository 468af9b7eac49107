"""Comparing models by prediction"""

from math import log, sqrt

from bayeslab import Answer, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_weighted_draws(rng):
    values, ratios = rng.sample(range(1, 15), 3), rng.sample(range(1, 9), 3)
    total = sum(value * ratio for value, ratio in zip(values, ratios, strict=True))
    inverted = sum(value / ratio for value, ratio in zip(values, ratios, strict=True))
    return Question(
        "Three draws from a proposal are {}, {} and {}. ".format(*values)
        + "Up to a constant, the target's density there is {}, {} and {} times ".format(*ratios)
        + "the proposal's. What is the importance sampling estimate of the target's mean?",
        Number(places=2),
        Answer(
            total / sum(ratios),
            weights_ignored=(sum(values) / 3, "That estimates the proposal's mean."),
            weights_not_scaled=(
                total / 3,
                "Divide by the sum of the weights, not by their number.",
            ),
            ratio_inverted=(
                inverted / sum(1 / ratio for ratio in ratios),
                "A draw counts for more where the target is the higher.",
            ),
        ),
        f"The ratios are the weights, so the estimate is ${total} / {sum(ratios)}$.",
    )


@question
def q_size_of_weights(rng):
    heavy, light = rng.randint(5, 40), rng.randint(10, 60)
    return Question(
        f"One draw has an importance weight of {heavy}, and {light} others have a weight of 1 "
        "each. What is the effective size of the sample?",
        Number(digits=3),
        Answer(
            (heavy + light) ** 2 / (heavy**2 + light),
            draws_counted=(light + 1, "That holds only for equal weights."),
            weights_added=(heavy + light, "Weights have no scale, so their sum says nothing."),
        ),
        f"It is the square of the sum over the sum of the squares: "
        f"${heavy + light}^2 / {heavy**2 + light}$.",
    )


@question
def q_harmonic_score(rng):
    low, high = rng.randint(2, 12) / 100, rng.randint(30, 80) / 100
    return Question(
        f"An observation has the likelihood {low} under half of the posterior draws, and {high} "
        "under the other half. What is its leave-one-out score, the natural log of its predictive "
        "density, by importance sampling?",
        Number(places=2),
        Answer(
            log(2 / (1 / low + 1 / high)),
            nothing_left_out=(log((low + high) / 2), "That is the lppd: it has seen the answer."),
            logs_averaged=(log(low * high) / 2, "Average the likelihoods, with weights, not logs."),
        ),
        f"Weights of 1 over the likelihood give the harmonic mean, $2 / (1 / {low} + 1 / {high})$. "
        "Take its log.",
    )


@question
def q_lead_in_errors(rng):
    n, lead, sd = rng.randint(30, 300), rng.randint(20, 150) / 10, rng.randint(15, 80) / 100
    return Question(
        f"On {n} observations, model A's total leave-one-out score is {lead} above model B's. The "
        f"{n} pointwise differences have a standard deviation of {sd}. By how many standard "
        "errors does A lead?",
        Number(digits=3),
        Answer(
            lead / (sd * sqrt(n)),
            error_of_the_mean=(lead * sqrt(n) / sd, "The lead is a sum, not a mean."),
            one_observation=(lead / sd, "A sum of many differences varies more than one does."),
        ),
        f"The standard error of the sum is ${sd} \\sqrt{{{n}}}$. Divide {lead} by it.",
    )


@question
def q_prediction_claims(rng):
    return which_are_true(
        rng,
        f"You compare {rng.randint(2, 6)} models on the same data.",
        Claim(
            "fit_is_prediction",
            "The lppd tends to overstate how well a model predicts new data.",
            "The lppd tends to understate how well a model predicts new data.",
            "Each observation has helped to make the posterior that scores it.",
        ),
        Claim(
            "penalty_counts_parameters",
            "A tight prior can make WAIC's penalty less than the number of parameters.",
            "WAIC's penalty equals the number of parameters, whatever their priors.",
            "The penalty measures how far the data can move the fit, and priors limit that.",
        ),
        Claim(
            "best_is_good",
            "The model with the highest elpd may still describe the data badly.",
            "The model with the highest elpd is shown to describe the data well.",
            "A comparison only ranks the models that you tried. Check the winner too.",
        ),
        Claim(
            "loo_is_evidence",
            "Widening an already vague prior hardly changes a leave-one-out score.",
            "Widening an already vague prior steadily lowers a leave-one-out score.",
            "The score predicts from a posterior. It is the evidence that predicts from the prior.",
        ),
        Claim(
            "loo_needs_refits",
            "Importance sampling gives every leave-one-out score from one fit.",
            "Importance sampling needs a new fit for each leave-one-out score.",
            "The same draws are weighted afresh for each observation.",
        ),
    )
