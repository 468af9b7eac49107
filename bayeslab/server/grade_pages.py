"""Grades: a student's own standing, the class's course grades, and the files to download."""

from flask import Blueprint, Response, abort

from bayeslab.course.course_grade import course_standing, exported_table
from bayeslab.course.policy import terms_for
from bayeslab.course.scores import standings
from bayeslab.errors import UserError
from bayeslab.lms.gradebooks import WRITERS
from bayeslab.reports.insight import Insight
from bayeslab.reports.spreadsheets import grades_csv, parts_csv
from bayeslab.reports.uploads import lms_upload
from bayeslab.server.context import download, me, now, page, site, visible_assignment
from bayeslab.server.listings import listing_of
from bayeslab.server.progress import LABELS, held_until
from bayeslab.server.roles import open_to, staff_who_may

views = Blueprint("grades", __name__)
exporters = open_to(*staff_who_may("export"))


@views.get("/grade")
@open_to("student")
def own() -> str:
    course, student = site().course, me().id
    held = [
        assignment
        for assignment in site().released(me(), now()).values()
        if held_until(course, terms_for(course, assignment, student), student, now())
    ]
    found = course_standing(course, me(), now(), as_student=True)
    return page("own_grade", grade=found, held=held, labels=LABELS)


@views.get("/course-grades")
@exporters
def of_class() -> str:
    course = site().course
    listing = listing_of(list(course.roster))
    grades = [course_standing(course, student, now()) for student in listing.students]
    return page("course_grades", grades=grades, listing=listing)


@views.get("/course-grades.csv")
@exporters
def course_csv() -> Response:
    return download("course-grades.csv", exported_table(site().course, now()))


@views.get("/teach/<name>/grades")
@exporters
def downloads(name: str) -> str:
    course, assignment = site().course, visible_assignment(name)
    notes = {}
    for lms in filter(course.roster.export, WRITERS):
        try:
            notes[lms] = True, lms_upload(course, assignment, lms).notes
        except UserError as error:
            notes[lms] = False, [str(error)]
    return page("grades", assignment=assignment, notes=notes)


@views.get("/teach/<name>/grades/<target>")
@exporters
def export(name: str, target: str) -> Response:
    course, assignment = site().course, visible_assignment(name)
    if target == "csv":
        insight = Insight(standings(course, assignment))
        return download(f"{name}-grades.csv", grades_csv(assignment, insight))
    if target == "parts":
        return download(f"{name}-parts.csv", parts_csv(standings(course, assignment)))
    upload = lms_upload(course, assignment, target) if target in WRITERS else abort(404)
    course.gradebook.note_shown(name)
    return download(upload.file_name, upload.data)
