"""Sections, groups, slip days, parts' weights and the course grade."""

import itertools
import random
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from bayeslab.course.changes import changed_since
from bayeslab.course.course_grade import course_standing, course_table
from bayeslab.course.enrolment import update_roster
from bayeslab.course.intake import receive
from bayeslab.course.policy import terms_for
from bayeslab.course.records import Student
from bayeslab.course.staff import Staff, appoint, assistant
from bayeslab.errors import UserError
from bayeslab.handout.bundle import open_handout
from bayeslab.keys.solutions import solution_source
from support_course import (
    add_result,
    coin_code,
    command,
    configure,
    make_course,
    standing_of,
    write_tree,
)
from support_reports import rows_of

FULL = {"coin_update": 2, "coin_mean": 1, "coin_odds": 1, "coin_estimate": 1}
NOW = datetime(2020, 6, 1, tzinfo=UTC)


@pytest.fixture
def course(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack)
    update_roster(course.roster, "r.csv", b"id,section\nada,A\nbob,B\ncy,A\ncy,B\n")
    return course


def day(number):
    return datetime(2020, 2, 1, 12, tzinfo=UTC) + timedelta(number - 1)


def weeks(count, each="", tail=""):
    """`first`, then w2, w3 and so on, due on days 7, 14, 21..."""
    tables = [
        f'exercises = ["coin"]\ndue = "{day(7 * n).isoformat()}"\n'
        + (each[n - 1] if isinstance(each, list) else each)
        + f"\n[assignments.w{n + 1}]\n" * (n < count)
        for n in range(1, count + 1)
    ]
    return "".join(tables) + "\n" + tail


def test_a_section_has_its_own_dates_and_extensions_start_from_them(course):
    usual = 'due = "2020-02-03"\nclose = "2020-02-04"\nlate_percent_per_day = 10\n'
    course = configure(
        course, usual + 'sections.b = { due = "2020-02-05", release = "2020-02-02" }'
    )
    for student in ("ada", "bob", "cy"):
        add_result(course, student, FULL, arrived_at=day(5))
    assert [standing_of(course, student).total for student in ("ada", "bob", "cy")] == [4, 5, 5]
    terms = terms_for(course, course.assignment("first"), "bob")
    assert (terms.is_released(day(1)), terms.is_closed(day(6)), terms.is_closed(day(8))) == (
        False,
        False,
        True,
    )
    assert "2020-02-06 23:59" in command(course, "extend", "first", "bob", "--days", 1)
    with pytest.raises(UserError, match="no section on the roster called 'C'"):
        configure(course, 'sections.C.due = "2020-02-05"').assignment("first")


def test_an_assistant_marks_their_sections_and_no_more(course):
    appoint(course, "Tam", ["b"])
    tam = assistant(course, "Tam")
    assert [student.id for student in course.roster if tam.sees(student)] == ["bob", "cy"]
    assert [tam.may(action) for action in ("mark", "export", "policy")] == [True, False, False]
    assert Staff("Ida").may("export")
    with pytest.raises(UserError, match="Sections: A, B"):
        appoint(course, "Tam", ["C"])


def test_a_group_hands_in_once_on_one_set_of_numbers(course, tmp_path):
    table = write_tree(tmp_path, {"g.csv": "Teams\n\nID;Group\nADA;Team 1\nbob;team 1\ncy;\n"})
    assert "Team 1  ada, bob" in command(course, "groups", "first", table / "g.csv")
    command(course, "handout", "first")
    manifest, _ = open_handout((course.folder / "first.zip").read_bytes())
    variant = manifest.variant_of("ada")[0]
    assert variant == manifest.variant_of("bob@example.edu")[0]
    right = solution_source(course.library.item("coin"), course.keyring.grading("coin"), variant)
    course = configure(course, "max_attempts = 1")
    receive(course, course.assignment("first"), "bob", [("a.py", right.encode())], token="1")
    with pytest.raises(UserError, match="no attempts left"):
        receive(
            course, course.assignment("first"), "ada", [("a.py", right.encode() + b"#")], token="2"
        )
    stamp, _ = changed_since(course, "")
    command(course, "grade", "first")
    assert [standing_of(course, student).total for student in ("ada", "bob", "cy")] == [5, 5, None]
    stamp, changed = changed_since(course, stamp)
    assert (changed, changed_since(course, stamp)) == (["ada", "bob"], (stamp, []))
    assert "counts for: ada" in command(course, "groups", "first", "--clear", status=2)
    command(course, "groups", "first", "--clear", "--yes")
    assert [standing_of(course, student).total for student in ("ada", "bob")] == [None, 5]


