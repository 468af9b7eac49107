"""Sections, their teaching assistants, and an assignment's groups."""

from collections import Counter, defaultdict

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course import tokens
from bayeslab.course.groups import read_groups
from bayeslab.course.regrouping import Regrouping
from bayeslab.course.staff import appoint, assistant, assistants, dismiss
from bayeslab.errors import UserError
from bayeslab.lms.table_writing import write_table
from bayeslab.server import addresses
from bayeslab.server.context import announce, forget_typed, page, site, visible_assignment
from bayeslab.server.hand_ins import name_of
from bayeslab.server.roles import open_to, staff_who_may

views = Blueprint("staffing", __name__)


def _people_page(problem: str = "", new_link: tuple[str, str] | None = None) -> str:
    course = site().course
    sizes = Counter(section for student in course.roster for section in student.sections)
    return page(
        "people",
        sections=dict(sorted(sizes.items())),
        assistants=assistants(course),
        problem=problem,
        new_link=new_link,
    )


@views.get("/people")
@open_to(*staff_who_may("tokens"))
def people() -> str:
    return _people_page()


@views.post("/people")
@open_to(*staff_who_may("tokens"))
def change_assistant() -> ResponseReturnValue:
    course, name = site().course, " ".join(request.form.get("name", "").split())[:100]
    holder, known = tokens.Holder("assistant", name), assistant(course, name)
    if not name:
        return _people_page("Nothing was changed. Give the assistant's name."), 422
    if "add" in request.form and known:
        return _people_page(f"Nothing was changed. {name} is an assistant already."), 422
    try:
        with course.db.transaction():
            if "dismiss" in request.form:
                dismiss(course, name)
                tokens.revoke(course, holder)
                announce(f"{name} is no longer an assistant. Their marks stay.")
            else:
                appoint(course, name, request.form.getlist("section"))
                if not known or "link" in request.form:
                    link = addresses.link(site().address, tokens.issue(course, holder))
                    return _people_page(new_link=(name, link))
                announce(f"The sections of {name} are saved.")
    except UserError as error:
        return _people_page(f"Nothing was changed. {error}"), 422
    return redirect(url_for(".people"), 303)


@views.route("/teach/<name>/groups", methods=["GET", "POST"])
@open_to(*staff_who_may("policy"))
def groups(name: str) -> ResponseReturnValue:
    course, assignment, problem = site().course, visible_assignment(name), ""
    table, affected = request.form.get("table", ""), []
    if request.method == "POST":
        try:
            wanted = {}
            if "dissolve" not in request.form:
                wanted = read_groups(course, "The table", table.encode(), None)
            with course.db.transaction():
                change = Regrouping(course, name, wanted)
                affected = change.affected
                if not affected or request.form.get("confirmed") == " ".join(affected):
                    change.apply()
                    announce("The groups are saved." if wanted else "Everyone now works alone.")
                    forget_typed(f"groups/{name}")
                    return redirect(url_for(".groups", name=name), 303)
        except UserError as error:
            problem = f"Nothing was changed. {error}"
    current, members = course.gradebook.groups(name), defaultdict(list)
    for student, group in current.items():
        members[group].append(name_of(course, student))
    rows = [(one.id, one.name, current.get(one.id, "")) for one in course.roster]
    body = page(
        "groups",
        assignment=assignment,
        members=members,
        table=table or write_table([("id", "name", "group"), *rows]).decode("utf-8-sig"),
        affected={student: name_of(course, student) for student in affected},
        problem=problem,
    )
    return body, 422 if problem else 200
