"""Canvas's QTI 1.2 zip: each question is a group, from which a student gets one variant."""

import io
import math
import zipfile
from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote

from bayeslab.answers import Posed
from bayeslab.answers.kinds.common import Band, span_of
from bayeslab.markup import to_html
from bayeslab.quiz.export.banks import (
    Bank,
    file_stem,
    fingerprint,
    for_lms,
    lms_prompt,
    options_of,
)
from bayeslab.resources import templates

STEP = 1e-4  # Canvas keeps four decimals of a typed number
FINEST_TOLERANCE = 5 * STEP


def canvas_files(banks: Sequence[Bank]) -> dict[str, bytes]:
    # Canvas overwrites whatever an earlier import made under the same identifier.
    named = {f"{bank.name}_{fingerprint(bank)}": for_lms(bank) for bank in banks}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:

        def add(path: str, template: str, **values: Any) -> None:
            xml = templates().get_template(f"quiz/{template}").render(values)
            package.writestr(zipfile.ZipInfo(path), xml, zipfile.ZIP_DEFLATED)

        add("imsmanifest.xml", "canvas_manifest.xml", ident=file_stem(banks), quizzes=named)
        for ident, bank in named.items():
            groups = {name: _group(variants) for name, variants in bank.questions.items()}
            values = {"ident": ident, "title": bank.title, "groups": groups}
            add(f"{ident}/{ident}.xml", "canvas_assessment.xml", **values)
            add(f"{ident}/assessment_meta.xml", "canvas_settings.xml", **values)
    return {f"{file_stem(banks)}-canvas.zip": archive.getvalue()}


def _group(variants: Sequence[Posed]) -> list[dict[str, Any]]:
    # One scale for the whole group, so that it hints at no variant's answer.
    scale = max(map(_scale, variants))
    return [_item(posed, scale) for posed in variants]


def _scale(posed: Posed) -> int:
    """The power of ten that brings the precision asked for within Canvas's decimals."""
    bands = posed.kind.accepted(posed.expected.right)
    if not bands or not bands[0].tolerance:
        return 1
    shortfall = math.log10(FINEST_TOLERANCE / bands[0].tolerance)
    return int(10 ** max(math.ceil(round(shortfall, 6)), 0))


def _item(posed: Posed, scale: int) -> dict[str, Any]:
    prompt, explanation, form = lms_prompt(posed), posed.explanation, posed.kind.lms_form()
    bounds = None
    if bands := posed.kind.accepted(posed.expected.right):
        bounds = _bounds(bands, scale)
        if scale > 1:
            prompt += f" **Multiply it by {scale:,} before you enter it.**"
    if form == "essay":
        explanation = f"{posed.expected.right}\n\n{explanation}"
    return {
        "form": form,
        "text": _html(prompt),
        "explanation": _html(explanation),
        "bounds": bounds,
        "options": [
            option._replace(
                text=option.text if form == "true_false" else _html(option.text),
                why=escape(option.why),
            )
            for option in options_of(posed)
        ],
    }


def _bounds(bands: Sequence[Band], scale: int) -> tuple[str, str]:
    """The least and the greatest four-decimal numbers that the judge accepts."""
    least, greatest = span_of(bands)
    low = math.ceil(round(least * scale / STEP, 6))
    high = math.floor(round(greatest * scale / STEP, 6))
    return f"{low * STEP:.4f}", f"{high * STEP:.4f}"


def _equation(latex: str, display: bool) -> str:
    address = quote(quote(latex, safe=""), safe="")  # Canvas decodes it twice
    return (
        f'<img class="equation_image" src="/equation_images/{address}" '
        f'alt="LaTeX: {escape(latex)}" data-equation-content="{escape(latex)}" />'
    )


def _html(markdown: str) -> str:
    """As a plain string, which the XML template escapes."""
    return str(to_html(markdown, _equation)).strip()
