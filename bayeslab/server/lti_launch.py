"""What an LMS and its users' browsers call: registration, sign-in, and picking assignments.

No step needs a cookie inside the LMS's frame. What must be remembered travels sealed.
"""

import secrets
import time
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, abort, current_app, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.lti_links import Links, LmsClass, Platform
from bayeslab.errors import UserError
from bayeslab.lti import admitting, require_extra, seals
from bayeslab.lti.messages import PICKING, Launch, PickingSettings
from bayeslab.lti.origins import origin_of, require_within
from bayeslab.lti.picking import LINK, picked
from bayeslab.lti.registering import register_dynamically, tool_urls
from bayeslab.server.context import page, site
from bayeslab.server.roles import ANYONE, open_to
from bayeslab.server.signing_in import welcome

if TYPE_CHECKING:
    from bayeslab.lti.signing import ToolKey
    from bayeslab.lti.verifying import Verifier

views = Blueprint("lti", __name__, url_prefix="/lti")
views.before_request(require_extra)
open_to_the_lms = open_to(ANYONE, csrf=False, framed=True, unsaved="")
LANDINGS = {
    "student": "student.assignment",
    "assistant": "marking.questions",
    "instructor": "teaching.report",
}
REPLAYED = "Its nonce has been used before: each click works once."
AGAIN = "Go back to the LMS and open the link again."
COLUMN_APPEARS_SECONDS = 120  # the LMS makes it once the teacher has saved their form


class _Tool(NamedTuple):
    key: "ToolKey"
    verifier: "Verifier"


def _tool() -> _Tool:
    if "lti" not in current_app.extensions:
        from bayeslab.lti.signing import ToolKey
        from bayeslab.lti.verifying import Verifier

        current_app.extensions["lti"] = _Tool(ToolKey(Links(site().course)), Verifier())
    tool: _Tool = current_app.extensions["lti"]
    return tool


def _in_own_tab() -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "document"


@views.get("/keys")
@open_to(ANYONE)
def keys() -> dict[str, Any]:
    return _tool().key.public_set()


@views.get("/register/<invitation>")
@open_to_the_lms
def register(invitation: str) -> str:
    configuration = request.args.get("openid_configuration", "")
    token = request.args.get("registration_token", "")
    register_dynamically(site().course, site().address, invitation, configuration, token)
    return page("lti_registered")


@views.route("/login", methods=["GET", "POST"])
@open_to_the_lms
def login() -> ResponseReturnValue:
    course, asked = site().course, request.values
    fits = [
        platform
        for platform in Links(course).platforms().values()
        if platform.registration.issuer == asked.get("iss")
        if asked.get("client_id", "") in ("", platform.registration.client_id)
    ]
    if not fits or not asked.get("login_hint"):
        abort(400, "This sign-in is from no LMS that the course is registered with.")
    platform, nonce = fits[-1], secrets.token_hex(16)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.registration.client_id,
        "redirect_uri": tool_urls(site().address)["launch"],
        "state": seals.seal(course, "state", [platform.id, nonce, _in_own_tab()]),
        "nonce": nonce,
    } | {hint: asked[hint] for hint in ("login_hint", "lti_message_hint") if hint in asked}
    url = platform.registration.login_url
    response = redirect(f"{url}{'&' if '?' in url else '?'}{urlencode(query)}")
    if _in_own_tab():
        secure = site().address.startswith("https:")
        response.set_cookie(
            *(f"lti-{nonce}", "1", seals.LIFETIMES["state"]),
            path=url_for("lti.launch"),
            secure=secure,
            httponly=True,
            samesite="None" if secure else None,
        )
    return response


