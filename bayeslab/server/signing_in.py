"""Signing in with a private link or from an LMS, and signing out."""

import re
from collections.abc import Sequence

from flask import Blueprint, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course import tokens
from bayeslab.course.staff import appoint, assistant
from bayeslab.course.tokens import Holder
from bayeslab.server.access import BAD_LINK, browser_id, presenting
from bayeslab.server.context import page, site
from bayeslab.server.roles import ANYONE, open_to

views = Blueprint("access", __name__)
OWN_PAGE = re.compile(r"/(?!/)[^\\\x00-\x1f]*")  # browsers read // and /\ as another host


def welcome(holder: Holder, destination: str, sections: Sequence[str] = ()) -> ResponseReturnValue:
    """Sign in someone whom an LMS has vouched for, and send them to one of our pages."""
    if holder.role == "assistant" and not assistant(site().course, holder.id):
        appoint(site().course, holder.id, sections)  # what an instructor has set stands
    if request.headers.get("Sec-Fetch-Dest") != "document":
        # Perhaps in the LMS's frame, where browsers refuse cookies.
        ticket = tokens.issue(site().course, holder, "ticket")
        g.framed = True
        return page("new_tab", link=url_for("access.join", next=destination, _anchor=ticket))
    start_session(holder, tokens.issue(site().course, holder, "sign-in"))
    return redirect(destination, 303)


def start_session(holder: Holder, token: str) -> None:
    browser = browser_id()
    session.clear()
    session["browser"] = browser
    # The token itself and not its hash, so that a stolen backup can't be made into a cookie.
    session["token"] = token
    session.permanent = holder.role == "student"  # staff often sign in at a lectern


@views.get("/")
@open_to(ANYONE)
def home() -> ResponseReturnValue:
    if not g.visitor:
        return redirect(url_for("access.join"))
    return redirect(url_for("student.home" if g.visitor.student else "teaching.home"))


@views.route("/join", methods=["GET", "POST"])
@open_to(ANYONE, unsaved="")
def join() -> ResponseReturnValue:
    if request.method != "POST":
        if "next" in request.args:
            session["next"] = request.args["next"][:500]  # the link may open in another tab
        return page("join", problem="")
    token = request.form.get("token", "").rpartition("#")[2].strip().lower()
    found = presenting(token)
    if not found or (found.kind == "ticket" and not tokens.spend(site().course, token)):
        return page("join", problem=BAD_LINK), 401
    if found.kind == "ticket":
        token = tokens.issue(site().course, found.holder, "sign-in")
    wanted = session.get("next", "")
    start_session(found.holder, token)
    return redirect(wanted if OWN_PAGE.fullmatch(wanted) else url_for("access.home"), 303)


@views.post("/leave")
@open_to(ANYONE, unsaved="You are still signed in.")
def leave() -> ResponseReturnValue:
    tokens.spend(site().course, session.get("token", ""))
    session.clear()
    return redirect(url_for("access.join"), 303)
