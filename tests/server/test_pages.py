"""What the pages say to students, and the instructors' corrections."""

import io
import re
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from bayeslab.course.overrides import mark
from bayeslab.course.withdrawal import submissions_of
from bayeslab.pack import Library
from bayeslab.pack.stubs import StubCell
from bayeslab.server.typesetting import Block, blocks_of, docstring_html
from support_course import add_result, coin_code, zipped
from support_server import eventually, sketch_code, words

QUIZ = "/assignments/late/quizzes/quiz_graded"


def receipt_after(student, reply):
    assert reply.status == 303, words(reply.text)
    student.graded(int(reply.headers["Location"].rpartition("/")[2]))
    return student.get(reply.headers["Location"]).text


def test_a_student_is_told_the_cost_the_weights_and_the_rules_beforehand(server):
    student = server.student()
    for text in (student.read("/assignments/late"), student.read(QUIZ)):
        assert re.search(r"Work handed in now is \d+ days late. It loses 30%", text)
        assert "the best attempt counts" in text and "allows one guess" in text
    assert "5 points, worth 15 of the assignment's" in student.read("/assignments/late")
    assert "It loses 30%" in student.progress("late")["notices"][0]
    assert "days late" not in student.read("/assignments/first")


def test_the_list_of_hand_ins_says_what_became_of_each(server):
    student = server.student()
    receipts = [student.hand_in("late", coin_code(score)) for score in (4, 2)]
    second, first = student.read("/assignments/late").split("Hand-in ")[1:]
    assert re.search(r"^1 .* A coin of unknown bias Counts 4 / 5 \d+ days late, 30% off", first)
    assert "2 / 5" in second and "Counts" not in second
    worse = student.get(f"/submissions/{receipts[1]['id']}").text
    assert "Another attempt at this is the one that counts" in worse
    assert "notice good" not in worse


def test_a_quiz_receipt_has_its_questions_and_a_guess_is_final(server):
    student = server.student()
    assert "whole number" in student.read(QUIZ) and "One guess" in student.read(QUIZ)
    first = words(receipt_after(student, student.post(QUIZ, {"answer.graded_claim": "False"})))
    assert "Not right 0 / 1 A posterior sums to one. False" in first
    assert "Which prior is conjugate? No answer" in first and "graded_claim" not in first
    assert student.read(QUIZ).count("You have had your one guess") == 1
    retry = {"answer.graded_claim": "True", "answer.graded_pick": "a"}
    second = words(receipt_after(student, student.post(QUIZ, retry)))
    assert "sums to one. False" in second and re.search(r"conjugate\? \(a\) (Beta|Normal)", second)


def test_no_attempts_left_is_said_before_the_questions(server):
    student, quiz = server.student(), "/assignments/limited/quizzes/quiz_graded"
    assert student.read(quiz).index("1 attempt left") < student.read(quiz).index("Question 1")
    receipt_after(student, student.post(quiz, {"answer.graded_sum": "19.4%"}))
    assert student.read(quiz).index("No attempts left") < student.read(quiz).index("Question 1")


@pytest.mark.parametrize("assignment", ["limited", "held"])
def test_a_starter_alone_is_refused_in_red(server, assignment):
    student = server.student()
    for form in ("py", "ipynb"):
        starter = student.get(f"/assignments/{assignment}/files/coin.{form}").data
        refused = student.upload(assignment, {f"coin.{form}": starter})
        assert re.search(r"notice bad.*Nothing was handed in.*the starter, unchanged", refused.text)
    assert student.progress(assignment)["state"] == "missing"


def test_work_sent_with_the_notebook_and_the_handout_takes_the_last_attempt(server):
    student, folder = server.student(), "/assignments/limited"
    files = {
        "coin.ipynb": student.get(f"{folder}/files/coin.ipynb").data,
        "limited.zip": student.get(f"{folder}/handout").data,
        "coin.py": student.get(f"{folder}/files/coin.py").data + coin_code(4).encode(),
    }
    receipt_after(student, student.upload("limited", files))
    assert student.progress("limited")["items"][0]["score"] == 4


