import re
import shutil
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from bayeslab.commands import program
from bayeslab.course.create import create_course
from bayeslab.course.settings import read_settings
from bayeslab.errors import UserError
from bayeslab.resources import DATA
from support_course import make_course

ZONE = 'timezone = "America/New_York"\n'
HW = '[assignments.hw]\nexercises = ["coin"]\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "course.toml").write_bytes(text.encode(encoding))
    return read_settings(tmp_path)


@pytest.mark.parametrize(
    "due",
    [
        *('"2027-02-01 23:59"', "2027-02-01T23:59:00", "2027-02-01", '"2027-02-01"'),
        *('"Feb 1, 2027 11:59 PM"', "2027-02-01T23:59:00-05:00"),
    ],
)
def test_spellings_of_a_due_date(tmp_path, due):
    due = read(tmp_path, f"{ZONE}{HW}due = {due}").assignments["hw"].due
    assert due == datetime(2027, 2, 2, 4, 59, 59, 999999, UTC)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_windows_editors_save_them(tmp_path, encoding):
    text = f'title = "Inférence"\n{ZONE}{HW}'.replace("\n", "\r\n")
    assert read(tmp_path, text, encoding).title == "Inférence"


def test_an_assignment_overrides_the_course_policy(tmp_path):
    text = f'[policy]\nattempt = "last"\ngrace_minutes = 5\n{HW}grace_minutes = 9'
    hw = read(tmp_path, text).assignments["hw"]
    assert (hw.attempt, hw.grace_minutes) == ("last", 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HW + 'due = "2027-02-01 23:59"', "timezone: assignments.hw.due needs one"),
        ('timezone = "EST"', "timezone: 'EST' is not"),
        ('timezone = "America/NewYork"', "America/New_York"),
        (HW + "grace_minuts = 3", "assignments.hw.grace_minuts: .* grace_minutes"),
        (HW + ZONE, "assignments.hw.timezone: .* top of the file"),
        ("[policy]\nlate_percent_per_day = 150", "policy.late_percent_per_day: "),
        ('[policy]\nlate_percent_per_day = "10%"', "per_day: write a plain number"),
        ('packs = "mypack"', "packs: write a list in square brackets"),
        ("[policy]\ngrace_minutes = nan", "policy.grace_minutes: "),
        ('[policy]\nattempt = "first"', 'policy.attempt: write "best" or "last"'),
        (HW + "weights = { con = 2 }", "assignments.hw.weights: .* coin"),
        (HW + "weights = { coin = -1 }", "assignments.hw.weights"),
        (ZONE + HW + 'due = "02/03/2027 10:00"', "assignments.hw.due: .* more than one date"),
        (ZONE + HW + 'due = "2027-03-14 02:30"', "assignments.hw.due: the clocks change"),
        (ZONE + HW + 'due = "2027-11-07 01:30"', "assignments.hw.due: the clocks change"),
        (ZONE + HW + "due = 2027-02-02\nclose = 2027-02-01", "assignments.hw: due, close must"),
        (HW + 'feedback = "after_due"', "assignments.hw.due: "),
        ("[assignments.hw]", "assignments.hw.exercises: name at least one"),
        ('packs = ["nowhere"]', "packs: .* is not a folder"),
        ("title = “Bayes”", "not valid TOML: .*line 1"),
    ],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)


def test_an_unknown_exercise_is_reported_with_its_key(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack, 'exercises = ["coim"]')
    with pytest.raises(UserError, match=r"assignments\.first\.exercises: .* Did you mean coin"):
        course.assignment("first")


def test_the_settings_in_the_manual_work(tmp_path):
    manual = (DATA / "docs/instructors.md").read_text("utf-8")
    (tmp_path / "mypack").mkdir()
    week = read(tmp_path, re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]).assignments[
        "week1"
    ]
    assert (week.weight("log_grid"), week.late_percent_per_day) == (2, 10)


def test_every_commented_line_of_a_new_course_works(tmp_path):
    path = create_course(tmp_path).folder / "course.toml"
    assert list(read_settings(tmp_path).assignments) == ["foundations"]
    path.write_text(re.sub(r"(?m)^# (?=\w+ = |\[)", "", path.read_text()))
    foundations, *later = read_settings(tmp_path).assignments.values()
    assert foundations.due and foundations.points == 100 and foundations.max_attempts == 3
    assert later


def test_init_says_how_to_set_a_packs_own_exercises(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    (pack / "pack.toml").write_text('name = "mine"\n[assignments]\nweek1 = ["coin"]\n')
    said = CliRunner().invoke(program, ["init", str(tmp_path / "c"), "--pack", str(pack)]).output
    assert 'quizzes = ["coins"]' in said
    assert '"coin"' not in said
    assert "handout week1" in said
