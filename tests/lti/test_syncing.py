"""The roster and the grades, a round at a time and on a clock that the tests move."""

import time
from datetime import UTC, datetime

import pytest
from flask import redirect, request

from bayeslab.course.corrections import extend
from bayeslab.course.enrolment import update_roster
from bayeslab.course.lti_links import Links
from bayeslab.lti import passback, syncing
from bayeslab.lti.overview import overview, try_again
from bayeslab.lti.syncing import Sync
from support_course import add_result, command, configure
from support_lti import ROLE, person

THREE, FOUR = {"coin_update": 2, "coin_mean": 1}, {"coin_update": 2, "coin_mean": 1, "coin_odds": 1}
LATE = {"arrived_at": datetime(2020, 3, 3, 12, tzinfo=UTC)}


@pytest.fixture
def sync(course, lms):
    lms.connect(course)
    return Sync(course)


@pytest.fixture
def skip(monkeypatch):
    """Moves the outbox's clock on by so many seconds."""

    class Clock:
        ahead, monotonic = 0, time.monotonic

        @classmethod
        def time(cls):
            return time.time() + cls.ahead

    for module in (passback, syncing):
        monkeypatch.setattr(module, "time", Clock)
    return lambda seconds: setattr(Clock, "ahead", Clock.ahead + seconds)


def reread(sync):
    try_again(sync.course)
    sync.run_round()
    return Links(sync.course).accounts(1)


def states(course):
    [(_, counts)] = overview(course).platforms[0].classes[0].columns
    return {state: count for state, count in counts.items() if state != "no_work"}


def scores_sent(lms):
    return sum(path.endswith("/scores") for path in lms.seen)


def test_the_roster_comes_in_pages_and_joins_those_enrolled(sync, course, lms):
    lms.enrol(*(person(f"u{n}", f"New {n}", lis_person_sourcedid=f"00{n}") for n in range(100)))
    lms.enrol(person("gone", "Gone Away", status="Inactive", email="gone@example.edu"))
    tester = person("test", "Test Student")
    tester["roles"].append("http://purl.imsglobal.org/vocab/lti/system/person#TestUser")
    lms.enrol(tester, person("u-bob", "Robert Marsh", email="BOB@example.edu"))
    accounts = reread(sync)
    assert lms.seen.count("/members") == 3
    assert (accounts["u-ada"], accounts["u-bob"], accounts["u99"]) == ("ada", "bob", "0099")
    assert len(list(course.roster)) == len(accounts) == 103


@pytest.mark.parametrize(
    ("people", "doubted"),
    [
        ([person("x", "Ada Quill", email="else@example.edu")], {"x": ["ada"]}),
        ([person("x", "Xi Wu", lis_person_sourcedid="ada", email="x@example.edu")], {"x": ["ada"]}),
        (
            [person("x", "Ada Quill", lis_person_sourcedid="ada", email="bob@example.edu")],
            {"x": ["ada", "bob"]},
        ),
        (
            [person(subject, "Ada Quill", email="ada@example.edu") for subject in "xy"],
            {"x": ["ada"], "y": ["ada"]},
        ),
        ([person("x", "")], {"x": []}),
    ],
)
def test_two_people_are_never_merged(sync, course, lms, people, doubted):
    lms.people = {}
    lms.enrol(*people)
    assert reread(sync) == {}
    assert {d.member.subject: d.candidates for d in Links(course).doubts()} == doubted
    assert len(list(course.roster)) == 3
    command(course, "lti", "match", "x", "--new")
    assert reread(sync)["x"] not in ("ada", "bob", "cy")


def test_an_account_cannot_take_over_a_student_who_has_one(sync, course, lms):
    reread(sync)
    lms.enrol(person("u-ada", "Ada Renamed", email="new@example.edu"))
    lms.enrol(person("x", "Ada Quill", email="ada@example.edu"))
    lms.enrol(*(person(s, "Sam Lee", email="shared@example.edu") for s in ("s1", "s2")))
    accounts = reread(sync)
    assert accounts["u-ada"] == "ada" and "x" not in accounts
    assert accounts["s1"] != accounts["s2"]


