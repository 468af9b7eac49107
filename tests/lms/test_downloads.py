"""Groups, drafts, extensions and anonymous work in downloads, and the feedback that goes back."""

import ast
import io
import itertools
import zipfile

import nbformat
import pytest
from msgspec.structs import replace

from bayeslab.course.batch import take_in
from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline
from bayeslab.course.enrolment import update_roster
from bayeslab.course.regrouping import Regrouping
from bayeslab.course.scores import standings
from bayeslab.course.sorting import Sorting
from bayeslab.reports.returned_feedback import write_feedback_zip
from bayeslab.reports.uploads import lms_upload
from bayeslab.work import Header
from support_course import (
    coin_code,
    command,
    configure,
    make_course,
    standing_of,
    write_tree,
    zipped,
)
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
    assert variants(course, "ada") == [
        course.keyring_for(course.assignment("first")).variant_of("ada")
    ]


@pytest.mark.parametrize(
    ("marker", "answer", "status"),
    [
        ("", "0.001", "pending"),
        ("", "coin_mean(heads, flips, 2, 2)", "passed"),
        ("header", "0.001", "failed"),
        ("numbers", "0.001", "failed"),
    ],
)
def test_a_groups_answer_is_wrong_only_if_its_numbers_are_known(course, marker, answer, status):
    variant = course.keyring.variant_of("group/A")
    numbers = course.keyring.grading("coin").variants[variant].numbers
    start = {
        "": "",
        "header": Header("coin", course.keyring.variant_of("bob"), "bob").line(),
        "numbers": "\n".join(f"{name} = {value}" for name, value in numbers.items()),
    }
    code = f"{start[marker]}\n{CODE.replace('b + n - k)', 'b)')}coin_estimate = {answer}\n"
    given = {"work.zip": zipped(folders("A_1", code=code)), "sheet.csv": worksheet(**TEAMS)}
    folder = write_tree(course.folder.parent, given)
    command(course, "grade", "first", *(folder / name for name in given), "--jobs", 1)
    [work] = course.gradebook.work_of("first", "ada")
    assert [part.status for part in work.result.parts] == ["passed", "passed", "failed", status]


TEAMS = {"Group": ["A", "A", "B"], "times": [LATE] * 3}
BOTH = folders("A_1") | folders("B_2", code=coin_code(3))


def files_of(course, student):
    return [each.label for each in course.gradebook.submissions("first", student)]


def test_a_moodle_group_shares_its_marks_extensions_and_withdrawals(course):
    assert take(course, BOTH, worksheet(**TEAMS)).new == 2
    assert "A      ada, bob" in command(course, "groups", "first")
    command(course, "mark", "first", "bob", "coin_update", 2)
    command(course, "extend", "first", "bob", "--days", 1)
    assert totals(course) == {"ada": 3, "bob": 3, "cy": 1}
    command(course, "withdraw", "first", "bob", "--yes")
    assert take(course, BOTH, worksheet(**TEAMS)).new == 0
    assert totals(course) == {"cy": 1}


@pytest.mark.parametrize("download", [BOTH, {}])
@pytest.mark.parametrize(("mover", "groups"), [("ada", "BAB"), ("bob", "ABB")])
def test_a_student_who_changes_group_leaves_its_work_and_marks(course, download, mover, groups):
    take(course, BOTH, worksheet(**TEAMS))
    command(course, "mark", "first", mover, "coin_update", 2)
    intake = take(course, download, worksheet(**TEAMS | {"Group": groups}))
    assert not intake.new and f"{mover}: from A to B" in intake.notes[0]
    expected = {"ada": 1.5, "bob": 1.5, "cy": 1, mover: 1}
    assert (totals(course), files_of(course, mover)) == (expected, ["B_2"])
    again = take(course, BOTH, worksheet(**TEAMS))
    assert (again.new, totals(course)) == (0, expected) and "not the newest" in again.notes[0]


def test_groups_that_handed_in_the_same_file_can_swap_members(course):
    files = folders("A_1", "B_2")
    take(course, files, worksheet(**TEAMS))
    assert not take(course, files, worksheet(**TEAMS | {"Group": "BBA"})).new
    assert [files_of(course, student) for student in PEOPLE] == [["B_2"], ["B_2"], ["A_1"]]


def test_the_work_of_a_group_that_is_left_empty_goes_to_no_other(course):
    take(course, BOTH, worksheet(**TEAMS))
    notes = take(course, folders("A_1"), worksheet(**TEAMS | {"Group": "AAA"})).notes
    assert "Nobody is left in B" in notes[1]
    take(course, BOTH, worksheet(**TEAMS))
    assert files_of(course, "cy") == ["A_1"]


