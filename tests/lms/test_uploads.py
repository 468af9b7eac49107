import csv
import io
from datetime import datetime, timedelta

import openpyxl
import pytest

from bayeslab.course.records import RosterFile, WorkFile
from bayeslab.errors import UserError
from bayeslab.lms.columns import read_number
from bayeslab.lms.times import read_time
from bayeslab.reports.uploads import lms_upload
from support_course import add_result, command, make_course
from support_reports import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, TRANSLATED, rows_of

FOUR = {"coin_update": 2, "coin_mean": 1, "coin_odds": 1}


@pytest.fixture
def course(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack)
    add_result(course, "ada", FOUR)
    return course


def upload(course, lms, export, **options):
    data = export.encode() if isinstance(export, str) else export
    file = RosterFile(lms, "export.csv", None, data)
    return lms_upload(course, course.assignment("first"), lms, export=file, **options)


@pytest.mark.parametrize("state", ["grader_error", "pending", "queued"])
def test_what_is_not_judged_is_never_a_zero(course, state):
    if state == "queued":
        file = WorkFile("coin.py", b"", ["coin"])
        course.gradebook.store("bob", "first", [file], token="t", source="folder")
    else:
        add_result(course, "bob", {"coin_update": state})
    sent = upload(course, "canvas", CANVAS, missing_as_zero=True)
    assert [(row[3], row[-1]) for row in rows_of(sent.data)[1:]] == [("ada", "8"), ("cy", "0")]
    assert any(note.endswith("): bob") for note in sent.notes)


def test_an_earned_zero_is_uploaded(course):
    add_result(course, "bob", {"coin_update": 0})
    assert [row[-1] for row in rows_of(upload(course, "canvas", CANVAS).data)[1:]] == ["8", "0"]


def test_an_excused_student_stays_excused(course):
    sent = upload(course, "canvas", CANVAS.replace("3.00,,50", "3.00,EX,50"))
    assert rows_of(sent.data)[1:] == [] and sent.students == 0
    assert "excused" in sent.notes[0]


def test_a_new_canvas_column_comes_with_its_maximum(course):
    sent = upload(course, "canvas", CANVAS.replace("First (", "Homework ("))
    assert [(row[0], row[-1]) for row in rows_of(sent.data)] == [
        ("Student", "first"),
        ("    Points Possible", "5"),
        ("Quill, Ada", "4"),
    ]
    assert "Quiz 0, Homework" in sent.notes[0]


def test_columns_are_chosen_by_name_and_never_guessed(course):
    assert rows_of(upload(course, "canvas", CANVAS, column="quiz 0").data)[1][-1] == "2.4"
    with pytest.raises(UserError, match="Its grade columns: Quiz 0, First"):
        upload(course, "canvas", CANVAS, column="HW 9")
    with pytest.raises(UserError, match="no column"):
        upload(course, "canvas", CANVAS.replace("Quiz 0", "Quiz 11"), column="Quiz 1.1")
    twice = CANVAS.replace("Quiz 0", "First")
    with pytest.raises(UserError, match="could be"):
        upload(course, "canvas", twice)
    assert rows_of(upload(course, "canvas", twice, column="First (5501)").data)[1][-1] == "8"
    with pytest.raises(UserError, match="Midterm, HW 1"):
        upload(course, "blackboard", BLACKBOARD)


def test_points_do_not_go_in_a_percentage_column(course):
    with pytest.raises(UserError, match="shows Percentage"):
        upload(course, "blackboard", BLACKBOARD.replace("20 Score", "20 Percentage"), column="HW 1")


def as_european(text):
    saved = io.StringIO()
    rows = [[cell.replace(".00", ",00") for cell in row] for row in rows_of(text.encode())]
    csv.writer(saved, delimiter=";").writerows([["Grades"], [], *rows, []])
    return saved.getvalue().encode("utf-8-sig")


def as_workbook(text):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows_of(text.encode()):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("save", [as_european, as_workbook])
@pytest.mark.parametrize(
    ("lms", "export", "column", "grade"),
    [("canvas", CANVAS, 5, "8"), ("moodle", MOODLE, 4, "80"), ("brightspace", BRIGHTSPACE, 2, "4")],
    ids=["canvas", "moodle", "brightspace"],
)
def test_exports_as_spreadsheets_save_them(course, save, lms, export, column, grade):
    assert [row[column] for row in rows_of(upload(course, lms, save(export)).data)[1:]] == [grade]


