"""The answer to an LMS that asks which assignments to link, which LTI calls deep linking."""

from collections.abc import Sequence
from typing import Any

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Registration
from bayeslab.course.records import Student
from bayeslab.course.scores import standing
from bayeslab.course.settings import Assignment
from bayeslab.lti.messages import CORE, DEEP_LINKING, VERSION, Launch

LINK = "ltiResourceLink"


def picked(
    course: Course,
    registration: Registration,
    launch: Launch,
    assignments: Sequence[Assignment],
    launch_url: str,
) -> dict[str, Any]:
    """The claims to sign."""
    claims = {
        "iss": registration.client_id,
        "aud": registration.issuer,
        f"{CORE}message_type": "LtiDeepLinkingResponse",
        f"{CORE}version": VERSION,
        f"{CORE}deployment_id": launch.deployment,
        f"{DEEP_LINKING}content_items": [_link(course, each, launch_url) for each in assignments],
    }
    if launch.picking and launch.picking.data is not None:
        claims[f"{DEEP_LINKING}data"] = launch.picking.data
    return claims


def _link(course: Course, assignment: Assignment, url: str) -> dict[str, Any]:
    link: dict[str, Any] = {
        "type": LINK,
        "title": assignment.title,
        "url": url,
        "custom": {"assignment": assignment.name},
    }
    if maximum := standing(course, assignment, Student("")).max_total:
        column = {"label": assignment.title, "resourceId": assignment.name}
        link["lineItem"] = column | {"scoreMaximum": maximum}
    return link
