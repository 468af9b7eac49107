"""Shrinkage towards the prior"""

from fractions import Fraction
from math import ceil

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, true_or_false


@question
def q_shrunk_mean(rng):
    a, b, n = rng.randint(2, 9), rng.randint(2, 9), rng.randint(12, 40)
    k = rng.randint(2, n - 2)
    weight = n / (n + a + b)
    return Question(
        f"A player's success rate has a Beta({a}, {b}) prior. She then scores on {k} of {n} "
        "shots. What is the posterior mean of her rate?",
        Number(places=3),
        Answer(
            (a + k) / (a + b + n),
            prior_dropped=(k / n, "That is the observed share, with no pull from the prior."),
            plain_average=(
                (k / n + a / (a + b)) / 2,
                "The data and the prior count in proportion to their sizes, not equally.",
            ),
            weights_swapped=(
                (1 - weight) * k / n + weight * a / (a + b),
                "The weights are the wrong way round: more shots give the data more weight.",
            ),
            mode_for_mean=((a + k - 1) / (a + b + n - 2), "That is the posterior mode."),
        ),
        f"The posterior is Beta({a + k}, {b + n - k}), with mean {a + k}/{a + b + n}. It lies "
        f"between the prior mean {a}/{a + b} and the observed {k}/{n}.",
    )


@question
def q_data_weight(rng):
    a, on_data = rng.randint(3, 19), rng.random() < 0.5
    size, less = f"b + {a}", f"(b + {a - 2})"
    shares = {"data": f"n / (n + {size})", "prior": f"({size}) / (n + {size})"}
    asked, other = ("data", "prior") if on_data else ("prior", "data")
    return Question(
        f"After $k$ successes in $n$ trials under a Beta$({a}, b)$ prior, the posterior mean is "
        "a weighted average of the observed share and the prior mean. Give the weight on "
        f"{'the observed share' if on_data else 'the prior mean'}.",
        Formula({"n": (5, 60), "b": (2, 9)}),
        Answer(
            shares[asked],
            weights_swapped=(shares[other], f"That is the weight on the {other}."),
            mode_for_mean=(
                f"{'n' if on_data else less} / (n + b + {a - 2})",
                "Taking 2 off the prior's size gives the weights of the mode.",
            ),
            ratio_for_weight=(
                f"n / ({size})" if on_data else f"({size}) / n",
                "That is the ratio of the two weights. Each is a share of their total.",
            ),
        ),
        r"Under Beta$(a, b)$ the mean is "
        r"$\frac{a + k}{a + b + n} = \frac{n}{a + b + n} \cdot \frac{k}{n} + "
        r"\frac{a + b}{a + b + n} \cdot \frac{a}{a + b}$, so the prior acts as $a + b$ trials.",
    )


@question
def q_trials_for_weight(rng):
    a, b, percent = rng.randint(2, 15), rng.randint(2, 15), rng.choice([70, 75, 85, 90, 95, 99])
    odds = Fraction(percent, 100 - percent)
    n = ceil((a + b) * odds)
    return Question(
        f"Under a Beta({a}, {b}) prior, what is the least number of trials for which the "
        f"observed share gets at least {percent}% of the weight in the posterior mean?",
        Number(whole=True),
        Answer(
            n,
            prior_counted_as_data=(
                n + a + b,
                "That is the real trials and the prior's imaginary ones together.",
            ),
            mode_for_mean=(
                ceil((a + b - 2) * odds),
                "For the mean, the prior is worth a + b trials, not a + b − 2.",
            ),
        ),
        rf"Solve $n / (n + {a + b}) \ge {percent / 100}$ for $n$, and round up if need be.",
    )


@question
def q_strongest_prior(rng):
    most = rng.random() < 0.5
    sizes = sorted(rng.sample(range(24, 100, 4), 4), reverse=most)
    firsts = [rng.randint(10, size - 10) for size in sizes]
    priors = [f"Beta({a}, {size - a})" for a, size in zip(firsts, sizes, strict=True)]
    others = {
        f"{rank}_in_strength": (
            prior,
            f"{prior} is worth {size} trials, and another is worth {'more' if most else 'fewer'}.",
        )
        for rank, prior, size in zip(
            ["second", "third", "last"], priors[1:], sizes[1:], strict=True
        )
    }
    return Question(
        f"Four analysts see the same {rng.randint(20, 60)} trials. Whose posterior mean gives "
        f"the {'most' if most else 'least'} weight to the prior mean?",
        Choice(),
        Answer(priors[0], **others),
        f"Only the sum of the two parameters sets the weight. For {priors[0]} it is {sizes[0]}.",
    )


@question
def q_wider_posterior(rng):
    b, surprise = rng.randint(5, 30), rng.random() < 0.5
    after = (2, b) if surprise else (1, b + 1)
    sds = [(x * y / (x + y + 1)) ** 0.5 / (x + y) for x, y in [(1, b), after]]
    larger, smaller = (f"The posterior's variance is {x} the prior's." for x in ("above", "below"))
    return true_or_false(
        rng,
        f"A rate has a Beta(1, {b}) prior. You see one trial, and it is a "
        f"{'success' if surprise else 'failure'}.",
        Claim(
            "data_always_narrow" if surprise else "expected_result_widens",
            larger if surprise else smaller,
            smaller if surprise else larger,
            f"The standard deviation goes from {sds[0]:.4f} to {sds[1]:.4f}. Data narrow a "
            "posterior on average, but a surprising result can widen it.",
        ),
    )
