"""Choosing a prior"""

from bayeslab import Answer, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, which_is_true


@question
def q_match_moments(rng):
    mean, sd = rng.randrange(15, 90, 5) / 100, rng.randint(6, 14) / 100
    size = mean * (1 - mean) / sd**2 - 1
    return Question(
        f"An expert's belief about a rate has mean {mean} and standard deviation {sd}. What is "
        "$a$ in the Beta$(a, b)$ prior that matches both?",
        Number(digits=3),
        Answer(
            mean * size,
            minus_one_dropped=(
                mean * (size + 1),
                "A Beta's variance has a + b + 1 below the line, so take 1 off.",
            ),
            sd_for_variance=(
                mean * (mean * (1 - mean) / sd - 1),
                "Square the standard deviation first.",
            ),
            parameters_swapped=((1 - mean) * size, "That is b."),
        ),
        f"With mean $m$, the variance is $m (1 - m) / (a + b + 1)$. So $a + b = {size:.3f}$, and "
        f"$a$ is {mean} of that.",
    )


@question
def q_gamma_from_moments(rng):
    m = rng.randint(2, 30)
    formulas = {"shape": f"{m}^2 / s^2", "rate": f"{m} / s^2"}
    asked, other = rng.sample(list(formulas), 2)
    shape = asked == "shape"
    return Question(
        f"Give the {asked} of the Gamma prior that has mean {m} and standard deviation $s$.",
        Formula({"s": (0.2, 0.9)}),
        Answer(
            formulas[asked],
            parameters_swapped=(formulas[other], f"That is the {other}."),
            sd_for_variance=(f"{m}^2 / s" if shape else f"{m} / s", "The variance is s squared."),
            inverted=(
                f"s^2 / {m}^2" if shape else f"s^2 / {m}",
                f"That is one over the {asked}. A tighter prior has a larger {asked}.",
            ),
            swapped_and_inverted=(
                f"s^2 / {m}" if shape else f"s^2 / {m}^2",
                f"That is one over the {other}.",
            ),
        ),
        "With shape $a$ and rate $b$, the mean is $a / b$ and the variance $a / b^2$. Divide one "
        f"by the other to get $b$, and then $a = {m} b$.",
    )


@question
def q_prior_sensitivity(rng):
    n, strong = rng.randint(8, 20), rng.randint(5, 20)
    k = rng.randint(n * 2 // 3 + 1, n - 1)
    firm = (k + strong) / (n + 2 * strong)
    jeffreys = (k + 0.5) / (n + 1)
    return Question(
        f"A drug works for {k} of {n} patients. By how much is the posterior mean of its success "
        f"rate higher under Jeffreys' prior than under Beta({strong}, {strong})?",
        Number(places=3),
        Answer(
            jeffreys - firm,
            flat_for_jeffreys=(
                (k + 1) / (n + 2) - firm,
                "Jeffreys' prior for a binomial rate is Beta(½, ½), not flat.",
            ),
            mle_for_jeffreys=(
                k / n - firm,
                "Jeffreys' prior still adds half a success and half a failure.",
            ),
        ),
        f"Beta(½, ½) gives {jeffreys:.4f} and the other gives {firm:.4f}. When reasonable priors "
        "disagree by enough to matter, report them all.",
    )


@question
def q_implied_prior(rng):
    m, percent = rng.randint(2, 5), rng.randrange(5, 45, 5)
    cut = percent / 100
    return Question(
        rf"A link works with probability $\theta$, which has a flat prior. A chain of {m} links "
        rf"then works with probability $\theta^{m}$. What prior probability have you given to "
        f"the chain's reliability being below {cut}?",
        Number(places=3),
        Answer(
            cut ** (1 / m),
            flat_on_every_scale=(cut, "A prior that is flat for θ is not flat for a power of θ."),
            map_not_inverted=(cut**m, "Find the θ at which the chain reaches the cut: a root."),
            wrong_tail=(1 - cut ** (1 / m), "That is the probability of being above the cut."),
        ),
        rf"It is $P(\theta < {cut}^{{1/{m}}})$. A prior that says little on one scale can say a "
        "lot on another.",
    )


@question
def q_prior_claims(rng):
    sd = rng.choice([10, 20, 50, 100])
    return which_is_true(
        rng,
        "You are choosing a prior for a success rate.",
        Claim(
            "wide_means_vague",
            f"A normal log-odds with mean 0 and sd {sd} puts most rates near 0 or 1.",
            f"A normal log-odds with mean 0 and sd {sd} spreads the rates about evenly.",
            "Any log-odds beyond ±5 is a rate within 1% of an end, and most of this prior is.",
        ),
        Claim(
            "prior_check_uses_data",
            "A prior predictive check simulates data without fitting to the real data.",
            "A prior predictive check simulates data after fitting to the real data.",
            "It draws a rate from the prior and data from that rate, to see what you assumed.",
        ),
        Claim(
            "data_fix_any_prior",
            "If the prior rules out a range of rates, no amount of data restores it.",
            "If the prior rules out a range of rates, enough data will still restore it.",
            "The posterior is zero wherever the prior is.",
        ),
        Claim(
            "improper_always_fails",
            "A prior with infinite area can still give a proper posterior.",
            "A prior with infinite area can never give a proper posterior.",
            "Only prior times likelihood needs a finite area, and that has to be checked.",
        ),
    )
