"""Withdrawing, renaming, erasing and backing up, and totals that must wait."""

import io
import shutil
import threading
import zipfile

import click
import openpyxl
import pytest
from msgspec.structs import replace

from bayeslab.commands import program
from bayeslab.commands._graded import show_summary
from bayeslab.course.batch import take_in
from bayeslab.course.folder import Course
from bayeslab.course.intake import receive
from bayeslab.course.summary import summarise
from bayeslab.course.tokens import Holder, issue
from bayeslab.results import PartResult
from bayeslab.work import Header
from support_course import (
    add_result,
    coin_code,
    command,
    configure,
    make_course,
    standing_of,
    write_tree,
    zipped,
)


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def states(course, assignment="first"):
    return [standing_of(course, student, assignment).state for student in ("ada", "bob")]


def test_a_students_work_is_withdrawn_only_when_confirmed_and_can_be_restored(course):
    add_result(course, "ada", {"coin_mean": 1})
    better = add_result(course, "ada", {"coin_update": 2})
    assert "Nothing was changed" in command(course, "withdraw", "first", "ada")
    command(course, "withdraw", "first", "ada", "--submission", better.submission.id, input="y\n")
    assert standing_of(course).total == 1
    command(course, "withdraw", "first", "Ada Quill", "--yes")
    assert standing_of(course).state == "missing"
    command(course, "withdraw", "first", "ada", "--undo", "--yes")
    assert standing_of(course).total == 2


def test_a_whole_download_is_withdrawn_and_stays_so_when_it_is_graded_again(course, tmp_path):
    add_result(course, "bob", {"coin_mean": 1})
    folder = write_tree(tmp_path / "in", {"ada/a.py": coin_code(2), "bob/b.py": coin_code(4)})
    take_in(course, course.assignment("first"), [folder])
    assert str(folder) in command(course, "withdraw", "first")
    command(course, "withdraw", "first", "--download", folder, "--yes")
    assert "Withdrawn earlier" in command(course, "grade", "first", folder)
    assert states(course) == ["missing", "graded"]
    command(course, "withdraw", "first", "--download", 2, "--undo", "--yes")
    assert states(course) == ["queued", "queued"]


def test_a_renamed_assignment_is_reported_and_carried_over_with_its_numbers(course):
    course = configure(course, 'exercises = ["coin"]\n[assignments.hw]\nexercises = ["coin"]')
    draws = [course.draws.of(each) for each in course.settings.assignments.values()]
    add_result(course, "ada", {"coin_update": 2}, assignment="hw")
    command(course, "mark", "hw", "ada", "coin_mean", 1)
    course = configure(course, 'exercises = ["coin"]\n[assignments.week2]\nexercises = ["coin"]')
    assert "rename hw NEW_NAME" in command(course, "roster")
    assert course.draws.of(course.assignment("week2")) == draws[1] != draws[0]
    command(course, "rename", "hw", "week2")
    assert "rename" not in command(course, "roster")
    assert standing_of(course, assignment="week2").total == 3
    fetched = f"{Header('coin', 1, 'bob', 'hw').line()}\n{coin_code(2)}".encode()
    receive(course, course.assignment("week2"), "bob", [("a.py", fetched)], token="t")
    assert states(course, "week2") == ["graded", "queued"]


def everything_in(folder):
    for path in folder.rglob("*"):
        yield str(path.relative_to(folder)).encode()
        if path.is_file():
            yield path.read_bytes()
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    yield from map(archive.read, archive.namelist())


def test_erasing_leaves_no_trace_and_changes_no_other_grade(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack, students=("ada", "zyxwen", "cy"))
    own = coin_code(4, "zyxwen wrote this " * 2000)
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "note"], ["zyxwen", "late"], ["ada", "kept"]):
        book.active.append(row)
    book.save(saved)
    files = {"in/zyxwen/a.py": own, "in/ada/a.py": coin_code(2)}
    files |= {"download.zip": zipped(files), "notes.xlsx": saved.getvalue()}
    write_tree(course.folder, files | {"roster.csv": (tmp_path / "roster.csv").read_bytes()})
    command(course, "grade", "first", course.folder / "in")
    command(course, "mark", "first", "zyxwen", "coin_mean", 0, "-m", "zyxwen copied")
    issue(course, Holder("student", "zyxwen"))
    for words in (["handout"], ["report"], ["export"]):
        command(course, *words, "first")
    course.db.copy_to(course.private / "gradebook.sqlite.format-1")
    newest = course.db.value("SELECT max(id) FROM work")

    assert "Nothing was erased" in command(course, "roster", "--erase", "zyxwen")
    assert standing_of(course, "zyxwen").total == 3
    assert "still mention" not in command(course, "roster", "--erase", "Zyxwen", "--yes")
    assert not any(b"zyxwen" in data.lower() for data in everything_in(course.folder))
    assert standing_of(course).total == 2
    assert "ada" in (course.folder / "roster.csv").read_text()
    assert zipfile.ZipFile(course.folder / "download.zip").namelist() == ["in/ada/a.py"]
    assert openpyxl.load_workbook(course.folder / "notes.xlsx").active["B2"].value == "kept"
    assert add_result(course, "cy", {}).id > newest
    command(course, "export", "first")


