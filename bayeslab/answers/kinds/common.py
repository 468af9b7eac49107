"""What every kind of typed answer can do, with the behaviour that most of them share."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import Struct

from bayeslab.answers.expected import Expected, Verdict
from bayeslab.answers.notation import Unreadable

Widget = Literal["text", "textarea", "radio", "checkbox"]
# An LMS would compare a "text" answer letter by letter, so it is exported in another form.
LmsForm = Literal["numerical", "true_false", "multiple_choice", "multiple_answers", "essay", "text"]


class Option(NamedTuple):
    text: str
    right: bool
    why: str


class Band(NamedTuple):
    """The numbers within `tolerance` of `centre`."""

    centre: float
    tolerance: float


def span_of(bands: Sequence[Band]) -> tuple[float, float]:
    ends = [band.centre + side * band.tolerance for band in bands for side in (-1, 1)]
    return min(ends), max(ends)


class TypedKind(Struct, frozen=True, tag=True):
    """In these methods, `typed` is raw input, and a value is what `read` makes of it."""

    guessable: ClassVar[bool] = False  # it has so few answers that a course allows one guess
    marked_by_hand: ClassVar[bool] = False
    has_options: ClassVar[bool] = False  # the answer is among texts, dealt in a student's own order
    numeric: ClassVar[bool] = False
    personal: ClassVar[bool] = True  # the right answer is expected to differ between students
    quoted: ClassVar[bool] = True  # in a file, the answer is a string

    def rule(self) -> str:
        """Completes the sentence "Give ..."."""
        raise NotImplementedError

    def how_to_type(self) -> str:
        return ""

    def widget(self) -> Widget:
        return "text"

    def choices(self, options: Sequence[str]) -> list[tuple[str, str]]:
        """What there is to pick from: what a pick types, and its Markdown."""
        return []

    def chosen(self, typed: Any, options: Sequence[str]) -> set[str]:
        """Which of `choices` this input picks."""
        try:
            return set(self.spell(self.read(typed, options)).split(", "))
        except Unreadable:
            return set()

    def read(self, typed: Any, options: Sequence[str] = ()) -> Any:
        """Raises Unreadable for input that is no answer of this kind."""
        raise NotImplementedError

    def from_author(self, value: Any, options: Sequence[str]) -> Any:
        """A value in an author's Answer, in the form that `read` gives."""
        return self.read(value)

    def same(self, got: Any, want: Any) -> bool:
        return bool(got == want)

    def confusable(self, first: Any, second: Any) -> bool:
        """Whether one typed answer could pass for both."""
        return self.same(first, second)

    def judge(self, got: Any, expected: Expected) -> Verdict:
        """It never tells the right answer."""
        if self.same(got, expected.right):
            return Verdict(True)
        for wrong in expected.wrong:
            if self.same(got, wrong.value):
                return Verdict(False, wrong.name, wrong.why)
        return self.unforeseen(got, expected.right)

    def unforeseen(self, got: Any, right: Any) -> Verdict:
        """The verdict on a wrong answer that the author did not list."""
        return Verdict(False, None, f"{self.echo(got)} is not the right answer.")

    def as_typed(self, value: Any) -> Any:
        """What a student would assign to give this answer."""
        return value

    def spell(self, value: Any) -> str:
        """What a student would type at a prompt to give this answer."""
        return str(self.as_typed(value))

    def echo(self, value: Any) -> str:
        """A student's answer as it was understood. `read` can read it again."""
        return self.spell(value)

    def is_telling(self, value: Any) -> bool:
        """Whether a student is unlikely to give this answer by coincidence."""
        return True

    def appears_in(self, value: Any, text: str) -> bool:
        """Whether public text spells out this answer."""
        return False

    def flaws(self, expected: Expected, options: Sequence[str]) -> Iterator[str]:
        """What an author got wrong in a question of this kind."""
        yield from ()

    def marked_options(self, expected: Expected, options: Sequence[str]) -> list[Option]:
        """`choices`, each with its verdict."""
        return []

    def accepted(self, value: Any) -> list[Band]:
        """The numbers that count as this answer, where it is a single number."""
        return []

    def lms_form(self) -> LmsForm:
        return "text"

    def lms_instruction(self) -> str:
        return f"Give {self.rule()}."
