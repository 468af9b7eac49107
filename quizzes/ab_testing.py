"""A/B decisions"""

from math import hypot
from statistics import NormalDist

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, true_or_false, which_are_true


@question
def q_chance_of_lift(rng):
    a, gain, margin = rng.randint(80, 140), rng.randint(12, 30), rng.choice([5, 10])
    sd_a, sd_b = rng.randint(8, 16), rng.randint(8, 16)
    below, sd = NormalDist().cdf, hypot(sd_a, sd_b)
    return Question(
        f"Revenue per visit has independent normal posteriors: mean {a} and standard deviation "
        f"{sd_a} for A, and mean {a + gain} and standard deviation {sd_b} for B. What is the "
        f"probability that B beats A by more than {margin}?",
        Number(within=0.01),
        Answer(
            below((gain - margin) / sd),
            margin_ignored=(below(gain / sd), "That is the chance of any lead at all."),
            sds_added=(
                below((gain - margin) / (sd_a + sd_b)),
                "For a difference, add the variances and not the standard deviations.",
            ),
            direction_reversed=(
                below((margin - gain) / sd),
                "That is the chance that the lead falls short of the margin.",
            ),
        ),
        f"B − A is normal with mean {gain} and standard deviation {sd:.2f}. The margin is "
        f"{(gain - margin) / sd:.3f} standard deviations below that mean.",
    )


@question
def q_expected_regret(rng):
    behind = [-rng.randint(1, 9) for _ in range(rng.randint(2, 3))]
    draws = behind + [rng.randint(1, 15) for _ in range(8 - len(behind))]
    rng.shuffle(draws)
    loss = -sum(behind)
    return Question(
        "Eight posterior draws of B's profit minus A's are "
        f"{', '.join(f'${draw}$' for draw in draws)}. Your loss is the profit missed by not "
        "having chosen the better one. Estimate the expected loss of choosing B.",
        Number(places=3),
        Answer(
            loss / 8,
            conditional_loss=(
                loss / len(behind),
                "Draws in which B is better count too, with a loss of zero.",
            ),
            positive_part_dropped=(
                -sum(draws) / 8,
                "When B is better the loss is zero, not negative.",
            ),
            direction_reversed=((sum(draws) + loss) / 8, "That is the loss of choosing A."),
        ),
        f"B misses a total of {loss} in the draws where it is behind, and nothing in the rest. "
        "Average over all eight.",
    )


@question
def q_break_even_visits(rng):
    cost, value = rng.randrange(200, 1000, 50), rng.randint(3, 9)
    return Question(
        f"Switching from A to B costs {cost}, once. Each sale earns {value}. The posterior means "
        "of their chances of a sale per visit are $a$ and $b$, with $b > a$. Give the number of "
        "future visits at which switching breaks even in expected profit.",
        Formula({"a": (0.02, 0.1), "b": (0.12, 0.3)}),
        Answer(
            f"{cost} / ({value} * (b - a))",
            baseline_ignored=(f"{cost} / ({value} * b)", "A would have made sales too."),
            relative_for_absolute=(
                f"{cost} / ({value} * (b / a - 1))",
                "Extra sales per visit are the difference of the rates, not the relative lift.",
            ),
            value_ignored=(f"{cost} / (b - a)", "Turn the extra sales into money first."),
        ),
        f"Each visit gains ${value} (b - a)$ on average. Profit is linear in the rates, so only "
        "their posterior means matter.",
    )


@question
def q_winner_claims(rng):
    percent = rng.randint(80, 97)
    return which_are_true(
        rng,
        f"Given the data, B's rate is above A's with probability {percent}%.",
        Claim(
            "probability_as_size",
            "B's lead could still be too small to be worth anything.",
            "B's lead must therefore be large enough to be worth having.",
            "With enough data, even a tiny lead is nearly certain.",
        ),
        Claim(
            "posterior_as_p_value",
            f"Under the model, A is at least as good with probability {100 - percent}%.",
            f"By definition, equal rates would give such data {100 - percent}% of the time.",
            "This is a probability of the rates given the data, not of data given equal rates.",
        ),
        Claim(
            "probability_decides",
            "Choosing A could still have the smaller expected loss.",
            "Choosing B is sure to have the smaller expected loss.",
            "A small chance of being far behind can outweigh a large chance of a slight lead.",
        ),
        Claim(
            "overlap_as_test",
            f"The two rates' {percent}% credible intervals may overlap.",
            f"The two rates' {percent}% credible intervals can't overlap.",
            "A difference is less uncertain than the two intervals' widths added together.",
        ),
    )


@question
def q_early_stopping_claims(rng):
    return true_or_false(
        rng,
        f"A team looks at a test daily for up to {rng.randint(14, 60)} days, and ships B on the "
        f"first day that its probability of being better is above {rng.choice([90, 95, 97])}%.",
        Claim(
            "bayes_keeps_error_rate",
            "If the two are really equal, B ships more often than with one look at the end.",
            "If the two are really equal, B ships no more often than with one look at the end.",
            "Every run that is over the line at the end ships, and so do those that only touch "
            "it on the way.",
        ),
        Claim(
            "stopping_needs_correction",
            "On the day they stop, the posterior is what a fixed-length test with those data "
            "would give.",
            "On the day they stop, the posterior is wider than a fixed-length test with those "
            "data would give.",
            "A rule that depends only on the data seen leaves the likelihood's shape alone.",
        ),
        Claim(
            "winners_curse_ignored",
            "If B's true lead is tiny, its observed lead at shipping tends to overstate it.",
            "If B's true lead is tiny, its observed lead at shipping is right on average.",
            "They stop when luck favours B, so the shipped runs are the flattering ones.",
        ),
    )