def test_erasing_leaves_the_instructors_own_files_alone(tmp_path, coin_pack):
    write_tree(tmp_path, {"class.csv": "id,name\n1,Ada Quill\n2,Bob Marsh\n"})
    course = make_course(tmp_path, coin_pack, roster=tmp_path / "class.csv")
    add_result(course, "1", {}, data=coin_code(4).encode())
    own = {"solution.py": coin_code(4), "data.csv": "id,y\n1,5\n2,7\n", "notes/1.txt": "Week 1"}
    write_tree(course.folder, own | {"in/1/a.py": coin_code(4)})
    command(course, "roster", "--erase", "1", "--yes")
    assert {name: (course.folder / name).read_text() for name in own} == own
    assert not (course.folder / "in").exists()


def test_a_group_keeps_its_grade_when_the_sender_is_erased(course):
    course.gradebook.set_groups("first", {"ada": "one", "bob": "one"})
    add_result(course, "bob", {"coin_update": 2}, data=b"# by Bob Marsh")
    command(course, "mark", "first", "bob", "coin_mean", 1)
    assert "counts for a classmate" in command(course, "roster", "--erase", "bob", "--yes")
    assert standing_of(course).total == 3


def test_a_backup_of_a_live_course_restores_it(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack)
    shutil.copytree(coin_pack, course.folder / "pack")
    (course.folder / "course.toml").write_text(
        'packs = ["pack"]\n[assignments.first]\nexercises = ["coin"]'
    )
    course = Course(course.folder)
    add_result(course, "ada", {"coin_update": 2})
    key, done = course.keyring.grading("coin"), threading.Event()

    def keep_writing():
        while not done.is_set():
            add_result(course, "bob", {"coin_mean": 1})

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        command(course, "backup", tmp_path / "copy")
    finally:
        done.set()
        writer.join()
    assert "exists" in command(course, "backup", tmp_path / "copy", status=2)
    assert not (tmp_path / "copy").stat().st_mode & 0o077
    shutil.rmtree(course.folder)
    restored = Course((tmp_path / "copy").rename(tmp_path / "restored"))
    assert (restored.id, standing_of(restored).total) == (course.id, 2)
    assert restored.keyring.grading("coin").parts == key.parts


