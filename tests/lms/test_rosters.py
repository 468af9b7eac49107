import io

import openpyxl
import pytest

from bayeslab.errors import UserError
from bayeslab.lms.rosters import distinct_people, read_roster
from support_course import zipped
from support_reports import MOODLE, TRANSLATED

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
            "plain",
            "id,name,email,year,major,college,tutor,room,notes\n"
            "student_001,Ada Quill,a@x.edu,2,Maths,East,Lee,100,\n",
            ("student_001", "Ada Quill", ["student_001", "a@x.edu"], ""),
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
        ("", "is empty"),
        ("ada,Ada Quill,a@x.edu\n", "no header row"),
        ("id,name\n", "no students"),
        ("name,year\nAda,2\n", "no id or email column"),
        ("id,name\nada,Ada Quill\nADA,Ada Marsh\n", "row 3 has the id ADA"),
        ("id,name\n,Ada Quill\n", "row 2 has no id"),
        ("id,name\n1.23457E+11,Ada\n", "rounded an id"),
        ("id,name,email\nada,Quill, Ada,a@x.edu\n", "more cells than the header"),
        ("id,name\n../ada,Ada\n", "can't be an id"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old or locked Excel"),
        (zipped({"content.xml": "", "META-INF/manifest.xml": ""}), r"OpenDocument \(ODS\)"),
        (
            "Identifier,Status,Grade,Maximum Grade\nParticipant 7,No submission,,100.00\n",
            "anonymous assignment",
        ),
        (b"PK\3\4broken", "can't be read as a workbook"),
    ],
)
def test_a_roster_that_cannot_be_trusted_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        people(data)


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translated_worksheet_is_read_once_its_system_is_named(language):
    data = TRANSLATED[language].encode("utf-8-sig")
    with pytest.raises(UserError, match=r"another language than English.* --lms moodle"):
        read_roster("f", data)
    assert [(p.id, p.name, p.number) for p in read_roster("f", data, "moodle").people] == [
        ("ada@example.edu", "Ada Quill", "73012"),
        ("cy@example.edu", "Cy O'Dell", "73014"),
    ]


def test_a_total_below_a_worksheet_does_not_make_it_a_plain_list():
    listed = read_roster("f", (MOODLE + "Total,,,,55\n").encode())
    assert [person.number for person in listed.people] == ["73012", "73013", "73014"]


def test_the_system_that_is_named_outranks_the_titles():
    data = TRANSLATED["japanese"].encode()
    assert read_roster("f", data, "plain").people[0].id == "参加者73012"
    with pytest.raises(UserError, match="not Canvas's"):
        read_roster("f", b"email\na@x.edu\n", "canvas")


def test_a_list_that_hides_its_teachers_says_so():
    listed = b"First name,Last name,Email address,Groups\nTess,Teacher,t@x.edu,\n"
    assert "includes teachers" in read_roster("f", listed).notes[0]
    assert not read_roster("f", CLEAN.encode()).notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\na\n", [(None, None)]),
        ("id,SECTION,Team\na, 01 ,Red\nb,,\n", [(("01",), "Red"), ((), "")]),
        ("id,section\na,1\na,2\n", [(("1", "2"), None)]),
        ('id,Sections\na,"Calc 011,Calc 015"\n', [(("Calc 011", "Calc 015"), None)]),
        ("id,Section,Section 2\na,015,L3\n", [(("015", "L3"), None)]),
        (
            "id,Section\na,A and B\nb,A\nc,B\nd,Data and Chance\n",
            [(("A", "B"), None), (("A",), None), (("B",), None), (("Data and Chance",), None)],
        ),
        ("id,Group\na,Red\nb,RED.\n", [(None, "Red"), (None, "Red")]),
        ("id,Group\na,Default group\n", [(None, "")]),
        ("name,canvas_user_id,user_id,sections,group_name\nAda,4,a,S,Red\n", [(("S",), "Red")]),
    ],
)
def test_sections_and_groups(text, expected):
    found = distinct_people("f", read_roster("f", text.encode()))
    assert [(person.sections, person.group) for person in found] == expected
