"""MAP estimates and ridge regression"""

from math import sqrt

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true, which_is_true


@question
def q_normal_map(rng):
    n, mean = rng.randint(4, 20), rng.randint(15, 60) / 10
    sigma2, tau2 = rng.randint(4, 16), rng.choice([0.25, 0.5, 1.5, 2, 3])
    ratio = sigma2 / tau2
    return Question(
        rf"You take {n} normal readings with unknown mean $\mu$ and variance {sigma2}. They "
        rf"average {mean}. The prior on $\mu$ is normal, centred on zero, with variance {tau2}. "
        r"What is the MAP estimate of $\mu$?",
        Number(digits=3),
        Answer(
            n * mean / (n + ratio),
            ratio_inverted=(
                n * mean / (n + 1 / ratio),
                "The variance ratio is upside down. Noisier data should shrink more.",
            ),
            sd_for_variance=(
                n * mean / (n + sqrt(ratio)),
                "The weights come from variances, not standard deviations.",
            ),
            n_dropped=(mean / (1 + ratio), "That gives the average the weight of one reading."),
        ),
        f"The data have precision {n}/{sigma2} and the prior 1/{tau2}. The data's share of the "
        f"total is {n / (n + ratio):.4f}, and the MAP is that times {mean}.",
    )


@question
def q_ridge_penalty(rng):
    objectives = [
        (r"\text{RSS}", "Multiply it by $2 s^2$", ["s^2 / t^2", "t^2 / s^2", "s / t"]),
        (
            r"\text{RSS} / n",
            "Multiply it by $2 s^2 / n$",
            ["s^2 / (n * t^2)", "t^2 / (n * s^2)", "s / (n * t)"],
        ),
        (
            r"\text{RSS} / (2 s^2)",
            "It needs no rescaling",
            ["1 / (2 * t^2)", "t^2 / 2", "1 / (2 * t)"],
        ),
    ]
    objective, step, (right, inverted, unsquared) = rng.choice(objectives)
    other, third = (formulas[0] for shown, _, formulas in objectives if shown != objective)
    return Question(
        "A regression on $n$ points has normal noise with standard deviation $s$. Its "
        "coefficients have independent normal priors with mean zero and standard deviation $t$. "
        rf"RSS is the residual sum of squares. For which $\lambda$ does minimizing "
        rf"${objective} + \lambda \sum_j \beta_j^2$ give the MAP?",
        Formula({"s": (1.5, 5), "t": (0.2, 1.2), "n": (5, 50)}),
        Answer(
            right,
            ratio_inverted=(inverted, "A wider prior should give a smaller penalty."),
            sd_for_variance=(unsquared, "A normal log density divides by the variance."),
            other_objective=(other, "That λ goes with a differently scaled first term."),
            third_objective=(third, "That λ fits another scaling of RSS than the one asked about."),
        ),
        r"Minus the log posterior is $\text{RSS} / (2 s^2) + \sum_j \beta_j^2 / (2 t^2)$ plus a "
        rf"constant. {step} to match the objective. The same prior gives a different "
        r"$\lambda$ for each way of scaling the objective.",
    )


@question
def q_shrunk_error(rng):
    weight, n = rng.randint(5, 9) / 10, rng.randint(4, 16)
    sigma2, mu = rng.randint(4, 20), rng.randint(2, 5)
    variance, bias = weight**2 * sigma2 / n, (1 - weight) * mu
    return Question(
        f"An estimator is {weight} times the average of {n} independent readings. Each reading "
        f"has variance {sigma2}, and their true mean is {mu}. What is its mean squared error?",
        Number(digits=3),
        Answer(
            variance + bias**2,
            bias_dropped=(variance, "That is its variance. Shrinking also brings a bias."),
            bias_not_squared=(variance + bias, "The bias enters squared."),
            weight_not_squared=(
                variance / weight + bias**2,
                "Scaling an estimator scales its variance by the square of the factor.",
            ),
        ),
        f"The variance is {variance:.4f} and the bias is −{bias:g}. Add the variance and the "
        f"squared bias. The plain average has error {sigma2 / n:.4f}.",
    )


@question
def q_map_limits(rng):
    return which_is_true(
        rng,
        f"Normal readings average {rng.randint(15, 95) / 10}, and their mean has a normal prior "
        "centred on zero. One thing changes, while the average stays the same.",
        Claim(
            "wide_prior_shrinks",
            "As the prior's variance grows without bound, the MAP tends to the average.",
            "As the prior's variance grows without bound, the MAP tends towards zero.",
            "A very wide prior is nearly flat, so the likelihood alone sets the peak.",
        ),
        Claim(
            "tight_prior_ignored",
            "As the prior's variance falls to nothing, the MAP tends towards zero.",
            "As the prior's variance falls to nothing, the MAP tends to the average.",
            "A very tight prior holds the estimate at its centre.",
        ),
        Claim(
            "more_data_shrink",
            "With more readings behind the average, the MAP moves further from zero.",
            "With more readings behind the average, the MAP moves closer to zero.",
            "More readings raise the data's precision, while the prior's stays fixed.",
        ),
        Claim(
            "noise_ignored",
            "If the readings are known to be noisier, the MAP moves closer to zero.",
            "If the readings are known to be noisier, the MAP stays just where it is.",
            "Noise lowers the data's precision, which leaves the prior more of the weight.",
        ),
    )


@question
def q_ridge_claims(rng):
    return which_are_true(
        rng,
        f"A ridge regression has {rng.randint(8, 40)} features and a fixed positive penalty.",
        Claim(
            "ridge_needs_full_rank",
            "It has a unique solution even with fewer data points than features.",
            "It has a unique solution only with more data points than features.",
            "The penalty curves the objective in every direction, even those the data miss.",
        ),
        Claim(
            "ridge_selects",
            "It typically leaves every coefficient different from zero.",
            "It typically sets the weakest coefficients exactly to zero.",
            "A squared penalty has no slope at zero, so it never holds a coefficient there.",
        ),
        Claim(
            "units_ignored",
            "Changing one feature from metres to millimetres can change the predictions.",
            "Changing one feature from metres to millimetres can't change the predictions.",
            "New units rescale that coefficient, and so change how hard it is penalized.",
        ),
        Claim(
            "ridge_always_wins",
            "For some true coefficients, it has a larger expected error than least squares.",
            "For all true coefficients, it has a smaller expected error than least squares.",
            "When the truth is far from zero, the bias outweighs the variance that is saved.",
        ),
        Claim(
            "map_is_not_mean",
            "Its solution is also the posterior mean of the matching normal model.",
            "Its solution differs from the posterior mean of the matching normal model.",
            "With known variances the posterior is normal, so its mode is its mean.",
        ),
    )