@views.post("/launch")
@open_to_the_lms
def launch() -> ResponseReturnValue:
    from bayeslab.lti.verifying import BadLaunch

    course, links = site().course, Links(site().course)
    state = seals.unseal(course, "state", request.form.get("state", ""))
    number, nonce, began_in_tab = state or (0, "", False)
    try:
        if not (platform := links.platforms().get(number)):
            raise BadLaunch("Its state is unknown, or more than ten minutes old.")
        if links.is_spent(nonce):  # as when Back is pressed
            raise BadLaunch(REPLAYED)
        # In a tab the launch signs in at once, so it must be this browser's own. In a frame, where
        # cookies can't show that, it only leads to a button.
        if (began_in_tab or _in_own_tab()) and f"lti-{nonce}" not in request.cookies:
            raise BadLaunch("Its state is another browser's, or this one keeps no cookies at all.")
        if "id_token" not in request.form:
            raise BadLaunch("The LMS did not sign you in.")
        message = _tool().verifier.launch(platform.registration, request.form["id_token"], nonce)
        if not links.spend(nonce, seals.LIFETIMES["state"]):
            raise BadLaunch(REPLAYED)
    except BadLaunch as refused:
        abort(401, f"The launch was refused. {refused} {AGAIN}")
    response = make_response(_proceed(platform, message))
    if began_in_tab:
        response.delete_cookie(f"lti-{nonce}", path=url_for("lti.launch"))
    return response


def _proceed(platform: Platform, message: Launch) -> ResponseReturnValue:
    course, role = site().course, admitting.role_in(message)
    lms_class = admitting.class_of(course, platform, message)
    if lms_class is None:
        if role != "instructor":
            abort(403, "Your teacher has not yet connected this class to the course server.")
        return _ask_for_code(platform, message)
    name = admitting.learn_from(course, lms_class, message)
    holder = admitting.holder_for(course, lms_class, message)
    if message.message_type == PICKING:
        if holder.role != "instructor":
            abort(403, "Only an instructor can add an assignment to the LMS.")
        settings = _picking_settings(platform, message)
        return page("lti_pick", launch=_sealed(platform, message), several=settings.accept_multiple)
    landing = url_for(LANDINGS[holder.role], name=name) if name else url_for("access.home")
    return welcome(holder, landing)


def _sealed(platform: Platform, message: Launch) -> str:
    return seals.seal(site().course, "launch", [platform.id, msgspec.to_builtins(message)])


def _unsealed() -> tuple[Platform, Launch]:
    """An instructor's launch, as `_sealed` put it in a form."""
    number, claims = seals.unseal(site().course, "launch", request.form.get("launch", "")) or (
        0,
        {},
    )
    platform = Links(site().course).platforms().get(number)
    if platform is None:
        abort(401, f"This page has been open for too long. {AGAIN}")
    return platform, msgspec.convert(claims, Launch)


def _ask_for_code(platform: Platform, message: Launch, problem: str = "") -> str:
    title = message.context.title if message.context else ""
    return page("lti_connect", launch=_sealed(platform, message), title=title, problem=problem)


@views.post("/connect")
@open_to_the_lms
def connect() -> ResponseReturnValue:
    platform, message = _unsealed()
    if not seals.is_connection_code(site().course, request.form.get("code", "")):
        site().bad_tokens.charge(request.remote_addr)
        problem = "That is not the code, or it is more than a week old."
        return _ask_for_code(platform, message, problem), 401
    admitting.connect(site().course, platform, message)
    return _proceed(platform, message)


def _picking_settings(platform: Platform, message: Launch) -> PickingSettings:
    settings = message.picking
    if message.message_type != PICKING or not settings or LINK not in settings.accept_types:
        raise UserError("The LMS takes no link to an assignment at this place.")
    require_within(settings.deep_link_return_url, platform.registration.origins)
    return settings


@views.post("/pick")
@open_to_the_lms
def pick() -> Response:
    course, (platform, message) = site().course, _unsealed()
    lms_class: LmsClass = admitting.class_of(course, platform, message) or abort(403)
    settings = _picking_settings(platform, message)
    names = [] if "cancel" in request.form else request.form.getlist("assignment")
    chosen = [course.assignment(name) for name in names[: None if settings.accept_multiple else 1]]
    url = tool_urls(site().address)["launch"]
    answer = _tool().key.sign(picked(course, platform.registration, message, chosen, url))
    soon = time.time() + COLUMN_APPEARS_SECONDS
    Links(course).read_at(lms_class.id, min(lms_class.read_again_at, soon))
    back = settings.deep_link_return_url
    response = make_response(page("lti_return", action=back, answer=answer))
    response.headers["Content-Security-Policy"] = (
        f"default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'; "
        f"form-action {origin_of(back)}"
    )
    return response