def test_a_wrong_match_can_be_corrected(sync, course, lms):
    lms.enrol(person("u-ada", "A. Q.", email="aq@example.edu"))
    add_result(course, "ada", FOUR)
    assert reread(sync)["u-ada"] == "aq@example.edu"
    command(course, "lti", "match", "aq@example.edu", "ada")
    assert reread(sync)["u-ada"] == "ada"
    assert lms.grades("first") == {"u-ada": 4}


def test_leaving_the_class_drops_a_student_but_a_failed_reading_drops_nobody(sync, course, lms):
    update_roster(course.roster, "r", b"id,name\nguest,A Guest\n", drop_others=False)
    lms.enrol(*(person(f"u{n}", f"New {n}", email=f"{n}@example.edu") for n in range(50)))
    reread(sync)
    everyone = dict(lms.people)
    del lms.people["u-bob"]
    lms.interfere = lambda: ("", 500) if request.args.get("page") == "2" else None
    reread(sync)
    assert len(list(course.roster)) == 54
    assert "500" in overview(course).platforms[0].classes[0].lms_class.problem
    lms.interfere = lambda: None
    reread(sync)
    assert [s.id for s in course.roster.students(dropped_too=True) if not s.enrolled] == ["bob"]
    assert overview(course).outsiders == ["guest"]
    for lms.people in (everyone, {}):
        reread(sync)
        assert len(list(course.roster)) == 54


def test_a_teacher_whom_moodle_lists_as_a_learner_is_not_enrolled(sync, course, lms):
    Links(course).staff_name(1, "u-tess", "Tess Teacher")
    lms.people["u-tess"]["roles"] = [f"{ROLE}Learner"]
    assert "u-tess" not in reread(sync) and not Links(course).doubts()


def test_a_grade_follows_every_kind_of_change_and_is_sent_once_for_each(sync, course, lms):
    def after_a_round():
        sync.run_round()
        sync.run_round()
        return lms.grades("first")

    def set_policy(text):
        course.settings = configure(course, f'due = "2020-03-02"\n{text}').settings

    work = add_result(course, "ada", THREE, **LATE)
    assert after_a_round() == {"u-ada": 3}
    better = add_result(course, "bob", FOUR).result
    course.gradebook.record([(work.id, better)])
    assert after_a_round() == {"u-ada": 4, "u-bob": 4}
    set_policy("late_percent_per_day = 50")
    assert after_a_round()["u-ada"] == 2
    ada, note = course.roster.get("ada"), {"comment": "", "author": "Tess"}
    extend(course, course.assignment("first"), ada, datetime(2020, 4, 1, tzinfo=UTC), **note)
    assert after_a_round()["u-ada"] == 4
    command(course, "mark", "first", "ada", "coin_mean", "0", "--comment", "Copied")
    assert after_a_round()["u-ada"] == 3
    command(course, "withdraw", "first", "bob", "--yes")
    assert after_a_round()["u-bob"] is None
    assert scores_sent(lms) == 7
    sent = scores_sent(lms)
    Sync(course).run_round()
    assert scores_sent(lms) == sent


def test_nothing_is_sent_while_feedback_is_held_or_a_total_is_unsettled(sync, course, lms):
    course.settings = configure(course, 'due = "2990-01-01"\nfeedback = "after_due"').settings
    add_result(course, "ada", FOUR)
    add_result(course, "bob", {"coin_update": "grader_error"})
    reread(sync)
    assert (scores_sent(lms), states(course)) == (0, {"held": 1, "unsettled": 1})
    course.settings = configure(course, 'due = "2990-01-01"').settings
    sync.run_round()
    assert lms.grades("first") == {"u-ada": 4}


def test_a_held_grade_goes_when_its_time_comes(sync, course, lms, skip, monkeypatch):
    course.settings = configure(course, 'due = "2990-01-01"\nfeedback = "after_due"').settings
    add_result(course, "ada", FOUR)
    sync.run_round()
    later = datetime(2990, 1, 3, tzinfo=UTC)
    monkeypatch.setattr(passback, "datetime", type("Later", (), {"now": lambda _: later}))
    monkeypatch.setattr(sync, "_read", lambda *_: None)
    skip(later.timestamp() - time.time())
    sync.run_round()
    assert lms.grades("first") == {"u-ada": 4}


