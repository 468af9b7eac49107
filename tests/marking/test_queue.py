"""Marking a question across the class, on the server and in a terminal."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from bayeslab.course.marks import history
from bayeslab.results import PartResult
from support_course import add_result, standing_of
from support_marking import (
    QUESTION,
    Visitor,
    figure,
    make_app,
    token_for,
    totals,
    value_of,
    write_essay,
)

NEXT = f"/teach/first/marking/{QUESTION}"
JSON = {"Accept": "application/json"}


def shown(page):
    return re.search(r'class="prose written"><p>(.*?)</p>', page.text)[1]


@pytest.fixture
def four(course):
    for student in ("ada", "bob", "cy", "dee"):
        write_essay(course, student, f"Answer {student[::-1].upper()}X.")


def test_the_marker_sees_everything_but_the_name_and_nothing_in_it_is_live(course, visitor):
    text = r"$\theta^2$ <script>a()</script> [link](https://a.test) ![x](https://a.test/x.png)"
    table = {"data": {"text/html": "<script>b()</script>", "text/plain": "mean <i>0.4"}}
    warning = {"name": "stderr", "text": "/home/ada/x.py: Warning"}
    write_essay(course, "ada", text, [figure("AAAA"), table, warning])
    marker = visitor("instructor", "Grace")
    page = marker.get(NEXT)
    for wanted in ("<msup>", 'src="data:image/png;base64,AAAA"', "mean &lt;i&gt;0.4", "outweigh"):
        assert wanted in page.text
    for unwanted in ("<script>", '="https://a.test', "Ada", "ada/", "id=ada"):
        assert unwanted not in page.text
    assert "Ada Quill" in marker.get(page.request.path + "?who").text


def test_identical_answers_are_marked_once_and_figures_count(course, visitor):
    for student, text, png in [("ada", "So.", "AA"), ("bob", "So. ", "AA"), ("cy", "So.", "BB")]:
        write_essay(course, student, text, [figure(png)])
    marker = visitor("instructor", "Grace")
    page = marker.get(NEXT)
    for _ in range(2):
        page = marker.mark(page, points="3" if "base64,AA" in page.text else "1")
    assert "Every answer is marked" in page.text
    write_essay(course, "dee", "So.", [figure("AA")])
    assert "Every answer is marked" in marker.get(NEXT).text
    assert totals(course) == {"ada": 5, "bob": 5, "cy": 3, "dee": 5}


def test_a_new_figure_under_a_mark_comes_back_and_the_mark_stays(course, visitor):
    write_essay(course, "ada", "So.", [figure("AA")])
    marker = visitor("instructor", "Grace")
    marker.mark(marker.get(NEXT), points="3")
    write_essay(course, "ada", "So.", [figure("BB")])
    page = marker.get(NEXT)
    assert "have changed since" in page.text and totals(course)["ada"] == 5
    assert "Every answer is marked" in marker.mark(page, points="3").text


def test_a_new_figure_under_a_personal_mark_is_listed(course, cli):
    write_essay(course, "ada", "So.", [figure("AA")])
    cli("mark", "first", "ada", "why", 0)
    write_essay(course, "ada", "So.", [figure("BB")])
    assert "changed after it was marked" in cli("mark", "first") and totals(course)["ada"] == 2
    cli("mark", "first", "ada", "why", 0)
    assert "Nothing is waiting" in cli("mark", "first")


def test_a_personal_mark_is_neither_shared_nor_overwritten(course, visitor, cli):
    for student in ("ada", "bob"):
        write_essay(course, student, "So.")
    cli("mark", "first", "ada", "why", 0, "-m", "See me")
    marker = visitor("instructor", "Grace")
    page = marker.get(NEXT)
    assert "See me" not in page.text
    marker.mark(page, points="4")
    assert (totals(course)["ada"], totals(course)["bob"]) == (2, 6)


def test_markers_at_once_never_get_the_same_answer(course, four, visitor):
    markers = [visitor("instructor", f"Marker {number}") for number in range(5)]
    with ThreadPoolExecutor(5) as threads:
        pages = list(threads.map(lambda marker: marker.get(NEXT), markers))
    busy = [page for page in pages if "Other markers have the last 4 open" not in page.text]
    assert len(busy) == len(set(map(shown, busy))) == 4


def test_two_people_with_one_link_get_different_answers(course, four):
    app, token = make_app(course), token_for(course, "instructor", "Staff")
    assert shown(Visitor(app, token).get(NEXT)) != shown(Visitor(app, token).get(NEXT))


def test_an_abandoned_answer_goes_to_another_marker(course, visitor, monkeypatch):
    write_essay(course, "ada", "So.")
    monkeypatch.setattr("bayeslab.course.reservations.RESERVED_SECONDS", -1)
    assert [shown(visitor("instructor", name).get(NEXT)) for name in "AB"] == ["So."] * 2


def test_a_second_click_or_marker_never_reaches_the_unread_draft(course, visitor):
    write_essay(course, "ada", "DRAFT")
    write_essay(course, "ada", "FINAL")
    grace, alan = visitor("instructor", "Grace"), visitor("instructor", "Alan")
    page = grace.get(NEXT)
    also = alan.get(page.request.path)
    assert shown(page) == "FINAL" and "Another marker has this answer open" in also.text
    grace.mark(page, points="3/4", comment="Close")
    draft = grace.mark(page, points="3/4", comment="Close")
    assert shown(draft) == "DRAFT" and "This is an earlier draft" in draft.text
    assert "This is an earlier draft" in grace.get("/teach/first/student?id=ada").text
    refused = alan.mark(also, points="100%")
    assert "Grace gave why 3 of 4" in refused.text and 'value="100%"' in refused.text
    assert [(m.answer, m.points) for m in history(course, "first", "ada")] == [("FINAL", 3)]
    alan.mark(refused, points="100%")
    assert totals(course)["ada"] == 6


def test_an_answer_that_was_replaced_takes_no_mark(course, visitor):
    write_essay(course, "ada", "DRAFT")
    marker = visitor("instructor", "Grace")
    page = marker.get(NEXT)
    write_essay(course, "ada", "FINAL")
    page = marker.mark(page, points="1")
    assert "Not saved" in page.text and shown(page) == "FINAL"
    assert not history(course, "first", "ada")


def test_a_mark_is_corrected_or_taken_off_in_place(course, visitor):
    write_essay(course, "ada", "So.")
    marker = visitor("instructor", "Grace")
    path, version = marker.get(NEXT).request.path, 0
    for typed, total in [("1", 3), ("2,5", 4.5), ("", None)]:
        version = marker.post(path, JSON, points=typed, version=version).json["version"]
        assert totals(course)["ada"] == total
    assert "takes 0 to 4" in marker.post(path, JSON, points="5", version=version).json["error"]


def test_an_assistant_marks_only_their_sections(course, visitor):
    for student, text in [("ada", "Same."), ("cy", "Same."), ("dee", "Hers.")]:
        write_essay(course, student, text)
    ours, theirs = visitor("assistant", "Tom", "A"), visitor("assistant", "Una", "B")
    assert "Every answer is marked" in ours.mark(ours.get(NEXT), points="3").text
    listing = theirs.get(f"{NEXT}/answers").text
    hers = re.search(r'href="([^"]+)">Hers', listing)[1]
    assert "Hers" not in ours.get(hers).text + ours.get(f"{NEXT}/answers").text
    ours.post(hers, points="0", version="0")
    visitor("instructor", "Grace").get(NEXT)
    assert totals(course) == {"ada": 5, "bob": None, "cy": None, "dee": None}


def test_a_groups_answer_is_marked_once_across_sections(course, visitor):
    course.gradebook.set_groups("first", {"ada": "Owls", "cy": "Owls"})
    write_essay(course, "ada", "Ours.")
    ours, theirs = visitor("assistant", "Tom", "A"), visitor("assistant", "Una", "B")
    page = theirs.get(NEXT)
    assert "Other markers have the last 1 open" in ours.get(NEXT).text
    theirs.mark(page, points="3")
    assert totals(course) == {"ada": 5, "bob": None, "cy": 5, "dee": None}


def test_an_answer_on_other_numbers_waits_here_too(course, visitor):
    held = PartResult("double", "pending", 0, 2, answer="0.25")
    add_result(course, "ada", {"double": held}, exercise="essay")
    marker = visitor("instructor", "Grace")
    page = marker.get("/teach/first/marking/essay.double")
    assert "on other numbers" in page.text
    assert "1 / 2" in marker.mark(page, points="1").text and totals(course)["ada"] == 1


def test_changing_an_item_changes_everyone_who_got_it(course, four, visitor, cli):
    cli("rubric", "first", "why", "--add", 3, "Names the variance")
    marker = visitor("instructor", "Grace")
    page = marker.get(NEXT)
    key = page.request.path.rpartition("/")[2]
    page = marker.post(f"{NEXT}/rubric", key=key, points="-1", comment="No figure")
    for items in (["1"], ["1", "2"], ["2"], ["1"]):
        page = marker.mark(page, item=items)
    assert sorted(totals(course).values()) == [2, 4, 5, 5]
    assert "changed 3 marks" in cli("rubric", "first", "why", "--change", 1, "--points", "4/4")
    assert sorted(totals(course).values()) == [2, 5, 6, 6]
    marker.post(f"{NEXT}/rubric", key=key, number=2, remove="")
    assert sorted(totals(course).values()) == [2, 6, 6, 6]
    assert "no item 2" in marker.mark(marker.get(f"{NEXT}/answers/{key}"), item="2").text
    student = max(totals(course), key=totals(course).get)
    assert standing_of(course, student).items[0].result.parts[1].message.endswith("the variance")
    feedback = visitor("student", student).get("/assignments/first/feedback").text
    assert re.search(r"\+4</span>.*Names the variance", feedback) and "No figure" not in feedback


def test_a_rubric_of_deductions_starts_from_full_points(course, cli):
    write_essay(course, "ada", "So.")
    cli("rubric", "first", "why", "--add", "-1.5", "Vague")
    cli("mark", "first", "ada", "why", "--item", 1)
    cli("rubric", "first", "why", "--add", "1", "A bonus")
    assert totals(course)["ada"] == 4.5


def test_an_assistant_cannot_move_other_sections_through_the_rubric(course, four, visitor, cli):
    cli("rubric", "first", "why", "--add", 3, "Fine")
    cli("mark", "first", "cy", "why", "--item", 1)
    tom = visitor("assistant", "Tom", "A")
    for change in ({"points": "0", "comment": "Fine"}, {"remove": ""}):
        assert "only an instructor" in tom.post(f"{NEXT}/rubric", number=1, **change).text
    assert totals(course)["cy"] == 5


def test_a_question_is_marked_in_a_terminal_without_names(course, four, cli):
    write_essay(course, "bob", "Answer ADAX.")
    typed = ["+ 2 Names $n$", "#1 1 Good", "b", "#1", "7", "3 of 4 Nearly", "", "q"]
    said = cli("mark", "first", "--question", "why", input="\n".join(typed))
    assert "Model answer: Its variance falls like 1/n" in said and "takes 0 to 4" in said
    assert re.findall(r"Saved: (\d)", said) == ["3", "2", "3"] and "left to mark" in said
    assert not re.search(r"\b(ada|bob|Quill)\b", said)
    assert course.db.value("SELECT count(*) FROM reservations") == 0


def test_a_request_to_look_again_is_queued_answered_and_personal(course, visitor, cli):
    for student in ("ada", "cy"):
        write_essay(course, student, "Same.")
    grace, ada = visitor("instructor", "Grace"), visitor("student", "ada")
    ask = "/assignments/first/requests"
    assert "not sent" in ada.post(ask, part=QUESTION, comment="Unmarked").text
    grace.mark(grace.get(NEXT), points="1")
    for _ in range(2):
        assert "Waits for a marker" in ada.post(ask, part=QUESTION, comment="See <b>line 2").text
    cli("requests", "first", "--add", "cy", "why", "-m", "By e-mail")
    una = visitor("assistant", "Una", "B")
    assert una.get("/teach/first/requests/1").status_code == 404
    page = grace.get("/teach/first/requests")
    assert "See &lt;b&gt;line 2" in page.text and "Same." in page.text and "Ada" not in page.text
    assert "By e-mail" in visitor("instructor", "Alan").get("/teach/first/requests").text
    grace.post(page.request.path, seen=value_of("seen", page.text), points="3", comment="Quite so")
    assert "Grace has answered" in cli("requests", "first", 1, 0, "-m", "No", status=2)
    assert "By e-mail" in cli("requests", "first")
    cli("requests", "first", 2, "-m", "It stands")
    assert (totals(course)["ada"], totals(course)["cy"]) == (5, 3)
    feedback = ada.get("/assignments/first/feedback").text
    assert "Quite so" in feedback and "It stands" not in feedback


def test_held_feedback_is_not_probed_by_asking(course, visitor):
    with (course.folder / "course.toml").open("a") as settings:
        settings.write('due = "2990-01-01"\nfeedback = "after_due"\n')
    write_essay(course, "ada", "So.", double=0)
    reply = visitor("student", "ada").post(
        "/assignments/first/requests", part="double", comment="?"
    )
    assert reply.status_code == 404


def test_the_queue_follows_the_roster_and_withdrawals(course, four, visitor, cli):
    tom = visitor("assistant", "Tom", "A")
    assert "2 of 2 waiting" in tom.get("/teach/first/marking").text
    course.roster.save(replace(course.roster.get("cy"), sections=["A"]))
    assert "3 of 3 waiting" in tom.get("/teach/first/marking").text
    page = tom.get(NEXT)
    cli("withdraw", "first", "ada", "--yes")
    cli("roster", "--erase", "bob", "--yes")
    assert "1 of 1 waiting" in tom.get("/teach/first/marking").text
    assert tom.mark(page, points="1").status_code == 200
