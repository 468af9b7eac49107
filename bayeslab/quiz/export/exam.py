"""Exam papers to print from a browser, one file a version, and one key to them all."""

from collections.abc import Sequence
from typing import Any

from bayeslab.answers import Posed
from bayeslab.answers.kinds.common import span_of
from bayeslab.markup import to_html
from bayeslab.quiz.export.banks import Bank, file_stem, fingerprint
from bayeslab.resources import templates


def exam_files(banks: Sequence[Bank], name: str, date: str) -> dict[str, bytes]:
    variants = [drawn for bank in banks for drawn in bank.questions.values()]
    papers = [[_question(posed) for posed in paper] for paper in zip(*variants, strict=True)]
    title = name or (banks[0].title if len(banks) == 1 else "Exam")

    def page(template: str, **values: Any) -> bytes:
        values |= {"title": title, "date": date, "code": fingerprint(banks)}
        return templates().get_template(f"quiz/{template}").render(values).encode()

    stem = file_stem(banks)
    files = {
        f"{stem}-exam-{version}.html": page("exam.html", version=version, questions=questions)
        for version, questions in enumerate(papers, 1)
    }
    return files | {f"{stem}-key.html": page("key.html", papers=papers)}


def _question(posed: Posed) -> dict[str, Any]:
    kind, expected = posed.kind, posed.expected
    bands = kind.accepted(expected.right)
    accepted = "{:.6g} to {:.6g}".format(*span_of(bands)) if bands and bands[0].tolerance else ""
    return {
        "prompt": to_html(posed.prompt),
        "options": [(key, to_html(text)) for key, text in kind.choices(posed.options)],
        "has_letters": kind.has_options,
        "rule": "your answer in words" if kind.marked_by_hand else kind.rule(),
        "needs_room": not kind.guessable,
        "answer": kind.spell(expected.right),
        "accepted": accepted,
        "explanation": to_html(posed.explanation),
        "mistakes": [
            (kind.spell(wrong.value), wrong.why)
            for wrong in expected.wrong
            if kind.has_options or wrong.why != posed.explanation
        ],
    }
