"""The Flask application: its settings, its views and its headers."""

import hmac
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import jinja2
from flask import Blueprint, Flask, Response, abort, g, request, send_file
from werkzeug.exceptions import HTTPException

from bayeslab.course.deadlines import show_time
from bayeslab.course.scores import STATE_LABELS
from bayeslab.errors import UserError
from bayeslab.markup import highlighted, to_html
from bayeslab.reports.pages import STATUSES
from bayeslab.resources import TEMPLATES
from bayeslab.server import (
    access,
    api,
    class_changes,
    exercise_pages,
    grade_pages,
    lti_launch,
    lti_status,
    marking,
    navigation,
    quiz_pages,
    quotas,
    reviews,
    signing_in,
    staffing,
    student,
    submissions,
    teaching,
)
from bayeslab.server.progress import late_note
from bayeslab.server.refusals import refusal
from bayeslab.server.roles import ANYONE, admission_of, open_to
from bayeslab.server.site import Site
from bayeslab.terminal import points

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "style-src-attr 'unsafe-inline'; "  # Markdown aligns table columns that way
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
ASSETS = {"reports.css": TEMPLATES / "reports/style.css"} | {
    path.name: path for path in (TEMPLATES / "server").iterdir() if path.suffix in (".css", ".js")
}
PAGES = (
    signing_in,
    api,
    student,
    exercise_pages,
    quiz_pages,
    submissions,
    teaching,
    grade_pages,
    class_changes,
    staffing,
    marking,
    reviews,
    lti_launch,
    lti_status,
)
SIGNED_IN_FOR = timedelta(days=180)

assets = Blueprint("assets", __name__)


@assets.get("/assets/<name>")
@open_to(ANYONE)
def asset(name: str) -> Response:
    return send_file(ASSETS.get(name) or abort(404), max_age=600)


def create_app(site: Site) -> Flask:
    course, address = site.course, urlsplit(site.address)
    app = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
    app.extensions["bayeslab"] = site
    app.config.update(
        SECRET_KEY=hmac.digest(course.secret, b"server cookies", "sha256"),
        SESSION_COOKIE_NAME=f"bayeslab-{course.id}",  # courses on one host share their cookies
        SESSION_COOKIE_PATH=address.path or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=address.scheme == "https",
        PERMANENT_SESSION_LIFETIME=SIGNED_IN_FOR,
        SESSION_REFRESH_EACH_REQUEST=False,  # or a slow reply could undo signing out
        MAX_CONTENT_LENGTH=quotas.UPLOAD_BYTES,
    )
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.globals.update(
        course=course,
        csrf_token=access.csrf_token,
        upload_bytes=quotas.UPLOAD_BYTES,
        navigation=navigation,
        states=STATE_LABELS,
        statuses=STATUSES,
    )
    app.jinja_env.filters.update(
        points=points,
        markdown=to_html,
        highlighted=highlighted,
        late_note=late_note,
        time=lambda at: show_time(at, course.settings.zone),
    )

    @app.before_request
    def begin() -> None:
        g.now, g.visitor = datetime.now(UTC), None
        site.follow_settings()

    app.before_request(access.admit)
    app.after_request(_with_headers)
    for kind in (HTTPException, UserError):
        app.register_error_handler(kind, refusal)
    app.register_blueprint(assets)
    for module in PAGES:
        app.register_blueprint(module.views)
    return app


def _with_headers(response: Response) -> Response:
    framed = g.get("framed") or admission_of(request.endpoint).framed
    policy = CONTENT_POLICY if framed else f"{CONTENT_POLICY}; frame-ancestors 'none'"
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers.update(HEADERS)
    if request.blueprint != "assets":
        response.headers["Cache-Control"] = "no-store"
    return response
