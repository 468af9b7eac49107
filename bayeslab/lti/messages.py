"""The parts of LTI's messages that we read, under plain names."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field

from bayeslab.course.lti_links import Member
from bayeslab.course.tokens import Role

SPEC = "https://purl.imsglobal.org/spec/"
CORE, DEEP_LINKING = f"{SPEC}lti/claim/", f"{SPEC}lti-dl/claim/"
SCORES = f"{SPEC}lti-ags/scope/score"
COLUMNS, READ_COLUMNS = f"{SPEC}lti-ags/scope/lineitem", f"{SPEC}lti-ags/scope/lineitem.readonly"
MEMBERS = f"{SPEC}lti-nrps/scope/contextmembership.readonly"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
VERSION = "1.3.0"
OPENING, PICKING = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"


def role_among(roles: Iterable[str]) -> Role | None:
    """Only roles in the class count: a teacher at the institution may be a student in it."""
    held = {role.removeprefix(f"{MEMBERSHIP}#").removeprefix(f"{MEMBERSHIP}/") for role in roles}
    if any(role.startswith(("Instructor#TeachingAssistant", "Instructor#Grader")) for role in held):
        return "assistant"  # Canvas gives them the role Instructor as well
    principal = {role.partition("#")[0] for role in held}
    return (
        "instructor" if "Instructor" in principal else "student" if "Learner" in principal else None
    )


class _Named(Struct, frozen=True, kw_only=True):
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    def _member(self, subject: object, number: object, login: object) -> Member:
        name = self.name or f"{self.given_name or ''} {self.family_name or ''}"
        facts = (
            " ".join(str(fact or "").split())[:200] for fact in (name, self.email, number, login)
        )
        # Canvas leaves a variable such as $Person.sourcedId in place if it has no value for it.
        return Member(str(subject), *("" if fact.startswith("$") else fact for fact in facts))


class Context(Struct, frozen=True):
    id: str | int
    title: str | None = None
    label: str | None = None


class GradeService(Struct, frozen=True):
    scope: list[str] = []
    lineitems: str | None = None
    lineitem: str | None = None


class RosterService(Struct, frozen=True):
    context_memberships_url: str | None = None


class PickingSettings(Struct, frozen=True):
    deep_link_return_url: str
    accept_types: list[str] = []
    accept_multiple: bool | None = None
    data: Any = None


class Launch(_Named, frozen=True, kw_only=True):
    sub: str | int
    message_type: str = field(name=f"{CORE}message_type")
    version: str = field(name=f"{CORE}version")
    deployment: str | int = field(name=f"{CORE}deployment_id")
    roles: list[str] = field(name=f"{CORE}roles")
    context: Context | None = field(name=f"{CORE}context", default=None)
    # PHP writes an empty object as a list.
    custom: dict[str, Any] | list[Any] | None = field(name=f"{CORE}custom", default=None)
    lis: dict[str, Any] | None = field(name=f"{CORE}lis", default=None)
    ext: dict[str, Any] | None = field(name=f"{CORE}ext", default=None)
    grades: GradeService | None = field(name=f"{SPEC}lti-ags/claim/endpoint", default=None)
    roster: RosterService | None = field(
        name=f"{SPEC}lti-nrps/claim/namesroleservice", default=None
    )
    picking: PickingSettings | None = field(
        name=f"{DEEP_LINKING}deep_linking_settings", default=None
    )

    @property
    def member(self) -> Member:
        number, login = (
            (self.lis or {}).get("person_sourcedid"),
            (self.ext or {}).get("user_username"),
        )
        return self._member(self.sub, number, login)

    @property
    def is_from_moodle(self) -> bool:
        return str((self.ext or {}).get("lms")).startswith("moodle")

    @property
    def assignment(self) -> str:
        return str(self.custom.get("assignment", "")) if isinstance(self.custom, dict) else ""


class Membership(_Named, frozen=True, kw_only=True):
    user_id: str | int
    roles: list[str]
    status: str | None = None
    lis_person_sourcedid: str | int | None = None
    ext_user_username: str | None = None

    @property
    def member(self) -> Member:
        return self._member(self.user_id, self.lis_person_sourcedid, self.ext_user_username)

    @property
    def is_student(self) -> bool:
        active = (self.status or "Active").endswith("Active")
        return active and role_among(self.roles) == "student" and TEST_USER not in self.roles


class MembershipPage(Struct, frozen=True):
    members: list[Membership]


class LineItem(Struct, frozen=True, rename="camel"):
    id: str
    resource_id: str | None = None
