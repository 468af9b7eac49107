"""Whose work each file is taken to be. Nothing here is graded."""

import json
from datetime import UTC, datetime

import pytest

from bayeslab.course.batch import take_in
from bayeslab.course.create import create_course
from bayeslab.course.enrolment import update_roster
from bayeslab.errors import UserError
from bayeslab.work import Header
from support_course import coin_code, make_course, write_tree, zipped

ADA, BOB = coin_code(4, "ada"), coin_code(2, "bob")
CANVAS = 'Student,ID,SIS Login ID,Section\n"Quill, Ada",401,ada,A\n"Marsh, Bob",402,bob,A\n'
SHEET = (
    "Identifier,Full name,Email address,Grade,Last modified (submission),Last modified (grade)\n"
    'Participant 71,Ada Quill,ada@example.edu,,"Monday, March 2, 2020, {} PM",-\n'
)


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def take(course, files, packed=False, extra=(), **options):
    scratch = course.folder.parent
    if packed:
        path = write_tree(scratch, {"download.zip": zipped(files)}) / "download.zip"
    else:
        path = write_tree(scratch / "in", files)
    return take_in(course, course.assignment("first"), [path, *extra], **options)


def stored(course):
    book = course.gradebook
    return {
        student.id: [book.data(one).decode() for one in work]
        for student in course.roster
        if (work := book.work_of("first", student.id))
    }


def arrivals(course, student="ada"):
    return [one.arrived_at for one in course.gradebook.submissions("first", student)]


def signed(student, code):
    return f"{Header('coin', 1, student).line()}\n{code}"


def with_receipt(student, code):
    return zipped({"coin.py": code, "bayeslab-receipt.json": json.dumps({"student": student})})


