"""Exam papers to print from a browser, one file a version, and one key to them all."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from bayeslab.answers import Choice, Number, Posed, TrueFalse, Written
from bayeslab.markup import to_html
from bayeslab.quiz.export.banks import Bank, file_stem, fingerprint
from bayeslab.quiz.spelling import centres, spell
from bayeslab.resources import templates


def exam_files(banks: Sequence[Bank]) -> dict[str, bytes]:
    variants = [drawn for bank in banks for drawn in bank.questions.values()]
    papers = [[_question(posed) for posed in paper] for paper in zip(*variants, strict=True)]
    title = banks[0].title if len(banks) == 1 else "Exam"

    def page(template: str, **values: Any) -> bytes:
        values |= {"title": title, "code": fingerprint(banks)}
        return templates().get_template(f"quiz/{template}").render(values).encode()

    stem = file_stem(banks)
    files = {
        f"{stem}-exam-{version}.html": page("exam.html", version=version, questions=questions)
        for version, questions in enumerate(papers, 1)
    }
    return files | {f"{stem}-key.html": page("key.html", papers=papers)}


def _question(posed: Posed) -> dict[str, Any]:
    kind, expected = posed.kind, posed.expected
    accepted = ""
    if isinstance(kind, Number) and kind.size == 1 and not kind.whole:
        around, tolerance = centres(kind, expected.right), kind.tolerance(expected.right)
        accepted = f"{min(around) - tolerance:.6g} to {max(around) + tolerance:.6g}"
    # True or false has only one way to be wrong, which the explanation covers.
    mistakes = [] if isinstance(kind, TrueFalse) else expected.wrong
    return {
        "prompt": to_html(posed.prompt),
        "options": list(zip(ascii_lowercase, map(to_html, posed.options), strict=False)),
        "rule": "your answer in words" if isinstance(kind, Written) else kind.rule(),
        "needs_room": not isinstance(kind, Choice | TrueFalse),
        "answer": spell(kind, expected.right),
        "accepted": accepted,
        "explanation": to_html(posed.explanation),
        "mistakes": [(spell(kind, wrong.value), wrong.why) for wrong in mistakes],
    }
