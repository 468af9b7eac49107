"""What students could learn by laying many draws of one question side by side."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from bayeslab.answers.typed import Posed

SAMPLE_SIZE = 400
# Between how often right and wrong wordings recur. In a sample of that size, chance alone moves
# the ratio by about a tenth.
ALLOWED_RATIO = 1.4
RECURRING = 8  # showings, below which a wording may be always wrong by chance


class Wording(NamedTuple):
    text: str
    holds: bool


def statements(posed: Posed, numbers: bool = False) -> list[Wording]:
    """The options, or else the prompt to be judged true or false. Numbers are masked or kept."""
    kind, right = posed.kind, posed.expected.right
    shown = [(text, at in right) for at, text in enumerate(posed.options)]
    return [
        Wording(text if numbers else re.sub(r"\d+([.,]\d+)*", "#", text), holds)
        for text, holds in (shown if kind.has_options else [(posed.prompt, right)])
    ]


def is_countable(draws: Iterable[Posed]) -> bool:
    """Whether a class's sheets would give the answer away. The draws are taken only as needed."""
    draws = iter(draws)
    first = list(islice(draws, RECURRING))
    if not any(posed.kind.guessable for posed in first):
        return False
    sample = [posed for posed in chain(first, draws) if posed.kind.guessable]
    return any(
        _solvable(sheets) or _lopsided(sheets)
        for numbers in (False, True)
        for sheets in [[statements(posed, numbers) for posed in sample]]
    )


def _solvable(sheets: Sequence[list[Wording]]) -> bool:
    """An option that is always right, or always wrong, turns up in changing company.

    Each sheet holds a right and a wrong option, so enough sheets tell which is which.
    """
    showings: dict[str, list[tuple[bool, tuple[str, ...]]]] = defaultdict(list)
    for sheet in sheets:
        company = tuple(sorted(wording for wording, _ in sheet))
        for wording, holds in sheet:
            showings[wording].append((holds, company))
    recurring = [seen for seen in showings.values() if len(seen) >= RECURRING]
    fixed = [seen for seen in recurring if len({holds for holds, _ in seen}) == 1]
    mixed = [seen for seen in fixed if len({company for _, company in seen}) > 1]
    return 2 * sum(map(len, mixed)) > sum(map(len, sheets))


def _lopsided(sheets: Sequence[list[Wording]]) -> bool:
    """Right wordings recur clearly more often than wrong ones, or less."""
    shown = list(chain.from_iterable(sheets))
    counts = Counter(chain.from_iterable({wording for wording, _ in sheet} for sheet in sheets))
    right, wrong = ([counts[w] for w, holds in shown if holds == side] for side in (True, False))
    if not (right and wrong):
        return False
    return abs(math.log(fmean(right) / fmean(wrong))) > math.log(ALLOWED_RATIO)
