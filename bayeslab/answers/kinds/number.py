"""A number, or a list of numbers, right to a stated precision."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from bayeslab.answers.expected import ROUNDED, Expected, Verdict
from bayeslab.answers.expressions import parse, value_at
from bayeslab.answers.kinds.common import Band, LmsForm, TypedKind
from bayeslab.answers.notation import FRACTIONS, Unreadable, split_list

# Lets an answer that is exactly at the limit survive rounding.
SLACK = 1 + 1e-9
ECHOED_FIGURES = 12  # fewer than a float holds, so that 19.4% doesn't become 0.19399999999999998
NAMED_ENTRIES = 4
AMOUNTS = "llion|sand|dred|dozen|th|third|quarter|halve"
NUMERAL = rf"[\d{FRACTIONS}⁰¹²³⁴-⁹]"
UNIT = re.compile(rf"[$€£¥]|(?<={NUMERAL}) +(?![a-z]*(?:{AMOUNTS})s)[a-z]{{3,20}}s(?=[. ]*$)", re.I)
TIMES = re.compile(rf"(?<={NUMERAL}) *[xX×](?=[. ]*$)")


class Number(TypedKind, frozen=True):
    digits: int = 3
    places: int | None = None
    within: float | None = None
    whole: bool = False
    size: int = 1

    numeric: ClassVar[bool] = True
    quoted: ClassVar[bool] = False

    def rule(self) -> str:
        noun = "whole number" if self.whole else "number"
        what = f"a {noun}" if self.size == 1 else f"a list of {self.size} {noun}s"
        if self.whole:
            return what
        if self.within is not None:
            return f"{what}, right to within {self.within:g}"
        count, unit = self.digits, "significant figure"
        if self.places is not None:
            count, unit = self.places, "decimal place"
        return f"{what}, right to {count} {unit}{'s' * (count != 1)} or more"

    def how_to_type(self) -> str:
        if self.size > 1:
            return "Put commas between the numbers of a list."
        return "" if self.whole else "A number may be typed as 0.25, 1/4, 25% or 2.5e-1."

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
            typed = split_list(typed, self.size)
        if isinstance(typed, dict) and self.size > 1 and "described" not in typed:
            raise Unreadable(
                f"Give {self.rule()}. Put the numbers alone in square brackets, in the order asked:"
                f" this is a {'distribution' if 'distribution' in typed else 'dict'}."
            )
        given = typed if isinstance(typed, list | tuple) else [typed]
        if len(given) == 1 and isinstance(given[0], list):
            given = given[0]  # a single row
        if len(given) != self.size:
            count = f"{len(given)} value{'s' * (len(given) != 1)}"
            cause = _cause_of_pair(given) if self.size == 1 else ""
            raise Unreadable(f"Give {self.rule()}. You gave {count}.{cause}")
        numbers = [read_number(entry) for entry in given]
        return numbers if self.size > 1 else numbers[0]

    def from_author(self, value: Any, options: Sequence[str]) -> float | list[float]:
        """A known mistake may lead to NaN, which `read` would refuse."""
        return float(value) if self.size == 1 else [float(entry) for entry in value]

    def same(self, got: Any, want: Any) -> bool:
        return all(map(self._near, entries(got), entries(want)))

    def _near(self, got: float, want: float) -> bool:
        if not math.isfinite(want):
            return False
        centres = [want]
        if not self.whole and self.within is None:
            centres.append(round(want, self._places(want)))  # it rounds to the same figures
        return any(abs(got - centre) <= self.tolerance(want) * SLACK for centre in centres)

    def confusable(self, first: Any, second: Any) -> bool:
        return all(
            math.isfinite(a)
            and math.isfinite(b)
            and abs(a - b) <= 2 * (self.tolerance(a) + self.tolerance(b))
            for a, b in zip(entries(first), entries(second), strict=True)
        )

    def unforeseen(self, got: Any, right: Any) -> Verdict:
        numbers, wanted = entries(got), entries(right)
        off = [
            at for at, pair in enumerate(zip(numbers, wanted, strict=True)) if not self._near(*pair)
        ]
        shown = ", ".join(f"{number:.8g}" for number in numbers)
        shown = shown if self.size == 1 else f"[{shown}]" if self.size <= 8 else "Your list"
        if self.size == 2 and self.same(numbers[::-1], right):
            return Verdict(False, "swapped_pair", "The two numbers are in the wrong order.")
        if any(numbers) and self.same([number / 100 for number in numbers], right):
            return Verdict(
                False, "per_cent", 'That is in per cent. Divide by 100, or write "12.3%".'
            )
        if not self.whole:
            if any(numbers) and all(_is_rounded(numbers[at], wanted[at]) for at in off):
                return Verdict(False, ROUNDED, f"{shown} is rounded too far. Give {self.rule()}.")
            # exp(0) is 1, which says nothing about logarithms.
            if any(numbers) and max(numbers) < 700 and self.same([*map(math.exp, numbers)], right):
                return Verdict(
                    False, "log_for_value", "That is the logarithm of what is asked for."
                )
        if self.same([-number for number in numbers], right):
            return Verdict(False, None, f"{shown} has the wrong sign.")
        if self.size == 1:
            return Verdict(False, None, f"{shown} is not the right number.")
        if self.same(sorted(numbers), sorted(wanted)):
            return Verdict(False, None, f"{shown} has the right numbers, in the wrong order.")
        if len(off) == self.size:
            return Verdict(False, None, f"{shown} is not right: every entry is off.")
        named = [f"the {_ordinal(at + 1)} ({numbers[at]:.8g})" for at in off[:NAMED_ENTRIES]]
        named += [f"{len(off) - NAMED_ENTRIES} more"] * (len(off) > NAMED_ENTRIES)
        listed = " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
        verb, rest = "is" if len(off) == 1 else "are", self.size - len(off)
        others = "The other one is" if rest == 1 else "The others are"
        return Verdict(False, None, f"Of your numbers, {listed} {verb} off. {others} right.")

    def spell(self, value: Any) -> str:
        """With just the figures that the rule asks for."""
        return "; ".join(map(self._rounded, entries(value)))

    def _rounded(self, number: float) -> str:
        if self.whole or not math.isfinite(number):
            return f"{number:.0f}"
        places = math.ceil(round(-math.log10(2 * self.tolerance(number)), 6))
        if self.within is not None:
            places += 1
        rounded = round(number, places)
        return f"{rounded:z.{max(places, 0)}f}" if places < 9 else f"{rounded:.15g}"

    def echo(self, value: Any) -> str:
        return ", ".join(f"{number:.{ECHOED_FIGURES}g}" for number in entries(value))

    def is_telling(self, value: Any) -> bool:
        return not set(entries(value)) <= {0.0, 1.0}

    def appears_in(self, value: Any, text: str) -> bool:
        figures = [f"{number:.4g}" for number in entries(value)]
        return all(len(figure.lstrip("-0.")) > 3 and figure in text for figure in figures)

    def flaws(self, expected: Expected, options: Sequence[str]) -> Iterator[str]:
        for wrong in expected.wrong:
            if not all(map(math.isfinite, entries(wrong.value))):
                yield f"{wrong.name} is not a finite number, so nobody could type it."

    def accepted(self, value: Any) -> list[Band]:
        if self.size > 1:
            return []
        if self.whole:
            return [Band(value, 0)]
        rounded, tolerance = float(self._rounded(value)), self.tolerance(value)
        also = rounded != value and all(self.same(rounded + s * tolerance, value) for s in (-1, 1))
        return [Band(centre, tolerance * SLACK) for centre in [rounded] * also + [value]]

    def lms_form(self) -> LmsForm:
        return "numerical" if self.size == 1 else "text"

    def lms_instruction(self) -> str:
        plain = self.size == 1 and not self.whole
        return f"Give {self.rule()}." + " Type a decimal, not a fraction or a percentage." * plain


def entries(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def read_number(typed: Any) -> float:
    """A number, or text such as 0.25, 0,25, 1/4, 25% or 2.5e-1."""
    while isinstance(typed, list) and len(typed) == 1:
        typed = typed[0]  # an optimizer's result is an array of one
    if isinstance(typed, dict) and typed.get("described") == "a function object":
        raise Unreadable("Give a number. This is a function: call it, with brackets and arguments.")
    if isinstance(typed, bool) or not isinstance(typed, str | int | float):
        raise Unreadable("Give a number." + " This is None." * (typed is None))
    if isinstance(typed, str):
        typed = value_at(parse(_without_grouping(_without_words(typed)), ()), {})
    if not math.isfinite(typed):
        raise Unreadable("That is not a finite number: it overflows, or is NaN or undefined.")
    return float(typed)


def _cause_of_pair(given: Sequence[Any]) -> str:
    match given:
        case [int(), int()]:
            return " In Python, a comma separates values. Decimals follow a point."
        case [float(), float() as error] if 0 <= error < 1e-6:
            return " If they come from `quad`, the first is the integral and the second its error."
    return ""


def _without_words(text: str) -> str:
    """As in "about 0.25.", "0.333...", "25 per cent", "€5", "3x", "9 seeds", but not "2 thirds"."""
    text = TIMES.sub("", UNIT.sub("", re.sub(r"np\.(?:float|int)64\(([^()]*)\)", r"\1", text)))
    text = re.sub(r"(?i)^ *(?:~|about|around|roughly|approx(?:imately|\.)?)", "", text.rstrip())
    text = re.sub(r"(?i)per ?cent\b", "%", text)
    return re.sub(r"(\.\d+|%)\.$|(\.\d{3,})(?:\.\.\.|…)$", r"\1\2", text)


def _without_grouping(text: str) -> str:
    """A lone number's commas and spaces, resolved into thousands or decimals."""
    number, per_cent = text.strip().removesuffix("%").strip(), "%" * text.strip().endswith("%")
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", number):
        raise Unreadable(f"{number} could be thousands or decimals. Write it with no comma.")
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?", number):
        return re.sub("[, ]", "", number) + per_cent
    if re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?", number):
        return number.replace(",", ".") + per_cent
    return re.sub(r"(?<=\d)\s*[xX]\s*(?=10)", "*", text)


def _is_rounded(got: float, want: float) -> bool:
    """To two figures or two places at least, since a match in one is often a coincidence."""
    roundings = [float(f"{want:.{count}{style}}") for count in range(2, 10) for style in "gf"]
    return got in roundings


def _ordinal(count: int) -> str:
    endings = {} if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{count}{endings.get(count % 10, 'th')}"