def form_team(course, tmp_path):
    """Of Ada and Bob. Gives a right file without a header on Bob's own."""
    table = write_tree(tmp_path, {"g.csv": "id,group\nada,Team\nbob,Team\n"})
    command(course, "groups", "first", table / "g.csv")
    numbers = course.keyring.grading("coin").variants[course.keyring.variant_of("bob")].numbers
    estimate = (numbers["heads"] + 2) / (numbers["flips"] + 4)
    return f"{coin_code(4)}coin_estimate = {estimate}\n"


@pytest.mark.parametrize("route", ["folder", "server", "dissolved"])
def test_a_groups_file_without_a_header_may_be_on_a_members_numbers(course, tmp_path, route):
    (course.private / "secret").write_bytes(b"s" * 32)  # so that their answers differ
    code = form_team(course, tmp_path)
    if route == "folder":
        command(course, "grade", "first", write_tree(tmp_path / "work", {"ada/hw.py": code}))
    else:
        receive(course, course.assignment("first"), "ada", [("hw.py", code.encode())], token="1")
        if route == "dissolved":
            command(course, "groups", "first", "--clear", "--yes")
        command(course, "grade", "first")
    assert (standing_of(course).state, standing_of(course).earned) == ("pending", 4)
    command(course, "mark", "first", "ada", "coin_estimate", 1)
    assert standing_of(course).total == 5