def test_a_group_keeps_the_courses_name_and_the_instructors_changes(course, tmp_path):
    course.gradebook.set_groups("first", {"ada": "Owls", "bob": "Owls"})
    take(course, BOTH, worksheet(**TEAMS))
    assert course.gradebook.group_of("first", "ada") == "Owls"
    write_tree(tmp_path, {"g.csv": "id,group\nada,B\nbob,Owls\ncy,B\n"})
    assert "counts for: ada\n" in command(course, "groups", "first", tmp_path / "g.csv", "--yes")
    assert not take(course, BOTH, worksheet(**TEAMS)).new
    assert [files_of(course, student) for student in PEOPLE] == [["B_2"], ["A_1"], ["B_2"]]


def test_an_anonymous_group_is_uploaded_and_revealed_whole(course):
    files = folders("A_1", code=with_numbers_of(course, "bob"))
    take(course, files, worksheet(blind=True, **TEAMS))
    command(course, "mark", "first", "anonymous-2", "coin_update", 2)
    assert uploaded(course) == {"Participant 1": "30", "Participant 2": "30"}
    take(course, {}, worksheet(**TEAMS))
    assert totals(course) == {"ada": 1.5, "bob": 1.5}
    assert variants(course, "ada") == [course.keyring.variant_of("bob")]


def test_erasing_a_member_leaves_the_groups_folder(course):
    take(course, BOTH, worksheet(**TEAMS))
    command(course, "roster", "--erase", "ada", "--yes")
    assert "A_1_assignsubmission_file/feedback.html" in feedback(course)


def test_gradescopes_groups_are_the_courses(course):
    def export(number, *members):
        people = "".join(f"  - :sid: {member}\n" for member in members)
        metadata = f"submission_{number}:\n  :submitters:\n{people}"
        return {
            "submission_metadata.yml": metadata,
            f"submission_{number}/hw.py": f"{CODE}#{number}",
        }

    for files in (export(1, "ada", "bob"), export(2, "ada", "cy"), export(1, "ada", "bob")):
        take(course, files)
    assert [files_of(course, s) for s in PEOPLE] == [[f"submission_{n}"] for n in (2, 1, 2)]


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
    notes = take(course, {}, worksheet(times=[LATE, LATE, OWN])).notes
    assert totals(course) == {"ada": 1, "bob": 2, "cy": 1}
    assert "Give Moodle's zip too" in notes[-1]


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
@pytest.mark.parametrize("bobs_time", [ON_TIME, LATE])
def test_an_older_worksheet_takes_no_extension_away(course, order, bobs_time):
    sheets = [
        worksheet(times=[LATE, bobs_time, "-"]),
        worksheet(times=[LATE, LATE, "-"], Due_date=[OWN, DUE, DUE]),
    ]
    for index in order:
        take(course, folders("Ada Quill_1"), sheets[index])
    take(course, {})
    assert totals(course) == {"ada": 2}


def test_an_older_download_has_the_times_of_its_own_worksheet(course):
    take(course, folders("Ada Quill_1"), worksheet(times=[LATE] * 3))
    take(course, folders("Ada Quill_1", code=coin_code(3)), worksheet())
    late, on_time = course.gradebook.submissions("first", "ada")
    assert on_time.arrived_at < late.arrived_at


@pytest.mark.parametrize("runs", [["a", "b"], ["b", "a"], ["a", "b", "a", "b"], ["ba"]])
def test_an_unchanged_file_is_no_later_in_whatever_order_it_is_graded(course, tmp_path, runs):
    given = {
        "a.zip": zipped(folders("Ada Quill_1") | folders("Bob Marsh_2", code=coin_code(3))),
        "a.csv": worksheet(),
        "b.zip": zipped(folders("Ada Quill_1", "Bob Marsh_2")),
        "b.csv": worksheet(times=[LATE] * 3),
    }
    write_tree(tmp_path, given)
    for run in runs:
        paths = [tmp_path / f"{name}.{kind}" for kind in ("zip", "csv") for name in run]
        command(course, "grade", "first", *paths, "--jobs", 1)
    assert totals(course) == {"ada": 4, "bob": 3}
    command(course, "grade", "first", tmp_path / "b.zip")
    assert len(course.gradebook.submissions("first", "ada")) == 2


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_going_back_to_an_earlier_file_is_the_last_attempt(course, order):
    course = configure(course, 'attempt = "last"\ndue = "2020-03-02"\nlate_percent_per_day = 10')
    uploads = [(CODE, ON_TIME), (coin_code(3), LATE), (CODE, OWN)]
    for code, time in map(uploads.__getitem__, order):
        take(course, folders("Ada Quill_1", code=code), worksheet(times=[time] * 3))
    [item] = standing_of(course).items
    assert (course.gradebook.data(item.work).decode(), item.attempts, item.earned) == (CODE, 2, 2)