def test_refusals_speak_the_students_language(server):
    student = server.student()
    empty = words(student.upload("first", {"coin.py": b""}).text)
    assert re.search("Nothing was handed in.*First steps.*empty", empty)


def test_a_hand_in_may_bring_its_own_module_and_data(server):
    student = server.student()
    work = "import tools\ndef coin_update(k, n, a, b):\n    return tools.update(k, n, a, b)\n"
    tools = (
        "def update(k, n, a, b):\n    return a + k, b + n - k + int(open('data/zero.txt').read())\n"
    )
    sent = zipped({"coin.py": work, "tools.py": tools, "data/zero.txt": "0"})
    receipt = receipt_after(student, student.upload("first", {"mine.zip": sent}))
    assert student.progress("first")["total"] == 2
    code = re.search(r'href="(/work/\d+)"', receipt)[1]
    assert "data/zero.txt" in student.read(code)
    assert student.get(f"{code}/helpers/tools.py").text == tools


def test_feedback_points_at_the_line_and_the_verdict_stays_as_it_was(server):
    student, slip = server.student(), "return a + k, b + n + k"
    receipt = student.hand_in("first", f"def coin_update(k, n, a, b):\n    {slip}\n")
    for path in (f"/submissions/{receipt['id']}", "/assignments/first/feedback"):
        assert eventually(lambda path=path: f"Line 2 {slip}" in student.read(path))
        assert 'data-every=""' in student.get(path).text
    assert student.graded(receipt["id"])["pieces"] == receipt["pieces"]


def test_a_receipt_has_the_courses_weights(server):
    student = server.student()
    receipt = student.hand_in("weighted", coin_code(4))
    [item], parts = student.progress("weighted")["items"], receipt["pieces"][0]["result"]["parts"]
    assert sum(part["points"] for part in parts) == item["score"] == 2
    assert sum(part["max_points"] for part in parts) == item["max_score"] == 3
    page = student.read(f"/submissions/{receipt['id']}")
    assert f"{item['score']:g} / {item['max_score']:g}" in page and "does not count" in page


def test_a_receipt_says_when_a_mark_has_changed_the_score(server):
    student, course = server.student(), server.course
    path = f"/submissions/{student.hand_in('first', coin_code(4))['id']}"
    assert "Marks by hand have changed" not in student.read(path)
    whose = course.assignment("first"), course.roster.find(student.id)
    mark(course, *whose, "coin_update", "1", comment=r"Use $\alpha^2$, for $5.", author="Tam")
    assert "Marks by hand have changed" in student.read(path)
    assert "Use α², for $5." in student.read("/assignments/first/feedback")


def test_held_feedback_has_no_lines_at_fault(server):
    student = server.student()
    receipt = student.hand_in("held", "def coin_update(k, n, a, b):\n    return a + k, b + n + k\n")
    asked = student.get(f"/api/submissions/{receipt['id']}?explain").json
    assert not asked["explaining"] and asked["pieces"][0]["result"] is None


def test_a_statement_has_its_hints_and_no_advice_about_commands(server):
    student = server.student()
    page = student.get("/assignments/first/exercises/coin").text
    stub = server.course.library.item("coin").stub
    assert page.count('class="hint"') == sum(len(stub.hints(part)) for part in stub.slots) > 0
    assert "bayeslab hint" not in page and "The notebook needs first.zip" in words(page)
    assert '<span class="k">def</span>' in page and "NotImplementedError</span>" not in page


def test_a_statement_shows_its_images_and_offers_its_files(server):
    student, path = server.student(), "/assignments/essay/exercises/sketch"
    page = student.get(path).text
    assert 'src="data:image/svg+xml;base64,' in page
    assert page.count(f'href="{path}/data/ends.csv"') == 2
    assert student.get(f"{path}/data/ends.csv").text == "x,y\n0,0\n"
    with ZipFile(io.BytesIO(student.get("/assignments/essay/files/sketch.zip").data)) as files:
        assert sorted(files.namelist()) == ["data/ends.csv", "ends.svg"]
    assert student.get(f"{path}/../../reference/sketch.py").status == 404


