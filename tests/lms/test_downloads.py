"""Groups, drafts, extensions and anonymous work in downloads, and the feedback that goes back."""

import ast
import io
import zipfile

import nbformat
import pytest
from msgspec.structs import replace

from bayeslab.course.batch import take_in
from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline
from bayeslab.course.enrolment import update_roster
from bayeslab.course.scores import standings
from bayeslab.course.sorting import Sorting
from bayeslab.reports.returned_feedback import write_feedback_zip
from bayeslab.reports.uploads import lms_upload
from bayeslab.work import Header
from support_course import coin_code, command, make_course, write_tree, zipped
from support_reports import CANVAS, TRANSLATED, rows_of

CODE = coin_code(4)
ON_TIME, LATE = "Monday, 2 March 2020, 9:00 PM", "Tuesday, 3 March 2020, 9:00 AM"
DUE, OWN = "Monday, 2 March 2020, 11:59 PM", "Wednesday, 4 March 2020, 10:30 AM"
PEOPLE = {"ada": "Ada Quill", "bob": "Bob Marsh", "cy": "Cy O'Dell"}


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack, 'due = "2020-03-02 23:59"\nlate_percent_per_day = 50')


def worksheet(blind=False, first=1, **columns):
    """Ada, Bob and Cy, numbered from `first`. Each keyword is a column, with a cell for each."""
    table = {
        "Identifier": [f"Participant {first + n}" for n in range(3)],
        "Full name": list(PEOPLE.values()),
        "Email address": [f"{student}@example.edu" for student in PEOPLE],
        "Status": ["Submitted for grading"] * 3,
        "Grade": [""] * 3,
        "Maximum Grade": ["100.00"] * 3,
        "Last modified (submission)": columns.pop("times", [ON_TIME] * 3),
        "Last modified (grade)": ["-"] * 3,
    } | {title.replace("_", " "): cells for title, cells in columns.items()}
    if blind:
        del table["Full name"], table["Email address"]
    rows = [table, *zip(*table.values(), strict=True)]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def folders(*names, code=CODE):
    return {f"{name}_assignsubmission_file/hw.py": code for name in names}


def take(course, files, sheet=None, **options):
    """Store the work, and give each piece one point for every part, in place of judging it."""
    given = {"work.zip": zipped(files)} if files else {}
    given |= {"sheet.csv": sheet} if sheet else {}
    paths = [write_tree(course.folder.parent, given) / name for name in given]
    intake = take_in(course, course.assignment("first"), paths, **options)
    blank = course.blank("coin")
    parts = [replace(part, status="failed", points=1) for part in blank.parts[:2]]
    result = replace(blank, parts=parts + blank.parts[2:])
    course.gradebook.record((work, result) for work in course.gradebook.queue())
    return intake


def totals(course):
    everyone = standings(course, course.assignment("first"))
    return {each.student.id: each.total for each in everyone if each.total is not None}


def uploaded(course, **options):
    header, *rows = rows_of(
        lms_upload(course, course.assignment("first"), "moodle", **options).data
    )
    return {row[0]: row[header.index("Grade")] for row in rows}


def feedback(course):
    write_feedback_zip(course, course.assignment("first"), packed := io.BytesIO(), False)
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_numbers_of(course, student):
    return f"{Header('coin', course.keyring.variant_of(student), student).line()}\n{CODE}"


def variants(course, student):
    return [course.task(work).variant for work in course.gradebook.work_of("first", student)]


def test_a_moodle_groups_number_is_not_a_participants(course):
    sheet = worksheet(Group=["Team C", "Team C", "Default group"])
    files = folders("Team C_3", code=with_numbers_of(course, "bob"))
    [waiting] = take(course, files).unmatched
    assert "worksheet" in waiting.reason
    assert not take(course, files, sheet).unmatched
    assert totals(course) == {"ada": 2, "bob": 2}
    assert variants(course, "ada") == [course.keyring.variant_of("bob")]
    assert uploaded(course) == {"Participant 1": "40", "Participant 2": "40"}
    [(name, page)] = feedback(course).items()
    assert name == "Team C_3_assignsubmission_file/feedback.html"
    assert b"Ada Quill, Bob Marsh" in page


