"""The kinds of typed answer. Each states its rule, reads what was typed, and applies the rule."""

import math
import random
import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from msgspec import Struct

from bayeslab.answers.expressions import Unreadable, parse, value_at

FORMULA_POINTS = 40
MAX_WRITTEN = 20_000
# Lets an answer that is exactly at the limit survive rounding.
SLACK = 1 + 1e-9


class Number(Struct, frozen=True, tag=True):
    digits: int = 3
    places: int | None = None
    within: float | None = None
    whole: bool = False
    size: int = 1

    def rule(self) -> str:
        noun = "whole number" if self.whole else "number"
        what = f"a {noun}" if self.size == 1 else f"a list of {self.size} {noun}s"
        if self.whole:
            return what
        if self.within is not None:
            return f"{what}, right to within {self.within:g}"
        if self.places is not None:
            return f"{what}, right to {self.places} decimal places or more"
        return f"{what}, right to {self.digits} significant figures or more"

    def tolerance(self, value: float) -> float:
        """Half a unit of the last figure that is asked for."""
        if self.whole:
            return 1e-6
        if self.within is not None:
            return self.within
        return 0.5 * 10.0 ** -self._places(value)

    def _places(self, value: float) -> int:
        if self.places is not None:
            return self.places
        return self.digits - 1 - math.floor(math.log10(abs(value))) if value else 9

    def read(self, typed: Any, options: Sequence[str] = ()) -> float | list[float]:
        if isinstance(typed, str) and self.size > 1:
            typed = _split_numbers(typed, self.size)
        entries = typed if isinstance(typed, list | tuple) else [typed]
        if len(entries) == 1 and isinstance(entries[0], list):
            entries = entries[0]  # a single row
        if len(entries) != self.size:
            raise Unreadable(f"Give {self.rule()}. You gave {len(entries)} values.")
        numbers = [read_number(entry) for entry in entries]
        return numbers if self.size > 1 else numbers[0]

    def same(self, got: Any, want: Any) -> bool:
        if self.size > 1:
            return all(map(self._near, got, want))
        return self._near(got, want)

    def _near(self, got: float, want: float) -> bool:
        if not math.isfinite(want):
            return False
        centres = [want]
        if not self.whole and self.within is None:
            centres.append(round(want, self._places(want)))  # it rounds to the same figures
        return any(abs(got - centre) <= self.tolerance(want) * SLACK for centre in centres)


class Formula(Struct, frozen=True, tag=True):
    domain: dict[str, tuple[float, float]]

    def rule(self) -> str:
        return f"a formula in {', '.join(self.domain)}" if self.domain else "a formula"

    def read(self, typed: Any, options: Sequence[str] = ()) -> str:
        if isinstance(typed, bool) or not isinstance(typed, str | int | float):
            raise Unreadable(f"Give {self.rule()}, as text in quotes.")
        parse(str(typed), self.domain)
        return str(typed)

    def same(self, got: str, want: str) -> bool:
        domain = tuple((name, low, high) for name, (low, high) in self.domain.items())
        pairs = zip(_sampled(got, domain), _sampled(want, domain), strict=True)
        defined = [(ours, theirs) for ours, theirs in pairs if math.isfinite(theirs)]
        return bool(defined) and all(
            math.isclose(ours, theirs, rel_tol=1e-7, abs_tol=1e-13) for ours, theirs in defined
        )


class Exact(Struct, frozen=True, tag=True):
    def same(self, got: Any, want: Any) -> bool:
        return bool(got == want)


class Choice(Exact, frozen=True):
    many: bool = False

    def rule(self) -> str:
        return "the letters of all the right options, and no others" if self.many else "one letter"

    def read(self, typed: Any, options: Sequence[str] = ()) -> list[int]:
        entries = typed if isinstance(typed, list | tuple) else [typed]
        letters = ascii_lowercase[: len(options)]
        if not all(isinstance(entry, str) for entry in entries):
            raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}, as text.")
        texts = [" ".join(option.casefold().split()) for option in options]
        chosen: set[int] = set()
        for entry in entries:
            text = " ".join(entry.casefold().split())
            marks = re.sub(r"\band\b|[\s,;.()\[\]'\"&+]", "", text)
            if set(marks) <= set(letters):
                chosen.update(map(letters.index, marks))
            elif text in texts:
                chosen.add(texts.index(text))
            else:
                raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}.")
        if not chosen or (len(chosen) > 1 and not self.many):
            raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}.")
        return sorted(chosen)


class TrueFalse(Exact, frozen=True):
    def rule(self) -> str:
        return "True or False"

    def read(self, typed: Any, options: Sequence[str] = ()) -> bool:
        word = str(typed).strip(" .").lower()
        if word not in ("true", "t", "yes", "y", "false", "f", "no", "n"):
            raise Unreadable("Give True or False.")
        return word[0] in "ty"


class Written(Exact, frozen=True):
    def rule(self) -> str:
        return "text, which a person marks"

    def read(self, typed: Any, options: Sequence[str] = ()) -> str:
        if not isinstance(typed, str) or len(typed) > MAX_WRITTEN:
            raise Unreadable(f"Give text in quotes, of at most {MAX_WRITTEN:,} characters.")
        return typed.strip()


Kind = Number | Formula | Choice | TrueFalse | Written


def read_number(typed: Any) -> float:
    """A number, or text such as 0.25, 0,25, 1/4, 25% or 2.5e-1."""
    while isinstance(typed, list) and len(typed) == 1:
        typed = typed[0]  # an optimizer's result is an array of one
    if isinstance(typed, bool) or not isinstance(typed, str | int | float):
        raise Unreadable("Give a number.")
    if isinstance(typed, str):
        text = typed.strip()
        scale = 100 if text.endswith("%") else 1
        text = text.removesuffix("%").strip()
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            raise Unreadable(f"{text} could be thousands or decimals. Write it with no comma.")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?", text):
            text = re.sub("[, ]", "", text)
        elif re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?", text):
            text = text.replace(",", ".")
        text = re.sub(r"(?<=\d)\s*[xX]\s*(?=10)", "*", text)
        typed = value_at(parse(re.sub(r"^0+(?=\d)", "", text), ()), {}) / scale
    if not math.isfinite(typed):
        raise Unreadable("That is not a finite number: it overflows, or is NaN or undefined.")
    return float(typed)


def _split_numbers(text: str, size: int) -> list[str]:
    text = text.strip()
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    splits = [re.split(separator, text.strip()) for separator in (";", r",\s+", ",", r"\s+")]
    return next((split for split in splits if len(split) == size), splits[2])


@lru_cache(maxsize=1024)
def _sampled(text: str, domain: tuple[tuple[str, float, float], ...]) -> list[float]:
    formula = parse(text, [name for name, _, _ in domain])
    rng = random.Random(0)
    return [
        value_at(formula, {name: rng.uniform(low, high) for name, low, high in domain})
        for _ in range(FORMULA_POINTS)
    ]