def test_tasks_docstrings_and_comments_leave_the_code():
    code = (
        "import math\n\n"
        'def mean(k, n):\n    """The mean."""\n    raise NotImplementedError\n\n'
        "# Which is\n# larger?\npick = ...\nθ = ...  # the rate for your own data\n"
    )
    assert blocks_of([StubCell("code", code)], ["mean", "pick", "θ", "essay"]) == [
        Block("code", "import math"),
        Block("task", "def mean(k, n):", "mean", "The mean."),
        Block("task", "pick = ...", "pick", "Which is\nlarger?"),
        Block("task", "θ = ...", "θ", "The rate for your own data."),
        Block("task", "", "essay"),
    ]


def test_a_docstring_is_not_read_as_markdown():
    assert docstring_html("a * b * c <i>\nfor y[i].\n\nlog_odds(np.array([1]), (2, 3)) is 4.") == (
        "<p>a * b * c &lt;i&gt; for <code>y[i]</code>.</p>"
        "<p><code>log_odds(np.array([1]), (2, 3))</code> is 4.</p>"
    )


def test_every_built_in_part_is_one_task_with_no_words_left_in_its_code():
    for exercise in Library.open([]).exercises.values():
        cells = [cell for cell in exercise.stub.cells if cell.kind == "code"]
        tasks = [block for block in blocks_of(cells, exercise.part_ids) if block.kind == "task"]
        assert sorted(task.part for task in tasks) == sorted(exercise.part_ids)
        assert not [task for task in tasks if '"""' in task.text or "#" in task.text]


def test_practice_explains_every_wrong_tick_and_says_how_to_type(server):
    student = server.student()
    assert "0.25, 1/4, 25%" in student.read("/practice/coin")
    assert student.read("/practice/coin?seed=7") == student.read("/practice/coin?seed=7")
    ticks = "".join(f"&answer.coin_many={letter}" for letter in "abcd")
    checked = student.read(f"/practice/coin?seed=7{ticks}")
    assert all(f"{word} is even" in checked for word in ("Two", "Four", "Six"))


def test_an_instructor_withdraws_a_hand_in_and_restores_it(server):
    student, teacher = server.student(), server.instructor()
    number = [student.hand_in("first", coin_code(score))["id"] for score in (2, 4)][1]
    path = f"/teach/first/student/withdrawal?id={student.id}"
    assert teacher.post(path, withdraw=number).status == 303
    assert student.progress("first")["total"] == 2
    assert "has withdrawn this hand-in" in student.read(f"/submissions/{number}")
    assert "has withdrawn the hand-in of" in student.read("/assignments/first")
    assert "Restore" in teacher.read(f"/teach/first/student?id={student.id}")
    teacher.post(path, restore=number)
    assert student.progress("first")["total"] == 4
    others = f"/teach/first/student/withdrawal?id={server.student().id}"
    assert teacher.post(others, withdraw=number).status == 404


def test_a_whole_download_is_withdrawn_and_restored(server):
    course, student, teacher = server.course, server.student(), server.instructor()
    work = add_result(course, student.id, {}, assignment="closed", download="wrong.zip")
    assert "wrong.zip 1 hand-in" in teacher.read("/teach/closed/corrections")
    for action, withdrawn in [("withdraw", True), ("restore", False)]:
        teacher.post("/teach/closed/corrections/download", {action: work.submission.id})
        [found] = submissions_of(course, course.assignment("closed"), student.id)
        assert found.withdrawn == withdrawn


