import io

import openpyxl
import pytest

from bayeslab.errors import UserError
from bayeslab.lms.rosters import distinct_people, read_roster

CLEAN = "id,name,email\n007,Zoë Quill,zoe@example.edu\n042,José Marsh,jose@example.edu\n"
PEOPLE = [("007", "Zoë Quill", "zoe@example.edu"), ("042", "José Marsh", "jose@example.edu")]


def people(data):
    data = data.encode() if isinstance(data, str) else data
    return [(p.id, p.name, p.email) for p in distinct_people("f", read_roster("f", data))]


def workbook(rows, id_format="General"):
    book = openpyxl.Workbook()
    book.active.append(["Read the next sheet"])
    sheet = book.create_sheet("Class")
    for row in rows:
        sheet.append(row)
        sheet.cell(sheet.max_row, 1).number_format = id_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "title": "Stat 101,,\nStudent,,\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "footer": CLEAN + "Total: 2,,\n",
    "repeated header": CLEAN + "id,name,email\n",
    "listed twice": CLEAN + CLEAN.splitlines()[1],
    "other titles": CLEAN.replace("id,name,email", "Student ID,FULL_NAME,E-mail address"),
    "kept as text": CLEAN.replace("007", '="007"').replace("042", "'042"),
    "xlsx": workbook([["id", "name", "email"], *PEOPLE]),
    "xlsx numbers": workbook(
        [["id", "name", "email"], *[(int(p[0]), *p[1:]) for p in PEOPLE]], "000"
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(form):
    assert people(SAVED[form]) == PEOPLE


def test_a_list_of_ids_needs_no_header():
    assert people("ada\n\n007\n") == [("ada", "", ""), ("007", "", "")]


def test_an_address_is_the_id_where_there_is_no_other():
    assert people("Last,First,Mail\nQuill,Ada,a@x.edu\n") == [("a@x.edu", "Ada Quill", "a@x.edu")]


@pytest.mark.parametrize(
    ("lms", "text", "expected"),
    [
        (
            "canvas",
            "Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10\n"Quill, Ada",401,0071,aq,A,\n'
            '"Student, Test",499,,ab1,A,\n',
            ("0071", "Quill, Ada", ["0071", "aq"], "401"),
        ),
        (
            "moodle",
            "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
            "Participant 73,Ada Quill,a@x.edu,,-\n",
            ("a@x.edu", "Ada Quill", ["a@x.edu"], "73"),
        ),
        (
            "moodle",
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,A,B,C\n"
            "Teilnehmer/in73,Ada Quill,a@x.edu,,,,,,\n",
            ("a@x.edu", "Ada Quill", ["a@x.edu"], "73"),
        ),
        (
            "blackboard",
            "Last Name\tFirst Name\tUsername\tStudent ID\tHW |66\nQuill\tAda\taq\t0071\t\n",
            ("aq", "Ada Quill", ["aq", "0071"], ""),
        ),
        (
            "brightspace",
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
            "#0071,#aq,Quill,Ada,#",
            ("0071", "Ada Quill", ["0071", "aq"], ""),
        ),
        (
            "gradescope",
            "Name,SID,Email,Role\nAda Quill,0071,a@x.edu,Student\nTom Tutor,,t@x.edu,TA\n",
            ("0071", "Ada Quill", ["0071", "a@x.edu"], ""),
        ),
    ],
)
def test_each_system_is_recognised(lms, text, expected):
    class_list = read_roster("f", text.encode())
    assert class_list.lms == lms
    assert [(p.id, p.name, p.aliases, p.number) for p in class_list.people] == [expected]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no header row"),
        ("ada,Ada Quill,a@x.edu\n", "no header row"),
        ("id,name\n", "no students"),
        ("name,year\nAda,2\n", "no id or email column"),
        ("id,name\nada,Ada Quill\nADA,Ada Marsh\n", "row 3 has the id ADA"),
        ("id,name\n,Ada Quill\n", "row 2 has no id"),
        ("id,name\n1.23457E+11,Ada\n", "rounded an id"),
        ("id,name,email\nada,Quill, Ada,a@x.edu\n", "more cells than the header"),
        ("id,name\n../ada,Ada\n", "can't be an id"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old or locked Excel"),
        (b"PK\3\4broken", "can't be read as a workbook"),
    ],
)
def test_a_roster_that_cannot_be_trusted_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        people(data)
