"""Probabilistic programs"""

from math import exp, sqrt

from bayeslab import Answer, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_precision_argument(rng):
    tau = rng.randint(2, 60)
    return Question(
        f'A model has the line `pm.Normal("theta", mu=0, tau={tau})`. What is the standard '
        "deviation of this prior?",
        Number(digits=3),
        Answer(
            1 / sqrt(tau),
            precision_taken_for_sd=(tau, "A standard deviation is passed as sigma=."),
            precision_taken_for_variance=(sqrt(tau), "The argument tau= is 1 over the variance."),
            variance_given=(1 / tau, "That is the variance."),
        ),
        f"`tau` is the precision, so the standard deviation is $1 / \\sqrt{{{tau}}}$.",
    )


@question
def q_non_centred_value(rng):
    mu, tau, theta = rng.randint(2, 9), rng.randint(2, 8), rng.randint(11, 25)
    return Question(
        f"In one draw of a non-centred model, the common mean is {mu}, the standard deviation "
        f"between groups is {tau}, and one group's effect is {theta}. What is that group's $z$?",
        Number(places=2),
        Answer(
            (theta - mu) / tau,
            variance_for_sd=((theta - mu) / tau**2, "Divide by the standard deviation itself."),
            mean_not_removed=(theta / tau, "Measure the effect from the common mean."),
        ),
        f"The effect is $\\mu + \\tau z$, so $z = ({theta} - {mu}) / {tau}$.",
    )


@question
def q_risk_from_draws(rng):
    logits = [rng.randint(-10, 5) / 10, rng.randint(25, 50) / 10]
    chances = [1 / (1 + exp(-logit)) for logit in logits]
    return Question(
        f"At some dose, the log odds of death are ${logits[0]}$ in half of the posterior draws and "
        f"${logits[1]}$ in the other half. What is the posterior mean of the chance of death?",
        Number(places=3),
        Answer(
            sum(chances) / 2,
            mean_plugged_in=(
                1 / (1 + exp(-sum(logits) / 2)),
                "Turn each draw into a probability first, and average afterwards.",
            ),
            survival_given=(1 - sum(chances) / 2, "That is the chance of surviving."),
        ),
        f"The two probabilities are {chances[0]:.4f} and {chances[1]:.4f}. Average them.",
    )


@question
def q_draws_returned(rng):
    draws, tune, chains = 100 * rng.randint(5, 30), 100 * rng.randint(5, 20), rng.randint(2, 6)
    return Question(
        f"You call `pm.sample(draws={draws}, tune={tune}, chains={chains})`. How many draws of "
        "each parameter does the posterior hold?",
        Number(whole=True),
        Answer(
            draws * chains,
            draws_shared_by_chains=(draws, "Each chain makes that many draws."),
            tuning_kept=((draws + tune) * chains, "The tuning steps are thrown away."),
        ),
        f"Each of the {chains} chains tunes first, and then keeps {draws} draws.",
    )


@question
def q_program_claims(rng):
    return which_are_true(
        rng,
        f"You write a hierarchical model for {rng.randint(5, 40)} groups in PyMC.",
        Claim(
            "non_centring_changes_model",
            "Its centred and non-centred forms have the same posterior.",
            "Its non-centred form pools the groups more than its centred one.",
            "They are one model in two sets of coordinates. Only the sampler feels a difference.",
        ),
        Claim(
            "observed_is_optional",
            "If no variable is observed, sampling it gives draws from the prior.",
            "If no variable is observed, sampling it gives maximum likelihood.",
            "The data enter only through observed variables. Without them there is just the prior.",
        ),
        Claim(
            "deterministic_adds_a_term",
            "Naming a quantity with `pm.Deterministic` leaves the posterior as it was.",
            "Naming a quantity with `pm.Deterministic` adds its prior to the posterior.",
            "It only records a value that is computed from the other variables.",
        ),
        Claim(
            "r_hat_excuses_divergences",
            "Divergences can signal biased draws even when R-hat is close to 1.",
            "Divergences can be ignored as long as R-hat is close to 1.",
            "Chains that all avoid the same region agree with each other.",
        ),
        Claim(
            "jacobian_by_hand",
            "PyMC adds the Jacobian itself when it samples a scale on the log scale.",
            "You must add the Jacobian yourself when it samples a scale on the log scale.",
            "Transforms of bounded variables are automatic, and so are their Jacobians.",
        ),
    )
