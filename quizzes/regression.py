"""Linear regression"""

from math import sqrt

from bayeslab import Answer, Number, Question, question
from bayeslab.quiz.claims import Claim, which_are_true


@question
def q_contrast_sd(rng):
    first, second, r = rng.randint(10, 30) / 10, rng.randint(10, 30) / 10, rng.randint(3, 8) / 10
    separately = first**2 + second**2
    return Question(
        f"Two coefficients have the posterior standard deviations {first} and {second}, and a "
        f"correlation of {r}. What is the posterior standard deviation of their difference?",
        Number(digits=3),
        Answer(
            sqrt(separately - 2 * r * first * second),
            correlation_ignored=(sqrt(separately), "That holds for uncorrelated coefficients."),
            sum_for_difference=(
                sqrt(separately + 2 * r * first * second),
                "Errors that go together cancel in a difference.",
            ),
        ),
        f"The variance is ${first}^2 + {second}^2 - 2 \\times {r} \\times {first} \\times "
        f"{second}$. Take its root.",
    )


@question
def q_slope_posterior(rng):
    xx, xy = rng.randint(8, 40), rng.randint(20, 90)
    sigma, prior_sd = rng.randint(4, 9), rng.randint(2, 3)
    return Question(
        f"In the model $y = \\beta x$ plus Normal noise with a standard deviation of {sigma}, the "
        f"data have $\\sum x^2 = {xx}$ and $\\sum x y = {xy}$. The prior of $\\beta$ is Normal, "
        f"with mean 0 and a standard deviation of {prior_sd}. What is its posterior mean?",
        Number(digits=3),
        Answer(
            xy / (xx + sigma**2 / prior_sd**2),
            prior_left_out=(xy / xx, "That is least squares. The prior pulls it towards 0."),
            sds_for_variances=(xy / (xx + sigma / prior_sd), "Precisions come from variances."),
        ),
        f"The precision is ${xx} / {sigma**2} + 1 / {prior_sd**2}$. Divide ${xy} / {sigma**2}$ "
        "by it.",
    )


@question
def q_read_a_row(rng):
    base, slope, gain = rng.randint(20, 40), rng.randint(2, 5), rng.randint(3, 9)
    centre, light = rng.randint(8, 10), rng.randint(12, 16)
    return Question(
        f"Mean growth is ${base} + {slope} (\\text{{light}} - {centre}) + {gain} c$, where $c$ is "
        f"1 for compost and 0 for plain soil. What is it for compost under {light} hours of light?",
        Number(whole=True),
        Answer(
            base + slope * (light - centre) + gain,
            light_not_centred=(base + slope * light + gain, "Subtract the centre from the light."),
            baseline_left_out=(
                slope * (light - centre) + gain,
                "The coefficient of compost is a difference from the baseline, which stays in.",
            ),
        ),
        f"It is ${base} + {slope} \\times {light - centre} + {gain}$.",
    )


@question
def q_new_observation_sd(rng):
    line, sigma = rng.randint(8, 30) / 10, rng.randint(25, 60) / 10
    return Question(
        f"At some $x$, the regression line has a posterior standard deviation of {line}. The noise "
        f"has a known standard deviation of {sigma}. What is the predictive standard deviation of "
        "one new observation there?",
        Number(digits=3),
        Answer(
            sqrt(line**2 + sigma**2),
            sds_added=(line + sigma, "Variances add, and standard deviations don't."),
            noise_left_out=(line, "That is for the average. One observation has noise too."),
            line_taken_as_known=(sigma, "The line is uncertain too."),
        ),
        f"The two are independent, so it is $\\sqrt{{{line}^2 + {sigma}^2}}$.",
    )


@question
def q_regression_claims(rng):
    return which_are_true(
        rng,
        f"You fit a linear model with Normal priors to {rng.randint(30, 200)} observations.",
        Claim(
            "overlap_means_no_difference",
            "Two coefficients can clearly differ although their intervals overlap.",
            "Two coefficients can clearly differ only if their intervals are apart.",
            "The difference has its own posterior, which depends on their correlation.",
        ),
        Claim(
            "prediction_becomes_certain",
            "With ever more data, a new observation stays as uncertain as the noise.",
            "With ever more data, a new observation becomes ever nearer to certain.",
            "Data pin down the line. They do nothing about the scatter around it.",
        ),
        Claim(
            "dummy_is_group_mean",
            "A group's 0-or-1 column measures its difference from the baseline group.",
            "A group's 0-or-1 column measures the average outcome within that group.",
            "The intercept is in every row, so the column adds only what is different.",
        ),
        Claim(
            "zero_inside_means_no_effect",
            "An interval that holds 0 may also hold effects large enough to matter.",
            "An interval that holds 0 shows that the effect is too small to matter.",
            "Look at both ends. A wide interval means that little is known.",
        ),
        Claim(
            "collinear_has_no_posterior",
            "The posterior exists even if one column is a copy of another.",
            "The posterior exists only if no column is a copy of another.",
            "The priors add to the diagonal of the precision, so it can always be inverted.",
        ),
    )
