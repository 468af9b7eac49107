"""R-hat and effective sample sizes of an array with a row for each chain.

These are the rank-normalized, split versions of Vehtari, Gelman, Simpson, Carpenter and Bürkner
(2021), which ArviZ and Stan report. ArviZ itself takes longer to import than a sampler to judge.
"""

import numpy as np
from scipy import fft, special

from bayeslab.answers.values import Array

TAILS = (0.05, 0.95)
CLEAR = 5  # standard errors
# Neighbouring gaps between random points differ threefold, and those of a grid hardly at all.
EVEN_GAPS = 1.2


def r_hat(chains: Array) -> float:
    """Above 1 when the half-chains differ in location or in spread."""
    halves = _halves(chains)
    distances = np.abs(halves - np.median(halves))
    return max(_r_hat(_normal_scores(halves)), _r_hat(_normal_scores(distances)))


def bulk_size(chains: Array) -> float:
    return effective_size(_normal_scores(_halves(chains)))


def tail_size(chains: Array) -> float:
    below = [chains <= cut for cut in np.quantile(chains, TAILS)]
    return min(effective_size(_halves(side.astype(float))) for side in below)


def effective_size(chains: Array) -> float:
    """For the mean, with the autocorrelations cut off by Geyer's initial monotone sequence."""
    count, length = chains.shape
    if np.ptp(chains) == 0:
        return float(chains.size)
    means, covariances = chains.mean(axis=1), _autocovariances(chains)
    within = covariances[0] * length / (length - 1)
    total = covariances[0] + (means.var(ddof=1) if count > 1 else 0)
    correlations = np.append(1, 1 - (within - covariances[1:]) / total)
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(chains.size / max(time, 1 / np.log10(chains.size)))


def size_at_all_lags(chains: Array, bulk: float) -> float:
    """Counts every clear autocorrelation, however long its lag.

    Geyer's sequence ends at once if neighbouring draws come from different chains, as they do when
    many chains are stored step by step.
    """
    covariances = _autocovariances(_normal_scores(chains).reshape(1, -1))
    correlations = covariances[1:] / covariances[0]
    return float(chains.size / (1 + 2 * correlations[correlations > CLEAR / bulk**0.5].sum()))


def distinct_size(chains: Array) -> float:
    """What the draws are worth at most, when a repeated value counts once wherever it stands."""
    _, counts = np.unique(chains, return_counts=True)
    return float(chains.size**2 / (counts**2).sum())


def copies(chains: Array) -> float:
    """How often values recur, leaving aside the runs in which a chain simply stays put."""
    changes = np.flatnonzero(np.diff(chains.ravel())) + 1
    runs = np.diff(changes, prepend=0, append=chains.size)
    return float(chains.size**2 / (runs**2).sum() / distinct_size(chains))


def on_a_grid(chains: Array) -> bool:
    """Whether the values are whole numbers or points of a grid, which repeat by chance."""
    gaps = np.diff(np.unique(chains))
    return gaps.size < 2 or bool(np.median(np.abs(np.diff(np.log(gaps)))) < np.log(EVEN_GAPS))


def _autocovariances(chains: Array) -> Array:
    """Averaged over the chains."""
    length = chains.shape[1]
    padded = fft.next_fast_len(2 * length, real=True)
    power = np.abs(fft.rfft(chains - chains.mean(axis=1, keepdims=True), padded)) ** 2
    return np.asarray(fft.irfft(power.mean(axis=0), padded)[:length] / length)


def _halves(chains: Array) -> Array:
    middle, is_odd = divmod(chains.shape[1], 2)
    return (np.delete(chains, middle, axis=1) if is_odd else chains).reshape(-1, middle)


def _normal_scores(chains: Array) -> Array:
    _, which, counts = np.unique(chains.ravel(), return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    scores = special.ndtri((ranks - 3 / 8) / (chains.size + 1 / 4))
    return np.asarray(scores[which].reshape(chains.shape))


def _r_hat(chains: Array) -> float:
    length = chains.shape[1]
    if not np.ptp(chains, axis=1).any():
        return np.inf if np.ptp(chains) else 1.0
    within = chains.var(axis=1, ddof=1).mean()
    return float(np.sqrt((length - 1) / length + chains.mean(axis=1).var(ddof=1) / within))
