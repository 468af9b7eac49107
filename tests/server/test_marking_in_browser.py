"""The marker's keyboard, and what becomes of a mark that could not be saved."""

import threading
from types import SimpleNamespace

import pytest
from werkzeug.serving import make_server

from bayeslab.course.marks import history
from bayeslab.server import addresses
from support_course import command
from support_marking import QUESTION, make_app, make_essay_course, token_for, totals, write_essay


@pytest.fixture
def course(tmp_path):
    course = make_essay_course(tmp_path)
    for student in ("ada", "bob"):
        write_essay(course, student, f"The answer of {student}.")
    return course


@pytest.fixture
def marker(course, signed_in):
    """Signs in and opens the next answer."""
    server = make_server("127.0.0.1", 0, make_app(course), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    address = f"http://127.0.0.1:{server.port}"

    def open_next(name):
        token = token_for(course, "instructor", name)
        page = signed_in(SimpleNamespace(token=token, link=addresses.link(address, token)), 1400)
        page.goto(f"{address}/teach/first/marking/{QUESTION}")
        return page

    yield open_next
    server.shutdown()
    server.server_close()


def whose(page):
    return page.locator(".written").inner_text().strip(". \n").split()[-1]


def await_status(page, text):
    page.locator("#status", has_text=text).wait_for()


def press_and_load(page, key):
    with page.expect_event("load"):
        page.keyboard.press(key)


def test_marking_by_keyboard_is_saved_as_it_goes(course, marker):
    command(course, "rubric", "first", "why", "--add", 3, "Names the variance")
    page = marker("Grace")
    first = whose(page)
    page.keyboard.type("a-0.5")
    page.keyboard.press("Tab")
    page.keyboard.type("No figure")
    press_and_load(page, "Enter")
    page.keyboard.type("12")
    page.locator("#total", has_text="2.5").wait_for()
    assert totals(course)[first] == 4.5
    page.keyboard.type("cSee 1 and 2")
    press_and_load(page, "Enter")
    second = whose(page)
    assert history(course, "first", first)[-1].comment == "See 1 and 2" and second != first
    press_and_load(page, "b")
    assert whose(page) == first and page.locator(".item :checked").count() == 2
    page.keyboard.type("2")
    press_and_load(page, "Enter")
    page.keyboard.type("f")
    page.get_by_role("button", name="Next").dblclick()
    page.get_by_text("Every answer is marked").wait_for()
    assert (totals(course)[first], totals(course)[second]) == (5, 6)


def test_typed_points_outlive_a_failed_save_a_reload_and_an_ended_session(course, marker):
    page = marker("Grace")
    student, address, cookies = whose(page), page.url, page.context.cookies()
    page.route(address, lambda route: route.abort(), times=1)
    page.locator("#mark [name=points]").fill("3/4")
    await_status(page, "can't be reached")
    page.context.clear_cookies()
    page.locator("#mark [name=comment]").fill("Nearly")
    page.locator("#status.bad", has_not_text="reached").wait_for()
    page.reload()
    assert totals(course)[student] is None
    page.context.add_cookies(cookies)
    page.goto(address)
    await_status(page, "Saved.")
    [made] = history(course, "first", student)
    assert (made.points, made.comment) == (3, "Nearly")


def test_the_second_marker_is_shown_the_first_mark(course, marker):
    grace, alan = marker("Grace"), marker("Alan")
    student = whose(grace)
    assert whose(alan) != student
    alan.goto(grace.url)
    grace.keyboard.type("3")
    await_status(grace, "Saved.")
    alan.keyboard.type("1")
    await_status(alan, "Grace gave why 3 of 4")
    alan.reload()
    await_status(alan, "Grace gave why 3 of 4")
    alan.keyboard.press("Enter")  # as a marker does who has not looked up yet
    alan.wait_for_load_state("networkidle")
    assert totals(course)[student] == 5 and alan.url == grace.url
    press_and_load(alan, "r")
    assert totals(course)[student] == 3
