"""Changes to a whole class's work: a flawed part, missing libraries, a wrong download."""

from collections import Counter

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.credits import credits_in, give_credit
from bayeslab.course.withdrawal import downloads_of, restore, withdraw
from bayeslab.server.context import announce, forget_typed, page, site, staff, visible_assignment
from bayeslab.server.roles import open_to, staff_who_may

views = Blueprint("class_changes", __name__, url_prefix="/teach/<name>/corrections")


def _done(name: str, message: str) -> ResponseReturnValue:
    announce(message)
    return redirect(url_for(".corrections", name=name), 303)


@views.get("")
@open_to(*staff_who_may("policy"))
def corrections(name: str) -> str:
    course, assignment = site().course, visible_assignment(name)
    lacking = course.gradebook.lacking_libraries(name).values()
    return page(
        "corrections",
        assignment=assignment,
        outlines=list(filter(None, map(course.blank, assignment.items))),
        credits=credits_in(course, assignment),
        lacking=Counter(library for libraries in lacking for library in libraries),
        downloads=downloads_of(course, assignment),
        busy=site().queue.backlog,
    )


@views.post("/credit")
@open_to(*staff_who_may("policy"))
def credit(name: str) -> ResponseReturnValue:
    given, form = "undo" not in request.form, request.form
    give_credit(
        *(site().course, visible_assignment(name), form.get("part" if given else "undo", "")),
        given=given,
        comment=form.get("comment", "").strip(),
        author=staff().name,
    )
    forget_typed(f"credit/{name}")
    if given:
        return _done(name, "Everyone who handed in work now has that part's points.")
    return _done(name, "That part is graded as before.")


@views.post("/libraries")
@open_to(*staff_who_may("policy"))
def libraries(name: str) -> ResponseReturnValue:
    book = site().course.gradebook
    waiting = book.lacking_libraries(visible_assignment(name).name)
    if "accept" in request.form:
        book.accept_as_is(waiting)
        return _done(name, "Those results now count as they are.")
    site().queue.judge_again(filter(None, map(book.work, waiting)))
    return _done(name, "Those files are being judged again.")


@views.post("/download")
@open_to(*staff_who_may("withdraw"))
def whole_download(name: str) -> ResponseReturnValue:
    course, assignment, undo = site().course, visible_assignment(name), "restore" in request.form
    which = request.form.get("restore" if undo else "withdraw", type=int)  # one of its submissions
    found = [each for each in downloads_of(course, assignment) if which in each.submissions]
    numbers = found[0].submissions if found else abort(404)
    (restore if undo else withdraw)(course, assignment, numbers, author=staff().name, comment="")
    return _done(name, f"That download's work is {'back in force' if undo else 'withdrawn'}.")
