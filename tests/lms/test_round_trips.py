"""From each LMS's roster and bulk download, through the real commands, to its upload."""

import zipfile

import pytest

from support_course import coin_code, command, make_course, zipped
from support_reports import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE, rows_of

POLICY = 'due = "2027-03-01 23:59"\nlate_percent_per_day = 10\nlate_flag_percent = 10'
# Ada earns 4 of 5 on time. Bob earns 3 and is a day late, which leaves 2.7. Cy hands in nothing.
ADA, BOB = coin_code(4), coin_code(3)


@pytest.fixture
def round_trip(tmp_path, coin_pack):
    def go(roster, download):
        (tmp_path / "roster").write_bytes(roster)
        (tmp_path / "download.zip").write_bytes(zipped(download))
        course = make_course(tmp_path, coin_pack, POLICY, roster=tmp_path / "roster")
        graded = command(course, "grade", "first", tmp_path / "download.zip", "--jobs", 1)
        assert "Late (1)" in graded and "not used" not in graded
        for target in ([], ["--to", "feedback", "--no-figures"]):
            command(course, "export", "first", *target)
        folder = course.folder / "reports" / "first"
        [upload] = (path for path in folder.iterdir() if path.suffix != ".zip")
        with zipfile.ZipFile(folder / "first-feedback.zip") as archive:
            pages = {name: archive.read(name).decode() for name in archive.namelist()}
        whose = {name: "Ada" if "Quill" in page else "Bob" for name, page in pages.items()}
        return upload.read_bytes(), whose

    return go


def test_canvas(round_trip):
    upload, pages = round_trip(
        CANVAS.encode(),
        {"quillada_40117_9920031_hw1-1.py": ADA, "marshbob_LATE_40118_9920044_hw1.py": BOB},
    )
    assert rows_of(upload) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "First (5501)"],
        ["Quill, Ada", "40117", "007001", "ada", "S1", "8"],
        ["Marsh, Bob", "40118", "007002", "bob", "S1", "5.4"],
    ]
    assert pages == {
        "quillada_40117_9920031_feedback.py": "Ada",
        "marshbob_LATE_40118_9920044_feedback.py": "Bob",
    }


def test_moodle(round_trip):
    upload, pages = round_trip(
        MOODLE.encode("utf-8-sig"),
        {
            "Ada Quill_73012_assignsubmission_file/hw1.py": ADA,
            "Bob Marsh_73013_assignsubmission_file/work.zip": zipped(
                {"hw/hw1.py": BOB, "__MACOSX/hw/._hw1.py": "x"}
            ),
        },
    )
    header, ada, bob, _ = rows_of(MOODLE.encode())
    ada[4], bob[4] = "80", "54"
    assert [row[:-1] for row in rows_of(upload)] == [header[:-2], ada[:-2], bob[:-2]]
    assert pages == {
        "Ada Quill_73012_assignsubmission_file/feedback.html": "Ada",
        "Bob Marsh_73013_assignsubmission_file/feedback.html": "Bob",
    }


def test_blackboard(round_trip):
    upload, pages = round_trip(
        BLACKBOARD.encode("utf-16"),
        {
            "HW 1_ada_attempt_2027-02-27-10-00-00_hw1.py": coin_code(0),
            "HW 1_ada_attempt_2027-03-01-21-15-09_hw1.py": ADA,
            "HW 1_bob_attempt_2027-03-02-09-15-00_hw1.py": BOB,
            "HW 1_bob_attempt_2027-03-02-09-15-00.txt": "Name: Bob Marsh (bob)\n",
        },
    )
    assert upload.startswith(b"\xff\xfe")
    assert rows_of(upload, "utf-16", "\t") == [
        ["Last Name", "First Name", "Username", "Student ID", "HW 1 [Total Pts: 20 Score] |660012"],
        ["Quill", "Ada", "ada", "007001", "16"],
        ["Marsh", "Bob", "bob", "007002", "10.8"],
    ]
    assert pages == {"ada.html": "Ada", "bob.html": "Bob"}


def test_brightspace(round_trip):
    ada = "51234-88017 - Ada Quill - Mar 1, 2027 915 PM/"
    bob = "51235-88017 - Bob Marsh - Mar 2, 2027 115 AM - "
    upload, pages = round_trip(
        BRIGHTSPACE.encode("utf-8-sig"),
        {f"{ada}hw1.py": ADA, f"{bob}hw1.py": BOB, "index.html": ""},
    )
    assert rows_of(upload) == [
        ["OrgDefinedId", "Username", "First Points Grade", "End-of-Line Indicator"],
        ["#007001", "#ada", "4", "#"],
        ["#007002", "#bob", "2.7", "#"],
    ]
    assert pages == {f"{ada}feedback.html": "Ada", f"{bob}feedback.html": "Bob"}


def test_gradescope(round_trip):
    def entry(number, name, sid, time):
        person = f"  - :name: {name}\n    :sid: '{sid}'\n"
        return f"submission_{number}:\n  :submitters:\n{person}  :created_at: {time}\n"

    metadata = entry(1, "Ada Quill", "007001", "2027-03-02 03:30:00.120000000 Z")
    metadata += entry(2, "Bob Marsh", "007002", "2027-03-02 05:30:00.000000000 Z")
    metadata += "  :history: !binary |-\n    AAAA\n"
    upload, pages = round_trip(
        GRADESCOPE.encode(),
        {
            "assignment_9_export/submission_metadata.yml": metadata,
            "assignment_9_export/submission_1/hw1.py": ADA,
            "assignment_9_export/submission_2/hw1.py": BOB,
        },
    )
    assert [row[:1] + row[3:7] for row in rows_of(upload)] == [
        ["id", "state", "total", "max_total", "lateness"],
        ["007001", "graded", "4", "5", ""],
        ["007002", "graded", "2.7", "5", "1 day late"],
        ["007003", "missing", "", "5", ""],
    ]
    assert pages == {"007001.html": "Ada", "007002.html": "Bob"}
