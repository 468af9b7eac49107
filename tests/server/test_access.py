"""Tokens, sign-ins, what stays text, and quotas."""

import http.client
import io
import re
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from msgspec.structs import replace

from bayeslab.course import tokens
from bayeslab.server import quotas
from bayeslab.server.site import Site
from support_course import coin_code, zipped
from support_server import Client, field, sketch_code

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def owner(server):
    student = server.student()
    student.receipt = student.hand_in("essay", sketch_code("Private words."))
    return student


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
    theirs = [
        f"/teach/essay/student?id={student.id}",
        "/teach/essay/marking/sketch.sketch_why/answers",
    ]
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
        length = {"Content-Length": str(quotas.UPLOAD_BYTES + 1)}
        connection.request("POST", "/api/assignments/first/submissions", headers=length)
        assert connection.getresponse().status == 413


def test_uploads_are_limited_for_each_student_alone(server):
    eager, other = server.student(), server.student()
    tries = (eager.submit("first", "nothing") for _ in range(2 * quotas.UPLOADS_A_MINUTE + 1))
    refused = next(reply for reply in tries if reply.status == 429)
    assert f"{quotas.UPLOADS_A_MINUTE} uploads a minute" in refused.json["error"]
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert other.submit("first", coin_code(4)).status == 200


def test_wrong_tokens_are_limited_without_locking_out_right_ones(own_server):
    student, guesser = own_server.start().student(), Client(own_server)
    guesser.token = "wrong"
    tries = (guesser.get("/api/status") for _ in range(2 * quotas.BAD_TOKENS_A_MINUTE + 1))
    assert any(reply.status == 429 for reply in tries)
    assert student.get("/api/status").status == 200


def test_behind_a_proxy_each_client_has_a_limit_of_its_own(server):
    stranger = Client(server)

    def tries_from(forwarded):
        return stranger.ask("GET", "/api/status", **{"X-Forwarded-For": forwarded}).status

    # The proxy adds the last address. What the client put before it must not matter.
    tries = (tries_from(f"192.0.2.{n}, 198.51.100.1") for n in range(99))
    assert 429 in tries
    assert tries_from("198.51.100.2") == 401


@pytest.mark.parametrize(
    ("data", "large"),
    [
        (b"x = 1", False),
        (zipped({"a.py": "x = 1"}), False),
        (zipped({"a.ipynb": bytes(quotas.LARGE_BYTES + 1)}), True),
        (zipped({"a": zipped({"b.py": "x = 1"})}), True),
    ],
    ids=["script", "zip", "small but for unpacking", "nested"],
)
def test_an_upload_that_may_unpack_to_much_waits_its_turn(data, large):
    assert quotas.is_large([("work", data)]) == large


def test_a_form_that_was_left_open_works_after_signing_in_again(server):
    student = server.student()
    csrf = field("csrf", student.get("/assignments").text)
    student.post("/leave")
    quiz, answer = "/assignments/limited/quizzes/quiz_graded", {"answer.graded_sum": "4711"}
    refused = student.post(quiz, answer, csrf=csrf)
    assert refused.status == 401
    assert "Nothing was handed in" in refused.text and "4711" in refused.text
    student.post("/join", token=student.token)
    assert student.post(quiz, answer, csrf=csrf).status == 303


@pytest.mark.parametrize("elsewhere", ["//a.example", "/\\a.example", "https://a.example", "/\t/a"])
def test_signing_in_leads_only_to_our_own_pages(server, elsewhere):
    client, token = Client(server), server.student().token
    client.get("/join?" + urlencode({"next": elsewhere}))
    assert client.post("/join", token=token).headers["Location"] == "/"


def test_a_ticket_works_once_and_a_sign_in_can_make_a_link(server):
    course, holder = server.course, tokens.Holder("student", server.student().id)
    ticket = tokens.issue(course, holder, "ticket")
    client = Client(server)
    assert client.ask("GET", "/api/status", Authorization=f"Bearer {ticket}").status == 401
    assert client.post("/join", token=ticket).status == 303
    assert Client(server).post("/join", token=ticket).status == 401
    [token] = re.findall(r"/join#(\w+)", client.post("/setup").text)
    assert tokens.visitor_with(course, token)[::3] == (holder, "link")
    assert "/join#" not in client.post("/setup").text


def test_a_sign_in_from_an_lms_expires(server, monkeypatch):
    monkeypatch.setitem(tokens.LIFETIMES, "sign-in", timedelta(seconds=-1))
    token = tokens.issue(server.course, tokens.Holder("instructor", "Visiting"), "sign-in")
    assert tokens.visitor_with(server.course, token) is None


def test_large_uploads_are_read_one_at_a_time(server, monkeypatch):
    site = Site(server.course, SimpleNamespace(wake=lambda: None), server.address)
    monkeypatch.setattr("bayeslab.server.site.receive", lambda *_, **__: site.large_files.locked())
    first, student = server.course.assignment("first"), server.student().id
    uploads = [[("w.zip", zipped({"a.py": bytes(size)}))] for size in (10, quotas.LARGE_BYTES)]
    locked = [site.hand_in(first, student, files, datetime.now(UTC)) for files in uploads]
    assert locked == [False, True]


def test_a_rate_limit_lifts_after_a_minute():
    clock = [0.0]
    limit = quotas.RateLimit(1, "requests", lambda: clock[0])
    limit.charge("ada")
    clock[0] = 45
    with pytest.raises(quotas.TooOften, match="again in 15 s"):
        limit.charge("ada")
    clock[0] = 60
    limit.charge("ada")


@pytest.mark.parametrize("path", ["/submissions/" + "9" * 30, "/work/0", "/assets/base.html"])
def test_odd_addresses_are_not_found(owner, path):
    assert owner.get(path).status == 404
