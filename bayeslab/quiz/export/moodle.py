"""Moodle XML: a question bank with one category of variants for each question."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from bayeslab.answers import Choice, Number, Posed, TrueFalse
from bayeslab.answers.kinds import SLACK
from bayeslab.markup import to_html
from bayeslab.quiz.export.banks import Bank, file_stem, for_lms, lms_prompt, options_of
from bayeslab.quiz.spelling import centres
from bayeslab.resources import templates


class MoodleAnswer(NamedTuple):
    text: str
    percent: float
    why: str
    tolerance: float | None = None


def moodle_files(banks: Sequence[Bank]) -> dict[str, bytes]:
    categories = {
        # A doubled slash is Moodle's way to keep one inside a category's name.
        f"$course$/top/{bank.title.replace('/', '//')}/{name}": {
            f"{name} {number}": _question(posed) for number, posed in enumerate(variants, 1)
        }
        for bank in map(for_lms, banks)
        for name, variants in bank.questions.items()
    }
    xml = templates().get_template("quiz/moodle.xml").render(categories=categories)
    return {f"{file_stem(banks)}-moodle.xml": xml.encode()}


def _question(posed: Posed) -> dict[str, Any]:
    kind, options = posed.kind, options_of(posed)
    question: dict[str, Any] = {
        "text": _html(lms_prompt(posed)),
        "explanation": _html(posed.explanation),
    }
    if isinstance(kind, Number):
        return question | {"type": "numerical", "answers": _numbers(kind, posed)}
    if isinstance(kind, TrueFalse):
        answers = [MoodleAnswer(o.text.lower(), 100 * o.right, escape(o.why)) for o in options]
        return question | {"type": "truefalse", "answers": answers}
    if isinstance(kind, Choice):
        # Without the penalty, ticking every box would earn full marks.
        share, penalty = round(100 / len(posed.expected.right), 5), -100 * kind.many
        answers = [
            MoodleAnswer(_html(o.text), share if o.right else penalty, escape(o.why))
            for o in options
        ]
        return question | {"type": "multichoice", "answers": answers, "many": kind.many}
    return question | {"type": "essay", "answers": [], "model": _html(posed.expected.right)}


def _numbers(kind: Number, posed: Posed) -> list[MoodleAnswer]:
    values = [(posed.expected.right, 100, "")]
    values += [(wrong.value, 0, wrong.why) for wrong in posed.expected.wrong]
    return [
        MoodleAnswer(f"{centre:.15g}", percent, escape(why), kind.tolerance(value) * SLACK)
        for value, percent, why in values
        for centre in centres(kind, value)
    ]


def _mathjax(latex: str, display: bool) -> str:
    return escape(rf"\[{latex}\]" if display else rf"\({latex}\)")


def _html(markdown: str) -> str:
    """As a plain string, which the XML template escapes."""
    return str(to_html(markdown, _mathjax)).strip()
