"""Slips that can happen in any function, recognised with no help from the author."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from bayeslab.answers.values import Array, agree, numeric

SLIPS = {
    "printed_not_returned": "The function prints its result and returns None. Printing only shows"
    " a value; `return` hands it to the caller.",
    "nothing_returned": "The function returns None. Every path through it needs a `return`.",
    "wrong_shape": "The result has the wrong shape or type. See what the docstring asks for.",
    "nan_result": "The result holds NaN. That usually comes from 0/0 or inf/inf after numbers"
    " have underflowed or overflowed, or from 0 * log(0).",
    "swapped_pair": "The two values are right, but in the wrong order.",
    "wrong_order": "The values are right, but in the wrong order. A tuple is read by position, even"
    " a named one.",
    "per_cent": "The result is in per cent. Return fractions of 1.",
    "log_for_value": "The result is the logarithm of what is asked for.",
    "value_for_log": "A logarithm is asked for, and the result is the value itself.",
    "rounded": "The result is rounded. Return it in full, and round only for display.",
    "input_changed": "The values are right, but the function changes an argument in place, which"
    " spoils the caller's data. Operators such as *= and /= do that to an array.",
    "curve_stops_early": "A curve is right as far as it goes, but it stops early. Check its last"
    " x: range and np.arange leave out their end.",
    "curve_starts_late": "A curve is right as far as it goes, but it starts late. Check its"
    " first x.",
    "not_simulated": "The result is the same on every call, however many replicates are asked for,"
    " so it does not come from fresh draws. Simulate with the generator that you are given.",
    "fixed_seed": "Every call gives the same draws, as if a seed were fixed inside the function."
    " Draw from the generator that you are given, and leave seeding to the caller.",
    "shared_draw": "The draws of one call move together, as if something random were drawn once"
    " and then shared. Each draw needs its own.",
    "replicates_ignored": "With few replicates, the results don't vary as they should. Simulate"
    " exactly as many independent replicates as you are asked for.",
}

FEW = ((3,), (4,))  # the shapes of a tuple that is more than a pair
DISGUISES: dict[str, Callable[[Array], Any]] = {
    "swapped_pair": lambda want: want[::-1] if want.shape[:1] == (2,) else want,
    "per_cent": lambda want: 100 * want,
    "log_for_value": np.log,
    "value_for_log": np.exp,
}


def share_a_draw(got: Any) -> bool:
    """Whether two calls' arrays have means too far apart for their draws to be independent."""
    calls = numeric(got)
    if calls is None or calls.ndim != 2 or len(calls) != 2 or calls.shape[1] < 30:
        return False
    with np.errstate(all="ignore"):
        return bool(
            np.ptp(calls.mean(axis=1)) > 6 * np.sqrt(calls.var(axis=1).sum() / len(calls.T))
        )


def find_slip(wrong: Sequence[tuple[Any, Any]], printed: bool) -> str | None:
    """The one slip that explains every (got, want) pair of the wrong cases."""
    if all(got is None for got, _ in wrong):
        return "printed_not_returned" if printed else "nothing_returned"
    arrays = [(numeric(got), numeric(want)) for got, want in wrong]
    pairs = [(got, want) for got, want in arrays if got is not None and want is not None]
    if any(want is None for _, want in arrays):
        return None
    fitting = [(a, b) for a, b in pairs if a.shape == b.shape or a.size == b.size == 1]
    if len(fitting) < len(wrong):
        return None if fitting else "wrong_shape"
    if all(np.isnan(got).any() for got, _ in pairs):
        return "nan_result"

    def explains(disguise: Callable[[Array], Any]) -> bool:
        return all(agree(got.tolist(), disguise(want).tolist()) for got, want in pairs)

    with np.errstate(all="ignore"):
        # One value, such as 1 for 0, fits a disguise by coincidence.
        varied = len({want.tobytes() for _, want in pairs if want.any()}) > 1
        for name, disguise in DISGUISES.items():
            if (varied or name == "swapped_pair") and explains(disguise):
                return name
        if varied and len({want.shape for _, want in pairs}) == 1 and pairs[0][1].shape in FEW:
            for order in permutations(range(len(pairs[0][1]))):
                if explains(partial(np.take, indices=order)):
                    return "wrong_order"
        if len(pairs) > 2 and any(got.any() for got, _ in pairs):
            for places in range(1, 9):
                if all(np.array_equal(got, want.round(places)) for got, want in pairs):
                    return "rounded"
    return None
