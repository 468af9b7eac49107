"""The links at the top of pages. Each is shown to those whom its page admits."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flask import g, url_for

from bayeslab.server.context import now, site
from bayeslab.server.roles import admission_of


class Link(NamedTuple):
    label: str
    endpoint: str
    when: Callable[..., object] = lambda *_: True  # a tab's is given the assignment


SITE = [
    Link("Assignments", "student.home"),
    Link("Assignments", "teaching.home"),
    Link("Practice", "quizzes.topics", lambda: site().practice_quizzes(now())),
    Link("Set-up", "student.setup"),
]
TABS = [
    Link("Class report", "teaching.report"),
    Link("Marking", "marking.questions"),
    Link("Grades", "teaching.grades"),
]


def may_open(endpoint: str) -> bool:
    return admission_of(endpoint).admits(g.visitor)


def _shown(links: Sequence[Link], *about: Any, **values: Any) -> list[tuple[str, str]]:
    return [
        (link.label, url_for(link.endpoint, **values))
        for link in links
        if may_open(link.endpoint) and link.when(*about)
    ]


def site_links() -> list[tuple[str, str]]:
    return _shown(SITE)


def tab_links(name: str) -> list[tuple[str, str]]:
    return _shown(TABS, site().course.settings.assignments[name], name=name)