def test_numbers_that_a_member_was_dealt_too_do_not_say_whose_file_it_is(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    grader, reference = pack / "graders/test_coin.py", pack / "reference/coin.py"
    own_data = """
def numbers(rng):
    return {"heads": 7, "flips": 10}
def own_files(rng):
    return {"offset.txt": str(rng.integers(1, 10**6))}
"""
    grader.write_text(grader.read_text() + own_data)
    answer = 'def coin_estimate():\n    return int(open("offset.txt").read())\n'
    reference.write_text(f"{reference.read_text()}\n{answer}")
    course = make_course(tmp_path, pack)
    (course.private / "secret").write_bytes(b"s" * 32)
    form_team(course, tmp_path)
    bobs = course.keyring.grading("coin").variants[course.keyring.variant_of("bob")]
    code = f"heads = 7\nflips = 10\n{coin_code(4)}coin_estimate = {int(bobs.files['offset.txt'])}"
    command(course, "grade", "first", write_tree(tmp_path / "work", {"ada/hw.py": code}))
    assert standing_of(course).state == "pending"


def test_each_assignment_has_fresh_numbers_unless_it_asks_for_the_same(course, tmp_path):
    both = 'exercises = ["coin"]\nquizzes = ["coins"]\n'
    course = configure(
        course,
        f'{both}[assignments.exam]\n{both}[assignments.redo]\n{both}same_numbers_as = "exam"',
    )

    def dealt(name, item):
        return course.keyring_for(course.assignment(name)).practice(item).variants

    for item in ("coin", "quiz_coins"):
        first, exam = dealt("first", item), dealt("exam", item)
        assert dealt("redo", item) == exam
        assert sum(first[index] == exam[index] for index in first) < 20
    keyring = course.keyring_for(course.assignment("exam"))
    right = solution_source(
        course.library.item("coin"), keyring.grading("coin"), keyring.variant_of("ada")
    )
    command(course, "grade", "exam", write_tree(tmp_path / "in", {"ada/a.py": right}))
    assert standing_of(course, assignment="exam").items[0].score == 5


def test_a_part_can_be_dropped_or_reweighted(course):
    add_result(course, "ada", {"coin_update": 2, "coin_mean": "pending"})
    course = configure(course, 'weights = { coin.coin_mean = 0, "coin.coin_update" = 3 }')
    assert (standing_of(course).total, standing_of(course).max_total) == (6, 8)
    with pytest.raises(UserError, match="Did you mean coin_mean"):
        configure(course, "weights = { coin.coin_man = 0 }").assignment("first")


def test_one_command_gives_the_class_a_flawed_part(course):
    add_result(course, "ada", {"coin_mean": 1, "coin_update": "grader_error"})
    command(course, "credit", "first", "coin_update", "-m", "It was unclear.")
    add_result(course, "bob", {"coin_update": 0})
    assert [standing_of(course, student).total for student in ("ada", "bob", "cy")] == [3, 2, None]
    assert "It was unclear." in standing_of(course).items[0].result.parts[0].message
    command(course, "credit", "first", "coin.coin_update", "--clear")
    assert standing_of(course, "bob").total == 0


def test_slip_days_are_spent_in_order_and_never_for_nothing(course):
    policy = "[policy]\nslip_days = 3\nlate_percent_per_day = 10"
    course = configure(course, weeks(4, ["", "slip_days = 0", "", ""], policy))
    add_result(course, "ada", FULL, assignment="w4", arrived_at=day(30))
    add_result(course, "ada", FULL, assignment="w3", arrived_at=day(20))
    add_result(
        course, "ada", FULL, assignment="w3", arrived_at=day(23)
    )  # no better, so not charged
    add_result(course, "ada", FULL, assignment="w2", arrived_at=day(15))
    add_result(course, "ada", FULL, arrived_at=day(9))
    found = course_standing(course, course.roster.get("ada"), NOW)
    assert [(line.total, line.slip_days) for line in found.lines] == [
        (5, 2),
        (4.5, 0),
        (5, 0),
        (4.5, 1),
    ]
    assert (found.percent, found.slip_days_left) == (95, 0)


def test_the_course_grade_weighs_drops_and_adds_extra_credit(course):
    each = ['category = "hw"'] * 3 + ['category = "exam"\nfeedback = "after_due"']
    each += ['category = "hw"\nextra_credit = true\npoints = 1', 'category = "bonus"']
    tables = "[categories]\nhw = { weight = 60, drop_lowest = 1 }\nexam = { weight = 40 }\n"
    course = configure(
        course, weeks(6, each, tables + "bonus = { weight = 5, extra_credit = true }")
    )
    two, three = {"coin_update": 2}, {"coin_update": 2, "coin_mean": 1}
    for name, points in {"first": FULL, "w2": two, "w4": three, "w5": FULL, "w6": two}.items():
        add_result(course, "ada", points, assignment=name, arrived_at=day(1))
    assert course_standing(course, course.roster.get("ada"), NOW).lines[2].counted is False
    add_result(course, "bob", FULL, assignment="w3")
    add_result(course, "bob", {"coin_update": "pending"})
    header, rows = course_table(course, NOW)
    ada, bob, cy = (dict(zip(header, row, strict=True)) for row in rows)
    assert (ada["course grade %"], ada["dropped"]) == (60 * (5 + 2 + 1) / 10 + 40 * 3 / 5 + 2, "w3")
    assert (bob["course grade %"], bob["waiting for"]) == (None, "first (pending)")
    assert cy["course grade %"] == 0
    early = course_standing(course, course.roster.get("ada"), day(8), as_student=True)
    assert "w4" not in [line.name for line in early.lines]
    assert early.percent == 100 * (5 + 1) / 5 + 2  # w3 is not due, so w2 is dropped


def test_nobody_gets_a_zero_while_work_is_anonymous(course):
    course.roster.save(Student("anonymous-1", enrolled=False, identity={"anonymous": {}}))
    add_result(course, "anonymous-1", FULL)
    assert [row[-2:] for row in course_table(course, NOW)[1]] == [[None, "first (queued)"]] * 3
    assert "1 of 1 student with a grade" in command(course, "grade", "first")


@pytest.mark.parametrize("seed", range(5))
def test_the_dropped_assignments_are_the_best_ones_to_drop(course, seed):
    rng = random.Random(seed)
    worth = [rng.choice([5, 10, 100]) for _ in range(5)]
    tail = '[policy]\ncategory = "hw"\n[categories.hw]\nweight = 1\ndrop_lowest = 2'
    course = configure(course, weeks(5, [f"points = {points}" for points in worth], tail))
    shares = [rng.random() for _ in worth]
    for name, share in zip(course.settings.assignments, shares, strict=True):
        add_result(course, "ada", {"coin_update": 2 * share}, assignment=name)
    best = max(
        sum(40 * shares[i] * worth[i] for i in kept) / sum(worth[i] for i in kept)
        for kept in itertools.combinations(range(5), 3)
    )
    found = course_standing(course, course.roster.get("ada"), NOW)
    assert found.percent == pytest.approx(best, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('category = "hw"', r"add \[categories.hw\]"),
        ("[categories.hw]\nweight = 1", "add category ="),
        ("slip_days = 2", r"Set the term's under \[policy\]"),
        ('same_numbers_as = "frist"', "Did you mean first"),
        ('sections.A = "2020-02-01"', "write its dates as a table"),
        ('allow_retries = "yes please"', "true or false"),
    ],
)
def test_a_mistake_in_these_settings_is_named(course, settings, message):
    with pytest.raises(UserError, match=message):
        configure(course, settings)


