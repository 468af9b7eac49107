"""The lasso as a MAP estimate"""

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, true_or_false


@question
def q_soft_threshold(rng):
    n, sigma2, scale = rng.randint(5, 12), rng.randint(2, 6), rng.choice([0.25, 0.4, 0.5, 0.8])
    cut, sign = sigma2 / (n * scale), rng.choice([-1, 1])
    size = round(cut + rng.uniform(0.3, 2), 1)
    return Question(
        rf"You take {n} normal readings with variance {sigma2}, and they average ${sign * size}$. "
        r"Their mean has a Laplace prior, with density proportional to "
        rf"$\exp(-|\mu| / {scale})$. What is the MAP estimate of $\mu$?",
        Number(places=2),
        Answer(
            sign * (size - cut),
            hard_threshold=(sign * size, "An estimate that survives is still pulled towards 0."),
            threshold_halved=(
                sign * (size - cut / 2),
                "The 2 from the square cancels the 2 in the normal density.",
            ),
            pushed_outwards=(sign * (size + cut), "The prior pulls towards 0, not away from it."),
        ),
        rf"The prior moves the average towards 0 by ${sigma2} / ({n} \times {scale})$, which is "
        f"{cut:.3f}. An average smaller than that would end at exactly 0.",
    )


@question
def q_lasso_penalty(rng):
    objective, factor, formulas = rng.choice(
        [
            (r"\text{RSS}", "2 v", ["2 * v / b", "2 * v * b", "v / b", "v / b^2"]),
            (r"\text{RSS} / 2", "v", ["v / b", "v * b", "2 * v / b", "v / (2 * b^2)"]),
            (
                r"\text{RSS} / (2 n)",
                "v / n",
                ["v / (n * b)", "v * b / n", "v / b", "v / (2 * n * b^2)"],
            ),
        ]
    )
    right, inverted, other, ridge = formulas
    return Question(
        "A regression on $n$ points has normal noise with variance $v$. Each coefficient has an "
        r"independent prior proportional to $\exp(-|\beta_j| / b)$. RSS is the residual sum of "
        rf"squares. For which $\lambda$ does minimizing ${objective} + \lambda \sum_j |\beta_j|$ "
        "give the MAP?",
        Formula({"v": (1.5, 9), "b": (0.1, 0.45), "n": (5, 50)}),
        Answer(
            right,
            scale_inverted=(inverted, "A wider prior should give a smaller penalty."),
            other_objective=(other, "That λ goes with a differently scaled first term."),
            ridge_penalty=(ridge, "That is for a normal prior. A Laplace scale isn't squared."),
        ),
        r"Minus the log posterior is $\text{RSS} / (2 v) + \sum_j |\beta_j| / b$ plus a constant. "
        f"Multiply it by ${factor}$ to match.",
    )


@question
def q_dropped_coefficients(rng):
    penalty = rng.randrange(20, 62, 2)
    cut = penalty // 2
    dropped = rng.randint(1, 3)
    small = rng.sample(range(1, cut - 1), dropped)
    large = [rng.randrange(cut + 2, penalty), *rng.sample(range(penalty + 1, 95), 3 - dropped)]
    names = ["threshold_doubled", "large_effect_dropped", "strong_effect_dropped"]

    def shown(tenths):
        return f"${rng.choice([-1, 1]) * tenths / 10}$"

    kept = {
        name: (shown(size), f"Its size is above {cut / 10}, so it shrinks to {(size - cut) / 10}.")
        for name, size in zip(names, large, strict=False)
    }
    return Question(
        rf"A lasso minimizes $\text{{RSS}} + {penalty / 10} \sum_j |\beta_j|$, and the columns "
        "of the design are orthogonal with length 1. Which of these least-squares coefficients "
        "does it set exactly to zero?",
        Choice(many=True),
        Answer([shown(size) for size in small], **kept),
        rf"Each coefficient $z$ is handled alone, by minimizing "
        rf"$(\beta - z)^2 + {penalty / 10} |\beta|$. That gives 0 when $|z| \le {cut / 10}$.",
    )


@question
def q_lasso_claims(rng):
    return true_or_false(
        rng,
        f"A regression's {rng.randint(8, 40)} coefficients have Laplace priors, and the MAP "
        f"sets {rng.randint(2, 6)} of them to zero.",
        Claim(
            "posterior_is_sparse",
            "The posterior probability that one of those is exactly zero is 0.",
            "The posterior probability that one of those is exactly zero is positive.",
            "The posterior is a density, with no mass on any single value. Only its peak is "
            "sparse.",
        ),
        Claim(
            "mean_is_sparse",
            "The posterior means of those coefficients are typically not zero.",
            "The posterior means of those coefficients are exactly zero as well.",
            "The prior's corner can hold the peak at zero, but the mean averages over both sides.",
        ),
        Claim(
            "zero_means_useless",
            "A feature that was dropped may still be strongly related to the response.",
            "A feature that was dropped must be nearly unrelated to the response.",
            "Of two features that are nearly copies, the lasso often keeps one and drops the "
            "other.",
        ),
    )
