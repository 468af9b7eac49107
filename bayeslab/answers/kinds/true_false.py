"""True or false."""

from collections.abc import Sequence
from typing import Any, ClassVar

from bayeslab.answers.expected import Expected
from bayeslab.answers.kinds.common import LmsForm, Option, TypedKind, Widget
from bayeslab.answers.notation import Unreadable


class TrueFalse(TypedKind, frozen=True):
    guessable: ClassVar[bool] = True
    quoted: ClassVar[bool] = False

    def rule(self) -> str:
        return "True or False"

    def widget(self) -> Widget:
        return "radio"

    def choices(self, options: Sequence[str]) -> list[tuple[str, str]]:
        return [("True", "True"), ("False", "False")]

    def read(self, typed: Any, options: Sequence[str] = ()) -> bool:
        word = str(typed).strip(" .").lower()
        if word not in ("true", "t", "yes", "y", "false", "f", "no", "n"):
            raise Unreadable("Give True or False.")
        return word[0] in "ty"

    def marked_options(self, expected: Expected, options: Sequence[str]) -> list[Option]:
        why = expected.wrong[0].why if expected.wrong else ""
        return [
            Option(str(value), value == expected.right, "" if value == expected.right else why)
            for value in (True, False)
        ]

    def lms_form(self) -> LmsForm:
        return "true_false"

    def lms_instruction(self) -> str:
        return ""
