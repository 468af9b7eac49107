"""One guess, held feedback, and properties of scoring that must always hold."""

import itertools
import random
from datetime import UTC, datetime, timedelta

import pytest

from bayeslab.course.corrections import extend
from bayeslab.course.course_grade import exported_table
from bayeslab.course.preview import preview
from bayeslab.course.showings import Showings
from bayeslab.course.withdrawal import submissions_of, withdraw
from bayeslab.results import PartResult
from support_course import add_result, command, configure, make_course, standing_of

DUE = datetime(2020, 2, 3, 12, tzinfo=UTC)
DATED = 'due = "2020-02-03 12:00Z"\nlate_percent_per_day = 10\n'
HELD = DATED + 'feedback = "after_due"\n'


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def guessed(letter, **points):
    """coin_estimate stands for a choice whose answer is a."""
    if letter is None:
        return points | {
            "coin_estimate": PartResult("coin_estimate", "not_attempted", 0, 1, guessable=True)
        }
    right = letter == "a"
    status = "passed" if right else "failed"
    part = PartResult("coin_estimate", status, int(right), 1, answer=letter, guessable=True)
    return points | {"coin_estimate": part}


def upload(course, points, hours, student="ada", source="server", **facts):
    moment = DUE + timedelta(hours=hours)
    facts = {"stored_at": moment, "arrived_at": moment} | facts
    return add_result(course, student, points, source=source, **facts)


def start_again(course):
    assignment = course.assignment("first")
    stored = [submission.id for submission in submissions_of(course, assignment)]
    withdraw(course, assignment, stored, author="", comment="")


@pytest.mark.parametrize("hours", [(-1, -1, -1), (-3, -2, -1), (-1, 1, 21 * 24)])
@pytest.mark.parametrize("settings", ["", 'attempt = "last"', HELD])
@pytest.mark.parametrize("source", ["server", "folder"])
def test_blind_guessing_earns_the_same_with_any_copies_or_attempts(course, hours, settings, source):
    course = configure(course, settings.replace("= 10", "= 0"))
    earned = 0
    for right in range(3):  # each of the three guesses is the right one in turn
        start_again(course)
        for number, hour in enumerate(hours):
            letter = "a" if number == right else "bcd"[number]
            upload(course, guessed(letter), hour, source=source, data=b"%d" % number)
        earned += standing_of(course).total
    assert earned == 1


def test_the_first_answer_seen_stands_while_other_parts_improve(course):
    upload(course, guessed(None, coin_mean=1), -4)
    upload(course, guessed("b"), -3)
    upload(course, guessed("a", coin_update=2), -2)
    [item] = standing_of(course).items
    assert (item.score, item.work.result.score) == (2, 3)
    assert "allows one guess" in item.result.parts[-1].message
    assert standing_of(configure(course, "allow_retries = true")).total == 3


def test_an_answer_can_be_changed_until_its_verdict_has_gone_out(course):
    add_result(course, "ada", guessed("b"))
    add_result(course, "ada", guessed("a"))
    assert standing_of(course).total == 1
    course.gradebook.note_shown("first")
    add_result(course, "ada", guessed("c"))
    assert standing_of(course).total == 1


@pytest.mark.parametrize(("hours", "total"), [(-1, 1), (1, 0)])
def test_the_course_table_makes_guesses_final_once_they_are_due(course, hours, total):
    course = configure(course, 'due = "2020-02-03 12:00Z"')
    add_result(course, "ada", guessed("b"))
    exported_table(course, DUE + timedelta(hours=hours))
    add_result(course, "ada", guessed("a"))
    assert standing_of(course).total == total


def test_a_late_guess_is_charged_as_late_and_the_rest_is_not(course):
    course = configure(course, DATED)
    upload(course, guessed(None, coin_update=2), -1)
    upload(course, guessed("a", coin_update=2), 1)
    assert standing_of(course).total == 2.9


def test_a_guess_that_may_be_in_unjudged_work_leaves_no_total(course):
    first = upload(course, guessed("b"), -2)
    upload(course, guessed("a", coin_update=2, coin_mean=1, coin_odds=1), -1)
    course.db.execute("DELETE FROM verdicts WHERE work = ?", first.id)
    assert (standing_of(course).state, standing_of(course).total) == ("queued", None)


def test_nothing_after_held_feedback_raises_a_grade_but_an_extension_does(course):
    course = configure(course, HELD)
    upload(course, guessed("b"), -1)
    upload(course, guessed("a", coin_update=2), 2)
    upload(course, guessed("a", coin_update=2), 2, student="bob")
    assert (standing_of(course).total, standing_of(course).items[0].after_feedback) == (0, 1)
    assert standing_of(course, "bob").total == 2.7  # he had seen nothing
    assert standing_of(configure(course, HELD + "allow_retries = true")).total == 2.7
    later, ada = DUE + timedelta(1), course.roster.get("ada")
    extend(course, course.assignment("first"), ada, later, comment="", author="")
    assert standing_of(course).total == 2  # the verdict on her guess can't be unseen


