"""A verdict as HTML, for a notebook's cell and for the page that `check --open` keeps."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from bayeslab.keys import Key
from bayeslab.learner.expected_plots import expected_sketch
from bayeslab.markup import highlighted, to_html
from bayeslab.resources import templates
from bayeslab.results import UNJUDGED, WRONG, ExerciseResult, PartResult
from bayeslab.sketches import as_svg
from bayeslab.terminal import LOOKS, details_of, first_to_fix, points


class Figure(NamedTuple):
    caption: str
    svg: Markup


def card(
    result: ExerciseResult, key: Key, step: str, only: str | None = None, total: str = ""
) -> str:
    """All parts with the first to fix on top, or `only` one, followed by `total` and `step`."""
    parts: Sequence[PartResult] = [p for p in result.parts if only in (None, p.id)]
    page = templates().get_template("learner/card.html")
    return page.render(
        result=result,
        parts=parts,
        only=only,
        first=None if only else first_to_fix(result),
        total=total,
        step=to_html(step) if step else "",
        figures=lambda part: _figures(part, key),
        details_of=details_of,
        highlighted=highlighted,
        points=points,
        with_code=_with_code,
        signs={status: look[0] for status, look in LOOKS.items()},
        unjudged=UNJUDGED,
    )


def _with_code(message: str) -> Markup:
    """A message may quote the learner, so backticks are its only markup."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(Markup.escape(message))))


def _figures(part: PartResult, key: Key) -> list[Figure]:
    if not part.sketch or part.status not in (*WRONG, "passed"):
        return []
    sketches = {"Yours, on a practice case": part.sketch}
    if part.status in WRONG and (expected := expected_sketch(key, part.id)):
        sketches["The data that it should show"] = expected
    return [Figure(caption, Markup(as_svg(each, caption))) for caption, each in sketches.items()]
