"""What follows from a launch that has been verified: who it is, and what it tells of the class."""

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links, LmsClass, Platform
from bayeslab.course.staff import assistant
from bayeslab.course.tokens import Holder, Role
from bayeslab.errors import UserError
from bayeslab.lti.joining import student_for
from bayeslab.lti.messages import COLUMNS, PICKING, READ_COLUMNS, GradeService, Launch, role_among


def role_in(launch: Launch) -> Role:
    if role := role_among(launch.roles):
        return role
    raise UserError("Only the class's students, teaching assistants and teachers can open this.")


def class_of(course: Course, platform: Platform, launch: Launch) -> LmsClass | None:
    """None if it has not been connected."""
    if launch.context is None:
        raise UserError("Open this from inside a course in the LMS.")
    return Links(course).lms_class(platform.id, str(launch.context.id))


def connect(course: Course, platform: Platform, launch: Launch) -> None:
    """Some LMSs name no deployment on registering. That of the first class is then the one."""
    links, context, registration = Links(course), launch.context, platform.registration
    if context:
        with course.db.transaction():
            title = context.title or context.label or str(context.id)
            links.connect(platform.id, str(context.id), title[:200])
            if not registration.deployments:
                links.register(replace(registration, deployments=[str(launch.deployment)]))


def learn_from(course: Course, lms_class: LmsClass, launch: Launch) -> str | None:
    """Keep the services' addresses. Gives the assignment that the link stands for, if any."""
    links, grades = Links(course), launch.grades or GradeService()
    scope = next((scope for scope in (READ_COLUMNS, COLUMNS) if scope in grades.scope), "")
    services = (
        (launch.roster and launch.roster.context_memberships_url) or lms_class.members_url,
        (scope and grades.lineitems) or lms_class.columns_url,
        scope or lms_class.columns_scope,
    )
    if services != (lms_class.members_url, lms_class.columns_url, lms_class.columns_scope):
        links.set_services(lms_class.id, *services)
    known = {c.url: c.assignment for c in links.columns().values() if c.lms_class == lms_class.id}
    linked = known.get(grades.lineitem or "")
    # The link keeps an assignment's old name when it is renamed, and the column follows it.
    name = next((n for n in (launch.assignment, linked) if n in course.settings.assignments), None)
    if name and grades.lineitem and name != linked:
        links.set_column(lms_class.id, name, grades.lineitem)
    return name


def holder_for(course: Course, lms_class: LmsClass, launch: Launch) -> Holder:
    role, member = role_in(launch), launch.member
    if role == "student":
        if student := student_for(course, lms_class, member):
            return Holder(role, student)
        raise UserError(
            "Your account in the LMS is not matched to the course's roster yet. "
            "Ask your instructor to match it, on the server's LMS page."
        )
    name = member.name or member.email or role.title()
    name = Links(course).staff_name(lms_class.platform, member.subject, name)
    if assistant(course, name) or (
        role == "instructor" and _cannot_edit(course, lms_class, launch)
    ):
        role = "assistant"
    return Holder(role, name)


def _cannot_edit(course: Course, lms_class: LmsClass, launch: Launch) -> bool:
    """Moodle launches a non-editing teacher as an instructor, but lists them as a learner.

    The list is read now, since they may have joined after its last reading.
    """
    from bayeslab.lti.services import Services
    from bayeslab.lti.signing import ToolKey

    url = (launch.roster and launch.roster.context_memberships_url) or lms_class.members_url
    # Only those who can edit get as far as picking an assignment.
    if not launch.is_from_moodle or not url or launch.message_type == PICKING:
        return False
    links = Links(course)
    services = Services(links.platforms()[lms_class.platform].registration, ToolKey(links))
    try:
        return services.listed_role(url, launch.member.subject) == "student"
    except UserError as error:
        raise UserError(
            f"Moodle's class list, which gives your role, can't be read. {error} "
            "Open the link again, or sign in with a private link from `bayeslab tokens issue`."
        ) from None
