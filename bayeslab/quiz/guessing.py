"""Tries to answer choices without understanding them: from one sheet, or from a whole class's."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean, median, stdev
from string import ascii_lowercase

from bayeslab.answers import Posed
from bayeslab.answers.wordings import statements
from bayeslab.markup import to_text

CLASSES, CLASS_SIZE = 20, 32
ALLOWED_GAIN = 0.2
# A class may share one wording, so its luck is not independent. A gain must also stand out from
# the spread between classes, by this many standard errors.
STANDARD_ERRORS = 3
SAME_LENGTH = 0.1  # options whose lengths differ by less than this share look alike

shown = lru_cache(maxsize=4096)(to_text)


def giveaways(classes: Sequence[Sequence[Posed]]) -> Iterator[str]:
    """Each trick that does clearly better than chance, over the sheets of some classes."""
    gains: dict[str, list[float]] = defaultdict(list)
    for sheets in classes:
        guessable = [posed for posed in sheets if posed.kind.guessable]
        for trick, gain in _gains(guessable).items():
            gains[trick].append(gain)
    for trick, each in gains.items():
        each += [0.0] * (len(classes) - len(each))
        error = stdev(each) / math.sqrt(len(each)) if len(each) > 1 else 0
        if (gain := fmean(each)) > max(ALLOWED_GAIN, STANDARD_ERRORS * error):
            yield f"always {trick} beats chance by {gain * 100:.0f} percentage points."


def _gains(sheets: Sequence[Posed]) -> dict[str, float]:
    wordings = [[wording for wording, _ in statements(posed)] for posed in sheets]
    counts = Counter(wording for sheet in wordings for wording in set(sheet))
    usual = median(counts[wording] for sheet in wordings for wording in sheet) if counts else 0
    gains: dict[str, float] = defaultdict(float)
    for posed, sheet in zip(sheets, wordings, strict=True):
        seen = [counts[wording] for wording in sheet]
        tricks = _option_picks(posed, seen) if posed.options else _truth_picks(seen[0], usual)
        right = [o.right for o in posed.kind.marked_options(posed.expected, posed.options)]
        for trick, picked in tricks.items():
            gains[trick] += (fmean(right[at] for at in picked) - fmean(right)) / len(sheets)
    return gains


def _option_picks(posed: Posed, seen: list[int]) -> dict[str, list[int]]:
    """For each trick, the options among which it leaves a student to toss a coin."""
    lengths = [len(shown(option)) for option in posed.options]
    picks = {f"picking option {ascii_lowercase[at]}": [at] for at in range(len(lengths))}
    for trick, sizes, target, margin in (
        ("longest option", lengths, max(lengths), SAME_LENGTH),
        ("shortest option", lengths, min(lengths), SAME_LENGTH),
        ("wording that is rarest in the class", seen, min(seen), 0),
        ("wording that is commonest in the class", seen, max(seen), 0),
    ):
        picks[f"picking the {trick}"] = [
            at for at, size in enumerate(sizes) if abs(size - target) <= margin * target
        ]
    return picks


def _truth_picks(seen: int, usual: float) -> dict[str, list[int]]:
    true, false = [0], [1]
    return {
        "answering True": true,
        "answering False": false,
        "believing the wordings that are rare in the class": true if seen < usual else false,
        "believing the wordings that are common in the class": true if seen > usual else false,
    }
