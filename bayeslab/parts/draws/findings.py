"""Says in a statistician's words what is wrong with draws that fail."""

from typing import NamedTuple

import numpy as np

from bayeslab.parts.draws import mixing
from bayeslab.parts.draws.appraisal import Appraisal
from bayeslab.parts.draws.target import FORMS_OF_A_PAIR, LEVELS

RARELY_MOVES = 0.05
CHAINS_APART = 1.1  # R-hat
CORRELATIONS_APART = 0.1
FAR_OFF = 2  # tolerances: worth saying even of a chain that mixes badly


class Finding(NamedTuple):
    headline: str  # holds no figure of the posterior, so it may be shown for a hidden case
    detail: str
    columns: list[int]  # that a picture should show
    advice: str = ""


def finding_of(appraisal: Appraisal) -> Finding | None:
    if appraisal.passes:
        return None
    if any(appraisal.constant):
        column = appraisal.constant.index(True)
        label, value = appraisal.target.labels[column], appraisal.pooled[column, 0]
        headline = f"Your sampler is stuck: every draw of {label} is the same."
        return Finding(headline, f"{label} stays at {value:.4g}.", [column])
    if appraisal.mixes:
        return _wrong_distribution(appraisal)
    slow = _too_few(appraisal)
    if appraisal.used < FAR_OFF:
        return slow
    wrong = _wrong_distribution(appraisal)
    return slow._replace(
        headline=f"{slow.headline} {wrong.headline}", detail=f"{slow.detail} {wrong.detail}"
    )


def _too_few(appraisal: Appraisal) -> Finding:
    column = int(np.argmin(appraisal.sizes))
    label, chains = appraisal.target.labels[column], appraisal.columns[column]
    worth, r_hat = appraisal.worths[column], mixing.r_hat(chains)
    moves = np.mean(np.diff(chains) != 0)
    if worth.distinct < worth.bulk / 2:
        cause = "The same values come up again and again, and copies add nothing."
    elif moves < RARELY_MOVES:
        cause = "It is stuck for long stretches, so try smaller steps."
    elif len(chains) > 1 and r_hat > CHAINS_APART:
        cause = "The chains disagree with each other, so they have not yet mixed."
    else:
        cause = "Run it for longer, tune its steps, or take more of them between kept draws."
    # Rough figures, so that a sampler can't use them to tell of a hidden case.
    size = float(f"{appraisal.sizes[column]:.1g}")
    rough_r_hat = f"above {CHAINS_APART}" if r_hat > CHAINS_APART else f"of {r_hat:.2f}"
    return Finding(
        f"There are too few effective draws of {label}: about {size:,.0f} of the"
        f" {appraisal.ess:,.0f} that are needed, with an R-hat {rough_r_hat}.",
        f"{label} has an effective sample size of {appraisal.sizes[column]:,.0f} and an R-hat of"
        f" {r_hat:.3f}, and changes from one draw to the next {moves:.1%} of the time.",
        [column],
        cause,
    )


def _wrong_distribution(appraisal: Appraisal) -> Finding:
    target, count = appraisal.target, len(appraisal.pooled)
    worst = np.abs(appraisal.departures).max(axis=1) / appraisal.tolerance
    # A column that is off upsets its combinations too, and is the better explanation.
    if worst[:count].max() > min(1, 0.7 * worst.max()):
        return _wrong_column(appraisal, int(worst[:count].argmax()))
    if target.pairs and worst[count:-1].max() > min(1, worst[-1]):
        pair, form = divmod(int(worst[count:-1].argmax()), FORMS_OF_A_PAIR)
        if finding := _wrong_dependence(appraisal, *target.pairs[pair], form):
            return finding
    wide = appraisal.departures[-1].sum() < 0
    inside, should = appraisal.shares[-1, 2], target.shares[-1][2]
    return Finding(
        f"Taken together, your draws are too {'spread out' if wide else 'close together'}.",
        f"The middle holds {should:.0%} of the posterior, and {inside:.0%} of your draws.",
        list(range(min(count, 2))),
    )


def _wrong_dependence(appraisal: Appraisal, i: int, j: int, form: int) -> Finding | None:
    target = appraisal.target
    first, second = target.labels[i], target.labels[j]
    headline = f"{first} and {second} each look right alone, but their dependence is wrong."
    found = np.asarray(np.corrcoef(target.scores(appraisal.pooled)[[i, j]]))[0, 1]
    right = target.correlations[i][j]
    if not abs(found - right) <= CORRELATIONS_APART * (1 - right**2):
        detail = (
            f"The rank correlation of {first} and {second} is {found:.2f},"
            f" and should be about {right:.2f}."
        )
        return Finding(headline, detail, [i, j])
    if form < 2:  # a sum or a difference is off only because both are a little wide or narrow
        return None
    spread, level = (first, second) if form == 2 else (second, first)
    detail = f"The spread of {spread} changes with {level} in the wrong way."
    return Finding(headline, detail, [i, j])


def _wrong_column(appraisal: Appraisal, column: int) -> Finding:
    label, departures = appraisal.target.labels[column], appraisal.departures[column]
    low, _, median, _, high = np.quantile(appraisal.pooled[column], LEVELS, method="inverted_cdf")
    right_low, _, right_median, _, right_high = appraisal.target.cuts[column]
    shift, widening = -departures.mean(), (departures[:2].sum() - departures[3:].sum()) / 4
    faults = [
        word
        for size, word in (
            (shift, "too high" if shift > 0 else "too low"),
            (widening, "too wide" if widening > 0 else "too narrow"),
        )
        if abs(size) >= 0.6 * max(abs(shift), abs(widening))
    ]
    if max(abs(shift), abs(widening)) < np.abs(departures).max() / 4:
        faults = ["of the wrong shape"]
    return Finding(
        f"Your draws of {label} are {' and '.join(faults)}.",
        f"Your median of {label} is {median:.3g}, with 90% of the draws from {low:.3g} to"
        f" {high:.3g}. It should be about {right_median:.3g}, with 90% from {right_low:.3g} to"
        f" {right_high:.3g}.",
        [column],
    )
