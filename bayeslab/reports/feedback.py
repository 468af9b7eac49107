"""One student's feedback, as a page or as the body of one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.explanations import with_explanation
from bayeslab.course.folder import Course
from bayeslab.course.overrides import is_superseded
from bayeslab.course.review_requests import ReviewRequest, requests_of
from bayeslab.course.scores import ItemStanding, Standing
from bayeslab.course.settings import Assignment
from bayeslab.course.wording import AskedQuestions
from bayeslab.markup import to_text
from bayeslab.reports.pages import render
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.sketches import as_svg


class ItemSection(NamedTuple):
    item: ItemStanding
    arrived: str
    parts: Markup


class PartRow(NamedTuple):
    part: PartResult
    question: str = ""  # a quiz's, which differs between students
    chosen: tuple[str, ...] = ()  # the options' text
    items: tuple[tuple[float, str], ...] = ()
    requests: tuple[ReviewRequest, ...] = ()
    weight: float = 1
    is_draft: bool = False


def feedback_page(course: Course, standing: Standing, *, figures: bool = True) -> str:
    """Self-contained HTML."""
    body = feedback_body(course, standing, figures=figures)
    return render("feedback_page.html", standing=standing, content=body)


def feedback_body(course: Course, standing: Standing, *, figures: bool = True) -> Markup:
    """To go in a page styled by reports/style.css."""
    assignment, sections = standing.terms.assignment, []
    asked = requests_of(course, assignment, standing.student.id)
    for item in standing.items:
        arrival = item.work.submission.arrived_at if item.work else None
        parts = Markup()
        if item.result:
            result = with_explanation(course, item.work, item.result) if item.work else item.result
            rows = (_row(course, assignment, item, part, asked) for part in result.parts)
            parts = _listed(rows, item.result.notes, figures)
        arrived = show_time(arrival, course.settings.zone) if arrival else ""
        sections.append(ItemSection(item, arrived, parts))
    values = {"course": course.settings.title, "standing": standing, "sections": sections}
    submissions = course.gradebook.submissions(assignment.name, standing.student.id)
    unused = submissions[-1].unused if submissions else []
    return Markup(render("feedback.html", **values, unused=unused))


def result_body(result: ExerciseResult) -> Markup:
    """The grader's own verdicts on one exercise."""
    return _listed(map(PartRow, result.parts), result.notes)


def _row(
    course: Course,
    assignment: Assignment,
    item: ItemStanding,
    part: PartResult,
    asked: Sequence[ReviewRequest],
) -> PartRow:
    row = PartRow(
        part,
        requests=tuple(each for each in asked if each.question == f"{item.name}.{part.id}"),
        weight=item.part_weights.get(part.id, 1),
    )
    is_quiz, work = item.name not in assignment.exercises, item.guesses.get(part.id, item.work)
    if work and (is_quiz or (part.guessable and part.status == "failed")):
        wording = AskedQuestions(course, assignment).of(work, part.id)
        lettered, letters = zip(ascii_lowercase, wording.options, strict=False), part.answer or ""
        row = row._replace(
            question=wording.question if is_quiz else "",
            chosen=tuple(f"({x}) {text}" for x, text in lettered if x in letters.split(", ")),
        )
    if work and part.written and part.answer and item.attempts > 1:
        attempts = course.gradebook.work_of(assignment.name, work.submission.student)
        row = row._replace(is_draft=is_superseded(work, part, attempts))
    if (mark := item.marks.get(part.id)) and mark.items:
        listed = mark.items_in_words(part.max_points)
        row = row._replace(
            part=replace(part, message=part.message.replace(listed, "")),
            items=tuple((line.worth(part.max_points), line.comment) for line in mark.items),
        )
    if mark:  # a marker may write maths
        row = row._replace(part=replace(row.part, message=to_text(row.part.message)))
    return row


def _listed(rows: Iterable[PartRow], notes: list[str], figures: bool = True) -> Markup:
    """The simply right parts are folded away."""
    shown, right = [], []
    for row in rows:
        part = row.part if figures else replace(row.part, sketch=None)
        remarkable = part.message or part.sketch or row.requests or row.weight != 1
        if part.status != "passed" or remarkable:
            shown.append(_rendered(row._replace(part=part)))
        else:
            right.append(_rendered(row if row.question else PartRow(replace(part, answer=None))))
    values = {"rows": Markup("".join(shown)), "right": Markup("".join(right)), "count": len(right)}
    return Markup(render("result.html", notes=notes, **values))


@lru_cache(maxsize=2048)  # most of a class gets the same few verdicts on a part
def _rendered(row: PartRow) -> str:
    figure = as_svg(row.part.sketch or "", f"What {row.part.id} draws on a practice case")
    return render("part.html", row=row, figure=Markup(figure))
