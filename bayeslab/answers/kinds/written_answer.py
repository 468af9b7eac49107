"""An answer in words, which a person marks. The right value is the model answer."""

from collections.abc import Sequence
from typing import Any, ClassVar

from bayeslab.answers.kinds.common import LmsForm, TypedKind, Widget
from bayeslab.answers.notation import Unreadable, restore_backslashes

MAX_LENGTH = 20_000


class Written(TypedKind, frozen=True):
    marked_by_hand: ClassVar[bool] = True

    def rule(self) -> str:
        return "your answer in words, which a person marks"

    def how_to_type(self) -> str:
        return "A written answer may use Markdown, with maths between dollar signs."

    def widget(self) -> Widget:
        return "textarea"

    def read(self, typed: Any, options: Sequence[str] = ()) -> str:
        if not isinstance(typed, str) or len(typed) > MAX_LENGTH:
            raise Unreadable(f"Give text in quotes, of at most {MAX_LENGTH:,} characters.")
        return restore_backslashes(typed).strip()

    def lms_form(self) -> LmsForm:
        return "essay"

    def lms_instruction(self) -> str:
        return ""
