"""How things stand with the LMS, for the page and the command that show it."""

import time
from collections import Counter
from datetime import UTC, datetime

from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Doubt, Links, LmsClass, Platform
from bayeslab.course.lti_outbox import Delivery, Outbox, Progress

PROGRESS_LABELS: dict[Progress, str] = {
    "sent": "Sent",
    "waiting": "Waiting",
    "refused": "Refused",
    "held": "Held",
    "unsettled": "No total yet",
}
LISTED = 100  # of the grades that wait, and of those refused


class ClassOverview(Struct, frozen=True):
    lms_class: LmsClass
    students: int
    read_at: datetime | None
    columns: list[tuple[str, Counter[str]]]  # each assignment, and its grades by state


class PlatformOverview(Struct, frozen=True):
    platform: Platform
    paused_until: datetime | None
    classes: list[ClassOverview]


class LmsOverview(Struct, frozen=True):
    platforms: list[PlatformOverview]
    doubts: list[Doubt]
    undelivered: list[tuple[str, Delivery]]  # with the assignment's name
    unlisted: int  # more of those
    outsiders: list[str]  # enrolled here, but in no connected class


def overview(course: Course) -> LmsOverview:
    links, outbox = Links(course), Outbox(course)
    columns, counts, classes = links.columns(), outbox.counts(), links.classes().values()
    members = {each.id: links.members(each.id) for each in classes}

    def of_class(each: LmsClass) -> ClassOverview:
        own = [(c.assignment, counts[c.id]) for c in columns.values() if c.lms_class == each.id]
        return ClassOverview(each, len(members[each.id]), _moment(each.read_at), own)

    platforms = [
        PlatformOverview(
            platform,
            _moment(platform.paused_until) if platform.paused_until > time.time() else None,
            [of_class(each) for each in classes if each.platform == platform.id],
        )
        for platform in links.platforms().values()
    ]
    listed = outbox.in_state("refused", LISTED) + outbox.in_state("waiting", LISTED)
    undelivered = [(columns[d.column].assignment, d) for d in listed if d.column in columns]
    total = sum(count["refused"] + count["waiting"] for count in counts.values())
    joined = set[str]().union(*members.values())
    outsiders = [student.id for student in course.roster if joined and student.id not in joined]
    return LmsOverview(
        platforms, links.doubts(), undelivered, max(total - len(listed), 0), outsiders
    )


def try_again(course: Course, *, sent_too: bool = False) -> None:
    """Have the server read the lists and send the grades now, unless the LMS asked for a pause."""
    links = Links(course)
    for lms_class in links.classes():
        links.read_at(lms_class, 0)
    Outbox(course).retry(sent_too=sent_too)


def _moment(timestamp: float | None) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None
