"""One option, or all the right ones, given by letter. A value is a sorted list of indexes."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import Any, ClassVar

from bayeslab.answers.expected import Expected, Verdict
from bayeslab.answers.kinds.common import LmsForm, Option, TypedKind, Widget
from bayeslab.answers.notation import Unreadable


class Choice(TypedKind, frozen=True):
    many: bool = False

    guessable: ClassVar[bool] = True
    has_options: ClassVar[bool] = True

    def rule(self) -> str:
        return "the letters of all the right options, and no others" if self.many else "one letter"

    def widget(self) -> Widget:
        return "checkbox" if self.many else "radio"

    def choices(self, options: Sequence[str]) -> list[tuple[str, str]]:
        return list(zip(ascii_lowercase, options, strict=False))

    def read(self, typed: Any, options: Sequence[str] = ()) -> list[int]:
        given = typed if isinstance(typed, list | tuple) else [typed]
        letters = ascii_lowercase[: len(options)]
        if not all(isinstance(entry, str) for entry in given):
            raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}, as text.")
        texts = [" ".join(option.casefold().split()) for option in options]
        chosen: set[int] = set()
        for entry in given:
            text = " ".join(entry.casefold().split())
            marks = re.sub(r"\b(and|options?)\b|[\s,;.()\[\]'\"&+]", "", text)
            copied = re.fullmatch(r"\(?([a-z])[).:] ?(.+)", text)  # "(b) The prior"
            if set(marks) <= set(letters):
                chosen.update(map(letters.index, marks))
            elif text in texts:
                chosen.add(texts.index(text))
            elif copied and dict(self.choices(texts)).get(copied[1], "").startswith(
                copied[2].rstrip(".")
            ):
                chosen.add(letters.index(copied[1]))
            else:
                raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}.")
        if not chosen or (len(chosen) > 1 and not self.many):
            raise Unreadable(f"Give {self.rule()} from {', '.join(letters)}.")
        return sorted(chosen)

    def from_author(self, value: Any, options: Sequence[str]) -> list[int]:
        return sorted(map(options.index, [value] if isinstance(value, str) else value))

    def judge(self, got: list[int], expected: Expected) -> Verdict:
        if got == expected.right:
            return Verdict(True)
        ticked = [wrong for wrong in expected.wrong if wrong.value[0] in got]
        if not ticked:
            return Verdict(False, None, "What you chose is right, but you left out a right option.")
        ticks = sorted((self.spell(wrong.value), wrong.why) for wrong in ticked)
        return Verdict(False, ticked[0].name, ticked[0].why, ticks)

    def as_typed(self, value: list[int]) -> str:
        return ", ".join(ascii_lowercase[index] for index in value)

    def flaws(self, expected: Expected, options: Sequence[str]) -> Iterator[str]:
        if not (expected.wrong and expected.right):
            yield "a choice needs both a right and a wrong option."
        if len(options) > len(ascii_lowercase):
            yield "there are more options than letters."

    def marked_options(self, expected: Expected, options: Sequence[str]) -> list[Option]:
        whys = {wrong.value[0]: wrong.why for wrong in expected.wrong}
        return [
            Option(text, i in expected.right, whys.get(i, "")) for i, text in enumerate(options)
        ]

    def lms_form(self) -> LmsForm:
        return "multiple_answers" if self.many else "multiple_choice"

    def lms_instruction(self) -> str:
        return "Select all that apply." * self.many
