"""The Metropolis sampler"""

from math import exp

from bayeslab import Answer, Choice, Formula, Number, Question, question
from bayeslab.quiz.claims import Claim, among, which_are_true


@question
def q_acceptance_chance(rng):
    here, drop = rng.randint(200, 900), rng.randint(2, 25)
    return Question(
        f"A Metropolis sampler has a symmetric proposal. The natural log of the posterior "
        f"density is ${-here / 10}$ at the current point and ${-(here + drop) / 10}$ at the "
        "proposed one. What is the probability of moving?",
        Number(places=3),
        Answer(
            exp(-drop / 10),
            ratio_of_logs=(
                here / (here + drop),
                "A ratio of densities is the exponential of the difference of their logs.",
            ),
            ratio_inverted=(1, "The proposed point is lower, so the move is not certain."),
            downhill_refused=(0, "A chain that never went down would be an optimizer."),
        ),
        f"The density ratio is $e^{{{-drop / 10}}}$. It is below 1, so it is the chance of moving.",
    )


@question
def q_chain_average(rng):
    start, *proposals = rng.sample(range(1, 20), 6)
    moves = [True, False, False, rng.random() < 0.5, True]
    rng.shuffle(moves)
    chain = [start]
    for proposal, moved in zip(proposals, moves, strict=True):
        chain.append(proposal if moved else chain[-1])
    draws = chain[1:]
    steps = list(zip(proposals, moves, strict=True))
    accepted = [proposal for proposal, moved in steps if moved]
    story = ", ".join(f"{to} ({'accepted' if moved else 'rejected'})" for to, moved in steps)
    return Question(
        f"A Metropolis chain starts at {start}. Its proposals are {story}. Leaving out the "
        "starting state, what is the chain's estimate of the posterior mean?",
        Number(places=2),
        Answer(
            sum(draws) / 5,
            rejections_dropped=(
                sum(accepted) / len(accepted),
                "A rejection records the current point again. That is how high ground gains "
                "weight.",
            ),
            proposals_recorded=(sum(proposals) / 5, "A rejected proposal is never a draw."),
        ),
        f"The five draws are {', '.join(map(str, draws))}.",
    )


@question
def q_step_size(rng):
    signs = {
        "small": (rng.randint(96, 99), "drifts slowly, like a wandering line"),
        "large": (rng.randint(1, 4), "is flat for long stretches, with rare jumps"),
        "fine": (rng.randint(35, 50), "crosses the same band again and again"),
    }
    state = rng.choice(list(signs))
    rate, trace = signs[state]
    return Question(
        f"A random-walk sampler for one parameter accepts {rate}% of its proposals, and its "
        f"trace {trace}. What should you do with the proposal's width?",
        Choice(),
        among(
            f"took_for_{state}",
            took_for_small=(
                "Make it much larger.",
                "Steps are too short only when nearly all are accepted.",
            ),
            took_for_large=(
                "Make it much smaller.",
                "Steps are too long only when nearly all are rejected.",
            ),
            took_for_fine=(
                "Leave it about as it is.",
                "A rate near 0% or 100% means that successive draws are nearly the same.",
            ),
        ),
        "Tiny steps are accepted but go nowhere, and huge ones are rejected. In one dimension, "
        "accepting a little under half works best.",
    )


@question
def q_monte_carlo_error(rng):
    lag = rng.randint(3, 40)
    return Question(
        f"A chain has $n$ draws, and it takes {lag} of them to be worth one independent draw. "
        "The posterior's standard deviation is $s$, so the average of $m$ independent draws would "
        "have the standard error $s / \\sqrt{m}$. Give the standard error of the chain's average.",
        Formula({"s": (0.2, 5), "n": (500, 9000)}),
        Answer(
            f"s * sqrt({lag} / n)",
            correlation_ignored=("s / sqrt(n)", "That would hold for independent draws."),
            root_misplaced=(
                f"s * {lag} / sqrt(n)",
                "The count of independent draws is all under the root.",
            ),
            factor_inverted=(
                f"s / sqrt({lag} * n)",
                "Correlated draws are worth fewer independent ones, not more.",
            ),
        ),
        f"The chain is worth $n / {lag}$ independent draws. Divide $s$ by the root of that.",
    )


@question
def q_sampler_claims(rng):
    return which_are_true(
        rng,
        f"You run a random-walk Metropolis chain for {rng.randrange(5, 55, 5)},000 steps.",
        Claim(
            "evidence_needed",
            "It needs the posterior only up to a constant factor.",
            "It needs the posterior with its normalizing constant.",
            "Only ratios of the density are used, so a constant factor cancels.",
        ),
        Claim(
            "longer_chain_narrows",
            "A longer run gives a more accurate picture of the same posterior.",
            "A longer run gives a narrower posterior, as more data would.",
            "More draws cut the simulation's error. Only more data cut the posterior's spread.",
        ),
        Claim(
            "trace_proves_convergence",
            "Its trace can look steady while it misses a whole second peak.",
            "A steady trace shows that it has visited every important peak.",
            "A chain can stay in one peak for ages. Compare chains from scattered starts.",
        ),
        Claim(
            "thinning_required",
            "Its draws are correlated, but their average still tends to the right value.",
            "Its draws are correlated, so their average is only valid after thinning.",
            "Correlation slows an average's convergence, but doesn't change its limit.",
        ),
        Claim(
            "warm_up_misread",
            "Early draws are discarded because they still reflect the starting point.",
            "Early draws are discarded because they follow the prior, not the posterior.",
            "The chain aims at the posterior from its first step, but needs time to get there.",
        ),
    )