def test_the_class_is_given_a_flawed_part_and_it_is_undone(server):
    student, teacher, path = server.student(), server.instructor(), "/teach/first/corrections"
    student.hand_in("first", coin_code(4))
    teacher.post(f"{path}/credit", part="coin.coin_estimate", comment="It had a misprint.")
    assert student.progress("first")["total"] == 5
    assert "It had a misprint." in student.read("/assignments/first/feedback")
    assert "is given to everyone" in teacher.read(path)
    teacher.post(f"{path}/credit", undo="coin.coin_estimate")
    assert student.progress("first")["total"] == 4


@pytest.mark.parametrize(("choice", "total"), [({}, 4), ({"accept": ""}, 0)])
def test_missing_libraries_are_judged_again_or_accepted(server, choice, total):
    student, teacher, book = server.student(), server.instructor(), server.course.gradebook
    receipt = student.hand_in("first", coin_code(4))
    [work] = book.work_in(receipt["id"])
    parts = [replace(part, status="error", points=0) for part in work.result.parts]
    book.record([(work.id, replace(work.result, parts=parts, missing_libraries=["tqdm"]))])
    assert student.progress("first")["total"] is None
    assert "machine lacks tqdm" in student.read(f"/submissions/{receipt['id']}")
    assert "1 file needed a library" in teacher.read("/teach")
    assert "tqdm 1 file" in teacher.read("/teach/first/corrections")
    teacher.post("/teach/first/corrections/libraries", choice)
    assert eventually(lambda: student.progress("first")["total"] == total)


def test_regrouping_after_a_hand_in_is_confirmed_first(server):
    one, other, teacher = server.student(), server.student(), server.instructor()
    receipt = one.hand_in("essay", sketch_code("Ours."))
    path, table = "/teach/essay/groups", f"id,group\n{one.id},Owls\n{other.id},owls\n"
    assert "not on the roster" in teacher.post(path, table=table + "nobody,Owls").text
    assert "would gain or lose work" in teacher.post(path, table=table).text
    assert other.get(f"/submissions/{receipt['id']}").status == 404
    teacher.post(path, table=table, confirmed=other.id)
    assert other.get(f"/submissions/{receipt['id']}").status == 200
    teacher.post(path, dissolve="", confirmed=other.id)
    assert server.course.gradebook.groups("essay") == {}


def test_an_assistant_is_appointed_moved_and_removed(server):
    teacher = server.instructor()
    made = teacher.post("/people", name="Tam  Reed", section="South", add="").text
    tam = type(teacher)(server, "Tam Reed", re.search(r"/join#(\w+)", made)[1])
    assert "1 enrolled in South" in tam.read("/teach")
    assert "already" in teacher.post("/people", name="Tam Reed", add="").text
    teacher.post("/people", name="Tam Reed", section="North")
    assert "enrolled in North" in tam.read("/teach")
    teacher.post("/people", name="Tam Reed", dismiss="")
    assert tam.get("/teach").headers["Location"] == "/join"


def test_a_long_list_of_students_comes_by_section_and_by_page(server):
    teacher, path = server.instructor(), "/teach/first/students"
    first, second = (teacher.read(f"{path}?page={page}") for page in (1, 99))
    enrolled = len(list(server.course.roster))
    assert f"101–{enrolled}" in first
    assert (first.count(" Quill"), second.count(" Quill")) == (100, enrolled - 100)
    assert teacher.read(f"{path}?section=South").count(" Quill") == 1
    assert server.assistant("South").read(f"{path}?section=North").count(" Quill") == 0


def test_a_plain_course_shows_nothing_of_sections_groups_or_a_course_grade(own_server):
    student, teacher = own_server.start().student(), own_server.instructor()
    student.hand_in("first", coin_code(4))
    seen = [student.read(path) for path in ("/assignments", "/assignments/first")]
    seen += [teacher.read(path) for path in ("/teach", "/teach/first/student?id=ada")]
    clutter = "(?i)section|group|slip|assistant|people|your grade|course grade|corrections|guess"
    assert not re.findall(clutter, " ".join(seen))
    assert "1 of 3 handed in" in seen[2] and "2 with no work" in teacher.read("/teach/first")
