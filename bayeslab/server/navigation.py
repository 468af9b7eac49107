"""The links at the top of pages. Each is shown to those whom its page admits."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flask import g, request, url_for

from bayeslab.course.credits import credits_in
from bayeslab.course.lti_links import Links
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import assistants
from bayeslab.server.context import is_instructor, me, now, site
from bayeslab.server.roles import admission_of


class MenuEntry(NamedTuple):
    label: str
    endpoint: str
    when: Callable[..., object] = lambda *_: True  # a tab's is given the assignment


def _has_sections() -> bool:
    return bool(site().course.roster.sections())


def _lists_students(assignment: Assignment) -> bool:
    """The class report has a plain list of its own."""
    groups = site().course.gradebook.groups(assignment.name)
    return bool(groups) or _has_sections() or not is_instructor()


def _has_corrections(assignment: Assignment) -> bool:
    course = site().course
    in_use = credits_in(course, assignment) or course.gradebook.lacking_libraries(assignment.name)
    return bool(in_use) or request.endpoint == "class_changes.corrections"


SITE = [
    MenuEntry("Assignments", "student.home"),
    MenuEntry("Assignments", "teaching.home"),
    MenuEntry("Practice", "quizzes.topics", lambda: site().practice_quizzes(me(), now())),
    MenuEntry("Your grade", "grades.own", lambda: site().course.settings.has_course_grade),
    MenuEntry("Course grades", "grades.of_class", lambda: site().course.settings.has_course_grade),
    MenuEntry("People", "staffing.people", lambda: _has_sections() or assistants(site().course)),
    MenuEntry("Set-up", "student.setup"),
    MenuEntry("LMS", "lms.status", lambda: Links(site().course).platforms()),
]
TABS = [
    MenuEntry("Class report", "teaching.report"),
    MenuEntry("Students", "teaching.students", _lists_students),
    MenuEntry("Marking", "marking.questions"),
    MenuEntry("Grades", "grades.downloads"),
    MenuEntry("Corrections", "class_changes.corrections", _has_corrections),
]


def may_open(endpoint: str) -> bool:
    return admission_of(endpoint).admits(g.visitor)


def _shown(links: Sequence[MenuEntry], *about: Any, **values: Any) -> list[tuple[str, str]]:
    return [
        (link.label, url_for(link.endpoint, **values))
        for link in links
        if may_open(link.endpoint) and link.when(*about)
    ]


def site_links() -> list[tuple[str, str]]:
    return _shown(SITE)


def tab_links(name: str) -> list[tuple[str, str]]:
    return _shown(TABS, site().course.settings.assignments[name], name=name)