def test_a_group_cannot_use_an_outsiders_numbers(course):
    files = folders("Team C_3", code=with_numbers_of(course, "cy"))
    take(course, files, worksheet(Group=["Team C", "Team C", "Team D"]))
    assert variants(course, "ada") == [course.keyring.variant_of("ada")]


def test_members_whose_feedback_differs_do_not_share_a_page(course):
    statuses = [f"Submitted - Extension granted until: {OWN}", "Submitted", "No submission"]
    sheet = worksheet(Group=["A", "A", "B"], times=[LATE, LATE, "-"], Status=statuses)
    take(course, folders("A_1"), sheet)
    assert sorted(feedback(course)) == ["ada.html", "bob.html"]


@pytest.mark.parametrize(
    ("folder", "owners"),
    [
        ("Cy ODell_3", ["cy"]),
        ("Quill, Ada_1", ["ada"]),
        ("Participant_2", ["bob"]),
        ("Team 12-Ada Quill_1", ["ada"]),
        ("Default group", ["cy"]),
        ("Team 21_1", ["bob"]),
        ("Ada Quill_2", []),
        ("Team Z_3", []),
    ],
)
def test_a_number_counts_only_beside_its_own_name(course, folder, owners):
    take(course, folders(folder), worksheet(Group=["Team 12", "Team 21", "Default group"]))
    assert list(totals(course)) == owners


def test_moodles_extensions_and_own_due_dates_are_honoured(course):
    statuses = [f"Submitted for grading - Extension granted until: {OWN} - Graded", "", ""]
    files = folders("Ada Quill_1", "Bob Marsh_2", "Cy ODell_3")
    sheet = worksheet(times=[LATE] * 3, Status=statuses, Due_date=[DUE, OWN, DUE])
    assert "for: ada, bob" in take(course, files, sheet).notes[0]
    assert totals(course) == {"ada": 2, "bob": 2, "cy": 1}
    assert not take(course, files, sheet).notes

    first, bob = course.assignment("first"), course.roster.get("bob")
    extend(course, first, bob, deadline("2020-03-09", course.settings.zone), comment="", author="i")
    take(course, {}, worksheet(times=[LATE] * 3))
    assert totals(course) == {"ada": 1, "bob": 2, "cy": 1}


def test_a_date_that_most_of_the_class_was_given_is_honoured_too(course):
    sheet = worksheet(times=[LATE] * 3, Due_date=[OWN, OWN, DUE])
    take(course, folders("Ada Quill_1", "Cy ODell_3"), sheet)
    assert totals(course) == {"ada": 2, "cy": 1}


def test_another_assignments_worksheet_grants_nothing(course):
    sheet = worksheet(first=50, Due_date=[OWN, DUE, DUE])
    assert "was not used" in take(course, folders("Ada Quill_1"), sheet).notes[0]
    assert not next(standings(course, course.assignment("first"))).terms.extended


@pytest.mark.parametrize("choice", [{"drafts": True}, {"assigned": {"Bob Marsh_2": "bob"}}])
def test_a_draft_waits_for_the_instructor(course, choice):
    sheet = worksheet(Status=["Submitted for grading", "Draft (not submitted)", "No submission"])
    files = folders("Ada Quill_1", "Bob Marsh_2")
    [draft] = take(course, files, sheet).unmatched
    assert (draft.label, draft.candidates) == ("Bob Marsh_2", ["bob"]) and "draft" in draft.reason
    assert list(totals(course)) == ["ada"]
    assert not take(course, files, **choice).unmatched
    assert list(totals(course)) == ["ada", "bob"]


