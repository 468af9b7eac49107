"""Point estimates and loss"""

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, among, true_or_false


@question
def q_mean_or_mode(rng):
    family, mean, mode, slip, swapped = rng.choice(
        [
            (
                "Beta$(a, b)$",
                "a / (a + b)",
                "(a - 1) / (a + b - 2)",
                ("(a - 1) / (a + b)", "The mode takes 1 off both parameters, the mean off none."),
                ("b / (a + b)", "(b - 1) / (a + b - 2)"),
            ),
            (
                "Gamma with shape $a$ and rate $b$",
                "a / b",
                "(a - 1) / b",
                ("(a - 1) / (b - 1)", "The rate is never shifted by 1."),
                ("b / a", "(b - 1) / a"),
            ),
        ]
    )
    wants_mode = rng.random() < 0.5
    asked, other = ("mode", "mean") if wants_mode else ("mean", "mode")
    return Question(
        f"A posterior is {family}, and both parameters are above 1. Give its {asked}.",
        Formula({"a": (2, 12), "b": (2, 12)}),
        Answer(
            mode if wants_mode else mean,
            mean_mode_confused=(mean if wants_mode else mode, f"That is the {other}."),
            shift_misplaced=slip,
            parameters_swapped=(swapped[wants_mode], "The two parameters have changed places."),
        ),
        f"The mean is ${mean}$ and the mode is ${mode}$. They can be far apart: Beta(2, 8) has "
        "mean 0.2 and mode 0.125.",
    )


@question
def q_loss_to_summary(rng):
    cost = rng.randint(2, 40)
    losses = {
        "mean": f"{cost} times the square of your error",
        "median": f"{cost} times the size of your error, in either direction",
        "mode": f"{cost} unless you are within a tiny distance of the truth, and then nothing",
        "quantile": f"{cost} for each unit that you are too low, and 1 for each unit too high",
    }
    best = rng.choice(list(losses))
    return Question(
        f"You must report one number from a skewed posterior, and will pay {losses[best]}. "
        "Which summary has the least expected cost?",
        Choice(),
        among(
            f"took_{best}",
            took_mean=("The posterior mean", "The mean is best when the error is squared."),
            took_median=(
                "The posterior median",
                "The median is best when each unit of error costs the same on both sides.",
            ),
            took_mode=("The posterior mode", "The mode is best when only a near hit counts."),
            took_quantile=(
                "An upper quantile",
                "An upper quantile is best when being too low costs more than being too high.",
            ),
        ),
        "Squared loss gives the mean, absolute loss the median, all-or-nothing loss the mode, "
        "and lopsided linear loss a quantile.",
    )


@question
def q_lopsided_estimate(rng):
    low, width = rng.randrange(20, 100, 10), rng.randrange(40, 130, 10)
    under, over = rng.sample(range(1, 10), 2)
    level = under / (under + over)
    return Question(
        f"Your posterior for tomorrow's demand for flour is uniform from {low} to {low + width} "
        f"kg. Each kg that you are short costs {under}, and each kg left over costs {over}. How "
        "many kg should you stock?",
        Number(places=1),
        Answer(
            low + width * level,
            costs_swapped=(
                low + width * (1 - level),
                "The costs have changed places. Dear shortages call for more stock.",
            ),
            costs_ignored=(low + width / 2, "The middle is best only when the costs are equal."),
        ),
        f"One more kg pays while {under} × P(short) exceeds {over} × P(left over). So stock up "
        f"to the {under}/{under + over} quantile.",
    )


@question
def q_least_expected_loss(rng):
    p = rng.randint(10, 45) / 100
    fee, rest, damage = rng.randint(5, 25), rng.randint(30, 50), rng.randrange(60, 160, 10)
    protect, wait = (1 - p) * fee + p * rest, p * damage
    return Question(
        f"The posterior probability of frost is {p}. Covering the vines loses {fee} without "
        f"frost and {rest} with it. Leaving them loses nothing without frost and {damage} with "
        "it. What is the expected loss of the Bayes action?",
        Number(places=2),
        Answer(
            min(protect, wait),
            worse_action=(max(protect, wait), "That is the expected loss of the other action."),
            likeliest_state_only=(0, "That plans for the likeliest weather and ignores the rest."),
            worst_case=(rest, "That is the best worst case, which ignores the probabilities."),
        ),
        f"Covering has expected loss {protect:.2f}, and leaving {wait:.2f}. The Bayes action is "
        "the one with less.",
    )


@question
def q_estimate_claims(rng):
    return true_or_false(
        rng,
        rf"The posterior of $\theta$ is Gamma with shape {rng.randint(2, 9)} and rate "
        f"{rng.randint(2, 9)}.",
        Claim(
            "symmetric_loss_gives_mean",
            "Two losses that are both symmetric in the error can call for different estimates.",
            "All losses that are symmetric in the error call for one and the same estimate.",
            "Squared and absolute loss are both symmetric, yet one gives the mean and the other "
            "the median, which differ for a skewed posterior.",
        ),
        Claim(
            "skew_reversed",
            "Its mode is below its median, which is below its mean.",
            "Its mean is below its median, which is below its mode.",
            "A Gamma's long right tail pulls the mean most, the median less and the mode not at "
            "all.",
        ),
        Claim(
            "summary_transforms",
            r"The median of $\log \theta$ is the log of the median of $\theta$.",
            r"The mode of $\log \theta$ is the log of the mode of $\theta$.",
            "An increasing map keeps order, so it carries the median along. It also stretches "
            "the density, which moves the mode.",
        ),
    )
