"""A whole term in the browser, and a course grade that is worked out here by hand."""

import csv
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from support_course import coin_code
from support_server import Client, Server, make_served_course, sketch_code

SECTIONS = {"ada": "North", "bob": "North", "cy": "North", "dee": "South"}
SETTINGS = """
[policy]
late_percent_per_day = 10
slip_days = 1
category = "homework"

[categories.homework]
weight = 60
drop_lowest = 1

[categories.project]
weight = 40

[assignments.one]
title = "Homework one"
exercises = ["coin"]
due = "{past}"
sections.South.due = "{future}"

[assignments.two]
title = "Homework two"
exercises = ["coin"]
due = "{future}"

[assignments.project]
title = "The project"
exercises = ["sketch"]
category = "project"
due = "{future}"
"""
# Ada's first homework is two days late, and one slip day leaves 10% off. Her second is dropped.
# Bob misses his first, which is dropped, and Cy's only one that counts is missing.
# A project is 1 point for the plot and up to 2 for the words.
EXPECTED = {
    "ada": 60 * (4 * 0.9 / 5) + 40 * (1 + 2) / 3,
    "bob": 60 * (3 / 5) + 40 * (1 + 1.5) / 3,
    "cy": 60 * 0 + 40 * (1 + 1.5) / 3,
    "dee": 60 * (4 / 5) + 40 * (1 + 1.5) / 3,
}


@pytest.fixture
def term(tmp_path, coin_pack):
    past, future = (
        (datetime.now(UTC) + timedelta(hours=hours)).isoformat(timespec="seconds")
        for hours in (-36, 36)
    )
    settings = SETTINGS.format(past=past, future=future)
    served = Server(make_served_course(tmp_path, coin_pack, SECTIONS, SECTIONS.values(), settings))
    yield served.start()
    served.stop()
    assert "Traceback" not in served.log.read_text("utf-8")


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def hand_in(page, code):
    file = {"name": "work.py", "mimeType": "text/plain", "buffer": code.encode()}
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Hand in")
    expect(page.locator(".score").first).to_be_visible()


def shown_answer(page):
    return re.search(r"Words of \w+", page.locator("#answer").inner_text())[0]


def give_first_item(page):
    """And go on to the next answer, by keyboard."""
    here = page.url
    page.wait_for_load_state()
    page.keyboard.press("1")
    expect(page.locator("#status")).to_have_text("Saved.")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url != here)


def test_a_term(term, signed_in):
    students = {name: term.visitor("student", name) for name in SECTIONS}
    teacher = signed_in(term.instructor(), width=1200)

    # The instructor appoints an assistant for one section, and forms a group.
    follow(teacher, "People")
    teacher.get_by_label("A new assistant's name").fill("North's assistant")
    teacher.get_by_label("North", exact=True).check()
    press(teacher, "Add")
    token = teacher.locator("#new-link").inner_text().partition("#")[2]
    assistant = signed_in(Client(term, token=token), width=1200)
    teacher.goto(f"{term.address}/teach/project/groups")
    table = teacher.locator("textarea")
    table.fill(re.sub(r"(?m)^((bob|cy),.*)$", r"\1Owls", table.input_value()))
    press(teacher, "Save the groups")
    expect(teacher.get_by_text("Owls: Bob Quill, Cy Quill")).to_be_visible()

    # One section is past its due time, and the other is not.
    ada = signed_in(students["ada"])
    follow(ada, "Homework one")
    expect(ada.locator(".late")).to_contain_text("2 days late, using 1 slip day")
    expect(ada.locator(".late")).to_contain_text("It loses 10%")
    hand_in(ada, coin_code(4))
    assert students["dee"].hand_in("one", coin_code(4))["late"] == ""
    for name, score in {"ada": 2, "bob": 3, "dee": 2}.items():
        students[name].hand_in("two", coin_code(score))
    follow(ada, "Assignments", "The project")
    hand_in(ada, sketch_code("Words of Ada."))
    students["dee"].hand_in("project", sketch_code("Words of Dee."))
    students["bob"].hand_in("project", sketch_code("Words of Owls."))
    assert "by Bob Quill" in students["cy"].read("/assignments/project")

    # Two markers work at once. The assistant has only the north's answers.
    for page in (assistant, teacher):
        page.goto(f"{term.address}/teach/project/marking")
        follow(page, "Why is it straight?")
        expect(page.locator("#answer")).to_be_visible()
        expect(page.get_by_alt_text("Two ends")).to_have_js_property("naturalWidth", 9)
        assert page.request.get(f"{page.url.rpartition('/')[0]}/lost.png").status == 404
    assert assistant.url != teacher.url
    assert shown_answer(assistant) not in (shown_answer(teacher), "Words of Dee")
    teacher.get_by_text("Start a rubric").click()
    new_item = teacher.locator("#rubric form").last
    new_item.get_by_label("Points").fill("1")
    new_item.get_by_label("A new item").fill("Names both ends")
    press(teacher, "Add")
    expect(teacher.get_by_text("Item 1 is added")).to_be_visible()
    assistant.reload()
    give_first_item(assistant)
    assistant.goto(f"{term.address}/teach")

    # Midway the item's points change, for the answer that is marked already too.
    teacher.get_by_text("Edit the rubric").click()
    teacher.locator("#rubric form").first.get_by_label("Points").fill("1.5")
    press(teacher, "Change")
    expect(teacher.get_by_text("Item 1 is changed, in 1 mark too")).to_be_visible()
    give_first_item(teacher)
    for page in (assistant, teacher):
        page.goto(f"{term.address}/teach/project/marking/sketch.sketch_why")
        if page.locator("#mark").count():
            give_first_item(page)
    assert [student.progress("project")["total"] for student in students.values()] == [2.5] * 4

    # Ada reads her rubric item, and asks for another look.
    follow(ada, "Assignments", "The project", "Your feedback")
    expect(ada.get_by_text("Names both ends")).to_be_visible()
    ada.get_by_text("Ask for a part to be looked at again").click()
    ada.locator("select").select_option("sketch.sketch_why")
    ada.locator("textarea").fill("I gave the slope too.")
    press(ada, "Send the request")
    expect(ada.get_by_text("Your request is in the queue")).to_be_visible()
    assistant.goto(f"{term.address}/teach/project/requests")
    expect(assistant.get_by_text("I gave the slope too.")).to_be_visible()
    assistant.locator("[name=item]").uncheck()
    assistant.locator("[name=points]").fill("2")
    assistant.get_by_label("Reply").fill("So you did.")
    press(assistant, "Reply")
    expect(assistant.get_by_text("Every request is answered")).to_be_visible()
    ada.reload()
    expect(ada.get_by_text("So you did.").first).to_be_visible()

    # The student's page, the class's page and the export all give the grade worked out above.
    follow(ada, "Your grade")
    expect(ada.locator(".big")).to_have_text(f"{EXPECTED['ada']:.1f}%")
    expect(ada.get_by_text("0 of 1 slip day")).to_be_visible()
    expect(ada.get_by_role("listitem").filter(has_text="Homework two")).to_contain_text("Dropped")
    follow(teacher, "Course grades")
    for name, percent in EXPECTED.items():
        row = teacher.get_by_role("row").filter(has_text=f"{name.title()} Quill")
        expect(row.locator("td").first).to_have_text(f"{percent:.1f}%")
    with teacher.expect_download() as saving:
        follow(teacher, "Download them")
    rows = csv.DictReader(io.StringIO(saving.value.path().read_text("utf-8-sig")))
    exported = {row["id"]: float(row["course grade %"]) for row in rows}
    assert exported == pytest.approx(EXPECTED, abs=0.01)
