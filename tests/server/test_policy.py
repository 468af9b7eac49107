"""Deadlines, attempts, held feedback, quizzes and corrections, as the server enforces them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from bayeslab.handout import fill_answers
from support_course import coin_code, zipped
from support_server import field, points

QUIZ = "/assignments/limited/quizzes/quiz_graded"


def test_a_retry_gets_the_same_receipt_and_a_change_of_mind_does_not(server):
    student = server.student()
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda _: student.submit("first", coin_code(2)), range(4)))
    [first] = {reply.json["id"] for reply in replies}
    second, third = (student.submit("first", coin_code(score)).json["id"] for score in (4, 2))
    assert first < second < third
    assert len(server.course.gradebook.submissions("first", student.id)) == 3


def test_the_attempt_limit_holds_against_simultaneous_uploads(server):
    student = server.student()
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda n: student.submit("limited", coin_code(4, n)), range(4)))
    assert sorted(reply.status for reply in replies) == [200, 422, 422, 422]
    assert "no attempts left" in max(replies, key=lambda reply: reply.status).json["error"]
    assert [item["attempts_left"] for item in student.progress("limited")["items"]] == [0, 1]


def test_an_extension_reopens_a_closed_assignment_for_one_student(server):
    student, other, teacher = server.student(), server.student(), server.instructor()
    page = f"/teach/closed/student/extension?id={student.id}"
    assert "closed at 2001-01-02 12:00 EST" in student.submit("closed", coin_code(4)).json["error"]
    assert "more than one date" in teacher.post(page, due="3/4/2990").text
    assert teacher.post(page, due="2990-03-04T17:00", comment="ill").status == 303
    receipt = student.hand_in("closed", coin_code(4))
    assert (points(receipt), receipt["late"]) == (4, "")
    assert student.progress("closed")["due"] == "2990-03-04 17:00 EST"
    assert other.submit("closed", coin_code(4)).status == 422
    teacher.post(page, withdraw="")
    assert student.submit("closed", coin_code(3)).status == 422
    assert student.submit("closed", coin_code(4)).json["id"] == receipt["id"]


def test_held_feedback_is_the_same_whatever_the_score(server):
    def seen_after(code):
        student = server.student()
        receipt = student.hand_in("held", code)
        assert not receipt["waiting"] and receipt["pieces"][0]["result"] is None
        paths = ["/assignments", "/assignments/held", "/assignments/held/feedback"]
        pages = [student.read(path) for path in [*paths, f"/submissions/{receipt['id']}"]]
        theirs = r"S\d+ Quill|Receipt \d+|\d+:[\d:]+|[0-9a-f]{16}"
        return student.progress("held"), [re.sub(theirs, "", page) for page in pages], receipt

    right, wrong = seen_after(coin_code(4)), seen_after(coin_code(0))
    assert right[:2] == wrong[:2]
    assert right[0]["total"] is None and right[0]["state"] == "held"
    assert "4 / 5" in server.instructor().get(f"/submissions/{right[2]['id']}").text


def test_useless_files_are_named_and_cost_nothing(server):
    student = server.student()
    assert "defines none" in student.submit("limited", "print(1)", "notes.py").json["error"]
    receipt = student.hand_in("limited", zipped({"a.py": coin_code(4), "b.txt": "hi"}), "w.zip")
    assert points(receipt) == 4
    assert [file["name"] for file in receipt["unused"]] == ["w.zip/b.txt"]


def test_a_graded_quiz_keeps_its_attempt_and_its_answers_after_a_slip(server):
    student = server.student()
    keyring = server.course.keyring
    key, variant = keyring.grading("quiz_graded"), keyring.variant_of(student.id)
    answers = {
        "answer.graded_sum": str(key.answers[variant]["graded_sum"].right),
        "answer.graded_pick": "ab"[key.variants[variant].options["graded_pick"].index("Beta")],
        "answer.graded_claim": "True",
    }
    slip = student.post(QUIZ, answers | {"answer.graded_sum": "'\nimport os"})
    assert slip.status == 422 and slip.text.count(" checked") == 2
    assert student.post(QUIZ).status == 422
    receipt = student.graded(int(student.post(QUIZ, answers).headers["Location"].split("/")[-1]))
    assert [part["status"] for part in receipt["pieces"][0]["result"]["parts"]] == ["passed"] * 3
    again = student.get(QUIZ).text
    assert field("answer.graded_sum", again) == answers["answer.graded_sum"]
    assert "Count on by one" not in again
    assert "no attempts left" in student.post(QUIZ, {"answer.graded_claim": "False"}).text


@pytest.mark.parametrize("assignment", ["late", "shown"])
def test_more_uploads_after_a_verdict_earn_no_more_guesses(server, assignment):
    student = server.student()
    sheet = student.get(f"/assignments/{assignment}/files/quiz_graded.py").text
    for guess in ("False", "True", "yes"):
        receipt = student.hand_in(assignment, fill_answers(sheet, {"graded_claim": guess}))
    assert points(receipt) == 1 and "counts" in receipt["pieces"][0]["caveat"]
    assert student.progress(assignment)["items"][-1]["score"] == 0


def test_practice_explains_what_was_answered_and_offers_only_safe_quizzes(server):
    student = server.student()
    assert re.findall(r'href="/practice/(\w+)', student.get("/practice").text) == ["coin"]
    for topic in ("graded", "exam", "coins", "metropolis"):
        assert student.post(f"/practice/{topic}", seed="1").status == 404
    page = student.get("/practice/coin").text
    assert "Count on by one" not in page
    right = int(re.search(r"<mn>(\d{3})</mn>", page)[1]) + 1
    answers = {"answer.coin_sum": right, "answer.coin_claim": "False"}
    marked = student.post("/practice/coin", answers, seed=field("seed", page)).text
    assert "1 right, of the 2" in marked and "Count on by one" in marked
    assert "It lives on" not in marked


def test_an_override_reaches_the_student_and_the_download(server):
    student, teacher = server.student(), server.instructor()
    student.hand_in("first", coin_code(4))
    path = f"/teach/first/student?id={student.id}"
    form = {"seen": field("seen", teacher.get(path).text), "part": "coin.coin_estimate"}
    assert "Nothing was changed" in teacher.post(path, form, points="7").text
    assert teacher.post(path, form, points="nan").status == 422
    teacher.post(path, form, points="1", comment="Shown on paper")
    assert "Shown on paper" in student.get("/assignments/first/feedback").text
    assert f"{student.id}@example.edu,graded,5,5" in teacher.get("/teach/first/grades/csv").text
    assert f"by {teacher.id}" in teacher.read(path)
    teacher.post(path, form, seen=field("seen", teacher.get(path).text), withdraw="")
    assert student.progress("first")["total"] == 4
