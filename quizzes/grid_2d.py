"""Two parameters and the curse of dimensionality"""

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_marginal_from_table(rng):
    table = [[rng.randint(1, 12) for _ in range(3)] for _ in range(2)]
    j = rng.randrange(3)
    column, total = table[0][j] + table[1][j], sum(map(sum, table))
    rows = "; ".join(
        rf"with {size} $\sigma$ they are {row[0]}, {row[1]} and {row[2]}"
        for size, row in zip(["small", "large"], table, strict=True)
    )
    top = max(table, key=max)
    return Question(
        rf"A grid holds unnormalized posterior weights for low, middle and high $\mu$: {rows}. "
        rf"What is the marginal posterior probability of {['low', 'middle', 'high'][j]} $\mu$?",
        Number(places=3),
        Answer(
            column / total,
            slice_for_marginal=(
                top[j] / sum(top),
                "That fixes σ at one value. A marginal adds over every σ.",
            ),
            max_for_sum=(
                max(table[0][j], table[1][j]) / sum(map(max, *table)),
                "That keeps only the best σ for each μ. A marginal adds over every σ.",
            ),
        ),
        rf"Add over $\sigma$, and divide by the whole grid's total: {column}/{total}.",
    )


@question
def q_joint_mode_sigma(rng):
    power = rng.randint(1, 3)
    prior = r"1 / \sigma" + (f"^{power}" if power > 1 else "")
    return Question(
        "You have $n$ normal readings, whose squared deviations from their average add up to "
        rf"$S$. The prior density on $(\mu, \sigma)$ is proportional to ${prior}$. Give $\sigma$ "
        r"at the peak of the joint posterior density of $(\mu, \sigma)$.",
        Formula({"S": (2, 90), "n": (5, 30)}),
        Answer(
            f"sqrt(S / (n + {power}))",
            prior_dropped=("sqrt(S / n)", "That is the peak of the likelihood alone."),
            prior_inverted=(
                f"sqrt(S / (n - {power}))",
                "This prior favours small σ, so it lowers the peak rather than raising it.",
            ),
            prior_on_variance=(
                f"sqrt(S / (n + {2 * power}))",
                "The prior's power is of σ, not of σ².",
            ),
            variance_for_sd=(f"S / (n + {power})", "That is σ² at the peak."),
        ),
        rf"With $\mu$ at the average, the log density is "
        rf"$-(n + {power}) \log \sigma - S / (2 \sigma^2)$. Set its derivative to zero.",
    )


@question
def q_affordable_dimensions(rng):
    points, power = rng.choice([15, 20, 25, 30, 40, 50, 60, 80, 200]), rng.randint(7, 13)
    most = max(d for d in range(1, 20) if points**d <= 10**power)
    return Question(
        f"You want {points} grid points along each parameter, and can afford $10^{{{power}}}$ "
        "evaluations of the posterior. How many parameters can the model have, at most?",
        Number(whole=True),
        Answer(
            most,
            rounded_up=(most + 1, "That grid is already over the budget."),
            linear_growth=(
                10**power // points,
                "Each new parameter multiplies the number of points; it doesn't add to it.",
            ),
        ),
        f"A grid in $d$ dimensions has ${points}^d$ points. That is {points**most:,} for "
        f"$d = {most}$, and {points ** (most + 1):,} for one more.",
    )


@question
def q_wasted_grid(rng):
    d, percent = rng.randint(4, 9), rng.randrange(55, 90, 5)
    share = percent / 100
    return Question(
        f"A grid covers {d} parameters. Nearly all of the posterior lies in a box that takes in "
        f"{percent}% of the points along each axis. What fraction of the grid's points is in "
        "the box?",
        Number(digits=3),
        Answer(
            share**d,
            one_axis_only=(share, "A point has to be inside along every axis at once."),
            linear_growth=(share / d, "The fractions multiply, one for each axis."),
            complement=(1 - share**d, "That is the fraction outside the box."),
        ),
        f"It is ${share}^{d}$. As dimensions are added, nearly all of a grid's work goes to "
        "points with no mass, which is why samplers take over.",
    )


@question
def q_two_parameter_claims(rng):
    factor = rng.randint(3, 6)
    return which_are_true(
        rng,
        "A joint posterior of two parameters is computed on a grid.",
        Claim(
            "joint_mode_for_marginal",
            "A marginal can peak at a different value from the joint posterior.",
            "Each marginal must peak at the same value as the joint posterior.",
            "A marginal's peak depends on the width across the other parameter, not just height.",
        ),
        Claim(
            "marginals_fix_joint",
            "The two marginals are not enough to rebuild the joint posterior.",
            "The product of the two marginals always rebuilds the joint posterior.",
            "Marginals lose the dependence between the parameters.",
        ),
        Claim(
            "independence_survives",
            "Parameters that are independent in the prior can be dependent afterwards.",
            "Parameters that are independent in the prior stay independent afterwards.",
            "The likelihood can tie them together, as when the data measure only their sum.",
        ),
        Claim(
            "refinement_checks_range",
            f"A {factor} times finer step can give the same answers while the range is too short.",
            f"If a {factor} times finer step gives the same answers, the range is long enough.",
            "Refining tests the step alone. Mass beyond the edges is missed by both grids.",
        ),
    )
