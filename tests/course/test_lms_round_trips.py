"""From each system's roster and bulk download to the file that it takes back."""

import csv
import io

import pytest

from bayeslab.course.folder import Course
from bayeslab.lms.tables import decode
from support_course import coin_code, configure, write_tree, zipped

POLICY = 'due = "2020-03-02 23:59"\nlate_percent_per_day = 25\nlate_flag_percent = 25\n'
ADA, BOB = coin_code(3), zipped({"hw/final.py": coin_code(4), "__MACOSX/hw/._final.py": "x"})
# Ada is on time with 3 points. Bob is a day late with 4, and so has 3 too. Cy hands in nothing.
SYSTEMS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,first (55)\n    Points Possible,,,,,5\n"
        '"Quill, Ada",401,001,aq,A,\n"Marsh, Bob",402,002,bm,A,\n"Dell, Cy",403,003,cd,A,\n',
        {"quillada_401_91_hw-1.py": ADA, "marshbob_LATE_402_92_hw.zip": BOB},
        ("SIS Login ID", "first (55)"),
    ),
    "moodle": (
        "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
        'Participant 71,Ada Quill,aq,a@x.edu,,,5.00,"Monday, 2 March 2020, 11:15 PM",-,\n'
        'Participant 72,Bob Marsh,bm,b@x.edu,,,5.00,"Tuesday, 3 March 2020, 1:15 AM",-,\n'
        "Participant 73,Cy Dell,cd,c@x.edu,,,5.00,-,-,\n",
        {
            "Ada Quill_71_assignsubmission_file/hw.py": ADA,
            "Bob Marsh_72_assignsubmission_file/hw.zip": BOB,
        },
        ("ID number", "Grade"),
    ),
    "blackboard": (
        (
            "Last Name\tFirst Name\tUsername\tfirst [Total Pts: 5 Score] |66\n"
            "Quill\tAda\taq\t\nMarsh\tBob\tbm\t\nDell\tCy\tcd\t\n"
        ).encode("utf-16"),
        {
            "HW_1_aq_attempt_2020-03-01-10-00-00_hw.py": coin_code(0),
            "HW_1_aq_attempt_2020-03-02-23-15-00_hw.py": ADA,
            "HW_1_bm_attempt_2020-03-03-01-15-00_hw.zip": BOB,
            "HW_1_bm_attempt_2020-03-03-01-15-00.txt": "Name: Bob Marsh (bm)\n",
        },
        ("Username", "first [Total Pts: 5 Score] |66"),
    ),
    "brightspace": (
        "Username,Last Name,First Name,first Points Grade,End-of-Line Indicator\n"
        "#aq,Quill,Ada,,#\n#bm,Marsh,Bob,,#\n#cd,Dell,Cy,,#\n",
        {
            "51-88 - Ada Quill - Mar 2, 2020 1115 PM/hw.py": ADA,
            "52-88 - Bob Marsh - Mar 3, 2020 115 AM/hw.zip": BOB,
            "index.html": "<html></html>",
        },
        ("Username", "first Points Grade"),
    ),
    "gradescope": (
        "Name,SID,Email\nAda Quill,aq,a@x.edu\nBob Marsh,bm,b@x.edu\nCy Dell,cd,c@x.edu\n",
        {
            "assignment_9_export/submission_1/hw.py": ADA,
            "assignment_9_export/submission_2/hw.zip": BOB,
            "assignment_9_export/submission_metadata.yml": (
                "submission_1:\n  :submitters:\n  - :sid: aq\n"
                "  :created_at: 2020-03-03 04:15:00.000000000 Z\n  :history: !binary |-\n    AAAA\n"
                "submission_2:\n  :submitters:\n  - :email: B@x.edu\n"
                "  :created_at: 2020-03-03 06:15:00.000000000 Z\n"
            ),
        },
        ("id", "total"),
    ),
}


@pytest.mark.parametrize("lms", SYSTEMS)
def test_roster_and_download_become_an_upload(lms, run, coin_pack, tmp_path):
    roster, download, (who, grade) = SYSTEMS[lms]
    write_tree(tmp_path, {"roster.csv": roster, "download.zip": zipped(download)})

    def say(*args):
        done = run(*args, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert lms.title() in say("init", "course", "--roster", "roster.csv", "--pack", coin_pack)
    configure(Course(tmp_path / "course"), POLICY)
    graded = say("-C", "course", "grade", "first", "download.zip", "--jobs", "1")
    assert "Late (1)" in graded and "not used" not in graded
    say("-C", "course", "export", "first", "--out", "upload.csv")

    text = decode((tmp_path / "upload.csv").read_bytes())
    rows = csv.DictReader(io.StringIO(text), delimiter="\t" if lms == "blackboard" else ",")
    grades = {row[who].lstrip("#"): float(row[grade]) for row in rows if row[who] and row[grade]}
    assert grades == {"aq": 3, "bm": 3}
