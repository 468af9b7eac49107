"""Every route, as nobody, as the wrong student and in the wrong role."""

import http.client
import io
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from bayeslab.course import tokens
from bayeslab.errors import UserError
from bayeslab.server import limits
from bayeslab.server.app import create_app
from bayeslab.server.site import Site
from support_course import coin_code
from support_server import Client, sketch_code

OPEN_TO_ALL = {"access.home", "access.join", "access.leave", "assets.asset"}
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def owner(server):
    student = server.student()
    student.receipt = student.hand_in("essay", sketch_code("Private words."))
    return student


@pytest.fixture(scope="module")
def routes(server, owner):
    """Read from the application, so that a new route is tested without being listed."""
    app = create_app(Site(server.course, None, server.address))

    def every(**changes):
        for rule in app.url_map.iter_rules():
            view = rule.endpoint
            is_work = view in ("submissions.code", "submissions.file")
            values = {
                "name": "limited" if view == "quizzes.graded" else "essay",
                "item": "quiz_graded" if view == "quizzes.graded" else "sketch",
                "number": owner.receipt["pieces"][0]["id"] if is_work else owner.receipt["id"],
                "question": "sketch.sketch_why",
                **{"form": "py", "topic": "coin", "target": "csv"},
            } | changes
            if view not in OPEN_TO_ALL:
                path = f"{rule.build(values, append_unknown=False)[1]}?id={owner.id}"
                for method in sorted(rule.methods & {"GET", "POST"}):
                    yield rule, method, path

    return every


def visit(client, method, path):
    return client.get(path) if method == "GET" else client.post(path)


def test_every_page_works_for_those_it_is_for(server, owner, routes):
    teacher = server.instructor()
    for _, method, path in routes():
        if method == "GET":
            reply = (teacher if path.startswith("/teach") else owner).get(path)
            assert reply.status == 200, path
            assert reply.headers["Cache-Control"] == "no-store"
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_nobody_reaches_nothing(server, routes):
    nobody = Client(server)
    for _, method, path in routes():
        reply = visit(nobody, method, path)
        expected = (401, None) if path.startswith("/api/") else (303, "/join")
        assert (reply.status, reply.headers["Location"]) == expected, path


def test_a_student_reaches_nothing_of_another_or_of_instructors(server, routes):
    other = server.student()
    for rule, method, path in routes():
        reply = visit(other, method, path)
        assert b"Private words" not in reply.data
        if path.startswith("/teach"):
            assert reply.status == 403, path
        elif "number" in rule.arguments:
            assert reply.status == 404, path


def test_an_instructor_cannot_act_as_a_student(server, routes):
    teacher = server.instructor()
    for rule, method, path in routes():
        if rule.endpoint.partition(".")[0] in ("api", "student", "quizzes"):
            assert visit(teacher, method, path).status == 403, path


@pytest.mark.parametrize("item", ["coin", "quiz_exam"])
def test_what_is_unreleased_looks_like_what_does_not_exist(server, routes, item):
    student = server.student()
    for rule, method, path in routes(name="secret", item=item, topic="exam"):
        if path.startswith("/teach"):
            continue
        reply = visit(student, method, path)
        assert b"Unreleased title" not in reply.data and b"exam questions" not in reply.data
        if rule.arguments & {"name", "topic"}:
            assert reply.status == 404, path
    assert student.get("/assignments/limited/quizzes/quiz_exam").status == 404
    assert student.get("/assignments/limited/files/quiz_exam.py").status == 404


def test_every_form_needs_its_csrf_token(server, routes):
    student, teacher = server.student(), server.instructor()
    posts = [path for _, method, path in routes() if method == "POST" and "/api/" not in path]
    for path in [*posts, "/join", "/leave"]:
        client = teacher if path.startswith("/teach") else student
        assert client.post(path, csrf="wrong ∅").status == 400, path
        assert client.ask("POST", path).status == 400, path


def test_a_cookie_is_no_good_on_the_api(server):
    student = server.student()
    student.token = ""
    assert student.get("/assignments").status == 200
    assert student.submit("first", coin_code(4)).status == 401


