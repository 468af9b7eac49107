"""Bayes' rule and the workflow"""

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, among, which_are_true


@question
def q_name_the_term(rng):
    source, sign = rng.choice(
        [
            ("the message is spam", "it contains the word “prize”"),
            ("the well is polluted", "its sample turns the strip blue"),
            ("the painting is forged", "its paint contains titanium"),
            ("the bearing is worn", "the motor hums"),
        ]
    )
    terms = {
        "prior": ("how probable H is before D is known", "P(H)"),
        "likelihood": ("how probable D would be if H were true", "P(D | H)"),
        "evidence": ("how probable D is, whether or not H is true", "P(D)"),
        "posterior": ("how probable H is once D is known", "P(H | D)"),
    }
    asked = rng.choice(list(terms))
    options = {
        f"took_for_{term}": (f"The {term}", f"The {term} is {symbol}: {meaning}.")
        for term, (meaning, symbol) in terms.items()
    }
    return Question(
        f"The hypothesis H is that {source}. The observation D is that {sign}. "
        f"Which term says {terms[asked][0]}?",
        Choice(),
        among(f"took_for_{asked}", **options),
        rf"That is {terms[asked][1]}, the {asked}. Bayes' rule ties the four together: "
        r"posterior = prior × likelihood / evidence.",
    )


@question
def q_workflow_step(rng):
    tasks = {
        "model": [
            "decides that the daily counts are Poisson, with one unknown rate",
            "writes down which rates were plausible before any counts came in",
            "assumes that the days are independent once the rate is given",
        ],
        "condition": [
            "works out how plausible each rate is, given the counts that came in",
            "reweights each candidate rate by how well it predicted the counts, and rescales",
            "runs a sampler to get draws of the rate given the observed counts",
        ],
        "check": [
            "simulates new counts from the fit, and compares their spread with the real one",
            "notices that the fit almost never produces as many empty days as were seen",
            "asks whether the conclusion would survive other reasonable assumptions",
        ],
    }
    step = rng.choice(list(tasks))
    return Question(
        f"An analyst who studies calls to a help desk {rng.choice(tasks[step])}. "
        "Which step of the Bayesian workflow is this?",
        Choice(),
        among(
            f"took_for_{step}",
            took_for_model=(
                "Setting up the model",
                "Modelling states the assumptions, before anything is computed from them.",
            ),
            took_for_condition=(
                "Conditioning on data",
                "Conditioning takes the model as given and computes the posterior.",
            ),
            took_for_check=(
                "Checking the results",
                "Checking starts from a finished fit and asks whether to trust it.",
            ),
        ),
        "First set up a joint model of unknowns and data, then condition on what was seen, then "
        "check the fit and its sensitivity. A failed check sends you back to the model.",
    )


@question
def q_which_machine(rng):
    a, b = rng.randrange(40, 65, 5), rng.randrange(15, 35, 5)
    shares, rates = [a, b, 100 - a - b], rng.sample(range(1, 13), 3)
    joint = [share * rate for share, rate in zip(shares, rates, strict=True)]
    i = rng.randrange(3)
    return Question(
        f"Machines A, B and C make {a}%, {b}% and {shares[2]}% of a factory's bolts. Of their "
        f"bolts, {rates[0]}%, {rates[1]}% and {rates[2]}% are faulty. A bolt picked at random is "
        f"faulty. What is the probability that machine {'ABC'[i]} made it?",
        Number(places=3),
        Answer(
            joint[i] / sum(joint),
            not_normalized=(
                joint[i] / 1e4,
                "That is the chance of this machine and a fault. Divide by the chance of a fault.",
            ),
            prior_dropped=(
                rates[i] / sum(rates),
                "That treats the machines as if they made equally many bolts.",
            ),
            prior_only=(shares[i] / 100, "That is the probability before the fault was seen."),
        ),
        f"Share times fault rate is in the ratio {joint[0]} : {joint[1]} : {joint[2]}, so the "
        f"answer is {joint[i]}/{sum(joint)}.",
    )


@question
def q_positive_test(rng):
    ill, sensitivity, specificity = rng.randint(2, 12), rng.randint(80, 98), rng.randint(75, 96)
    true, false = ill * sensitivity, (100 - ill) * (100 - specificity)
    return Question(
        f"A condition affects {ill}% of those screened. The test is positive for {sensitivity}% "
        f"of people with it, and negative for {specificity}% of people without it. What is the "
        "probability that someone who tests positive has the condition?",
        Number(places=3),
        Answer(
            true / (true + false),
            conditional_reversed=(
                sensitivity / 100,
                "That is the chance of a positive given the condition, not the other way round.",
            ),
            specificity_for_false_positives=(
                true / (true + (100 - ill) * specificity),
                "People without the condition test positive at one minus the specificity.",
            ),
            prior_dropped=(
                sensitivity / (sensitivity + 100 - specificity),
                "That would hold if half of those screened had the condition.",
            ),
        ),
        f"Among 10,000 people, expect {true} true positives and {false} false ones. The answer "
        f"is {true}/{true + false}.",
    )


@question
def q_repeated_evidence(rng):
    times = rng.randint(2, 9)
    return Question(
        f"A hypothesis has prior probability $p$. You see $n$ results, independent whether it is "
        f"true or false. Each is {times} times as likely if it is true as if it is false. Give "
        "the posterior odds in its favour.",
        Formula({"p": (0.1, 0.9), "n": (2, 6)}),
        Answer(
            f"{times}^n * p / (1 - p)",
            ratios_added=(
                f"{times} * n * p / (1 - p)",
                "Independent likelihoods multiply, so the ratio is raised to the power n.",
            ),
            probability_for_odds=(f"{times}^n * p", "The prior odds are p / (1 − p), not p."),
            prior_reused=(
                f"({times} * p / (1 - p))^n",
                "The prior enters once, however many results there are.",
            ),
        ),
        f"Posterior odds are prior odds times the likelihood ratio, and each result brings a "
        f"factor of {times}.",
    )


@question
def q_updating_claims(rng):
    return which_are_true(
        rng,
        f"You weigh {rng.randint(3, 7)} rival hypotheses, exactly one of which holds, against "
        f"{rng.randint(4, 30)} observations.",
        Claim(
            "order_matters",
            "Taking the observations in reverse order ends in the same beliefs.",
            "Taking the observations in reverse order can end in other beliefs.",
            "The joint probability of the observations is the same in any order.",
        ),
        Claim(
            "zero_prior_revived",
            "A hypothesis that starts at probability 0 stays there, whatever is seen.",
            "A hypothesis that starts at probability 0 recovers if it fits well enough.",
            "Updating multiplies, and zero times anything is zero.",
        ),
        Claim(
            "likelihood_as_distribution",
            "The likelihoods of the hypotheses need not add up to 1.",
            "The likelihoods of the hypotheses have to add up to 1.",
            "A likelihood sums to 1 over possible data, not over hypotheses.",
        ),
        Claim(
            "likelihood_scale_matters",
            "Doubling every likelihood leaves the final beliefs as they were.",
            "Doubling every likelihood makes the final beliefs more extreme.",
            "A factor shared by all hypotheses cancels when you normalize.",
        ),
        Claim(
            "prior_dropped",
            "The hypothesis that fits the data best may not end up the most probable.",
            "The hypothesis that fits the data best always ends up the most probable.",
            "A large enough prior can outweigh a worse fit.",
        ),
    )
