"""Every route in the application's map, in every role."""

import re
from typing import NamedTuple

import pytest

from bayeslab.course.review_requests import ask_again, requests_for
from bayeslab.course.staff import Staff
from bayeslab.server.app import create_app
from bayeslab.server.site import Site
from support_server import Client, sketch_code

ANYONE = {"nobody", "student", "assistant", "instructor"}
STAFF = {"assistant", "instructor"}
# By endpoint, or else by blueprint. It is stated apart from the code, on purpose.
OPEN_TO = {
    **dict.fromkeys(["assets", "access", "lti"], ANYONE),
    **dict.fromkeys(
        ["api", "student", "exercises", "quizzes", "grades.own", "reviews.ask"],
        frozenset({"student"}),
    ),
    "submissions": {"student", *STAFF},
    **dict.fromkeys(
        ["teaching.home", "teaching.students", "teaching.student", "marking", "reviews"], STAFF
    ),
    **dict.fromkeys(
        ["teaching", "grades", "class_changes", "staffing", "reviews.comment", "lms"],
        frozenset({"instructor"}),
    ),
}
PRIVATE = "Words for the marker alone."


class Route(NamedTuple):
    endpoint: str
    variables: set[str]
    method: str
    path: str

    @property
    def roles(self):
        return OPEN_TO.get(self.endpoint) or OPEN_TO[self.endpoint.partition(".")[0]]

    def visit(self, client):
        return client.get(self.path) if self.method == "GET" else client.post(self.path)


@pytest.fixture(scope="module")
def owner(server):
    student = server.student()
    student.receipt = student.hand_in("essay", sketch_code(PRIVATE).replace("height])", "-1])"))
    return student


@pytest.fixture(scope="module")
def routes(server, owner):
    """Each one with values that name the owner's work."""
    app = create_app(Site(server.course, None, server.address))
    work = {"number": owner.receipt["pieces"][0]["id"]}
    marker = server.instructor()
    listed = marker.get("/teach/essay/marking/sketch.sketch_why/answers").text
    keys = re.findall(r"/answers/(\w+)", listed)
    key = next(
        key
        for key in keys
        if PRIVATE in marker.get(f"/teach/essay/marking/sketch.sketch_why/answers/{key}").text
    )
    usual = {
        **{
            "name": "essay",
            "item": "sketch",
            "number": owner.receipt["id"],
            "path": "data/ends.csv",
        },
        **{
            "question": "sketch.sketch_why",
            "form": "py",
            "topic": "coin",
            "target": "csv",
            "key": key,
            "invitation": "none",
        },
    }
    course, essay = server.course, server.course.assignment("essay")
    student = course.roster.get(owner.id)
    ask_again(course, essay, student, "sketch.sketch_plot", PRIVATE)
    asked = [each for each in requests_for(course, essay, Staff("")) if each.student == owner.id]
    special = {
        "reviews.review": {"number": asked[0].id},
        "assets.asset": {"name": "server.js"},
        "quizzes.graded": {"name": "limited", "item": "quiz_graded"},
        **{f"submissions.{view}": work for view in ("code", "file", "helper_file")},
    }

    def every(**changes):
        for rule in app.url_map.iter_rules():
            values = usual | special.get(rule.endpoint, {}) | changes
            path = f"{rule.build(values, append_unknown=False)[1]}?id={owner.id}"
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield Route(rule.endpoint, rule.arguments, method, path)

    return every


@pytest.fixture
def people(server, owner):
    return {
        "nobody": Client(server),
        "student": owner,
        "assistant": server.assistant("North"),
        "instructor": server.instructor(),
    }


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_route_refuses_each_role_that_it_is_not_for(routes, people, role):
    for route in routes():
        if role not in route.roles:
            reply = route.visit(people[role])
            assert PRIVATE not in reply.text
            if role != "nobody":
                assert reply.status == 403, route
            elif route.method == "GET" and not route.path.startswith("/api/"):
                assert reply.headers["Location"] == "/join", route
            else:
                assert reply.status == 401, route


@pytest.mark.parametrize("role", ["student", *sorted(STAFF)])
def test_each_page_opens_for_those_that_it_is_for(routes, people, role):
    for route in routes():
        if route.method == "GET" and role in route.roles and route.roles != ANYONE:
            reply = route.visit(people[role])
            assert reply.status in ((404,) if "helper" in route.endpoint else (200, 303)), route
            assert not reply.headers.get("Location", "").startswith("/join"), route
            assert reply.headers["Cache-Control"] == "no-store"
            assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_nobody_reaches_the_work_of_a_classmate_or_of_another_section(server, owner, routes):
    for role, client in [("student", server.student()), ("assistant", server.assistant("South"))]:
        for route in routes():
            if role in route.roles and route.endpoint != "access.leave":
                reply = route.visit(client)
                assert PRIVATE.encode() not in reply.data, route
                assert f"{owner.id.title()} Quill".encode() not in reply.data, route
                if "number" in route.variables or route.endpoint == "teaching.student":
                    assert reply.status == 404, route


@pytest.mark.parametrize("item", ["coin", "quiz_exam"])
def test_what_is_unreleased_looks_like_what_does_not_exist(server, routes, item):
    student = server.student()
    for route in routes(name="secret", item=item, topic="exam"):
        if "student" in route.roles and route.endpoint != "access.leave":
            reply = route.visit(student)
            assert b"Unreleased title" not in reply.data and b"exam questions" not in reply.data
            if route.variables & {"name", "topic"}:
                assert reply.status == 404, route
    assert student.get("/assignments/limited/quizzes/quiz_exam").status == 404
    assert student.get("/assignments/limited/files/quiz_exam.py").status == 404


def test_every_form_needs_its_csrf_token(routes, people):
    for route in routes():
        if route.method != "GET" and not route.path.startswith(("/api/", "/lti/")):
            client = people["student" if "student" in route.roles else "instructor"]
            assert client.post(route.path, csrf="wrong ∅").status == 400, route
            assert client.ask("POST", route.path).status == 400, route