@pytest.mark.parametrize("how", ["revoked", "replaced", "dropped"])
def test_a_token_ends_at_once_everywhere(server, how):
    student, course = server.student(), server.course
    if how == "dropped":
        course.roster.save(replace(course.roster.get(student.id), enrolled=False))
    else:
        end = tokens.revoke if how == "revoked" else tokens.issue
        end(course, tokens.Holder("student", student.id))
    assert student.get("/api/status").status == 401
    assert student.get("/assignments").headers["Location"] == "/join"
    assert student.post("/join", token=student.token).status == 401


def test_tokens_are_neither_stored_nor_logged(server, owner):
    files = [server.log, *filter(lambda path: path.is_file(), server.course.folder.rglob("*"))]
    assert not [path for path in files if owner.token.encode() in path.read_bytes()]


def test_downloads_hold_no_reference_or_quiz(owner):
    wheel = zipfile.ZipFile(io.BytesIO(owner.get("/setup/edition").data))
    handout = zipfile.ZipFile(io.BytesIO(owner.get("/assignments/limited/handout").data))
    names = wheel.namelist() + handout.namelist()
    assert "exercises/coin.py" in names and "bayeslab/learner/remote.py" in names
    assert not [name for name in names if "reference/" in name or "quizzes/" in name]


def test_what_a_student_wrote_stays_text(server):
    student, teacher = server.student(), server.instructor()
    code = sketch_code(MARKUP) + f"def sketch_plot(height):\n    raise ValueError({MARKUP!r})\n"
    receipt = student.hand_in("essay", code, name='"><img src=x onerror=alert(2)>.py')
    work = receipt["pieces"][0]["id"]
    shared = [f"/submissions/{receipt['id']}", f"/work/{work}"]
    theirs = [f"/teach/essay/student?id={student.id}", "/teach/essay/marking/sketch.sketch_why"]
    pages = [student.get(path) for path in [*shared, "/assignments/essay/feedback"]]
    for page in pages + [teacher.get(path) for path in shared + theirs]:
        assert "&lt;script&gt;alert" in page.text
        assert "<script>" not in page.text and "<img src=x" not in page.text
    file = teacher.get(f"/work/{work}/file")
    assert file.text == code
    assert file.headers["Content-Type"] == "application/octet-stream"
    assert file.headers["Content-Disposition"].startswith("attachment")


def test_a_large_upload_is_refused_before_it_is_sent(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        length = {"Content-Length": str(limits.UPLOAD_BYTES + 1)}
        connection.request("POST", "/api/assignments/first/submissions", headers=length)
        assert connection.getresponse().status == 413


def test_uploads_are_limited_for_each_student_alone(server):
    eager, other = server.student(), server.student()
    tries = (eager.submit("first", "nothing") for _ in range(2 * limits.UPLOADS_A_MINUTE + 1))
    refused = next(reply for reply in tries if reply.status == 429)
    assert f"{limits.UPLOADS_A_MINUTE} uploads a minute" in refused.json["error"]
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert other.submit("first", coin_code(4)).status == 200


def test_wrong_tokens_are_limited_without_locking_out_right_ones(own_server):
    student, guesser = own_server.start().student(), Client(own_server)
    guesser.token = "wrong"
    tries = (guesser.get("/api/status") for _ in range(2 * limits.BAD_TOKENS_A_MINUTE + 1))
    assert any(reply.status == 429 for reply in tries)
    assert student.get("/api/status").status == 200


def test_what_one_student_can_store_is_limited(server, owner, monkeypatch):
    monkeypatch.setattr(limits, "STORED_BYTES", 10)
    site, files = Site(server.course, None, server.address), [("a.py", b"sketch_why = 'More.'")]
    with pytest.raises(UserError, match="past the limit"):
        site.hand_in(server.course.assignment("essay"), owner.id, files, datetime.now(UTC))


def test_a_rate_limit_lifts_after_a_minute():
    clock = [0.0]
    limit = limits.RateLimit(1, "requests", lambda: clock[0])
    limit.charge("ada")
    clock[0] = 45
    with pytest.raises(limits.TooOften, match="again in 15 s"):
        limit.charge("ada")
    clock[0] = 60
    limit.charge("ada")


@pytest.mark.parametrize("path", ["/submissions/" + "9" * 30, "/work/0", "/assets/base.html"])
def test_odd_addresses_are_not_found(owner, path):
    assert owner.get(path).status == 404
