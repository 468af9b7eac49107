"""Which work a mark holds for."""

import re

import pytest
from msgspec.structs import replace

from bayeslab.course.answer_index import AnswerIndex
from bayeslab.course.answer_queue import AnswerGone, AnswerQueue
from bayeslab.course.folder import Course
from bayeslab.course.marks import history
from bayeslab.course.overrides import AlreadyMarked, changed_marks, mark, state_of
from bayeslab.course.points import read_points
from bayeslab.course.rubrics import Rubric
from bayeslab.course.staff import Staff
from bayeslab.errors import UserError
from support_course import add_result, standing_of, write_tree
from support_marking import PACK, write_essay


def give(course, part, points, student="ada", author="me", **more):
    first, who = course.assignment("first"), course.roster.get(student)
    return mark(course, first, who, part, points, comment="why", author=author, **more)


def hand_in(course, double, student="ada"):
    add_result(course, student, {"double": double}, exercise="essay")


def ada(course):
    return standing_of(course, "ada")


def changed(course):
    found = changed_marks(course, course.assignment("first"), Staff("me"))
    return [(student.id, made.part) for student, made in found]


def with_settings(course, line):
    with (course.folder / "course.toml").open("a") as settings:
        settings.write(line + "\n")
    return Course(course.folder)


@pytest.mark.parametrize(
    ("typed", "most", "points"),
    [
        *[(text, 4, 3) for text in ("3", " 3,0 ", "3/4", "3 / 4", "3 of 4", "75%", "3 Pts", "3.")],
        *[(text, 4, 4) for text in ("4/4", "100%", "100 %", "4 out of 4")],
        ("3/4", 1, 0.75),
        ("1,5/2,5", 2.5, 1.5),
        ("−1", 4, -1),
    ],
)
def test_points_are_read_as_markers_mean_them(typed, most, points):
    assert read_points(typed, most) == points


@pytest.mark.parametrize("typed", ["", "nan", "1e999", "1/2", "3/0", "3 4", "good", "2+1", "٣"])
def test_unclear_points_are_refused(typed):
    with pytest.raises(UserError, match="Give the points"):
        read_points(typed, 4)


def test_a_mark_overrides_a_part_and_leaves_a_trail(course):
    hand_in(course, 1)
    give(course, "double", 1.5)
    assert ada(course).total == 1.5
    give(course, "double", None)
    assert ada(course).total == 1
    assert [made.points for made in history(course, "first", "ada")] == [1.5, None]
    for points in (-1, 2.5, float("nan"), "101%"):
        with pytest.raises(UserError, match="takes 0 to 2"):
            give(course, "double", points)


def test_a_student_with_no_file_can_be_marked(course):
    give(course, "double", 2)
    assert ada(course).total == 2


@pytest.mark.parametrize("attempt", ["best", "last"])
@pytest.mark.parametrize(
    ("first", "given", "then", "total", "is_shown"),
    [(2, 0, 2, 0, True), (0, 1, 0, 1, True), (0, 1, 2, 2, False), (1, 0.5, 2, 0.5, True)],
)
def test_a_mark_stays_unless_it_raised_the_score_and_new_work_earns_more(
    course, attempt, first, given, then, total, is_shown
):
    course = with_settings(course, f'attempt = "{attempt}"')
    hand_in(course, first)
    give(course, "double", given)
    assert not changed(course)
    hand_in(course, then)
    assert ada(course).total == total
    assert changed(course) == [("ada", "double")] * is_shown
    assert ada(course).items[0].overtaken == is_shown
    give(course, "double", given)
    assert not changed(course) and ada(course).total == given


def test_a_written_answer_keeps_its_mark_until_its_words_change(course):
    write_essay(course, "ada", "More data.", double=0)
    give(course, "why", 3)
    write_essay(course, "ada", "More\n\ndata. ")
    assert ada(course).total == 5 and not changed(course)
    write_essay(course, "ada", "On second thoughts")
    assert ada(course).state == "pending"


def test_marking_twice_never_reaches_the_unread_draft(course, cli):
    write_essay(course, "ada", "DRAFT")
    write_essay(course, "ada", "FINAL")
    for typed in ("3/4", "3/4", "3.5"):
        assert "The mark is on: FINAL" in cli("mark", "first", "ada", "why", typed)
    assert ada(course).state == "pending"
    assert "DRAFT  (an earlier draft)" in cli("mark", "first")
    assert "Total: 5.5 of 6" in cli("mark", "first", "ada", "why", 1)


def test_a_mark_from_a_terminal_is_on_the_text_that_was_listed(course, cli):
    write_essay(course, "ada", "DRAFT")
    cli("mark", "first")
    write_essay(course, "ada", "FINAL")
    said = cli("mark", "first", "ada", "why", "100%")
    assert "The mark is on: DRAFT" in said and "4 of 4" in said
    assert [made.answer for made in history(course, "first", "ada")] == ["DRAFT"]