def test_new_points_leave_no_total_until_the_work_is_judged_again(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    course, grader = make_course(tmp_path, pack), pack / "graders/test_coin.py"
    add_result(course, "ada", {"coin_update": 2}, data=coin_code(2).encode())
    grader.write_text(grader.read_text() + "# only a comment\n")
    assert standing_of(Course(course.folder)).total == 2
    grader.write_text(grader.read_text().replace("points=2", "points=10"))
    course = Course(course.folder)
    found = standing_of(course)
    assert (found.state, found.total, found.max_total, found.earned) == ("outdated", None, 13, 0)
    assert "regrade first" in command(course, "grade", "first")
    preview = command(course, "regrade", "first", "--yes")
    assert "coin.coin_update is now out of 10, not 2." in preview
    assert "outdated  10" in preview
    assert standing_of(course).total == 10


def test_a_missing_library_leaves_no_total_until_it_is_there_or_accepted(course, tmp_path):
    needs = "import absent_library\ndef coin_update(k, n, a, b):\n    return absent_library.f()\n"
    output = command(course, "grade", "first", write_tree(tmp_path / "in", {"ada/a.py": needs}))
    assert "pip install absent_library" in output
    assert "a student's own file" in output and "only names that you know" in output
    # As if json had been installed since this was judged.
    work = add_result(course, "bob", {"coin_update": "error"}, data=coin_code(2).encode())
    course.gradebook.record([(work.id, replace(work.result, missing_libraries=["json"]))])
    assert states(course) == ["needs_libraries"] * 2
    assert "graded 1 exercise" in command(course, "grade", "first")
    assert [standing_of(course, student).total for student in ("ada", "bob")] == [None, 2]
    command(course, "grade", "first", "--accept-missing-libraries")
    assert standing_of(course).total == 0


@pytest.mark.parametrize("points", [0, 1.5])
def test_a_mark_is_withdrawn_and_restored_with_the_file_that_it_was_made_on(course, points):
    add_result(course, "ada", {"coin_update": 1})
    mistaken = add_result(course, "ada", {"coin_update": 0, "coin_mean": 1, "coin_odds": 1})
    command(course, "mark", "first", "ada", "coin_update", points)
    number = mistaken.submission.id
    refusal = command(course, "withdraw", "first", "ada", "--submission", 99, status=2)
    assert f"submissions 1, {number}." in refusal
    command(course, "withdraw", "first", "ada", "--submission", number, "--yes")
    assert standing_of(course).total == 1
    command(course, "withdraw", "first", "ada", "--yes")
    assert standing_of(course).state == "missing"
    command(course, "withdraw", "first", "ada", "--undo", "--yes")
    assert standing_of(course).total == 2 + points


def test_a_download_that_was_read_before_a_rename_or_a_new_quiz_is_asked_for(course, tmp_path):
    add_result(course, "ada", {"coin_update": 2}, assignment="hw")
    fetched = f"{Header('coin', 1, 'bob', 'hw').line()}\n{coin_code(2)}"
    folder = write_tree(tmp_path / "in", {"bob/a.py": fetched, "bob/q.py": "next_flip = 0.5"})
    assert "To count them" not in command(course, "grade", "first", folder)
    assert f"grade first {folder}" in command(course, "rename", "hw", "first")
    assert standing_of(course, "bob").state == "unread"
    assert "To count them" not in command(course, "grade", "first", folder)
    assert standing_of(course, "bob").total == 2
    course = configure(course, 'quizzes = ["coins"]')
    assert f"grade first {folder}" in command(course, "grade", "first")
    assert "To count them" not in command(course, "grade", "first", folder)


def test_an_added_exercise_leaves_no_total_until_it_has_been_looked_for(course, tmp_path):
    course = configure(course, 'exercises = []\nquizzes = ["coins"]')
    quiz = f"{course.blank('quiz_coins').parts[0].id} = 0.123\n"
    files = {"ada/both.py": quiz + coin_code(2), "bob/q.py": quiz, "bob/c.py": coin_code(3)}
    folder = write_tree(tmp_path / "in", files | {"cy/c.py": coin_code(4)})
    command(course, "grade", "first", folder)
    course = configure(course, 'quizzes = ["coins"]')

    def totals():
        return [standing_of(course, student).total for student in ("ada", "bob", "cy")]

    assert totals() == [None] * 3 and standing_of(course, "cy").state == "unread"
    assert f"grade first {folder}" in command(course, "export", "first")
    command(course, "grade", "first")
    assert totals() == [2, None, None]  # only her file was stored
    command(course, "grade", "first", folder)
    assert totals() == [2, 3, 4]


def test_an_added_exercise_is_found_in_uploads_and_a_lost_download_is_done_without(
    course, tmp_path
):
    course = configure(course, 'exercises = []\nquizzes = ["coins"]')
    quiz = f"{course.blank('quiz_coins').parts[0].id} = 0.123\n"
    both = [("a.py", f"from mine import *\n{quiz}".encode()), ("mine.py", coin_code(2).encode())]
    receive(course, course.assignment("first"), "ada", [*both, ("b.txt", b"Hello")], token="1")
    folder = write_tree(tmp_path / "in", {"bob/q.py": quiz, "bob/c.py": coin_code(3)})
    command(course, "grade", "first", folder)
    course = configure(course, 'quizzes = ["coins"]')
    assert states(course) == ["unread"] * 2
    assert "--skip-unused" in command(course, "grade", "first")
    assert (standing_of(course).total, standing_of(course, "bob").total) == (2, None)
    command(course, "grade", "first", "--skip-unused")
    assert standing_of(course, "bob").total == 0


def test_each_cause_of_a_grader_error_is_shown_once(course, capsys):
    for student, line in (("ada", 7), ("bob", 7), ("cy", 9)):
        cause = f"Not your fault. (TypeError in coin.py, line {line})"
        add_result(
            course,
            student,
            {"coin_mean": PartResult("coin_mean", "grader_error", 0, 1, message=cause)},
        )
    assignment = course.assignment("first")
    with click.Context(program):
        show_summary(course, assignment, summarise(course, assignment), err=False)
    said = capsys.readouterr().out
    assert [said.count(f"(TypeError in coin.py, line {n})") for n in (7, 9)] == [1, 1]
    assert "replay first ada coin_mean" in said and "replay first cy coin_mean" in said


def test_regrade_names_a_part_that_the_pack_has_gained(course):
    work = add_result(course, "ada", {"coin_update": 2}, data=coin_code(2).encode())
    course.gradebook.record([(work.id, replace(work.result, parts=work.result.parts[:-1]))])
    preview = command(course, "regrade", "first", "--dry-run")
    assert "add coin.coin_estimate = 0 to the weights of first" in preview
    assert "coin_update" not in preview
