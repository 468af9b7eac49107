"""A student's answer as a marker sees it."""

from collections.abc import Sequence

from markupsafe import Markup

from bayeslab.course.folder import Course
from bayeslab.course.overrides import verdict_in
from bayeslab.course.scores import ItemStanding
from bayeslab.errors import UserError
from bayeslab.reports.pages import render
from bayeslab.reports.part_code import code_of
from bayeslab.results import PartResult
from bayeslab.sketches import as_svg
from bayeslab.work.outputs import Output, outputs_by_answer


def answer_body(part: PartResult, outputs: Sequence[Output], sketch: str | None = None) -> Markup:
    drawn = Markup(as_svg(sketch, "The student's plot") if sketch else "")
    return Markup(render("written.html", part=part, outputs=outputs, sketch=drawn))


def answer_page(part: PartResult, outputs: Sequence[Output], sketch: str | None) -> str:
    """Self-contained HTML, for a marker in a terminal."""
    return render("answer_page.html", part=part, content=answer_body(part, outputs, sketch))


def reviewed_body(course: Course, item: ItemStanding, part: PartResult) -> Markup:
    """The answer of a part of any kind, or its code, with what the grader said."""
    work = item.guesses.get(part.id, item.work)
    if work is None or (verdict := verdict_in(work, part.id)) is None:
        return Markup(render("reviewed.html", part=None, code=""))
    if verdict.written and verdict.answer:
        try:
            found = outputs_by_answer(work.file_name, course.gradebook.data(work), [part.id])
        except UserError:
            found = {}
        return answer_body(verdict, found.get(part.id, []))
    return Markup(render("reviewed.html", part=verdict, code=code_of(course, work, part.id)))
