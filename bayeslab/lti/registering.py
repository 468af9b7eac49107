"""Registering the tool with an LMS: by values that are pasted, or by the LMS's own dialogue."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct, field

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links, Registration
from bayeslab.errors import UserError
from bayeslab.lti import seals
from bayeslab.lti.messages import MEMBERS, OPENING, PICKING, READ_COLUMNS, SCORES, SPEC
from bayeslab.lti.origins import origin_of

TOOL_CONFIGURATION = f"{SPEC}lti-tool-configuration"
# Every Canvas that Instructure hosts signs in through these, whatever its own address.
CANVAS_HOSTS = [
    f"https://{host.format(stage)}"
    for stage in ("", "beta.", "test.")
    for host in ("canvas.{}instructure.com", "sso.{}canvaslms.com")
]


class Endpoints(NamedTuple):
    issuer: str = ""
    login_url: str = ""
    token_url: str = ""
    keys_url: str = ""


def usual_endpoints(lms: str | None, url: str) -> Endpoints:
    if lms == "moodle":
        return Endpoints(url, *(f"{url}/mod/lti/{page}.php" for page in ("auth", "token", "certs")))
    if lms == "canvas":
        paths = ("api/lti/authorize_redirect", "login/oauth2/token", "api/lti/security/jwks")
        return Endpoints(CANVAS_HOSTS[0], *(f"{CANVAS_HOSTS[1]}/{path}" for path in paths))
    return Endpoints()


def pasted_registration(
    url: str, client_id: str, deployments: Sequence[str], endpoints: Endpoints, audience: str = ""
) -> Registration:
    if missing := [name for name, value in endpoints._asdict().items() if not value]:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in missing)
        raise UserError(f"Say --lms canvas or --lms moodle, or else give {flags}.")
    if not deployments:
        raise UserError("Give the LMS's deployment id too, with --deployment.")
    for endpoint in endpoints[1:]:
        origin_of(endpoint)
    issuer, *urls = endpoints
    login, token, keys = urls
    return Registration(
        *(issuer, client_id, login, token, keys, [origin_of(url)], list(deployments), audience)
    )


def tool_urls(address: str) -> dict[str, str]:
    return {page: f"{address}/lti/{page}" for page in ("login", "launch", "keys")}


def invitation(course: Course, address: str, lms_url: str) -> str:
    """A link that registers the tool once, with that LMS and no other."""
    sealed = seals.seal(course, "invitation", [origin_of(lms_url), secrets.token_hex(8)])
    return f"{address}/lti/register/{sealed}"


class _Configuration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str = ""


class _Registered(Struct):
    client_id: str
    deployment_id: str | int | None = None  # where Canvas puts it
    tool: dict[str, Any] = field(name=TOOL_CONFIGURATION, default={})


def register_dynamically(
    course: Course, address: str, invited: str, configuration_url: str, token: str
) -> None:
    from bayeslab.lti.calls import call

    links = Links(course)
    origin, once = seals.unseal(course, "invitation", invited) or ("", "")
    if not origin or links.is_spent(once):
        raise UserError(
            "This registration link has been used, or is more than two weeks old. "
            "The instructor can make another with `bayeslab lti register`."
        )
    if not configuration_url:
        raise UserError("This link is not for a browser. Paste it into the LMS's form for a tool.")
    allowed = [origin, *(CANVAS_HOSTS if origin.startswith("https:") else [])]
    _require_invited(allowed, configuration_url)
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    found = call("GET", configuration_url, allowed, headers=headers).read(_Configuration)
    urls = (found.authorization_endpoint, found.token_endpoint, found.jwks_uri)
    _require_invited(allowed, *urls, found.registration_endpoint)
    # Or one LMS could pass its users off as another's.
    if found.issuer not in CANVAS_HOSTS:
        _require_invited([origin], found.issuer)
    request = _tool_description(course, address)
    reply = call("POST", found.registration_endpoint, allowed, headers=headers, json=request)
    made = reply.read(_Registered)
    deployment = made.tool.get("deployment_id") or made.deployment_id
    # Canvas names a bare host here, and yet expects the token URL.
    audience = found.authorization_server if "://" in found.authorization_server else ""
    deployments = [str(deployment)] if deployment else []
    with course.db.transaction():
        links.spend(once, seals.LIFETIMES["invitation"])
        links.register(
            Registration(found.issuer, made.client_id, *urls, [origin], deployments, audience)
        )


def _require_invited(allowed: Sequence[str], *urls: str) -> None:
    for url in urls:
        if origin_of(url) not in allowed:
            raise UserError(
                f"This link was made for {allowed[0]}, but the LMS named {origin_of(url)}. "
                "Make a link for that address, or register by pasting the values."
            )


def _tool_description(course: Course, address: str) -> dict[str, Any]:
    urls, title = tool_urls(address), course.settings.title
    message = {"target_link_uri": urls["launch"], "label": title}
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": title,
        "initiate_login_uri": urls["login"],
        "redirect_uris": [urls["launch"]],
        "jwks_uri": urls["keys"],
        "scope": " ".join([SCORES, READ_COLUMNS, MEMBERS]),
        TOOL_CONFIGURATION: {
            "domain": urlsplit(address).netloc,
            "target_link_uri": urls["launch"],
            "description": "Exercises and quizzes, graded by bayeslab.",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [
                {"type": OPENING} | message,
                {"type": PICKING, "placements": ["assignment_selection", "link_selection"]}
                | message,
            ],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