@pytest.mark.parametrize(
    ("weights", "late"),
    [
        ("", {"coin_update": 0}),
        ("weights = { coin.coin_update = 0 }", {"coin_update": 2}),
        ('quizzes = ["coins"]\nweights = { coin = 0 }', FULL),
    ],
)
def test_late_work_that_earns_nothing_leaves_the_slip_days_for_later(course, weights, late):
    policy = "[policy]\nslip_days = 2\nlate_percent_per_day = 10"
    course = configure(course, weeks(2, [weights, ""], policy))
    add_result(course, "ada", late, arrived_at=day(9))
    add_result(course, "ada", FULL, assignment="w2", arrived_at=day(16))
    assert standing_of(course).items[0].lateness.note == "2 days late"
    assert standing_of(course, assignment="w2").total == 5


@pytest.mark.parametrize("status", ["pending", "grader_error"])
def test_an_exercise_that_is_dropped_holds_up_no_total(course, status):
    course = configure(course, 'quizzes = ["coins"]\nweights = { coin = 0 }')
    add_result(course, "ada", {"coin_mean": status})
    add_result(course, "ada", {"next_flip": 1}, exercise="quiz_coins")
    assert standing_of(course).total == 1


def test_extra_credit_is_never_lost_to_where_it_is_set(course):
    each = ['category = "hw"', 'category = "bonus"\nextra_credit = true']
    tables = "[categories]\nhw = { weight = 100 }\nbonus = { weight = 5%s }"
    course = configure(course, weeks(2, each, tables % ", extra_credit = true"))
    add_result(course, "ada", FULL)
    add_result(course, "ada", {"coin_update": 2}, assignment="w2")
    assert course_standing(course, course.roster.get("ada"), NOW).percent == 102
    with pytest.raises(UserError, match="nothing to add to"):
        configure(course, weeks(2, each, tables % ""))


@pytest.mark.parametrize("key", ["release", "close"])
def test_missing_work_is_no_zero_before_its_only_date(course, key):
    course = configure(course, f'{key} = "2020-07-01"')
    add_result(course, "ada", FULL)
    bob = course.roster.get("bob")
    assert course_standing(course, bob, NOW).percent is None
    assert course_standing(course, bob, NOW + timedelta(60)).percent == 0


def test_a_time_that_is_given_later_goes_to_the_students_own_newest_work(course, tmp_path):
    course = configure(course, weeks(1, "late_percent_per_day = 10"))
    course.gradebook.set_groups("first", {"ada": "T", "bob": "T"})
    add_result(course, "ada", FULL)
    add_result(course, "bob", {"coin_update": 2})
    course.gradebook.store("ada", "first", [], token="only a PDF", source="folder")
    write_tree(tmp_path, {"t.csv": f"id,submitted_at\nada,{day(9)}\nbob,{day(6)}\n"})
    command(course, "grade", "first", "--times", tmp_path / "t.csv")
    assert standing_of(course, "bob").total == 4


