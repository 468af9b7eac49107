"""The Flask application: its views, its headers and its error pages."""

import hmac
from datetime import UTC, datetime
from urllib.parse import urlsplit

import jinja2
from flask import Blueprint, Flask, Response, g, make_response, request, send_file
from werkzeug.exceptions import HTTPException

from bayeslab.course.deadlines import show_time
from bayeslab.errors import PackError, UserError
from bayeslab.markup import to_html
from bayeslab.resources import TEMPLATES
from bayeslab.server import access, api, limits, marking, quizzes, student, submissions, teaching
from bayeslab.server.context import page
from bayeslab.server.site import Site
from bayeslab.terminal import points

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        "style-src-attr 'unsafe-inline'; "  # Markdown aligns table columns that way
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
ASSETS = {
    "reports.css": "reports/style.css",
    "server.css": "server/style.css",
    "server.js": "server/script.js",
}
EXPLANATIONS = {
    404: "There is nothing at this address, or it has not been released yet.",
    413: f"That is too large: an upload may be {limits.UPLOAD_BYTES // 10**6} MB at most.",
    500: "The server failed. Whatever has a receipt is safe. Tell your instructor.",
}
BROKEN_PACK = "This exercise has a fault, which is not yours. Tell your instructor."

assets = Blueprint("assets", __name__)


@assets.get(f"/assets/<any({', '.join(map(repr, ASSETS))}):name>")
def asset(name: str) -> Response:
    return send_file(TEMPLATES / ASSETS[name], max_age=600)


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
        MAX_CONTENT_LENGTH=limits.UPLOAD_BYTES,
    )
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.globals.update(
        course=course, csrf_token=access.csrf_token, upload_bytes=limits.UPLOAD_BYTES
    )
    app.jinja_env.filters.update(
        points=points, markdown=to_html, time=lambda at: show_time(at, course.settings.zone)
    )

    @app.before_request
    def begin() -> None:
        g.now, g.visitor = datetime.now(UTC), None
        site.follow_settings()

    app.before_request(access.admit)
    app.after_request(_with_headers)
    for kind in (HTTPException, UserError):
        app.register_error_handler(kind, _refusal)
    app.register_blueprint(assets)
    for module in (access, api, student, quizzes, submissions, teaching, marking):
        app.register_blueprint(module.views)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.blueprint != "assets":
        response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> Response:
    status, message, headers = 422, str(error), {}
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = EXPLANATIONS.get(status, error.description or error.name)
    elif isinstance(error, limits.TooOften):
        status, headers = 429, {"Retry-After": str(error.seconds)}
    elif isinstance(error, PackError) and not (g.visitor and g.visitor.student is None):
        status, message = 500, BROKEN_PACK  # its own message may quote a reference
    if request.path.startswith("/api/"):
        return make_response({"error": message}, status, headers)
    return make_response(page("refusal", status=status, message=message), status, headers)
