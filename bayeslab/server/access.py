"""Who is asking, and whether they may. Every request passes through `admit`."""

import hashlib
import hmac
import secrets

from flask import abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.tokens import Visitor, visitor_with
from bayeslab.server.context import site
from bayeslab.server.roles import admission_of

BAD_LINK = "That link or token doesn't work, or no longer does. Ask your instructor for a new one."
SIGNED_OUT = "You are no longer signed in."
STALE_FORM = "The page was opened under an earlier sign-in."
NOT_FOR = {
    "student": "That page is for the teaching staff.",
    "assistant": "That page is not open to teaching assistants.",
    "instructor": "That page is for students.",
}


def admit() -> ResponseReturnValue | None:
    if request.routing_exception or request.blueprint == "assets":
        return None
    admission, is_api = admission_of(request.endpoint), request.blueprint == "api"
    found = None
    if is_api:  # cookies count for nothing here, so there is no request to forge
        found = presenting(request.headers.get("Authorization", "").removeprefix("Bearer "))
    elif "token" in session:
        found = visitor_with(site().course, session["token"])
    if found and found.kind != "ticket":
        g.visitor = found
        site().requests.charge(found.holder)
    if not admission.admits(g.visitor):
        if g.visitor:
            abort(403, NOT_FOR[g.visitor.holder.role])
        if wants_json() or is_change():
            abort(401, BAD_LINK if is_api else SIGNED_OUT)
        session["next"] = this_page()[:500]
        return redirect(url_for("access.join"), 303)
    if admission.csrf and not is_api and is_change():
        sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
        if not hmac.compare_digest(sent.encode(), csrf_token().encode()):
            abort(400, STALE_FORM)
    return None


def is_change() -> bool:
    return request.method not in ("GET", "HEAD", "OPTIONS")


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"


def this_page() -> str:
    return request.script_root + request.full_path.removesuffix("?")


def csrf_token() -> str:
    """It follows from the token, so a form that was left open works after signing in again."""
    seed = session.get("token") or session.setdefault("csrf", secrets.token_hex(16))
    return hashlib.sha256(f"forms {seed}".encode()).hexdigest()[:32]


def browser_id() -> str:
    """It tells apart people who share a link."""
    return str(session.setdefault("browser", secrets.token_hex(8)))


def presenting(token: str) -> Visitor | None:
    found = visitor_with(site().course, token)
    if not found:
        site().bad_tokens.charge(request.remote_addr)
    return found
