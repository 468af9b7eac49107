"""The instructor's commands, run for real."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import pytest

from bayeslab.course.folder import Course
from bayeslab.course.scores import standings
from bayeslab.keys.solutions import solution_source
from bayeslab.work import read_work
from support_course import coin_code, command, configure, make_course, write_tree

KILLS = int(os.environ.get("BAYESLAB_KILLS", "3"))


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, shutil.copytree(coin_pack, tmp_path / "pack"))


@pytest.fixture
def say(run, course):
    def say(*args, **options):
        done = run("-C", course.folder, *args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return say


def totals(course):
    course = Course(course.folder)
    return {
        one.student.id: one.state if one.total is None else one.total
        for one in standings(course, course.assignment("first"))
    }


def right_work(course, student):
    variant = course.keyring.variant_of(student)
    return solution_source(course.library.item("coin"), course.keyring.grading("coin"), variant)


def edit_grader(course, old, new):
    path = course.settings.packs[0] / "graders/test_coin.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def start_grading(course, *args):
    command = [sys.executable, "-m", "bayeslab", "-C", course.folder, "grade", "first", *args]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)


def test_grade_reports_everything_and_a_second_run_judges_nothing(course, say, tmp_path):
    files = {
        "ada/coin.py": right_work(course, "ada"),
        "bob/hw.py": coin_code(2).replace("\n", "\r\n").encode("utf-16"),
        "bob/\x1b[2Jessay.pdf": "%PDF\0",
        "zed/hw.py": coin_code(4),
    }
    folder = write_tree(tmp_path / "in", files)
    found = json.loads(say("grade", "first", folder, "--json", "--jobs", "1"))
    scores = [(r["student"], r["exercise"], r["score"], r["max_score"]) for r in found["results"]]
    assert scores == [("ada", "coin", 5, 5), ("bob", "coin", 2, 5)]
    assert found["missing"] == ["cy"]
    assert [group["label"] for group in found["unmatched"]] == ["zed"]

    again = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bayeslab", "grade", "first", folder],
        cwd=course.private,
        capture_output=True,
        text=True,
    )
    assert "0 new submissions (2 seen before) and graded 0" in again.stdout
    assert "bob: ?[2Jessay.pdf: It is not a Python script" in again.stdout
    assert "No work (1)\n  cy" in again.stdout
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "bayeslab.course.batch" in imported
    assert not imported & {"numpy", "pytest", "bayeslab.judge.pool"}


def test_a_resubmission_with_a_suffix_follows_the_stated_rule(course, say, tmp_path):
    files = {"quillada_401_7_hw1.py": coin_code(4), "quillada_401_8_hw1-1.py": coin_code(3)}
    assert "of which the best counts" in say("grade", "first", write_tree(tmp_path / "in", files))
    assert totals(course)["ada"] == 4
    assert totals(configure(course, 'attempt = "last"'))["ada"] == 3


def test_regrade_uses_the_edited_test_lists_changes_and_keeps_marks(course, say, run, tmp_path):
    nearly = coin_code(3).replace("/ (a + b + n)", "/ (a + b + n) * 1.001")
    say(
        "grade",
        "first",
        write_tree(tmp_path / "in", {"ada/a.py": nearly, "bob/b.py": coin_code(2)}),
    )
    assert "Total: 2.5 of 5" in say("mark", "first", "Bob Marsh", "coin_odds", "0.5", "-m", "close")
    assert "WRONG  coin_mean(" in say("replay", "first", "ada", "coin_mean")
    edit_grader(course, "assert_close(got, want)", "assert_close(got, want, rel=0.002)")
    assert "Changed since grading: coin" in say("grade", "first")
    assert "Changed since grading: coin" in run("report", "first", cwd=course.folder).stderr

    preview = say("regrade", "first")
    assert preview.splitlines()[1].split() == ["ada", "Ada", "Quill", "2", "3", "+1", "coin_mean"]
    assert totals(course) == {"ada": 2, "bob": 2.5, "cy": "missing"}
    say("regrade", "first", input="y\n")
    assert totals(course) == {"ada": 3, "bob": 2.5, "cy": "missing"}
    assert "close" in say("mark", "first", "bob")


def test_a_broken_grader_gives_no_zero_and_is_tried_again(course, say, tmp_path):
    edit_grader(course, "def ordinary(rng):", "def ordinary(rng)")
    folder = write_tree(tmp_path / "in", {"ada/a.py": coin_code(4)})
    output = command(course, "grade", "first", folder, status=1)
    assert "The grader of coin failed" in output
    assert totals(course)["ada"] == "grader_error"
    edit_grader(course, "def ordinary(rng)", "def ordinary(rng):")
    say("grade", "first")
    assert totals(course)["ada"] == 4


def test_work_on_other_numbers_is_held_until_it_is_accepted(course, say, tmp_path):
    variant_of = course.keyring.variant_of
    other = next(name for name in "uvwxyz" if variant_of(name) != variant_of("ada"))
    folder = write_tree(tmp_path / "in", {"ada/a.py": right_work(course, other)})
    assert "--accept-numbers" in say("grade", "first", folder)
    assert totals(course)["ada"] == "pending"
    say("regrade", "first", "ada", "--accept-numbers", "--yes")
    assert totals(course)["ada"] == 5
    say("grade", "first", write_tree(folder, {"ada/notes.txt": "the same work, sent again"}))
    assert all(work.result.settled for work in course.gradebook.work_of("first", "ada"))


def test_a_handout_gives_each_student_the_same_numbers_every_time(course, say, run, tmp_path):
    say("handout", "first", "--out", tmp_path / "first.zip")
    with zipfile.ZipFile(tmp_path / "first.zip") as handout:
        assert not any(course.secret in handout.read(name) for name in handout.namelist())
    variant_of = course.keyring.variant_of
    other = next(name for name in "uvwxyz" if variant_of(name) != variant_of("ada"))

    def variant(student, folder):
        done = run(
            "fetch", "--from", "first.zip", "--student", student, "--dir", folder, cwd=tmp_path
        )
        assert done.returncode == 0, done.stderr
        work = read_work("coin.py", (tmp_path / folder / "coin.py").read_bytes())
        return work.headers["coin"].variant

    assert variant("ada", "a") == variant("ADA@example.edu", "b") == variant_of("ada")
    assert variant(other, "c") == variant_of(other)


def test_extend_goes_by_the_wall_clock(course, say, run):
    configure(course, 'due = "2027-03-13 17:00"')
    assert "2027-03-15 17:00 EDT" in say("extend", "first", "ada", "--days", "2", "-m", "flu")
    assert "2027-03-20 23:59 EDT" in say("extend", "first", "bob", "2027-03-20")
    assert "flu" in say("extend", "first")
    refused = run("-C", course.folder, "extend", "first", "zed", "2027-03-20")
    assert (refused.returncode, "Nobody on the roster" in refused.stderr) == (2, True)


def big_class(size):
    return {f"s{number:04}": (0, 2, 3, 4)[number % 4] for number in range(size)}


def hand_in(folder, scores):
    return write_tree(folder, {f"{who}/a.py": coin_code(score, who) for who, score in scores})


def rows(course, table):
    return course.db.value(f"SELECT count(*) FROM {table}")


def assert_graded_once(course, expected):
    assert totals(course) == expected
    assert {rows(course, table) for table in ("submissions", "work", "verdicts")} == {len(expected)}
    assert course.db.value("PRAGMA integrity_check") == "ok"


def test_two_graders_at_once_share_one_gradebook(tmp_path, coin_pack):
    expected = big_class(20)
    course = make_course(tmp_path, coin_pack, students=expected)
    folder = hand_in(tmp_path / "in", expected.items())
    graders = [start_grading(course, folder, "--jobs", "1") for _ in range(2)]
    assert [grader.wait() for grader in graders] == [0, 0]
    assert_graded_once(course, expected)


def test_killing_grade_loses_and_doubles_nothing(tmp_path, coin_pack):
    """Set BAYESLAB_KILLS for a longer run."""
    expected, rng = big_class(30 * KILLS), random.Random(5)
    course = make_course(tmp_path, coin_pack, students=expected)
    for kill in range(KILLS):
        # More work arrives each time, so that every run has some to store and some to grade.
        folder = hand_in(tmp_path / "in", list(expected.items())[kill::KILLS])
        kept, grader = rows(course, "verdicts"), start_grading(course, folder)
        while kill % 3 == 2 and grader.poll() is None and rows(course, "verdicts") == kept:
            time.sleep(0.01)
        time.sleep(rng.uniform(0, (0.4, 1.2, 0.1)[kill % 3]))
        with suppress(ProcessLookupError):
            os.killpg(grader.pid, signal.SIGKILL)
        grader.wait()
        assert rows(course, "verdicts") >= kept
    assert start_grading(course, folder).wait() == 0
    assert_graded_once(course, expected)
