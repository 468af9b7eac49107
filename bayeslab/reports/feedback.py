"""One student's feedback, as a page or as the body of one."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup
from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.scores import ItemStanding, Standing
from bayeslab.reports.figures import cached_figures
from bayeslab.reports.pages import STATES, STATUSES, render
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.terminal import points


@dataclass(frozen=True)
class Section:
    item: ItemStanding
    arrived: str
    parts: Markup


def feedback_page(course: Course, standing: Standing, *, figures: bool = True) -> str:
    """Self-contained HTML."""
    body = feedback_body(course, standing, figures=figures)
    return render("feedback_page.html", standing=standing, content=body)


def feedback_body(course: Course, standing: Standing, *, figures: bool = True) -> Markup:
    """To go in a page styled by reports/style.css. It shows the figures that are already drawn."""
    sections = []
    for item in standing.items:
        arrival = item.work.submission.arrived_at if item.work else None
        drawn = cached_figures(course, item.work) if figures and item.work else {}
        sections.append(
            Section(
                item,
                show_time(arrival, course.settings.zone) if arrival else "",
                result_body(item.result, drawn) if item.result else Markup(),
            )
        )
    values = {"course": course.settings.title, "standing": standing, "sections": sections}
    submissions = course.gradebook.submissions(standing.terms.assignment.name, standing.student.id)
    unused = submissions[-1].unused if submissions else []
    return Markup(render("feedback.html", **values, unused=unused, points=points, states=STATES))


def result_body(result: ExerciseResult, figures: Mapping[str, bytes] | None = None) -> Markup:
    """One exercise's parts, the simply right ones folded away. `figures` are PNGs by part."""
    drawn = figures or {}
    rows, right = [], []
    for part in result.parts:
        if part.id in drawn:
            rows.append(_row(part, drawn[part.id]))
        elif part.status == "passed" and not part.message:
            right.append(_plain_row(replace(part, answer=None) if part.answer else part))
        else:
            rows.append(_plain_row(part))
    values = {"rows": Markup("".join(rows)), "right": Markup("".join(right)), "count": len(right)}
    return Markup(render("result.html", notes=result.notes, **values))


def _row(part: PartResult, png: bytes = b"") -> str:
    values = {"part": part, "png": b64encode(png).decode(), "points": points, "statuses": STATUSES}
    return render("part.html", **values)


# Most of a class gets the same few verdicts on a part.
_plain_row = lru_cache(maxsize=2048)(_row)