def test_a_waiting_grade_is_not_sent_once_it_is_unsettled(sync, course, lms, skip):
    sync.run_round()
    work = add_result(course, "ada", FOUR)
    lms.interfere = lambda: ("", 503)
    sync.run_round()
    lms.interfere = lambda: None
    course.gradebook.record([(work.id, add_result(course, "bob", {"coin_mean": "pending"}).result)])
    skip(1000)
    sync.run_round()
    assert (lms.grades("first"), states(course)) == ({}, {"unsettled": 2})


def test_a_grade_that_may_have_arrived_is_put_right(sync, course, lms):
    work = add_result(course, "ada", THREE)
    sync.run_round()
    course.gradebook.record([(work.id, add_result(course, "bob", FOUR).result)])
    lms.interfere = lambda: (lms.app.dispatch_request(), ("", 504))[1]
    sync.run_round()
    assert lms.grades("first")["u-ada"] == 4
    lms.interfere = lambda: None
    course.gradebook.record([(work.id, work.result)])
    Sync(course).run_round()
    assert lms.grades("first")["u-ada"] == 3


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [(("", 429, {"Retry-After": "600"}), 600), (("403 Forbidden (Rate Limit Exceeded)", 403), 30)],
)
def test_a_rate_limit_is_honoured_even_across_a_restart(sync, course, lms, skip, answer, seconds):
    sync.run_round()
    for student in ("ada", "bob", "cy"):
        add_result(course, student, FOUR)
    lms.interfere = lambda: answer
    sync.run_round()
    lms.interfere, calls = lambda: None, len(lms.seen)
    skip(seconds / 2)
    reread(Sync(course))
    assert len(lms.seen) == calls and states(course) == {"waiting": 3}
    assert "Paused until" in command(course, "lti")
    skip(seconds)
    sync.run_round()
    assert states(course) == {"sent": 3}


def test_an_outage_is_not_hammered(sync, course, lms, skip):
    sync.run_round()
    add_result(course, "ada", FOUR)
    lms.interfere, calls = lambda: ("", 502), len(lms.seen)
    for _ in range(60):
        sync.run_round()
        skip(1)
    assert len(lms.seen) - calls < 15
    lms.interfere = lambda: None
    skip(900)
    sync.run_round()
    assert lms.grades("first") == {"u-ada": 4}


def test_a_refusal_is_shown_holds_up_nobody_and_can_be_tried_again(sync, course, lms):
    sync.run_round()
    for student in ("ada", "bob"):
        add_result(course, student, FOUR)
    lms.interfere = lambda: ("Not published", 422) if b"u-ada" in request.data else None
    sync.run_round()
    sync.run_round()
    assert (scores_sent(lms), states(course)) == (2, {"refused": 1, "sent": 1})
    assert "Not published" in command(course, "lti")
    lms.interfere = lambda: None
    command(course, "lti", "retry")
    sync.run_round()
    assert states(course) == {"sent": 2}


def test_a_deleted_link_is_forgotten(sync, course, lms):
    sync.run_round()
    lms.links.clear()
    add_result(course, "ada", FOUR)
    sync.run_round()
    assert states(course) == {"refused": 1}
    Links(course).read_at(1, 0)
    sync.run_round()
    assert not Links(course).columns()


def test_no_service_is_called_anywhere_but_at_the_lms(sync, course, lms, elsewhere):
    sync.run_round()
    add_result(course, "ada", FOUR)
    links = Links(course)
    links.set_column(1, "first", f"{elsewhere.address}/column")
    lms.interfere = lambda: None if "token" in request.path else redirect(elsewhere.address, 307)
    reread(sync)
    problems = " ".join(delivery.problem for _, delivery in overview(course).undelivered)
    assert "never followed" in problems and "was not used" in problems

    onward = {"members": []}, 200, {"Link": f'<{elsewhere.address}/2>; rel="next"'}
    lms.interfere = lambda: onward if request.path == "/members" else None
    reread(sync)
    assert "was not used" in links.classes()[1].problem
    links.set_services(1, elsewhere.address, elsewhere.address, "scope")
    lms.interfere = lambda: None
    reread(sync)
    assert "was not used" in links.classes()[1].problem