LAYOUTS = {
    "folders": {"ada/coin.py": ADA, "bob/coin.py": BOB},
    "renamed": {"ADA/final (2).txt": ADA, "Bob@Example.edu/deep/er/x": BOB},
    "wrapped": {"hw/all/ada/a.py": ADA, "hw/all/Marsh, Bob/b.py": BOB},
    "files": {"ada.py": ADA, "hw1_bob.py": BOB},
    "zips": {
        "ada.zip": zipped({"bob/a.py": ADA}),
        "bob/x.zip": zipped({"y.zip": zipped({"b": BOB})}),
    },
    "receipts": {"first.zip": with_receipt("ada", ADA), "first (1).zip": with_receipt("bob", BOB)},
    "pile": {"notes/x/ada.py": ADA, "notes/x/hw1-bob.py": BOB, "notes/.keep": ""},
    "zips with ids": {"hw1_ada.zip": zipped({"a/a.py": ADA}), "bob (1).zip": zipped({"b": BOB})},
    "download inside": {"export.zip": zipped({"ada/a.py": ADA, "bob/b.py": BOB})},
    "litter": {
        **{"ada/a.py": ADA, "bob/b.py": BOB, "__MACOSX/ada/._a.py": "x", ".DS_Store": "x"},
        "bob/.ipynb_checkpoints/b-checkpoint.py": ADA,
    },
    "canvas by name": {"quillada_401_9001_a.py": ADA, "marshbob_LATE_402_9002_b_1_2_c.py": BOB},
    "moodle by name": {
        "Ada Quill_71_assignsubmission_file_/a.py": ADA,
        "Marsh, Bob_72_assignsubmission_file_b.py": BOB,
    },
    "blackboard": {
        "hw_1_2_ada_attempt_2027-03-02-21-15-09_a.py": ADA,
        "hw_1_2_bob_attempt_2027-03-02-21-15-09_b.py": BOB,
        "hw_1_2_bob_attempt_2027-03-02-21-15-09.txt": "Name: Bob Marsh (bob)\n",
    },
    "brightspace": {
        "51-88 - Ada Quill - Mar 2, 2027 115 PM/a.py": ADA,
        "52-88 - bob Bob Marsh - March 2, 2027 11:05 AM - b - copy.py": BOB,
        "index.html": "<html>",
    },
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_work_and_only_once(course, layout, packed):
    intake = take(course, LAYOUTS[layout], packed)
    assert (intake.new, intake.unused, intake.unmatched) == (2, [], [])
    assert take(course, LAYOUTS[layout], packed).new == 0
    assert stored(course) == {"ada": [ADA], "bob": [BOB]}


@pytest.mark.parametrize("packed", [False, True])
def test_loose_files_go_by_their_headers(course, packed):
    files = {"coin.py": signed("ada", ADA), "coin (1).py": signed("BOB", BOB)}
    take(course, files, packed)
    assert stored(course) == {"ada": [files["coin.py"]], "bob": [files["coin (1).py"]]}


def test_one_students_folder_file_or_zip_can_be_named(course, tmp_path):
    files = {"ada/a.py": ADA, "bob.py": BOB, "first.zip": with_receipt("cy", BOB)}
    write_tree(tmp_path, files)
    take_in(course, course.assignment("first"), [tmp_path / name.split("/")[0] for name in files])
    assert stored(course) == {"ada": [ADA], "bob": [BOB], "cy": [BOB]}


@pytest.mark.parametrize("packed", [False, True])
def test_a_file_cannot_claim_to_be_someone_elses(course, packed):
    files = {"bob/ada.py": signed("ada", BOB), "zed/ada.py": ADA, "yan/a.py": signed("ada", ADA)}
    intake = take(course, files | {"cy_hw.py": signed("ada", ADA)}, packed)
    assert list(stored(course)) == ["bob"]
    found = {group.label.split("@")[0]: group.candidates for group in intake.unmatched}
    assert found == {"cy_hw.py": ["ada", "cy"], "yan": ["ada"], "zed": ["ada"]}


def test_a_student_cannot_name_a_file_so_as_to_date_it(course):
    early = "hw_bob_attempt_2020-01-01-00-00-00_a.py"
    take(course, {f"ada/{early}": ADA, f"marshbob_LATE_402_9002_{early}": BOB})
    assert stored(course) == {"ada": [ADA], "bob": [BOB]}
    assert arrivals(course, "ada") == arrivals(course, "bob") == [None]


def test_namesakes_are_listed_then_settled_and_can_be_settled_again(course):
    update_roster(course.roster, "r", b"id,name\nsl1,Sam Lee\nsl2,Sam Lee\n")
    files = {"Sam Lee_71_assignsubmission_file/a.py": ADA}
    [group] = take(course, files).unmatched
    assert (group.label, group.candidates, stored(course)) == ("Sam Lee_71", ["sl1", "sl2"], {})
    take(course, files, assigned={group.label: "sl1"})
    assert not take(course, files).unmatched
    assert stored(course) == {"sl1": [ADA]}
    take(course, files, assigned={group.label: "sl2"})
    assert stored(course) == {"sl2": [ADA]}
    with pytest.raises(UserError, match="labelled 'Sam'"):
        take(course, files, assigned={"Sam": "sl1"})


@pytest.mark.parametrize("files", [{"zed/hw/a.py": ADA, "bob/b.py": BOB}, {"a.py": ADA}])
def test_every_label_that_is_listed_can_be_assigned(course, files):
    [group] = take(course, files).unmatched
    take(course, files, assigned={group.label: "ada"})
    assert stored(course)["ada"] == [ADA]


def test_two_people_of_one_name_are_not_both_given_to_one_student(course):
    intake = take(course, {"quillada_401_1_a.py": ADA, "quillada_777_2_a.py": BOB})
    assert (len(intake.unmatched), stored(course)) == (2, {})


def test_canvas_goes_by_its_own_id_once_the_roster_has_it(course):
    update_roster(course.roster, "r", CANVAS.encode())
    files = {"team_1_401_9001_a.py": ADA, "marshbob_777_9002_b.py": BOB, "anon_x7Qz_9003_c.py": BOB}
    intake = take(course, files)
    assert stored(course) == {"ada": [ADA]}
    assert [group.label for group in intake.unmatched] == ["anon_x7Qz", "marshbob_777"]
    assert course.gradebook.submissions("first", "ada")[0].prefix == "team_1_401_9001_"


def test_blackboard_believes_its_receipt_over_a_tail_of_the_name(course):
    prefix = "HW_x_ada_attempt_2027-03-02-21-15-09"
    intake = take(course, {f"{prefix}_a.py": ADA, f"{prefix}.txt": "Name: Xi Ada (x_ada)\n"})
    assert ([group.label for group in intake.unmatched], stored(course)) == (["x_ada"], {})


def test_brightspace_hours_are_not_misread(course):
    take(course, LAYOUTS["brightspace"])
    assert arrivals(course) == [datetime(2027, 3, 2, 18, 15, tzinfo=UTC)]


def test_a_worksheet_times_only_the_work_that_it_describes(course, tmp_path):
    sheet, folder = tmp_path / "sheet.csv", "Quill, Ada_71_assignsubmission_file"
    nine, eleven = (datetime(2020, 3, 3, hour, tzinfo=UTC) for hour in (2, 4))
    sheet.write_text(SHEET.format("9:00"))
    take(course, {f"{folder}/a.py": ADA}, extra=[sheet])
    take(course, {f"{folder}/a.py": BOB})
    assert arrivals(course) == [nine, None]
    sheet.write_text(SHEET.format("11:00"))
    take(course, {f"{folder}/a.py": BOB}, extra=[sheet])
    assert arrivals(course) == [nine, eleven]


def test_a_table_of_times_can_come_later_and_is_checked_first(course, tmp_path):
    take(course, LAYOUTS["folders"])
    times, first = tmp_path / "times.csv", course.assignment("first")
    times.write_text("Arrivals\nEmail;Date;Time\nADA@example.edu;22 March 2021;9:15 PM\n")
    take_in(course, first, [], times=times)
    assert arrivals(course) == [datetime(2021, 3, 23, 1, 15, tzinfo=UTC)]
    times.write_text("id,submitted_at\nbob,2021-03-02 10:00\nada,03/02/2021 10:00\n")
    with pytest.raises(UserError, match=r"row 3: .* more than one date"):
        take_in(course, first, [], times=times)
    times.write_text("id,submitted_at\nbob,2021-03-02 10:00\nada,2921-03-02 10:00\n")
    with pytest.raises(UserError, match=r"row 3: .* in the future"):
        take_in(course, first, [], times=times)
    assert arrivals(course, "bob") == [None]


def test_unusable_files_are_listed_every_time_and_stop_nothing(course):
    files = {
        "ada/a.py": ADA,
        "ada/essay.pdf": "%PDF\0",
        "bob/b.zip": b"PK\3\4cut",
        "cy/c.ipynb": "{",
    }
    for _ in range(2):
        listed = [(file.student, file.file) for file in take(course, files).unused]
        assert listed == [("ada", "essay.pdf"), ("bob", "b.zip"), ("cy", "c.ipynb")]
    assert stored(course) == {"ada": [ADA]}


def test_a_dropped_students_work_is_kept(course):
    update_roster(course.roster, "r", b"id\nbob\n")
    assert [student.id for student in take(course, LAYOUTS["folders"]).dropped] == ["ada"]
    update_roster(course.roster, "r", b"id\nada\nbob\n")
    assert stored(course)["ada"] == [ADA]


def test_a_course_with_no_roster_takes_ids_from_folders(tmp_path, coin_pack):
    course = create_course(tmp_path / "course", packs=[coin_pack])
    take(course, LAYOUTS["folders"] | {"stray.py": ADA})
    assert [student.id for student in course.roster] == ["ada", "bob"]
    assert stored(course) == {"ada": [ADA], "bob": [BOB]}