def test_canvas_gets_its_columns_in_its_own_order(course):
    moved = io.StringIO()
    csv.writer(moved).writerows([*row[4::-1], *row[5:]] for row in rows_of(CANVAS.encode()))
    assert upload(course, "canvas", moved.getvalue()).data == upload(course, "canvas", CANVAS).data


@pytest.mark.parametrize("export", [MOODLE, *TRANSLATED.values()], ids=["english", *TRANSLATED])
def test_a_worksheet_goes_back_without_comments_and_dated_so_that_moodle_takes_it(course, export):
    header, ada = rows_of(upload(course, "moodle", export).data)
    assert header == rows_of(export.encode())[0][:-1]
    assert ada[4] == "80"
    # Moodle skips a row whose grade was touched after this, as uploading feedback does.
    assert read_time(ada[-1]) > datetime.now() + timedelta(days=7)


def test_another_assignments_worksheet_is_refused(course):
    add_result(course, "bob", FOUR, source="moodle", prefix="Bob Marsh_99_assignsubmission_file/")
    with pytest.raises(UserError, match="another Moodle assignment"):
        upload(course, "moodle", MOODLE)


def test_a_moodle_gradebook_gets_the_right_share_by_a_column_that_everyone_has(course):
    export = "First name,Last name,ID number,Email address,Last downloaded from this course\n"
    export += "Ada,Quill,,ada@example.edu,1\n"
    sent = upload(course, "moodle", export)
    assert rows_of(sent.data) == [["Email address", "first"], ["ada@example.edu", "80"]]
    assert "out of 100" in sent.notes[0]
    assert rows_of(upload(course, "moodle", export, out_of=20).data)[1][-1] == "16"


def test_a_new_brightspace_column_comes_with_its_maximum(course):
    sent = upload(course, "brightspace", BRIGHTSPACE.replace("First Points", "Quiz Points"))
    assert rows_of(sent.data)[0][2] == "first Points Grade <Numeric MaxPoints:5>"


def test_a_maximum_that_could_be_a_thousand_or_one_is_asked_about(course):
    export = BLACKBOARD.replace("Pts: 20", "Pts: 1,000")
    with pytest.raises(UserError, match=r"1,000 could be .* --out-of"):
        upload(course, "blackboard", export, column="HW 1")
    sent = upload(course, "blackboard", export, column="HW 1", out_of=1000)
    assert rows_of(sent.data, delimiter="\t")[1][-1] == "800"
    assert upload(course, "blackboard", export, column="Midterm").students == 1


def test_the_whole_course_is_one_table(course, tmp_path):
    command(course, "export", "--course", "--out", tmp_path / "all.csv")
    header, ada, *others = rows_of((tmp_path / "all.csv").read_bytes())
    assert any(title.startswith("first") for title in header)
    assert ada[0] == "ada" and "4" in ada and len(others) == 2


def test_a_student_whom_the_export_lacks_is_named(course):
    older = "".join(line for line in CANVAS.splitlines(True) if "Quill" not in line)
    assert any("--gradebook): ada" in note for note in upload(course, "canvas", older).notes)


def test_the_wrong_systems_file_or_none_is_refused(course, tmp_path):
    (tmp_path / "canvas.csv").write_text(CANVAS)
    asked = ("export", "--to=moodle", "--gradebook", tmp_path / "canvas.csv")
    assert "not a Moodle export" in command(course, *asked, status=2)
    with pytest.raises(UserError, match="--gradebook"):
        lms_upload(course, course.assignment("first"), "canvas")


@pytest.mark.parametrize(
    ("text", "number"),
    [("20", 20), ("100,00", 100), ("1,000.50", 1000.5), ("7.5", 7.5), ("(read only)", None)],
)
def test_read_number(text, number):
    assert read_number(text) == number


def test_a_maximum_that_cannot_be_right_is_refused(course):
    for words in (["export", "first", "--out-of"], ["extend", "first", "ada", "--days"]):
        assert "not a number" in command(course, *words, "nan", status=2)
    for lms, export in (("canvas", CANVAS), ("moodle", MOODLE), ("brightspace", BRIGHTSPACE)):
        with pytest.raises(UserError, match=r"is out of .* not 7"):
            upload(course, lms, export, out_of=7)
    assert upload(course, "canvas", CANVAS, out_of=10).students == 1
