"""The autograder zip, unpacked and run by this Python. test_installs.py runs its scripts."""

import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from bayeslab.course.corrections import extend
from bayeslab.course.folder import Course
from bayeslab.keys.solutions import solution_source
from bayeslab.reports.gradescope.bundle import autograder_zip
from bayeslab.reports.gradescope.running import grade, prepare
from support_course import coin_code, configure, make_course
from support_reports import submit_to_gradescope

POLICY = 'due = "2027-03-01"\nlate_percent_per_day = 10\npoints = 50\nweights = {coin = 2}'


@pytest.fixture
def course(tmp_path, coin_pack):
    return configure(make_course(tmp_path, coin_pack), POLICY)


def unpacked(course, root):
    data = autograder_zip(course, course.assignment("first"))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    (root / "results").mkdir()
    prepare(root)
    return root


def graded(root, emails, files, time="2027-03-01T12:00:00-08:00"):
    submit_to_gradescope(root, emails, files, time)
    grade(root)
    return json.loads((root / "results" / "results.json").read_text())


def solution_of(course, student):
    variant = course.keyring.variant_of(student)
    return solution_source(course.library.item("coin"), course.keyring.grading("coin"), variant)


def test_the_courses_numbers_policy_and_extensions_apply(course, tmp_path):
    first, until = course.assignment("first"), datetime(2027, 3, 9, tzinfo=UTC)
    extend(course, first, course.roster.get("bob"), until, comment="in hospital", author="me")
    root = unpacked(course, tmp_path / "autograder")
    copy = Course(root / "source" / "course")
    assert copy.assignment("first") == first
    assert b"hospital" not in b"".join(p.read_bytes() for p in copy.private.glob("gradebook*"))

    late = "2027-03-01T21:30:00.5-08:00"
    ada = graded(root, ["ADA@example.edu"], {"a/coin.py": solution_of(course, "ada")}, late)
    assert ada["score"] == 45 and "1 day late" in ada["output"]
    assert [test["status"] for test in ada["tests"]] == ["passed"] * 4
    group = ["cy@example.edu", "bob@example.edu"]
    if course.keyring.variant_of("cy") == course.keyring.variant_of("bob"):
        group.pop(0)
    assert graded(root, group, {"coin.py": solution_of(course, "bob")}, late)["score"] == 50


def test_an_unusable_file_is_explained_as_text(course, tmp_path):
    root = unpacked(course, tmp_path / "autograder")
    results = graded(root, ["ada@example.edu"], {"<b>.pdf": b"%PDF\0"})
    assert results["score"] == 0 and results["output_format"] == "text"
    assert "<b>.pdf was not used" in results["output"]


def test_a_grader_error_gives_no_score(course, tmp_path):
    root = unpacked(course, tmp_path / "autograder")
    (root / "source/course/packs/0/graders/test_coin.py").write_text("broken(")
    results = graded(root, ["ada@example.edu"], {"coin.py": coin_code(4)})
    assert "score" not in results and not any("score" in test for test in results["tests"])