def test_moving_the_due_date_after_feedback_was_seen_gives_no_second_guess(course):
    course = configure(course, HELD)
    upload(course, guessed("b"), -1)
    for hours in (-0.5, 1, 2):
        Showings(course, standing_of(course).terms, "ada").note_look(DUE + timedelta(hours=hours))
    assert course.db.value("SELECT count(*) FROM showings") == 1
    course = configure(course, HELD.replace("02-03", "02-09"))
    upload(course, guessed("a", coin_update=2), 3)
    assert standing_of(course).total == 2


def test_students_are_told_beforehand_what_a_hand_in_costs_and_counts_for(course):
    course = configure(course, HELD + 'max_attempts = 3\nquizzes = ["discrete_updating"]')
    assignment = course.assignment("first")
    upload(course, {"coin_update": 2}, -1)
    before = preview(course, assignment, "ada", DUE)
    assert (before.items["coin"].attempts_left, before.counts) == (2, True)
    assert before.items["quiz_discrete_updating"].one_guess
    assert before.notices[0] == "Late work loses 10% of its score for each day started."
    assert "before your feedback appears is final" in before.notices[-1]
    assert "even on an exercise that you left out" in before.notices[1]
    shown = preview(course, assignment, "ada", DUE + timedelta(hours=25))
    assert not shown.counts and "nothing that you hand in now" in shown.notices[0]
    after = preview(course, assignment, "bob", DUE + timedelta(hours=25))
    assert after.notices[0] == "Work handed in now is 2 days late. It loses 20% of its score."
    assert after.counts and "Send all of your work together" in after.notices[1]


@pytest.mark.parametrize("first_at", [-1, 1])
def test_held_feedback_on_one_exercise_ends_the_whole_assignment(course, first_at):
    settings = HELD + 'quizzes = ["coins"]\n'
    course = configure(course, settings)
    upload(course, {"coin_update": 2}, first_at)
    before, at = standing_of(course).total, DUE + timedelta(hours=2)
    right = {part.id: part.max_points for part in course.blank("quiz_coins").parts}
    facts = {"source": "server", "arrived_at": at, "stored_at": at}
    add_result(course, "ada", right, exercise="quiz_coins", **facts)
    assert (standing_of(course).total, standing_of(course).items[1].after_feedback) == (before, 1)
    assert standing_of(configure(course, settings + "allow_retries = true")).total > before
    course, ada = configure(course, settings), course.roster.get("ada")
    extend(course, course.assignment("first"), ada, at, comment="", author="")
    assert standing_of(course).total > 2


@pytest.mark.parametrize("seed", range(12))
def test_order_repeats_starters_and_classmates_never_change_a_total(course, seed):
    rng = random.Random(seed)
    rules = [HELD if seed % 2 else DATED, 'attempt = "last"\n' * (seed % 3 == 0)]
    course = configure(course, "".join(rules))
    source, stored = rng.choice(["server", "folder"]), DUE + timedelta(30)
    hand_ins = [
        (
            guessed(
                rng.choice([None, *"abc"]),
                coin_update=rng.choice([0, 2]),
                coin_mean=rng.randint(0, 1),
            ),
            rng.choice([-30, -2, -2, 5, 50]),
            b"%d" % number,
        )
        for number in range(4)
    ]

    def total(order, student="ada"):
        for points, hours, data in order:
            when = {} if source == "server" else {"stored_at": stored}
            upload(course, points, hours, student, source, data=data, **when)
        return standing_of(course).total

    expected = total(hand_ins)
    assert total(hand_ins) == expected
    assert total([({}, rng.choice([-40, -2, 60]), b"starter")]) == expected
    assert total([(guessed("a", coin_update=2), -50, hand_ins[0][2])], "bob") == expected
    for order in rng.sample(list(itertools.permutations(hand_ins)), 3):
        start_again(course)
        assert total(order) == expected


def test_the_instructor_is_told_of_an_answer_that_was_changed_too_late(course):
    for hours, letters in enumerate(["bb", "ab"]):
        for student, letter in zip(["ada", "bob"], letters, strict=True):
            upload(course, guessed(letter), hours, student)
    listed = command(course, "grade", "first").partition("Changed a one-guess answer")[2]
    assert "ada" in listed
    assert "bob" not in listed


@pytest.mark.parametrize("options", [[], ["--to", "parts"], ["--to", "feedback"]])
def test_every_export_of_an_assignments_results_makes_guesses_final(course, options):
    add_result(course, "ada", guessed("b"))
    command(course, "export", "first", *options)
    add_result(course, "ada", guessed("a"))
    assert standing_of(course).total == 0


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("newer", "share"), [("a_LATE_7_121_", 0.8), ("a_7_121_", 1)])
def test_the_last_from_canvas_counts_whole_in_any_order_of_grading(course, order, newer, share):
    course = configure(course, 'attempt = "last"\nlate_flag_percent = 20')
    hand_ins = [("a_7_111_", 0), (newer, 2)]
    for prefix, points in hand_ins[::order]:
        facts = {"source": "canvas", "prefix": prefix, "late_flag": "LATE" in prefix}
        add_result(course, "ada", guessed("a") | {"coin_update": points}, **facts)
    assert standing_of(course).total == pytest.approx(3 * share)
