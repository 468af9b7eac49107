import re
from datetime import UTC, datetime

import numpy as np
import pytest
from scipy import stats

from bayeslab.course.overrides import mark
from bayeslab.course.records import Student
from bayeslab.course.scores import standing, standings
from bayeslab.errors import UserError
from bayeslab.reports.class_report import write_report
from bayeslab.reports.feedback import feedback_page
from bayeslab.reports.insight import Insight
from bayeslab.reports.pages import page_name
from bayeslab.reports.spreadsheets import parts_csv
from bayeslab.results import Example, Location, PartResult
from support_course import add_result, configure, make_course
from support_reports import rows_of

FULL = {"coin_update": 2, "coin_mean": 1, "coin_odds": 1, "coin_estimate": 1}
SLIP = PartResult("coin_update", "failed", 0, 2, "flips_for_tails", "Count only the tails.")


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def page_of(course, student):
    result = standing(course, course.assignment("first"), course.roster.get(student))
    return feedback_page(course, result)


def test_report_writes_the_table_the_csv_and_every_page(course, run):
    add_result(course, "ada", FULL)
    add_result(course, "bob", FULL | {"coin_odds": "grader_error"})
    done = run("report", cwd=course.folder)
    assert re.search(r"ada +Ada Quill +5 +5", done.stdout), done.stderr
    assert re.search(r"bob +Bob Marsh +- +- +grader error", done.stdout)
    folder = course.folder / "reports" / "first"
    assert [(row[0], row[3], row[4]) for row in rows_of((folder / "grades.csv").read_bytes())] == [
        ("id", "state", "total"),
        ("ada", "graded", "5"),
        ("bob", "grader_error", ""),
        ("cy", "missing", ""),
    ]
    links = set(re.findall(r'href="(.*?)"', (folder / "index.html").read_text("utf-8")))
    assert {folder / link for link in links} == set((folder / "feedback").iterdir())
    assert "not your fault" in (folder / "feedback" / "bob.html").read_text("utf-8")
    assert (course.folder / "reports" / ".gitignore").read_text() == "*\n"


def test_a_class_with_no_work_has_a_report(course, tmp_path):
    write_report(course, course.assignment("first"), tmp_path / "out", True)
    assert "No work has been graded yet" in (tmp_path / "out" / "index.html").read_text("utf-8")


def test_a_report_does_not_overwrite_other_files(course, tmp_path):
    (tmp_path / "grades.csv").write_text("mine")
    with pytest.raises(UserError, match="not from an earlier report"):
        write_report(course, course.assignment("first"), tmp_path, True)
    assert (tmp_path / "grades.csv").read_text() == "mine"


def test_feedback_shows_marks_and_penalties(course):
    course = configure(course, 'due = "2027-03-01"\nlate_percent_per_day = 10')
    add_result(
        course, "ada", {"coin_update": SLIP}, arrived_at=datetime(2027, 3, 3, 12, tzinfo=UTC)
    )
    first, ada = course.assignment("first"), course.roster.get("ada")
    mark(course, first, ada, "coin_mean", 1, comment="Fair enough", author="me")
    page = page_of(course, "ada")
    for text in ("0.8 / 5", "2 days late", "Count only the tails.", "Fair enough", "07:00 EST"):
        assert text in page


def test_students_text_stays_text(course, tmp_path, run):
    tag = "<img src=x onerror=alert(1)>"
    course.roster.save(Student("bob", f"=1+1 [bold]\x1b[2J{tag}"))
    details = {"example": Example(tag, tag, tag, tag), "location": Location("line 1", tag)}
    part = PartResult("coin_update", "failed", 0, 2, "odd", tag, answer=tag, **details)
    add_result(course, "bob", {"coin_update": part})
    done = run("report", "--out", str(tmp_path / "out"), cwd=course.folder)
    assert "[bold]" in done.stdout and "\x1b" not in done.stdout
    for name in ("index.html", "feedback/bob.html"):
        page = (tmp_path / "out" / name).read_text("utf-8")
        assert "<img" not in page and "&lt;img" in page
    assert rows_of((tmp_path / "out" / "grades.csv").read_bytes())[2][1].startswith("'=1+1")


def test_page_names_are_distinct_and_stay_in_their_folder():
    ids = ["ada", "a/b", "a:b", "../up", "con", "NUL.x", "zoë", "zoe", "x" * 120, "007"]
    names = [page_name(student) for student in ids]
    assert len({name.casefold() for name in names}) == len(ids)
    assert all(re.fullmatch(r"[\w-]{1,90}\.html", name) for name in names)
    assert "con.html" not in names and "007.html" in names


def test_parts_csv_leaves_unjudged_points_empty(course):
    add_result(course, "ada", {"coin_update": SLIP, "coin_estimate": "pending"})
    rows = rows_of(parts_csv(standings(course, course.assignment("first"))))
    assert rows[1][3:] == ["coin_update", "failed", "0", "2", "flips_for_tails"]
    assert rows[4][3:] == ["coin_estimate", "pending", "", "1", ""]
    assert rows[5] == ["bob", "Bob Marsh", "coin", "", "missing", "", "5", ""]


def test_class_statistics(tmp_path, coin_pack):
    students = [f"s{number:02}" for number in range(15)]
    course = make_course(tmp_path, coin_pack, students=students)
    carried = PartResult("coin_mean", "passed", 1, 1, "flips_for_tails", carried_from="coin_update")
    work = (
        [FULL] * 4
        + [FULL | {"coin_odds": 0}] * 3
        + [{"coin_update": SLIP, "coin_mean": carried}] * 5
    )
    work += [FULL | {"coin_update": "grader_error"}, {}]
    for student, points in zip(students, work, strict=False):
        add_result(course, student, points)

    insight = Insight(standings(course, course.assignment("first")))
    [[update, mean, odds, _]] = insight.exercises
    assert (update.right, update.count) == (7, 12)  # neither the grader's error nor the bare stub
    assert update.interval == pytest.approx(stats.beta(7.5, 5.5).interval(0.95))
    rest = [1] * 4 + [2 / 3] * 3 + [1 / 3] * 5
    assert update.discrimination == pytest.approx(np.corrcoef([1] * 7 + [0] * 5, rest)[0, 1])
    assert mean.discrimination is None and mean.interval[1] == 1
    assert insight.reteach[0] is odds and mean not in insight.reteach
    [mistake] = insight.mistakes
    assert [student.id for student in mistake.students] == students[7:12]
    assert insight.histogram == [1, 0, 5, 0, 0, 0, 0, 0, 3, 4]
    assert [row.student.id for row in insight.struggling] == ["s13", *students[7:12]]
    assert [row.student.id for row in insight.unsettled + insight.missing] == ["s12", "s14"]