def test_the_second_marker_in_a_terminal_is_shown_the_first_mark(course, cli):
    write_essay(course, "ada", "FINAL")
    cli("mark", "first")
    give(course, "why", 1, author="Grace")
    assert "Grace gave why 1 of 4" in cli("mark", "first", "ada", "why", 3, status=2)
    assert ada(course).total == 3
    cli("mark", "first", "ada", "why", 3)
    assert ada(course).total == 5


def test_a_form_is_tied_to_the_work_and_the_marks_that_it_showed(course):
    write_essay(course, "ada", "DRAFT")
    write_essay(course, "ada", "FINAL")
    seen = state_of(course, course.assignment("first"), course.roster.get("ada"))
    for _ in range(2):
        give(course, "why", "3", seen=seen)
    with pytest.raises(AlreadyMarked, match="me gave why 3 of 4"):
        give(course, "why", "1", author="Grace", seen=seen)
    assert [made.answer for made in history(course, "first", "ada")] == ["FINAL"]
    write_essay(course, "ada", "LAST")
    with pytest.raises(UserError, match="changed while the page was open"):
        give(course, "why", "2", seen=seen)


def test_a_mark_reaches_the_whole_group(course):
    course.gradebook.set_groups("first", {"ada": "Owls", "cy": "Owls"})
    write_essay(course, "ada", "Ours.")
    give(course, "why", 3, student="cy")
    assert ada(course).total == standing_of(course, "cy").total == 5
    assert standing_of(course, "bob").total is None


def test_a_mark_keeps_its_share_when_the_maximum_changes(course):
    write_essay(course, "ada", "More data.")
    assert give(course, "why", 3).worth(8) == 6


def test_the_listing_names_work_that_changed_under_a_mark(course, cli):
    hand_in(course, 2)
    cli("mark", "first", "ada", "double", 0, "-m", "Copied")
    hand_in(course, 2)
    assert re.search(r"changed under.*\n  ada: .* gave double 0 of 2.*Copied", cli("mark", "first"))


def with_doubled_points(course):
    grader = PACK["graders/test_essay.py"].replace("points=4", "points=8")
    files = PACK | {"graders/test_essay.py": grader.replace("points=2", "points=4")}
    pack = write_tree(course.folder / "doubled", files)
    settings = course.folder / "course.toml"
    old = course.settings.packs[0].as_posix()
    settings.write_text(settings.read_text().replace(old, pack.as_posix()))
    return Course(course.folder)


def regrade_doubled(course, work):
    parts = [
        replace(p, points=2 * p.points, max_points=2 * p.max_points) for p in work.result.parts
    ]
    course.gradebook.record([(work.id, replace(work.result, parts=parts))])


def test_a_mark_that_is_made_before_regrading_is_out_of_the_new_maximum(course):
    work = write_essay(course, "ada", "More data.", double=1)
    seen = state_of(course, course.assignment("first"), course.roster.get("ada"))
    course = with_doubled_points(course)
    with pytest.raises(UserError, match="what a part is worth"):
        give(course, "double", 1, seen=seen)
    Rubric(course, course.assignment("first"), "essay.why", 8).add(5, "Good", Staff("me"))
    assert give(course, "double", "3/4").replaced == 2
    give(course, "why", 1, items=[1])
    regrade_doubled(course, work)
    assert [part.points for part in ada(course).items[0].result.parts] == [3, 6]


def test_the_same_points_out_of_a_new_maximum_are_a_new_mark(course):
    def queue():
        return AnswerQueue(AnswerIndex(course, "first"), "essay.why", Staff("me"), "me")

    work = write_essay(course, "ada", "More data.", double=0)
    shown = queue().save(queue().next().key, 0, "3", "")
    course = with_doubled_points(course)
    regrade_doubled(course, work)
    assert ada(course).total == 6
    with pytest.raises(AnswerGone):
        queue().save(shown.key, shown.version, "4", "")
    queue().save(queue().answers[0].key, shown.version, "3", "")
    assert ada(course).total == 3


def test_of_a_mark_and_a_credit_the_later_stands(course, cli):
    hand_in(course, 1)
    give(course, "double", 0.5)
    cli("credit", "first", "double")
    assert ada(course).total == 2
    assert "Total: 0 of 6 (was 2 of 6)" in cli("mark", "first", "ada", "double", 0, "-m", "Copied")
    cli("credit", "first", "double", "-m", "It was unclear.")
    assert ada(course).total == 0
    give(course, "double", None)
    assert ada(course).total == 2
