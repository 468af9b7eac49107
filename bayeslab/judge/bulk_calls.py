"""A call on many numbers or rows at once, where the reference takes only one."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import numeric
from bayeslab.parts.base import Caller, Part
from bayeslab.sandbox.session import Errand
from bayeslab.sandbox.wire import Call, Job, Result

MOST_PIECES = 10_000

Form = tuple[str, tuple[int, ...]]  # a part, and which of its arguments hold many


class BulkCall(NamedTuple):
    part: str
    arguments: list[Any]
    spread: dict[int, int]  # as the part gives it

    @property
    def form(self) -> Form:
        return self.part, tuple(self.spread)

    @property
    def has_rows(self) -> bool:
        return any(self.spread.values())

    def piece_by_piece(self, call: Callable[[list[Any]], Result], seconds: float) -> Result | None:
        until, values = time.monotonic() + seconds, []
        shape, pieces = self._cut()
        for arguments in pieces:
            if time.monotonic() > until or (one := call(arguments)).error:
                return None
            values.append(restore(one.value))

        def joined(results: Sequence[Any]) -> Any:
            return np.array(results, float).reshape(shape + np.shape(results[0]))

        if not values:
            return None
        if (self.has_rows and isinstance(values[0], np.ndarray)) or np.isscalar(values[0]):
            return Result(store(joined(values)))
        return Result(store(tuple(map(joined, zip(*values, strict=True)))))

    def is_beyond(self, work: Caller, part: Part) -> bool:
        """Whether the student's own function takes one piece, and yet can't take them all."""

        def results(arguments: list[Any]) -> Any:
            [outcome] = work.run(Errand(Job(part.id, [Call(arguments, 0)]), part.seconds))
            return None if outcome.fault else unlabelled(outcome.value)

        try:
            _, pieces = self._cut()
        except (ValueError, TypeError):  # the arguments are the student's, and may not fit
            return True
        if not pieces or (first := results(pieces[0])) is None:
            return False
        if (whole := results(self.arguments)) is None:
            return True
        # A function that mixes the rows up gives the first of them other values than it has alone.
        alone, among = numeric(first), numeric(whole)
        if not self.has_rows or alone is None or among is None:
            return False
        return not all(np.isclose(among, x, equal_nan=True).any() for x in alone.flat[:100])

    def _cut(self) -> tuple[tuple[int, ...], list[list[Any]]]:
        """The shape in which the pieces lie, and the arguments of each, unless too many."""
        arrays = {at: np.asarray(restore(self.arguments[at])) for at in self.spread}
        cuts = {at: array.ndim - self.spread[at] for at, array in arrays.items()}
        shape = np.broadcast_shapes(*(array.shape[: cuts[at]] for at, array in arrays.items()))
        if math.prod(shape) > MOST_PIECES:
            return shape, []
        arrays = {at: np.broadcast_to(a, shape + a.shape[cuts[at] :]) for at, a in arrays.items()}
        return shape, [
            [store(arrays[at][index]) if at in arrays else a for at, a in enumerate(self.arguments)]
            for index in np.ndindex(shape)
        ]
