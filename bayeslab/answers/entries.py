"""A dict or a Series that stands for a tuple, read by its keys where they leave no doubt."""

import re
from collections.abc import Sequence
from typing import Any

from bayeslab.answers.tables import is_labelled

PHRASES = {"standard deviation": "sd", "std dev": "sd", "standard error": "se", "plug in": "plugin"}
SYNONYMS = {"std": "sd", "stdev": "sd", "stderr": "se", "var": "variance", "cov": "covariance"}
SYNONYMS |= {"lo": "lower", "low": "lower", "hi": "upper", "high": "upper", "diff": "difference"}
SYNONYMS |= {"alpha": "a", "beta": "b", "penalties": "penalty"}


def in_order(got: Any, names: Sequence[str]) -> Any:
    """Its values in the order of `names`, if each key has the words of just one. Or else `got`."""
    if not names or not is_labelled(got) or got["type"] == "table":
        return got
    wanted, places = list(map(_words, names)), []
    for key in got["labels"] or ():
        fits = [at for at, name in enumerate(wanted) if name <= _words(str(key)[:100])]
        if len(fits) != 1:
            return got
        places += fits
    if sorted(places) != list(range(len(names))):
        return got
    return [got["values"][places.index(at)] for at in range(len(names))]


def is_dict(value: Any) -> bool:
    return is_labelled(value) and value["type"] == "dict"


def _words(name: str) -> set[str]:
    """The same for "mean of mu", "mu_mean" and "muMeans"."""
    text = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    for phrase, word in PHRASES.items():
        text = text.replace(phrase, word)
    words = (SYNONYMS.get(word, word).removesuffix("s") for word in text.split())
    return {SYNONYMS.get(word, word) for word in words} - {"of"}
