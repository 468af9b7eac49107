"""Who is asking, and whether they may. Every request passes through `admit`."""

import hmac
import secrets

from flask import Blueprint, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from bayeslab.server.context import page, site
from bayeslab.server.tokens import Visitor, visitor_with

views = Blueprint("access", __name__)
PUBLIC = ("access", "assets")
# A blueprint that is not named here is open to nobody.
ROLES = {
    "api": ("student",),
    "student": ("student",),
    "quizzes": ("student",),
    "submissions": ("student", "instructor"),
    "teaching": ("instructor",),
    "marking": ("instructor",),
}
BAD_LINK = "That link or token doesn't work, or no longer does. Ask your instructor for a new one."


def admit() -> ResponseReturnValue | None:
    if request.routing_exception or request.blueprint == "assets":
        return None
    is_api = request.blueprint == "api"
    if is_api:  # cookies count for nothing here, so there is no request to forge
        g.visitor = _presenting(request.headers.get("Authorization", "").removeprefix("Bearer "))
    elif "token" in session:
        g.visitor = visitor_with(site().course, session["token"])
    if g.visitor:
        site().requests.charge(g.visitor.holder)
    if request.blueprint not in PUBLIC:
        if not g.visitor:
            return abort(401, BAD_LINK) if is_api else redirect(url_for("access.join"), 303)
        if g.visitor.holder.role not in ROLES.get(request.blueprint or "", ()):
            abort(403, f"That is not for {g.visitor.holder.role}s.")
    if not is_api and request.method not in ("GET", "HEAD", "OPTIONS"):
        sent = request.form.get("csrf", "")
        if not hmac.compare_digest(sent.encode(), csrf_token().encode()):
            abort(400, "That form is out of date, and nothing was saved. Reload it and try again.")
    return None


def csrf_token() -> str:
    return str(session.setdefault("csrf", secrets.token_hex(16)))


def _presenting(token: str) -> Visitor | None:
    found = visitor_with(site().course, token)
    if not found:
        site().bad_tokens.charge(request.remote_addr)
    return found


@views.get("/")
def home() -> ResponseReturnValue:
    if not g.visitor:
        return redirect(url_for("access.join"))
    return redirect(url_for("student.home" if g.visitor.student else "teaching.home"))


@views.route("/join", methods=["GET", "POST"])
def join() -> ResponseReturnValue:
    if request.method != "POST":
        return page("join", problem="")
    token = request.form.get("token", "").rpartition("#")[2].strip().lower()
    if not _presenting(token):
        return page("join", problem=BAD_LINK), 401
    if session.get("token") != token:  # opening one's link again leaves open forms valid
        session.clear()
    # The token itself and not its hash, so that a stolen backup can't be made into a cookie.
    session["token"] = token
    return redirect(url_for("access.home"), 303)


@views.post("/leave")
def leave() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("access.join"), 303)