def test_anonymous_work_makes_the_round_trip_and_moves_once_it_is_revealed(course):
    files = folders("Participant_2", code=with_numbers_of(course, "cy"))
    assert not take(course, files, worksheet(blind=True)).unmatched
    assert uploaded(course) == {"Participant 2": "40"}
    assert list(uploaded(course, missing_as_zero=True).values()) == ["0", "40", "0"]
    assert list(feedback(course)) == ["Participant_2_assignsubmission_file/feedback.html"]
    assert variants(course, "anonymous-2") == [course.keyring.variant_of("cy")]
    assert [student.id for student in course.roster] == list(PEOPLE)

    revealed = folders("Bob Marsh_2", code=with_numbers_of(course, "cy"))
    assert take(course, revealed, worksheet()).new == 0
    assert totals(course) == {"bob": 2}
    assert variants(course, "bob") == [course.keyring.variant_of("bob")]
    assert uploaded(course) == {"Participant 2": "40"}


def test_a_translated_worksheet_matches_and_says_what_it_cannot_give(course):
    intake = take(course, folders("Ada Quill_73012"), TRANSLATED["russian"])
    assert list(totals(course)) == ["ada"]
    assert "not in English" in intake.notes[0]


def test_a_canvas_name_with_a_combining_mark_keeps_its_flag_and_prefix(course):
    update_roster(course.roster, "r", CANVAS.replace("Quill, Ada", "Quill, İda").encode())
    prefix = f"{'Quillİda'.lower()}_LATE_40117_91_"
    take(course, {f"{prefix}hw.py": CODE})
    [submission] = course.gradebook.submissions("first", "ada")
    assert (submission.late_flag, submission.prefix) == (True, prefix)


def test_feedback_opens_under_the_name_that_canvas_gives_it(course):
    update_roster(course.roster, "r", CANVAS.encode())
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CODE)]))
    files = {
        "quillada_40117_91_hw.ipynb": notebook,
        "marshbob_40118_92_hw.py": CODE,
        "odellcy_40119_93_hw.zip": zipped({"hw.py": CODE}),
    }
    take(course, files)
    returned = feedback(course)
    read = nbformat.reads(returned["quillada_40117_91_feedback.ipynb"].decode(), 4)
    nbformat.validate(read)
    assert "2 / 5" in read.cells[0].outputs[0].data["text/html"]
    script = returned["marshbob_40118_92_feedback.py"].decode()
    assert ast.parse(script).body == [] and "2 / 5" in script and "<" not in script
    with zipfile.ZipFile(io.BytesIO(returned["odellcy_40119_93_feedback.zip"])) as archive:
        assert archive.namelist() == ["feedback.html"]


def test_a_canvas_groups_file_is_every_members(course):
    update_roster(course.roster, "r", CANVAS.encode())
    files = {"redteam_40118_92_hw.py": with_numbers_of(course, "ada")}
    assert "redteam_40118" in take(course, files).notes[0]
    groups = "name,canvas_user_id,user_id,login_id,group_name\n"
    groups += '"Quill, Ada",40117,007001,ada,Red Team\n"Marsh, Bob",40118,007002,bob,Red Team\n'
    update_roster(course.roster, "groups.csv", groups.encode(), drop_others=False)
    assert not take(course, files).notes
    assert totals(course) == {"ada": 2, "bob": 2}
    assert "first-canvas.csv (2 students)" in command(course, "export")


def test_a_canvas_groups_file_follows_the_courses_groups(course):
    update_roster(course.roster, "r", CANVAS.encode())
    course.gradebook.set_groups("first", {"bob": "Red Team", "cy": "Red Team"})
    assert not take(course, {"redteam_40118_92_hw.py": CODE}).notes
    assert totals(course) == {"bob": 2, "cy": 2}


@pytest.mark.parametrize(
    "place", ["ada/", "hw1-ada/", "Ada Quill_1_assignsubmission_file/", "all/ada/"]
)
def test_helper_files_keep_their_paths(course, tmp_path, place):
    own = {"hw.py": with_numbers_of(course, "ada"), "lib/tools.py": "x = 1", "data/1/x.csv": "1"}
    write_tree(tmp_path / "in", {place + name: data for name, data in own.items()})
    [(whose, pieces)] = Sorting(course, course.assignment("first"), [tmp_path / "in"]).groups
    assert whose.students == ("ada",)
    assert {piece.entry.name for piece in pieces} == set(own)