@pytest.mark.parametrize("stale", [False, True])
def test_a_zip_that_came_alone_gets_the_time_of_its_own_worksheet(course, stale):
    if stale:
        take(course, {}, worksheet())
    take(course, folders("Ada Quill_1"))
    take(course, folders("Ada Quill_1"), worksheet(times=[LATE] * 3))
    assert totals(course) == {"ada": 1}
    take(course, folders("Ada Quill_1"), worksheet())
    assert totals(course) == {"ada": 2}


def test_a_file_that_was_stored_in_time_is_not_made_late(course):
    course = configure(course, 'due = "2120-03-02"\nlate_percent_per_day = 50')
    take(course, folders("Ada Quill_1"))
    take(course, folders("Ada Quill_1"), worksheet(times=["3 March 2120, 9:00 AM"] * 3))
    assert totals(course) == {"ada": 2}


def test_a_stated_time_outranks_a_worksheet_that_comes_later(course, tmp_path):
    write_tree(tmp_path, {"times.csv": "id,submitted_at\nada,2020-03-01 10:00\n"})
    take(course, folders("Ada Quill_1"), times=tmp_path / "times.csv")
    take(course, folders("Ada Quill_1"), worksheet(times=[LATE] * 3))
    assert totals(course) == {"ada": 2}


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


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Submitted for grading"])
def test_a_draft_that_was_graded_before_its_worksheet_waits_too(course, status):
    files = folders("Ada Quill_1", "Bob Marsh_2")
    take(course, files)
    intake = take(course, {}, worksheet(Status=["Submitted", "Draft (not submitted)", ""]))
    assert "no longer counts for: bob" in intake.notes[0] and list(totals(course)) == ["ada"]
    sheet = worksheet(Status=["Submitted", status, ""])
    assert not take(course, files, sheet, drafts="Draft" in status).withdrawn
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
    assert take(course, files).new == 0
    assert totals(course) == {"ada": 2, "bob": 2}
    assert course.gradebook.teammates("first", "ada") == ["ada", "bob"]
    assert "first-canvas.csv (2 students)" in command(course, "export")


def test_a_student_whom_canvas_has_in_another_group_is_listed(course):
    update_roster(course.roster, "r", CANVAS.encode())
    course.gradebook.set_groups("first", {"ada": "Red Team", "bob": "Blue"})
    [note] = take(course, {"redteam_40118_92_hw.py": CODE}).notes
    assert "bob (Red Team)" in note


def test_a_canvas_groups_file_follows_the_courses_groups(course):
    update_roster(course.roster, "r", CANVAS.encode())
    course.gradebook.set_groups("first", {"bob": "Red Team", "cy": "Red Team"})
    assert not take(course, {"redteam_40118_92_hw.py": CODE}).notes
    assert totals(course) == {"bob": 2, "cy": 2}
    Regrouping(course, "first", {"ada": "Red Team", "cy": "Red Team", "bob": "Blue"}).apply()
    assert not take(course, {"redteam_40118_92_hw.py": CODE}).new
    assert totals(course) == {"ada": 2, "cy": 2}


@pytest.mark.parametrize(
    "place", ["ada/", "hw1-ada/", "Ada Quill_1_assignsubmission_file/", "all/ada/"]
)
def test_helper_files_keep_their_paths(course, tmp_path, place):
    own = {"hw.py": with_numbers_of(course, "ada"), "lib/tools.py": "x = 1", "data/1/x.csv": "1"}
    write_tree(tmp_path / "in", {place + name: data for name, data in own.items()})
    [(whose, pieces)] = Sorting(course, course.assignment("first"), [tmp_path / "in"]).groups
    assert whose.students == ("ada",)
    assert {piece.entry.name for piece in pieces} == set(own)


def test_a_download_with_the_wrong_worksheet_can_be_taken_back(course):
    take(course, folders("Ada Quill_1"), worksheet())
    command(course, "withdraw", "first", "--download", 1, "--yes")
    take(course, folders("Ada Quill_1"), worksheet(times=[LATE] * 3))
    assert take(course, folders("Ada Quill_1"), worksheet()).withdrawn
    assert totals(course) == {"ada": 1}
