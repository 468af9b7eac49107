"""Marks in a gradebook of format 1."""

import sqlite3
from contextlib import closing

import msgspec
import pytest

from bayeslab.course.folder import Course
from bayeslab.course.schema import FIRST
from bayeslab.results import ExerciseResult, PartResult
from support_course import add_result, standing_of
from support_marking import totals

WHEN = "2027-01-01T00:00:00Z"
# The grader's points for each attempt, and the mark that was given after the first.
STUDENTS = {"ada": ([2], 0), "bob": ([2, 2], 0), "cy": ([0], 1), "dee": ([0, 0.5], 1)}


@pytest.fixture
def old(course):
    course.db.connection.close()
    for file in course.private.glob("gradebook.sqlite*"):
        file.unlink()
    with closing(sqlite3.connect(course.private / "gradebook.sqlite")) as db, db:
        db.executescript(f"{FIRST}; PRAGMA user_version = 1")
        for student, (attempts, given) in STUDENTS.items():
            db.execute("INSERT INTO students VALUES (?, '', '', 1, '[]', '{}')", [student])
            ids = [stored(db, student, f"{student}{n}", got) for n, got in enumerate(attempts)]
            db.execute(
                "INSERT INTO marks VALUES (NULL, ?, 'first', 'essay', 'double', ?, '', 'me',"
                " ?, ?, ?, NULL)",
                [student, given, WHEN, ids[0], f"{student}0"],
            )
    return Course(course.folder)


def stored(db, student, digest, points):
    parts = [
        PartResult("double", "passed" if points == 2 else "failed", points, 2),
        PartResult("why", "not_attempted", 0, 4),
    ]
    db.execute("INSERT INTO files VALUES (?, '')", [digest])
    number = db.execute(
        "INSERT INTO submissions VALUES"
        " (NULL, ?, 'first', ?, 'folder', ?, NULL, NULL, NULL, '', '[]', '')",
        [student, digest, WHEN],
    ).lastrowid
    db.execute(
        "INSERT INTO work VALUES (?, ?, 'essay', 'a.py', ?, 0, NULL)", [number, number, digest]
    )
    result = msgspec.json.encode(ExerciseResult("essay", "An essay", "old", parts))
    db.execute("INSERT INTO verdicts VALUES (?, 'old', 0, ?)", [number, result])
    return number


def test_totals_stay_as_they_were_even_where_new_work_had_set_a_mark_aside(old):
    assert totals(old) == {"ada": 0, "bob": 2, "cy": 1, "dee": 1}
    assert standing_of(old, "bob").items[0].overtaken


def test_marks_that_were_in_force_follow_the_present_rule(old):
    for student in ("ada", "cy"):
        add_result(old, student, {"double": 2}, exercise="essay")
    assert (totals(old)["ada"], totals(old)["cy"]) == (0, 2)
