"""Hierarchical models"""

from math import sqrt

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_pooled_group(rng):
    mu, y = rng.randint(2, 9), rng.randint(15, 35)
    tau, sigma = rng.randint(2, 7), rng.randint(8, 16)
    weight = tau**2 / (tau**2 + sigma**2)
    return Question(
        f"True effects are Normal, with mean {mu} and standard deviation {tau}. One group's "
        f"estimate is {y}, with a standard error of {sigma}. What is the posterior mean of its "
        "effect?",
        Number(places=1),
        Answer(
            mu + weight * (y - mu),
            weights_swapped=(y - weight * (y - mu), "The noisier source gets the smaller weight."),
            sds_for_variances=(
                mu + tau / (tau + sigma) * (y - mu),
                "Weights follow precisions, which are 1 over variances.",
            ),
        ),
        f"Its own estimate has the weight ${tau**2} / ({tau**2} + {sigma**2})$, and the common "
        "mean has the rest.",
    )


@question
def q_new_group_spread(rng):
    mu_sd, tau, sigma = rng.randint(2, 5), rng.randint(3, 9), rng.randint(6, 15)
    return Question(
        f"The posterior of the common mean has a standard deviation of {mu_sd}, and true effects "
        f"scatter around that mean with a known standard deviation of {tau}. A new group will "
        f"estimate its effect with a standard error of {sigma}. What is the predictive standard "
        "deviation of its estimate?",
        Number(digits=3),
        Answer(
            sqrt(mu_sd**2 + tau**2 + sigma**2),
            sds_added=(mu_sd + tau + sigma, "Variances add, and standard deviations don't."),
            effect_for_estimate=(
                sqrt(mu_sd**2 + tau**2),
                "That is the spread of its true effect. The estimate has noise of its own.",
            ),
            mean_taken_as_known=(sqrt(tau**2 + sigma**2), "The common mean is uncertain too."),
        ),
        f"Three independent variances add up: ${mu_sd**2} + {tau**2} + {sigma**2}$. Take the root.",
    )


@question
def q_density_of_a_log(rng):
    rate = rng.randint(2, 30)
    return Question(
        f"A scale $s > 0$ has a density in proportion to $e^{{-{rate} s}}$. A sampler walks on "
        "$u = \\log s$. Give the log density of $u$, leaving out every term without $u$.",
        Formula({"u": (-2, 1.5)}),
        Answer(
            f"u - {rate} * exp(u)",
            jacobian_missing=(f"-{rate} * exp(u)", "A change of variable needs its Jacobian."),
            jacobian_inverted=(f"-u - {rate} * exp(u)", "Multiply by ds/du, which is s."),
            jacobian_not_logged=(f"exp(u) - {rate} * exp(u)", "Add the log of the Jacobian."),
            log_for_scale=(f"u - {rate} * u", "In the density, s is exp(u), and not u itself."),
        ),
        "Put $s = e^u$, multiply by the Jacobian $ds / du = e^u$, and take the log.",
    )


@question
def q_common_mean_sd(rng):
    groups, tau, prior_sd = rng.randint(4, 12), rng.randint(4, 12), rng.randint(2, 6)
    return Question(
        f"In a Gibbs sweep, {groups} effects are Normal around $\\mu$ with a standard deviation "
        f"of {tau}. The prior of $\\mu$ is Normal, with a standard deviation of {prior_sd}. With "
        "what standard deviation is the next $\\mu$ drawn?",
        Number(digits=3),
        Answer(
            (groups / tau**2 + 1 / prior_sd**2) ** -0.5,
            prior_left_out=(tau / sqrt(groups), "The prior adds precision too."),
            variance_given=(1 / (groups / tau**2 + 1 / prior_sd**2), "That is the variance."),
        ),
        f"The precision is ${groups} / {tau**2} + 1 / {prior_sd**2}$. Take 1 over its root.",
    )


@question
def q_pooling_claims(rng):
    return which_are_true(
        rng,
        f"A Normal hierarchical model is fitted to {rng.randint(6, 40)} groups.",
        Claim(
            "precise_groups_shrink_most",
            "Groups with large standard errors are pooled the most.",
            "Groups with small standard errors are pooled the most.",
            "A noisy estimate has little precision to set against the common mean's.",
        ),
        Claim(
            "small_tau_means_no_pooling",
            "As the spread between groups falls to 0, the pooling becomes complete.",
            "As the spread between groups falls to 0, the pooling comes to an end.",
            "With no spread, every group has the same effect.",
        ),
        Claim(
            "ranks_are_kept",
            "Pooling can change which group looks the best.",
            "Pooling always keeps the groups in the same order.",
            "A high but noisy estimate can be pulled below a lower, more precise one.",
        ),
        Claim(
            "groups_stay_separate",
            "New data on one group can move the posterior of every other group.",
            "New data on one group can move the posterior of that group only.",
            "Each group informs the common mean and spread, which are the prior of the others.",
        ),
        Claim(
            "gibbs_is_independent",
            "Gibbs draws are never rejected, and may still be strongly correlated.",
            "Gibbs draws are never rejected, so they are independent of each other.",
            "Each draw is conditional on the last values of the other unknowns.",
        ),
    )
