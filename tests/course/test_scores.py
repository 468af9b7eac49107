from datetime import datetime

import pytest

from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline
from bayeslab.course.policy import terms_for
from bayeslab.course.records import WorkFile
from bayeslab.course.scores import standing
from bayeslab.errors import UserError
from support_course import add_result, configure, make_course

FULL = {"coin_update": 2, "coin_mean": 1, "coin_odds": 1, "coin_estimate": 1}
TWO = {"coin_update": 2}
LATE = 'due = "2020-02-03 23:59"\nlate_percent_per_day = 10\nlate_percent_max = 30\n'
ON_TIME, DAY_LATE = (datetime.fromisoformat(f"2020-02-0{day} 12:00-05:00") for day in (3, 4))


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack, LATE)


def ada(course):
    return standing(course, course.assignment("first"), course.roster.get("ada"))


def give_until(course, text):
    due = text and deadline(text, course.settings.zone)
    extend(course, course.assignment("first"), course.roster.get("ada"), due, comment="", author="")


@pytest.mark.parametrize(
    ("due", "arrived", "total"),
    [
        ("2027-02-01 23:59", "2027-02-02 03:30Z", 5),
        ("2027-02-01 23:59", "2027-02-02 04:59:59Z", 5),
        ("2027-02-01 23:59", "2027-02-02 05:00Z", 4.5),
        ("2027-03-13 23:59", "2027-03-14 04:30Z", 5),  # the night before the clocks go forward
        ("2027-03-14 23:59", "2027-03-15 03:30Z", 5),
        ("2027-03-14 23:59", "2027-03-15 04:30Z", 4.5),
        ("2027-11-07 23:59", "2027-11-08 04:30Z", 5),
        ("2027-02-01 23:59", "2027-02-02 23:59:30", 4.5),  # an LMS's stamp, with no zone
        ("2027-02-01 23:59", "2027-02-03 00:00", 4),
        ("2027-02-01 23:59", "2027-03-01 00:00", 3.5),
    ],
)
def test_lateness_goes_by_the_course_zone(course, due, arrived, total):
    course = configure(course, LATE.replace("2020-02-03 23:59", due))
    add_result(course, "ada", FULL, arrived_at=datetime.fromisoformat(arrived))
    assert (ada(course).total, ada(course).penalty) == (total, 5 - total)


def test_a_change_of_policy_applies_without_regrading(course):
    add_result(course, "ada", FULL, arrived_at=datetime(2020, 2, 4, 0, 10))
    assert ada(course).total == 4.5
    assert ada(configure(course, LATE + "grace_minutes = 15")).total == 5


def test_an_unknown_time_is_said_and_not_penalized(course):
    add_result(course, "ada", FULL)
    assert ada(course).total == 5
    assert ada(course).items[0].lateness.late is None


def test_a_late_flag_costs_the_flat_penalty_unless_there_is_an_extension(course):
    course = configure(course, LATE + "late_flag_percent = 20")
    add_result(course, "ada", FULL, late_flag=True)
    assert ada(course).total == 4
    give_until(course, "2020-02-05")
    assert ada(course).total == 5


def test_an_extension_moves_due_and_close_and_can_be_withdrawn(course):
    course = configure(course, LATE + 'close = "2020-02-05"')
    add_result(course, "ada", FULL, arrived_at=DAY_LATE)
    give_until(course, "2020-02-10")
    assert ada(course).total == 5
    assert ada(course).terms.close == deadline("2020-02-12", course.settings.zone)
    assert not terms_for(course, course.assignment("first"), "bob").extended
    give_until(course, None)
    assert ada(course).total == 4.5
    with pytest.raises(UserError, match="must be later"):
        give_until(course, "2020-02-01")


@pytest.mark.parametrize(("rule", "total"), [("best", 5), ("last", 1.8)])
def test_which_attempt_counts_goes_by_arrival_not_by_storing(course, rule, total):
    course = configure(course, f'{LATE}attempt = "{rule}"')
    add_result(course, "ada", TWO, arrived_at=DAY_LATE)
    add_result(course, "ada", FULL, arrived_at=ON_TIME)
    assert ada(course).total == total


def test_neither_an_untouched_stub_nor_an_unchanged_file_hurts_earlier_work(course):
    course = configure(course, LATE + 'attempt = "last"')
    add_result(course, "ada", FULL, data=b"same", arrived_at=ON_TIME)
    add_result(course, "ada", FULL, data=b"same", arrived_at=DAY_LATE)
    add_result(course, "ada", {}, arrived_at=datetime(2020, 2, 9))
    assert ada(course).total == 5


def test_a_function_borrowed_for_another_exercise_is_not_the_last_attempt(course):
    course = configure(course, 'quizzes = ["coins"]\nattempt = "last"')
    add_result(course, "ada", FULL, arrived_at=ON_TIME)
    add_result(course, "ada", TWO, data=b"both", arrived_at=DAY_LATE)
    assert ada(course).total == 2
    add_result(course, "ada", {}, exercise="quiz_coins", data=b"both", arrived_at=DAY_LATE)
    assert ada(course).total == 5


def test_each_exercise_has_its_own_weight_and_lateness(course):
    course = configure(course, LATE + 'quizzes = ["coins"]\nweights = { coins = 3 }')
    quiz = {part.id: 1 for part in course.blank("quiz_coins").parts}
    add_result(course, "ada", FULL, arrived_at=ON_TIME)
    assert (ada(course).total, ada(course).max_total) == (5, 5 + 3 * len(quiz))
    add_result(course, "ada", quiz, exercise="quiz_coins", arrived_at=DAY_LATE)
    assert ada(course).total == pytest.approx(5 + 2.7 * len(quiz))


def test_points_scale_the_total(course):
    add_result(course, "ada", TWO)
    scaled = ada(configure(course, "points = 100"))
    assert (scaled.total, scaled.max_total) == (40, 100)


@pytest.mark.parametrize("status", ["pending", "grader_error"])
def test_what_is_not_judged_is_never_a_zero_nor_passed_over(course, status):
    assert (ada(course).state, ada(course).total) == ("missing", None)
    add_result(course, "ada", TWO | {"coin_mean": status})
    add_result(course, "ada", TWO)
    assert (ada(course).state, ada(course).total) == (status, None)
    add_result(course, "ada", FULL)
    assert ada(course).total == 5


def test_stored_work_is_queued_until_it_is_graded(course):
    course.gradebook.store("ada", "first", [WorkFile("a", b"", ["coin"])], token="t", source="")
    assert (ada(course).state, ada(course).total) == ("queued", None)
