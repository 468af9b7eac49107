"""What 0.1.0 stored opens with the same totals and numbers. make_fixture.py wrote it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bayeslab.course.folder import Course
from bayeslab.course.scores import standings
from bayeslab.course.tokens import visitor_with
from bayeslab.keys.model import cases_in
from support_course import command, draw_as_another_numpy, write_tree


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """With the keys built once, since every copy has the same secret."""
    root = tmp_path_factory.mktemp("old")
    shutil.unpack_archive(Path(__file__).with_name("made_by_0_1_0.zip"), root / "old")
    shutil.copytree(root / "old", root / "opened")
    totals(Course(root / "opened/course"))
    shutil.copytree(root / "opened/course/private/cache", root / "keys")
    return root


@pytest.fixture
def old(unpacked, tmp_path):
    root = shutil.copytree(unpacked / "old", tmp_path / "old")
    shutil.copytree(unpacked / "keys", root / "course/private/cache", dirs_exist_ok=True)
    return root


def expected(old):
    return json.loads((old / "expected.json").read_text())


def totals(course):
    return {
        name: {s.student.id: [s.state, s.total, s.max_total] for s in standings(course, assignment)}
        for name, assignment in course.settings.assignments.items()
    }


def test_a_course_keeps_its_totals_numbers_links_and_every_row(old):
    course, was = Course(old / "course"), expected(old)
    assert totals(course) == was["totals"]
    for assignment in course.settings.assignments.values():
        keyring = course.keyring_for(assignment)
        for item in assignment.items:
            shown = keyring.practice(item).variants[keyring.variant_of("dee")]
            assert [shown.numbers, shown.prompts, shown.options] == was["shown"][item]
    assert visitor_with(course, was["token"]).student.id == "ada"
    with closing(sqlite3.connect(f"{course.db.path}.format-1")) as before:
        for (table,) in before.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            counted = f"SELECT count(*) FROM {table}"
            assert before.execute(counted).fetchone()[0] == course.db.value(counted), table


def test_new_rules_reach_old_grades_only_through_regrade(old):
    course = Course(old / "course")
    assert "0 new submissions (3 seen before) and graded 0" in command(
        course, "grade", "week1", old / "download"
    )
    preview = command(course, "regrade", "midterm", "--dry-run")
    assert preview.splitlines()[1].split()[:6] == ["ada", "Ada", "Quill", "10", "6.25", "-3.75"]
    assert totals(course) == expected(old)["totals"]
    command(course, "regrade", "week1", "--yes", "--jobs", "1")
    assert totals(course) == expected(old)["totals"]


def test_an_old_download_is_still_known_after_a_quiz_is_added(old):
    settings = old / "course/course.toml"
    settings.write_text(settings.read_text().replace('["coins"]', '["coins", "discrete_updating"]'))
    assert "0 new submissions" in command(
        Course(old / "course"), "grade", "week1", old / "download"
    )


def test_the_cases_in_an_old_cache_outlive_it(old, monkeypatch):
    Course(old / "course")
    shutil.rmtree(old / "course/private/cache")
    draw_as_another_numpy(monkeypatch)
    cases = cases_in(Course(old / "course").keyring.grading("coin"))["coin_update"]
    assert [case.seed for case in cases] == expected(old)["case_seeds"]


def test_an_old_handout_and_an_old_learners_folder_still_work(old, run):
    fetched = run("fetch", "--from", "week1.zip", "--student", "dee", "--dir", "new", cwd=old)
    assert fetched.returncode == 0, fetched.stderr
    for name, value in expected(old)["shown"]["coin"][0].items():
        assert f"{name} = {value}" in (old / "new/coin.py").read_text()
    checked = run("check", "coin", "--json", cwd=old / "learner")
    assert json.loads(checked.stdout)["results"][0]["score"] == 2, checked.stderr
    (old / "late").mkdir()
    shutil.copytree(old / "learner", old / "late/dee")
    graded = command(Course(old / "course"), "grade", "week1", old / "late", "--json")
    assert '{"student": "dee", "state": "graded", "total": 4' in graded


def test_a_report_from_before_the_upgrade_has_shown_its_verdicts(old):
    write_tree(old / "course/reports", {"week1/grades.csv": ""})
    course = Course(old / "course")
    assert course.db.rows("SELECT assignment, student FROM showings") == [("week1", None)]