@pytest.mark.parametrize("later", ["bob's section", "ada's extension"])
def test_erasing_a_member_leaves_the_group_its_due_time_and_numbers(course, later):
    section = f'\nsections.B.due = "{day(10).isoformat()}"' * (later == "bob's section")
    course = configure(course, weeks(1, "late_percent_per_day = 10" + section))
    course.gradebook.set_groups("first", {"ada": "T", "bob": "T"})
    if not section:
        command(course, "extend", "first", "ada", "--days", 3)
        command(course, "extend", "first", "bob", "--days", 1)
    work = add_result(course, "bob", FULL, arrived_at=day(10))
    command(course, "roster", "--erase", "bob", "--yes")
    assert standing_of(course).total == 5
    assert course.task(course.gradebook.work(work.id)).variant == course.keyring.variant_of("bob")


@pytest.mark.parametrize("roster", ["ada,B\nbob,A\ncy,A", "ada,B\nbob,\ncy,A"])
def test_a_change_of_section_reaches_only_work_that_is_not_yet_due(course, tmp_path, roster):
    later = '[assignments.w2]\nexercises = ["coin"]\ndue = 2900-01-01\nsections.B.due = 2900-01-05'
    past = f'late_percent_per_day = 10\nsections.B.due = "{day(10).isoformat()}"'
    course = configure(course, weeks(1, past, later))
    for student in ("ada", "bob"):
        add_result(course, student, FULL, arrived_at=day(10))
    write_tree(tmp_path, {"r.csv": f"id,section\n{roster}\n"})
    assert "ada  from A to B, and keeps the old dates of first\n" in command(
        course, "roster", tmp_path / "r.csv"
    )
    assert [standing_of(course, student).total for student in ("ada", "bob")] == [3.5, 5]
    assert (
        terms_for(course, course.assignment("w2"), "ada").due
        > terms_for(course, course.assignment("w2"), "bob").due
    )
    command(course, "roster", "--backdate", "ada")
    assert [standing_of(course, student).total for student in ("ada", "bob")] == [5, 5]


@pytest.mark.parametrize("settings_first", [True, False])
def test_a_section_that_is_renamed_keeps_its_dates(course, tmp_path, settings_first):
    def named(section):
        dates = f'late_percent_per_day = 10\nsections.{section}.due = "{day(10).isoformat()}"'
        return configure(course, weeks(1, dates))

    add_result(course, "bob", FULL, arrived_at=day(10))
    write_tree(tmp_path, {"r.csv": "id,section\nada,A\nbob,Lab\ncy,A\n"})
    command(named("Lab" if settings_first else "B"), "roster", tmp_path / "r.csv")
    assert standing_of(named("Lab"), "bob").total == 5


def test_slip_days_stay_spent_on_a_dropped_assignment_unless_it_is_extended(course):
    policy = '[policy]\nslip_days = 2\nlate_percent_per_day = 10\ncategory = "hw"\n'
    course = configure(
        course, weeks(2, "", policy + "[categories.hw]\nweight = 1\ndrop_lowest = 1")
    )
    add_result(course, "ada", {"coin_update": 2}, arrived_at=day(9))
    add_result(course, "ada", FULL, assignment="w2", arrived_at=day(16))
    assert course_standing(course, course.roster.get("ada"), NOW).percent == 80
    command(course, "extend", "first", "ada", "--days", 3)
    assert course_standing(course, course.roster.get("ada"), NOW).percent == 100


def test_no_slip_day_is_spent_in_a_category_that_does_not_count(course):
    policy = "[policy]\nslip_days = 2\nlate_percent_per_day = 10\n"
    tables = "[categories]\npractice = { weight = 0 }\nhw = { weight = 1 }"
    each = ['category = "practice"', 'category = "hw"']
    course = configure(course, weeks(2, each, policy + tables))
    add_result(course, "ada", FULL, arrived_at=day(9))
    add_result(course, "ada", FULL, assignment="w2", arrived_at=day(16))
    command(course, "export", "--course")
    header, ada, *_ = rows_of((course.folder / "reports/course-grades.csv").read_bytes())
    assert float(ada[header.index("course grade %")]) == 100
    assert [standing_of(course, assignment=name).total for name in ("first", "w2")] == [4, 5]
