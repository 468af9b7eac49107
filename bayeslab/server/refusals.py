"""What a visitor is told when a request fails."""

from flask import Response, g, make_response, request, url_for
from werkzeug.exceptions import HTTPException

from bayeslab.errors import PackError
from bayeslab.server import quotas
from bayeslab.server.access import SIGNED_OUT, STALE_FORM, is_change, this_page, wants_json
from bayeslab.server.context import page
from bayeslab.server.roles import admission_of

EXPLANATIONS = {
    404: "There is nothing at this address, or it has not been released yet.",
    413: f"That is too large: an upload may be {quotas.UPLOAD_BYTES // 10**6} MB at most.",
    500: "The server failed. Whatever has a receipt is safe. Tell your instructor.",
}
BROKEN_PACK = "This exercise has a fault, which is not yours. Tell your instructor."
TYPED_BYTES = 500_000


def refusal(error: Exception) -> Response:
    status, message, headers = 422, str(error), {}
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = EXPLANATIONS.get(status, error.description or error.name)
    elif isinstance(error, quotas.TooOften):
        status, headers = 429, {"Retry-After": str(error.seconds)}
    elif isinstance(error, PackError) and not (g.visitor and g.visitor.holder.role == "instructor"):
        status, message = 500, BROKEN_PACK  # its own message may quote a reference
    if wants_json():
        return make_response({"error": message}, status, headers)
    # After a crash it is unknown how far the change got.
    crashed = status == 500 and not isinstance(error, PackError)
    body = page(
        "refusal",
        status=status,
        message=message,
        unsaved=admission_of(request.endpoint).unsaved if is_change() and not crashed else "",
        sign_in=url_for("access.join", next=this_page()) if message == SIGNED_OUT else "",
        again=this_page() if message == STALE_FORM and _can_be_read() else "",
        typed=_typed() if status in (400, 401, 429, 500) else [],
    )
    return make_response(body, status, headers)


def _can_be_read() -> bool:
    return bool(request.url_rule and "GET" in (request.url_rule.methods or ()))


def _typed() -> list[str]:
    """So that even a browser that keeps no drafts loses nothing."""
    if request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        return []  # another site could put its own words on our page
    if not 0 < (request.content_length or 0) < TYPED_BYTES:
        return []
    prefixes = ("answer", "points", "comment")
    fields = (values for name, values in request.form.lists() if name.startswith(prefixes))
    return [", ".join(values) for values in fields if any(values)]
