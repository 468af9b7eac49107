"""The class report, and the folder that `report` writes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from bayeslab.course.behaviour_comments import behaviour_comments
from bayeslab.course.folder import Course
from bayeslab.course.scores import Standing, standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.reports.behaviours import BehaviourGroup
from bayeslab.reports.feedback import feedback_page
from bayeslab.reports.insight import Insight
from bayeslab.reports.pages import page_name, render
from bayeslab.reports.part_code import code_of
from bayeslab.reports.spreadsheets import grades_csv

CLASS_PAGE = "index.html"
GRADES = "grades.csv"
FEEDBACK = "feedback"


def class_report_body(
    course: Course,
    assignment: Assignment,
    insight: Insight,
    link: Callable[[str], str],
    comment_form: Callable[[Assignment, BehaviourGroup, str], Markup] | None = None,
) -> Markup:
    """To go in a page styled by reports/style.css. `link` gives a student id's address."""
    values = {"course": course.settings.title, "assignment": assignment, "insight": insight}
    return Markup(
        render(
            "class.html",
            **values,
            link=link,
            code_of=partial(code_of, course),
            comments=behaviour_comments(course, assignment),
            comment_form=comment_form,
        )
    )


def report_folder(course: Course, name: str) -> Path:
    """The default place for what is written about an assignment: private, and out of git."""
    reports = course.folder / "reports"
    reports.mkdir(mode=0o700, exist_ok=True)
    if not (reports / ".gitignore").exists():
        (reports / ".gitignore").write_text("*\n")
    (reports / name).mkdir(mode=0o700, exist_ok=True)
    return reports / name


def write_report(course: Course, assignment: Assignment, folder: Path, figures: bool) -> Insight:
    """The class page, the CSV and a page for each student."""
    for path in (folder / CLASS_PAGE, folder / GRADES):
        if path.exists() and not (folder / FEEDBACK).is_dir():
            raise UserError(f"{path} is not from an earlier report. Give --out another folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / FEEDBACK).mkdir(mode=0o700, exist_ok=True)

    def with_pages_written() -> Iterator[Standing]:
        for standing in standings(course, assignment):
            page = feedback_page(course, standing, figures=figures)
            (folder / FEEDBACK / page_name(standing.student.id)).write_bytes(page.encode())
            yield standing

    course.gradebook.note_shown(assignment.name)
    insight = Insight(with_pages_written())
    body = class_report_body(
        course, assignment, insight, lambda student: f"{FEEDBACK}/{quote(page_name(student))}"
    )
    page = render("class_page.html", assignment=assignment, content=body)
    (folder / CLASS_PAGE).write_bytes(page.encode())
    (folder / GRADES).write_bytes(grades_csv(assignment, insight))
    return insight
