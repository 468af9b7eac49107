"""What a key holds of a posterior: a few quantiles of each quantity, and of combinations."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from msgspec import Struct
from scipy import special

from bayeslab.answers.values import Array
from bayeslab.parts.draws.quadrature import quantiles

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
SCORES = np.linspace(-2.8, 2.8, 29)  # the Normal scores at which each quantity is tabled
QUARTILE_SCORE = 0.6745
ALL_PAIRS_UP_TO = 5  # with more quantities, each is paired with its closest partner only
FORMS_OF_A_PAIR = 4


class Target(Struct):
    """A *column* is one number of a draw, such as `theta[2]`.

    A *statistic* is a column or a combination of columns. They come in this order: the columns,
    four for each pair, and the distance from the centre.
    """

    shapes: dict[str, list[int]]  # of one draw of each quantity
    knots: list[list[float]]  # each column's quantiles at SCORES
    correlations: list[list[float]]  # of the columns' Normal scores
    pairs: list[tuple[int, int]]
    cuts: list[list[float]]  # each statistic's quantiles at LEVELS
    shares: list[list[float]]  # the probability at or below each cut
    size: float  # the independent draws that these figures are worth

    @property
    def labels(self) -> list[str]:
        return [
            f"{name}{list(index) or ''}"
            for name, shape in self.shapes.items()
            for index in np.ndindex(*shape)
        ]

    def scores(self, columns: Array) -> Array:
        """The columns on the scale where each is a standard Normal under the posterior."""
        return _scores(columns, self.knots)

    def statistics(self, columns: Array) -> Iterator[Array]:
        yield from columns
        scores = self.scores(columns)
        for pair in self.pairs:
            first, second = scores[list(pair)]
            yield first + second
            yield first - second
            # In a funnel the spread of one depends on the other, with no correlation at all.
            yield (np.abs(first) - QUARTILE_SCORE) * second
            yield (np.abs(second) - QUARTILE_SCORE) * first
        # The ridge keeps a quantity that is a function of the others from counting for much.
        ridged = np.array(self.correlations) + 0.01 * np.eye(len(scores))
        yield (scores * (np.linalg.inv(ridged) @ scores)).sum(axis=0)

    def shares_of(self, columns: Array) -> Array:
        found = zip(self.statistics(columns), self.cuts, strict=True)
        return np.array([[np.mean(values <= cut) for cut in cuts] for values, cuts in found])


def target_of(shapes: dict[str, list[int]], columns: Array, weights: Array, size: float) -> Target:
    """From weighted points, with a row for each column, that are worth `size` draws."""
    knots = [quantiles(column, weights, special.ndtr(SCORES)).tolist() for column in columns]
    scores = _scores(columns, knots)
    scores -= (scores @ weights)[:, None]
    covariances = (scores * weights) @ scores.T
    spreads = np.sqrt(np.diag(covariances))
    correlations = covariances / np.outer(spreads, spreads)
    target = Target(shapes, knots, correlations.tolist(), _pairs(correlations), [], [], size)
    for values in target.statistics(columns):
        cuts = quantiles(values, weights, LEVELS)
        cuts += 1e-12 * np.abs(cuts)  # whole numbers lie on their cuts, and rounding mustn't count
        target.cuts.append(cuts.tolist())
        target.shares.append([min(float(weights @ (values <= cut)), 1.0) for cut in cuts])
    return target


def _scores(columns: Array, knots: list[list[float]]) -> Array:
    return np.array([np.interp(*pair, SCORES) for pair in zip(columns, knots, strict=True)])


def _pairs(correlations: Array) -> list[tuple[int, int]]:
    count = len(correlations)
    if count <= ALL_PAIRS_UP_TO:
        return list(combinations(range(count), 2))
    partners = np.abs(correlations - np.eye(count)).argmax(axis=1).tolist()
    return sorted({(min(pair), max(pair)) for pair in enumerate(partners)})
