"""Restarts, runaways, broken graders and edits while the server runs."""

from concurrent.futures import Future

import psutil
from msgspec.structs import replace

from bayeslab.course.records import WorkFile
from bayeslab.handout import fill_answers
from bayeslab.server.queue import PLACES_EACH, GradingQueue
from support_course import add_result, coin_code, make_course
from support_server import ENDLESS, Client, eventually, points, sketch_code


def test_nothing_acknowledged_is_lost_to_a_kill(own_server):
    student, book = own_server.start().student(), own_server.course.gradebook
    graders = psutil.Process(own_server.process.pid).children(recursive=True)
    for grader in graders:
        grader.suspend()  # so that the work is certain to be ungraded at the kill
    receipts = {score: student.submit("first", coin_code(score)).json for score in (0, 2, 3, 4)}
    own_server.process.kill()
    own_server.process.wait()
    for grader in graders:
        grader.resume()
    assert len(book.queue()) == 4

    own_server.start()
    assert student.submit("first", coin_code(4)).json["id"] == receipts[4]["id"]
    for score, receipt in receipts.items():
        graded = student.graded(receipt["id"])
        assert (points(graded), graded["received"]) == (score, receipt["received"])
    assert eventually(lambda: not any(map(is_alive, graders)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_endless_loops_do_not_hold_up_others(own_server):
    looper, honest = own_server.start().student(), own_server.student()
    for number in range(10):
        assert looper.submit("first", ENDLESS.format(number)).status == 200
    assert points(honest.hand_in("first", coin_code(4))) == 4
    assert len(own_server.course.gradebook.queue()) > 5


class HeldPool:
    """Finishes nothing until it is told to."""

    def __init__(self):
        self.futures = {}

    def submit(self, task):
        return self.futures.setdefault(task.ticket, Future())


def test_a_student_has_only_a_few_places_in_the_pool(tmp_path, coin_pack):
    course, pool = make_course(tmp_path, coin_pack), HeldPool()
    for number, student in enumerate(["ada"] * 5 + ["bob"]):
        file = WorkFile("coin.py", f"# {number}".encode(), ["coin"])
        course.gradebook.store(student, "first", [file], token=str(number), source="server")
    result = add_result(course, "cy", {"coin_update": 2}).result
    with GradingQueue(course, pool):
        eventually(lambda: 6 in pool.futures)
        assert list(pool.futures) == [*range(1, PLACES_EACH + 1), 6]
        pool.futures[1].set_result(result)
        eventually(lambda: PLACES_EACH + 1 in pool.futures)
    assert course.gradebook.work(1).result == result


def test_the_queue_outlives_an_erasure_and_tries_a_grader_error_again(
    tmp_path, coin_pack, monkeypatch
):
    monkeypatch.setattr("bayeslab.server.queue.RETRY_SECONDS", 0)
    course, pool = make_course(tmp_path, coin_pack), HeldPool()
    faulty = add_result(course, "ada", {"coin_update": "grader_error"}, source="server")
    with GradingQueue(course, pool) as queue:
        queue.judge_again([replace(faulty, id=99)])  # as if its student had been erased since
        eventually(lambda: faulty.id in pool.futures)
        pool.futures.pop(faulty.id).set_result(faulty.result)
        eventually(lambda: faulty.id in pool.futures and queue.backlog == 1)


def test_a_grader_error_costs_nothing_and_only_instructors_see_why(own_server):
    reference = own_server.course.settings.packs[0] / "reference" / "coin.py"
    working = reference.read_text("utf-8")
    reference.write_text(working + "\nraise ValueError('the hidden reason')\n", "utf-8")
    student = own_server.start().student()
    receipt = student.hand_in("limited", coin_code(4))
    assert {part["status"] for part in receipt["pieces"][0]["result"]["parts"]} == {"grader_error"}
    progress = student.progress("limited")
    assert (progress["total"], progress["items"][0]["attempts_left"]) == (None, 1)
    for path in ("", "/feedback", "/exercises/coin", "/handout"):
        assert "hidden reason" not in student.get(f"/assignments/limited{path}").text
    assert "hidden reason" in own_server.instructor().get("/teach").text

    own_server.stop()
    reference.write_text(working, "utf-8")
    own_server.start()
    assert eventually(lambda: student.progress("limited")["total"]) == 4


def test_edits_of_the_settings_apply_at_once_unless_they_are_wrong(own_server):
    student, teacher = own_server.start().student(), own_server.instructor()
    receipt = student.hand_in("held", coin_code(4))
    path = own_server.course.folder / "course.toml"
    settings = path.read_text("utf-8").replace("2990", "2020")
    path.write_text(settings + "dew = 1\n", "utf-8")
    assert student.get("/assignments/secret").status == 404
    assert "Did you mean due?" in teacher.get("/teach").text
    path.write_text(settings + "weights = { 'sketch.none' = 0 }\n", "utf-8")
    assert student.get("/assignments/secret").status == 404
    path.write_text(settings, "utf-8")
    assert student.get("/assignments/secret").status == 200
    assert points(student.graded(receipt["id"])) == 4
    assert "not in force" not in teacher.get("/teach").text

    numbers = own_server.course.draws.stored("held")
    path.write_text(settings.replace("assignments.held", "assignments.renamed"), "utf-8")
    assert "bayeslab rename held" in teacher.read("/teach")
    assert own_server.course.draws.stored("renamed") == numbers


def test_an_exercise_that_is_added_later_is_found_in_the_uploads(own_server):
    student, path = own_server.start().student(), own_server.course.folder / "course.toml"
    student.hand_in("essay", sketch_code("Why not?") + coin_code(4))
    edited = path.read_text("utf-8").replace('["sketch"]', '["sketch", "coin"]')
    path.write_text(edited, "utf-8")
    assert eventually(lambda: student.progress("essay")["items"][-1]["score"]) == 4


def test_feedback_that_was_seen_stays_seen_when_the_due_date_moves(own_server):
    student, path = own_server.start().student(), own_server.course.folder / "course.toml"
    sheet = student.get("/assignments/shown/files/quiz_graded.py").text
    student.hand_in("shown", fill_answers(sheet, {"graded_claim": "False"}))
    path.write_text(path.read_text("utf-8").replace("2001", "2991"), "utf-8")
    assert "You have had your one guess" in student.read("/assignments/shown/quizzes/quiz_graded")


def test_behind_a_proxy_the_cookie_is_secure_and_links_keep_the_path(own_server):
    own_server.start("--url", "https://bayes.example/stats/")
    reply = Client(own_server).get("/stats/join")
    assert {"Secure", "HttpOnly", "Path=/stats"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert 'action="/stats/join"' in reply.text
