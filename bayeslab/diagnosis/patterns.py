"""Says what a function's results on the practice cases show, where no edit mends it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import Array, numeric, show

LEAST_CASES = 3  # that must agree on a pattern, with different right results
SHOWN = "On the practice cases that were tried, "
RELATIONS: dict[str, Callable[[Array], Any]] = {
    "each result has the wrong sign": np.negative,
    "each result is 1 minus the right one": lambda want: 1 - want,
    "each result is 1 over the right one": np.reciprocal,
    "each result is the square of the right one": np.square,
    "each result is the square root of the right one": np.sqrt,
    "the entries are in reverse order": np.flip,
    "rows and columns are swapped": np.transpose,
    "the result lacks only its first entry": lambda want: want[1:] if want.ndim else None,
    "the result lacks only its last entry": lambda want: want[:-1] if want.ndim else None,
}


class Observed(NamedTuple):
    arguments: dict[str, Any]  # as stored
    got: Any
    want: Any
    is_right: bool
    raised: bool = False


def pattern_in(calls: list[Observed]) -> str:
    """One sentence, or none."""
    calls = [c._replace(got=unlabelled(c.got), want=unlabelled(c.want)) for c in calls]
    wrong = [call for call in calls if not call.is_right]
    if not wrong or len(calls) < LEAST_CASES:
        return ""
    with np.errstate(all="ignore"):
        said = next(_patterns(calls, wrong), "")
    return said and f"{SHOWN}{said}."


def _patterns(calls: list[Observed], wrong: list[Observed]) -> Iterator[str]:
    if any(call.raised for call in calls):
        yield from _conditions(calls, wrong)
        return
    if all(call.got == calls[0].got for call in calls) and calls[0].got is not None:
        yield f"it returns {show(calls[0].got)[:60]} whatever it is given"
    for name in calls[0].arguments:
        if all(call.got == _argument(call.arguments[name]) for call in calls):
            yield f"it returns `{name}` unchanged"
    if all(isinstance(call.want, bool) and isinstance(call.got, bool) for call in calls):
        if len(wrong) == len(calls):
            yield "it says True where False is right, and the reverse"
        if len(wrong) > 1 and len(said := {call.got for call in wrong}) == 1:
            [claim] = said
            yield f"it says {claim} too readily: it is right whenever it says {not claim}"
        yield from _conditions(calls, wrong)
        return
    pairs = [
        (got, want)
        for c in calls
        if (got := numeric(c.got)) is not None and (want := numeric(c.want)) is not None
    ]
    if len(pairs) == len(calls) and len({repr(call.want) for call in wrong}) >= LEAST_CASES:
        yield from _relations(pairs)
    yield from _conditions(calls, wrong)
    if len(wrong) >= LEAST_CASES:
        yield from _differences(wrong)


def _argument(stored: Any) -> Any:
    """In the same plain form as a result."""
    return unlabelled(plain(restore(stored)))


def _same(got: Array, other: Any) -> bool:
    return (
        np.shape(other) == got.shape and other is not None and np.allclose(got, other, 1e-6, 1e-12)
    )


def _relations(pairs: list[tuple[Array, Array]]) -> Iterator[str]:
    for words, relation in RELATIONS.items():
        if all(_same(got, relation(want)) for got, want in pairs):
            yield words
    if any(got.shape != want.shape for got, want in pairs):
        return
    got, want = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    if not got.size:
        return
    largest = np.abs(np.nan_to_num(want, posinf=0, neginf=0)).argmax()
    factor, offset = got[largest] / want[largest], got[largest] - want[largest]
    if np.isfinite(factor) and abs(factor - 1) > 1e-3 and _same(got, factor * want):
        yield f"each result is {factor:.4g} times the right one"
    if np.isfinite(offset) and abs(offset) > 1e-5 and np.allclose(got - want, offset):
        yield f"each result is too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}"
    if all(want.ndim == 1 and want.size > 1 for _, want in pairs):
        if len({want.size for _, want in pairs}) == 1:
            off = ~np.all([np.isclose(got, want, 1e-6, 1e-12) for got, want in pairs], axis=0)
            if off.sum() == 1:
                yield f"only entry [{off.argmax()}] of the result is wrong"
        if all(got.any() and _same(got, want * got.sum() / want.sum()) for got, want in pairs):
            yield "the entries are in the right proportions, but their total is wrong"


def _conditions(calls: list[Observed], wrong: list[Observed]) -> Iterator[str]:
    """What tells the cases that come out right from the others."""
    right = [_facts(call) for call in calls if call.is_right]
    others = [_facts(call) for call in wrong]
    for words, one, other in (("right", right, others), ("wrong", others, right)):
        # A single case has many things to itself, unless it is plainly at an edge.
        if one and len(other) >= LEAST_CASES:
            for fact, is_edge in one[0].items():
                alone = all(fact in each for each in one) and not any(fact in e for e in other)
                if alone and len(one) >= (1 if is_edge else LEAST_CASES):
                    yield f"it is {words} only when {fact}"


def _facts(call: Observed) -> dict[str, bool]:
    """What is so of a call's arguments, and whether that is an edge."""
    values = {name: _argument(stored) for name, stored in call.arguments.items()}
    numbers = {name: v for name, v in values.items() if isinstance(v, int | float)}
    lists = {name: v for name, v in values.items() if isinstance(v, list)}
    facts = {f"`{name}` is {value:g}": value in (0, 1) for name, value in numbers.items()}
    for name, entries in lists.items():
        if len(entries) < 2:
            facts[f"`{name}` {'has one entry' if entries else 'is empty'}"] = True
            facts[f"`{name}` has at most one entry"] = False
        repeats = len(set(map(repr, entries))) < len(entries)
        facts[f"`{name}` has {'repeated' if repeats else 'no repeated'} entries"] = False
    for name, value in numbers.items():
        equals = (other for other in numbers if other > name and numbers[other] == value)
        facts |= {f"`{name}` equals `{other}`": False for other in equals}
        for other, entries in lists.items():
            if entries and all(isinstance(entry, int | float) for entry in entries):
                if value in entries:
                    facts[f"`{name}` is one of the entries of `{other}`"] = False
                elif not min(entries) < value < max(entries):
                    side = "below" if value < min(entries) else "above"
                    facts[f"`{name}` is {side} every entry of `{other}`"] = False
    return facts


def _differences(wrong: list[Observed]) -> Iterator[str]:
    if all(isinstance(call.got, list) and isinstance(call.want, list) for call in wrong):
        reordered = (sorted(map(repr, c.got)) == sorted(map(repr, c.want)) for c in wrong)
        if all(reordered) and all(call.got != call.want for call in wrong):  # or only labels differ
            yield "a wrong result has the right entries, in the wrong order"
        extra = {len(call.got) - len(call.want) for call in wrong}
        if min(extra) > 0 or max(extra) < 0:
            amount = "one entry too" if extra <= {1, -1} else "too"
            more = "many" if min(extra) > 0 else "few"
            yield f"a wrong result has {amount} {more}{' entries' * (amount == 'too')}"
    elif all(type(call.got) is int and type(call.want) is int for call in wrong):
        gap, *others = {call.got - call.want for call in wrong}
        if not others:
            yield f"a wrong result is too {'large' if gap > 0 else 'small'} by {abs(gap)}"
