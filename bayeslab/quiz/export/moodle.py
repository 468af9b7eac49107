"""Moodle XML: a question bank with one category of variants for each question."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from bayeslab.answers import Posed
from bayeslab.markup import to_html
from bayeslab.quiz.export.banks import Bank, file_stem, for_lms, lms_prompt, options_of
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
    form, options = posed.kind.lms_form(), options_of(posed)
    question: dict[str, Any] = {
        "text": _html(lms_prompt(posed)),
        "explanation": _html(posed.explanation),
    }
    if form == "numerical":
        return question | {"type": "numerical", "answers": _numbers(posed)}
    if form == "true_false":
        answers = [MoodleAnswer(o.text.lower(), 100 * o.right, _plain(o.why)) for o in options]
        return question | {"type": "truefalse", "answers": answers}
    if options:
        many = form == "multiple_answers"
        # Without the penalty, ticking every box would earn full marks.
        share, penalty = round(100 / len(posed.expected.right), 5), -100 * many
        answers = [
            MoodleAnswer(_html(o.text), share if o.right else penalty, _plain(o.why))
            for o in options
        ]
        return question | {"type": "multichoice", "answers": answers, "many": many}
    return question | {"type": "essay", "answers": [], "model": _html(posed.expected.right)}


def _numbers(posed: Posed) -> list[MoodleAnswer]:
    values = [(posed.expected.right, 100, "")]
    values += [(wrong.value, 0, wrong.why) for wrong in posed.expected.wrong]
    return [
        MoodleAnswer(f"{centre:.15g}", percent, _plain(why), tolerance)
        for value, percent, why in values
        for centre, tolerance in posed.kind.accepted(value)
    ]


def _mathjax(latex: str, display: bool) -> str:
    return escape(rf"\[{latex}\]" if display else rf"\({latex}\)")


def _html(markdown: str) -> str:
    """As a plain string, which the XML template escapes."""
    html = str(to_html(markdown, _mathjax)).strip()
    return re.sub(r"(?<=>)[^<>]+(?=<)", lambda text: _unfiltered(text[0]), html)


def _plain(text: str) -> str:
    return _unfiltered(escape(text))


def _unfiltered(text: str) -> str:
    """Moodle's emoticon filter would draw the (n) of sqrt(n) as a thumb.

    Maths is wrapped apart, since its filter adds a span of its own, and these spans can't nest.
    """
    pieces = re.split(r"(\\\(.*?\\\)|\\\[.*?\\\])", text, flags=re.DOTALL)
    return "".join(
        f'<span class="nolink">{piece}</span>' if re.search(r"[():;^|\[]", piece) else piece
        for piece in pieces
    )
