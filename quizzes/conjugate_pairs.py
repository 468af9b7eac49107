"""Conjugate pairs"""

from bayeslab import Answer, Choice, Formula, Number, Question, question


@question
def q_beta_batches(rng):
    a, b = rng.sample(range(2, 10), 2)
    n1, n2 = rng.randint(10, 25), rng.randint(15, 40)
    k1, k2 = rng.randint(2, 8), rng.randint(3, 12)
    failures = n1 + n2 - k1 - k2
    return Question(
        f"A germination rate has a Beta({a}, {b}) prior. In one tray {k1} of {n1} seeds sprout, "
        f"and in another {k2} of {n2}. What is the second parameter of the Beta posterior?",
        Number(whole=True),
        Answer(
            b + failures,
            trials_for_failures=(b + n1 + n2, "It counts only the seeds that didn't sprout."),
            last_batch_only=(
                b + n2 - k2,
                "The posterior from the first tray is the prior for the second.",
            ),
            prior_reused=(2 * b + failures, "The prior enters once, not once for each tray."),
            data_swapped=(b + k1 + k2, "Successes go to the first parameter."),
        ),
        f"It is the prior's {b} plus all {failures} failures, whether you take the trays in "
        "turn or together.",
    )


@question
def q_poisson_exposure(rng):
    shape, rate = rng.randint(2, 8), rng.randint(2, 5)
    y1, y2, t1, t2 = rng.randint(2, 9), rng.randint(5, 20), rng.randint(2, 4), rng.randint(5, 9)
    events, years = y1 + y2, t1 + t2
    return Question(
        f"Leaks in a pipe are Poisson. Their yearly rate has a Gamma prior with shape {shape} "
        f"and rate {rate}. One log shows {y1} leaks in {t1} years, and the next {y2} leaks in "
        f"{t2} years. What is the posterior mean of the yearly rate?",
        Number(digits=3),
        Answer(
            (shape + events) / (rate + years),
            exposure_ignored=(
                (shape + events) / (rate + 2),
                "The rate parameter gains the years watched, not the number of logs.",
            ),
            exponential_rule=(
                (shape + years) / (rate + events),
                "Events go to the shape, and exposure goes to the rate.",
            ),
            rate_as_scale=(
                (shape + events) * (rate + years),
                "With a rate parameter, the mean is shape divided by rate.",
            ),
        ),
        f"Add {events} leaks to the shape and {years} years to the rate. The mean of "
        f"Gamma({shape + events}, {rate + years}) is shape over rate.",
    )


@question
def q_normal_posterior_spread(rng):
    asked, wrap = rng.choice([("variance", "1 / ({})"), ("precision (one over variance)", "{}")])
    variance, n = wrap != "{}", rng.randint(3, 40)
    return Question(
        f"A normal mean has a normal prior with variance $w$. You take {n} readings, each with "
        f"known variance $v$. Give the posterior {asked} of the mean.",
        Formula({"v": (0.5, 9), "w": (0.5, 9)}),
        Answer(
            wrap.format(f"1 / w + {n} / v"),
            n_dropped=(wrap.format("1 / w + 1 / v"), "Each of the readings adds precision."),
            roles_swapped=(
                wrap.format(f"{n} / w + 1 / v"),
                f"It is the readings that count {n} times, not the prior.",
            ),
            variances_added=(
                f"w + v / {n}" if variance else f"1 / (w + v / {n})",
                "Combining information adds precisions. Adding variances would lose certainty.",
            ),
        ),
        "Precisions add: $1/w$ from the prior and $1/v$ from each reading. The variance is one "
        "over their total.",
    )


@question
def q_read_the_kernel(rng):
    i, j = rng.sample(range(3, 9), 2)
    if rng.random() < 0.5:
        kernel, support = rf"x^{i} (1 - x)^{j}", "between 0 and 1"
        answer = Answer(
            f"Beta({i + 1}, {j + 1})",
            exponents_for_parameters=(f"Beta({i}, {j})", "A parameter is its exponent plus 1."),
            parameters_swapped=(f"Beta({j + 1}, {i + 1})", "The power of x sets the first one."),
            shifted_down=(f"Beta({i - 1}, {j - 1})", "Add 1 to each exponent; don't subtract."),
        )
        general = r"Beta$(a, b)$ has the kernel $x^{a - 1} (1 - x)^{b - 1}$."
    else:
        kernel, support = rf"x^{i} e^{{-{j} x}}", "above 0"
        answer = Answer(
            f"Gamma({i + 1}, {j})",
            exponents_for_parameters=(f"Gamma({i}, {j})", "The shape is the power of x plus 1."),
            rate_shifted=(f"Gamma({i + 1}, {j + 1})", "The rate is read off with no shift."),
            both_confused=(f"Gamma({i}, {j + 1})", "The 1 is added to the shape, not the rate."),
        )
        general = r"Gamma$(a, b)$, with rate $b$, has the kernel $x^{a - 1} e^{-b x}$."
    return Question(
        f"A posterior density is proportional to ${kernel}$ for $x$ {support}. Which "
        "distribution is it? A Gamma is written with its shape and rate.",
        Choice(),
        answer,
        f"{general} Matching the kernel is enough, because the constant is then forced.",
    )


@question
def q_dirichlet_share(rng):
    alpha, counts, i = rng.randint(2, 6), rng.sample(range(1, 25), 3), rng.randrange(3)
    n = sum(counts)
    return Question(
        f"The shares of red, green and blue tokens have a Dirichlet prior whose three parameters "
        f"all equal {alpha}. You draw {counts[0]} red, {counts[1]} green and {counts[2]} blue. "
        f"What is the posterior mean share of {['red', 'green', 'blue'][i]}?",
        Number(places=3),
        Answer(
            (alpha + counts[i]) / (3 * alpha + n),
            prior_dropped=(counts[i] / n, "That is the observed share, with no prior."),
            mode_for_mean=((alpha + counts[i] - 1) / (3 * alpha + n - 3), "That is the mode."),
            one_parameter_in_total=(
                (alpha + counts[i]) / (alpha + n),
                "The total includes the prior's parameter for each of the three colours.",
            ),
        ),
        f"Each count adds to its own parameter. This one becomes {alpha + counts[i]}, out of a "
        f"total of {3 * alpha + n}.",
    )
