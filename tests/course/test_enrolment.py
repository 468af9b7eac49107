import pytest

from bayeslab.course.enrolment import update_roster
from bayeslab.course.scores import standings
from bayeslab.errors import UserError
from support_course import add_result, command, make_course

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def load(course, text, **options):
    change = update_roster(course.roster, "new.csv", text.encode(), **options)
    return [s.id for s in change.added], [s.id for s in change.dropped]


def test_adds_and_drops_lose_no_work(course):
    add_result(course, "ada", {"coin_update": 2})
    assert load(course, "id\nbob\ncy\ndee\n") == (["dee"], ["ada"])
    assert "ada" not in [one.student.id for one in standings(course, course.assignment("first"))]
    assert load(course, "id\nADA\n", drop_others=False) == (["ada"], [])
    first = next(standings(course, course.assignment("first")))
    assert (first.student.name, first.total) == ("Ada Quill", 2)


def test_an_export_with_other_ids_finds_the_same_students(course):
    rows = (
        '"Quill, Ada",1,901,ada@example.edu,A\n"Marsh, Rob",2,902,bob,A\n"ODell, Cy",3,903,c3,A\n'
    )
    assert load(course, CANVAS + rows) == ([], [])
    assert [course.roster.find(text).id for text in ("901", "902", "C3")] == ["ada", "bob", "cy"]
    assert course.roster.export("canvas").data == (CANVAS + rows).encode()


def test_zeros_that_a_spreadsheet_dropped_make_no_new_student(course):
    load(course, "id,name\n007,Jo Bond\n008,Al Fox\n")
    assert load(course, "id,name\n7,Jo Bond\n8,Someone Else\n") == (["8"], ["008"])


def test_a_namesake_does_not_inherit_work(course):
    assert load(course, "id,name,email\naq2,Ada Quill,aq2@example.edu\n")[0] == ["aq2"]


def test_an_id_given_to_someone_else_is_refused_and_changes_nothing(course):
    with pytest.raises(UserError, match="belongs to Ada Quill"):
        load(course, "id,name,email\ndee,Dee,d@x.edu\nada,Ada Stone,stone@x.edu\n")
    assert [student.id for student in course.roster] == ["ada", "bob", "cy"]


def test_a_shared_name_finds_nobody(course):
    load(course, "id,name\na1,Sam Lee\na2,Sam Lee\n")
    with pytest.raises(UserError, match="could be a1 or a2"):
        course.roster.find("lee, sam")


@pytest.mark.parametrize(
    "text",
    [
        "id,name,email\nbob,Ada Quill,ada@example.edu\nada,Bob Marsh,bob@example.edu\n",
        "id,name\nbob,Ada Quill\nada,Bob Marsh\n",
        "id,email\nbob,ada@example.edu\nada,bob@example.edu\n",
        "id,name,email\nada,Ada Quill,bob@example.edu\n",
    ],
)
def test_a_swap_is_refused_even_with_yes(course, text):
    before = list(course.roster)
    with pytest.raises(UserError, match="belongs to"):
        load(course, text, accept_names=True)
    assert list(course.roster) == before


def test_an_id_with_another_name_is_listed_and_needs_confirming(course, tmp_path):
    (tmp_path / "new.csv").write_text('id,name\nada,Zed Stone\nbob,"Marsh, Bob"\n')
    assert "ada: Ada Quill becomes Zed Stone" in command(
        course, "roster", tmp_path / "new.csv", status=2
    )
    assert course.roster.get("ada").name == "Ada Quill"
    assert "bob:" not in command(course, "roster", tmp_path / "new.csv", input="y\n")
    assert course.roster.get("ada").name == "Zed Stone"
