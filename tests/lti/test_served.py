"""A real server, with an LMS that is not ours: in Chromium, and through failures and a kill."""

import re
import shutil

import pytest
from flask import request

from bayeslab.lti.overview import overview
from bayeslab.lti.registering import tool_urls
from support_course import add_result, coin_code, command, make_course
from support_lti import person
from support_sandbox import require
from support_server import PATIENCE_SECONDS, Server, eventually

COOKIE_PROBE = "document.cookie = 'probe=1; SameSite=None; Secure'; document.cookie"


@pytest.fixture
def chromium():
    """It keeps no cookies for a frame from another site."""
    from playwright.sync_api import expect, sync_playwright

    require(shutil.which("chromium"), "Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as driver:
        launched = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--test-third-party-cookie-phaseout"]
        )
        yield launched
        launched.close()


@pytest.fixture
def serve():
    servers = []

    def start(course):
        servers.append(Server(course).start("--jobs", "1"))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def test_from_registration_to_a_grade_in_the_lms(tmp_path, coin_pack, lms, serve, chromium):
    from playwright.sync_api import expect

    course = make_course(tmp_path, coin_pack, 'title = "First steps"', students=["ada"])
    server, faults = serve(course), []
    lms.enrol(person("u-tess", "Tess Teacher", "Instructor"))
    lms.enrol(person("u-ada", "Ada Quill", email="ada@example.edu"))
    lms.enrol(*(person(f"u{n}", f"New {n}", email=f"new{n}@example.edu") for n in range(90)))

    def new_browser():
        context = chromium.new_context()
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on(
            "console", lambda said: "Security Policy" in said.text and faults.append(said.text)
        )
        return context.new_page()

    said = command(course, "lti", "register", lms.address)
    link, code = re.search(r"(?s)(\S+/lti/register/\S+).* the code (\S+)", said).groups()
    teacher = new_browser()
    asked = f"openid_configuration={lms.address}/configuration&registration_token=once"
    teacher.goto(lms.framed(f"{link}?{asked}"))
    expect(teacher).to_have_title("org.imsglobal.lti.close")
    assert teacher.frames[1].evaluate(COOKIE_PROBE) == ""

    teacher.goto(lms.framed(lms.opening("u-tess", "pick")))
    frame = teacher.frame_locator("iframe")
    frame.get_by_label("Code").fill(code)
    frame.get_by_role("button", name="Connect").click()
    frame.get_by_label("First steps").check()
    frame.get_by_role("button", name="Add to the LMS").click()
    expect(frame.get_by_text("Added 1")).to_be_visible()
    assert lms.links["first"]["lineItem"]["scoreMaximum"] == 5
    assert lms.answer["aud"] == lms.address
    assert lms.answer["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == {"form": 17}
    eventually(lambda: len(list(course.roster)) == 91)

    student = new_browser()
    student.goto(lms.framed(lms.opening("u-ada", "first")))
    with student.context.expect_page() as opened:
        student.frame_locator("iframe").get_by_role("link", name="Open the course").click()
    tab = opened.value
    expect(tab).to_have_url(f"{server.address}/assignments/first")
    assert "probe=1" in tab.evaluate(COOKIE_PROBE)  # so it was the frame that kept it out
    work = {"name": "coin.py", "mimeType": "text/plain", "buffer": coin_code(4).encode()}
    tab.locator("input[type=file]").set_input_files(work)
    tab.get_by_role("button", name="Hand in").click()
    eventually(lambda: lms.grades("first") == {"u-ada": 4})
    tab.goto(f"{server.address}/setup")
    tab.get_by_role("button", name=re.compile("link")).click()
    expect(tab.get_by_text(f"{server.address}/join#").first).to_be_visible()

    teacher.goto(lms.opening("u-tess", "first"))
    expect(teacher).to_have_url(f"{server.address}/teach/first")
    teacher.get_by_role("link", name="LMS").click()
    expect(teacher.get_by_role("row", name="First steps 1 0 0")).to_be_visible()
    assert not faults


def test_500_grades_arrive_through_failures_and_a_kill(tmp_path, coin_pack, lms, serve):
    students = [f"s{n:03}" for n in range(500)]
    course = make_course(tmp_path, coin_pack, students=students)
    lms.enrol(*(person(f"u-{s.id}", s.name, email=s.email) for s in course.roster))
    lms.link("first")
    latest = {}

    def grade(chosen, points):
        with course.db.transaction():
            for student in chosen:
                add_result(course, student, {"coin_update": points})
                latest[f"u-{student}"] = points

    grade(students, 1)
    server = serve(course)
    lms.know_tool(*tool_urls(server.address).values())
    lms.fail_a_third(seed=1)
    unsteady, arrived = lms.interfere, []

    def kill_midway():
        """After the LMS has taken a score, and before the server hears so."""
        if len(lms.scores) < 250 or arrived or not request.path.endswith("/scores"):
            return unsteady()
        answer = lms.app.dispatch_request()
        server.process.kill()
        arrived.append(len(lms.scores))
        return answer

    lms.interfere = kill_midway
    lms.connect(course)
    assert server.process.wait(PATIENCE_SECONDS) < 0 and arrived[0] < 500
    grade(students[::5], 1.5)
    server.start("--jobs", "1")
    eventually(lambda: len(lms.scores) > 350)
    grade(students[::7], 2)

    eventually(lambda: lms.grades("first") == latest)
    eventually(lambda: overview(course).platforms[0].classes[0].columns[0][1] == {"sent": 500})
    assert lms.grades("first") == latest and len(latest) == 500
    assert 0.28 < lms.failed / len(lms.seen) < 0.39
