"""What marks and comments do to the class report, and whom they reach."""

import re

import pytest

from bayeslab.reports.pages import typeset
from bayeslab.results import PartResult
from support_course import add_result, command, make_course, write_tree
from support_marking import value_of, write_essay


def wrong(course, student, behaviour, mistake=None):
    part = PartResult("double", "failed", 0, 2, mistake, "It is off.", behaviour=behaviour)
    code = f'def double(x):\n    """Twice."""\n    return square(x)  # <{student}>\n'
    helper = "def square(x):\n    return x * x\ndef unused():\n    pass\n"
    add_result(course, student, {"double": part}, exercise="essay", data=(helper + code).encode())


@pytest.fixture
def report(course, cli):
    def read(page="index"):
        cli("report", "--no-explain")
        return (course.folder / f"reports/first/{page}.html").read_text("utf-8")

    return read


def test_a_personal_comment_stays_personal(course, cli, report):
    wrong(course, "ada", None, "squares")
    wrong(course, "bob", "b1")
    wrong(course, "cy", "b1")
    for student in ("ada", "bob"):
        cli("mark", "first", student, "double", 1, "-m", "Sorry about your illness")
    assert "It is off." in report() and "illness" not in report() + report("feedback/cy")
    assert "illness" in report("feedback/ada") and "illness" not in cli("comment", "first")


def test_a_mark_of_three_in_four_counts_as_three_quarters_right(course, cli):
    write_essay(course, "ada", "So.")
    cli("mark", "first", "ada", "why", 3)
    assert "why (75% right)" in cli("report", "--no-explain")


def test_one_comment_reaches_everyone_who_is_wrong_in_the_same_way(course, cli, report):
    for student, behaviour in [("ada", "b1"), ("bob", "b1"), ("cy", "b2")]:
        wrong(course, student, behaviour)
    page = report()
    [name] = re.findall(r'id="group-(\w+)"', page)
    assert "# &lt;ada&gt;" in page and "return x * x" in page
    assert "unused" not in page and "Twice." not in page
    assert f"{name}  double, 2 students" in cli("comment", "first")
    assert "of 2 students" in cli("comment", "first", name, "-m", "Doubling is not squaring")
    wrong(course, "dee", "b1")
    told = [s for s in ("ada", "bob", "cy", "dee") if "not squaring" in report(f"feedback/{s}")]
    assert told == ["ada", "bob", "dee"]
    cli("comment", "first", name, "--clear")
    assert "not squaring" not in report("feedback/ada")
    assert "no group" in cli("comment", "first", "nope", "-m", "?", status=2)


def test_the_comment_can_be_written_on_the_servers_class_report(course, visitor):
    for student in ("ada", "bob"):
        wrong(course, student, "b1")
    grace = visitor("instructor", "Grace")
    page = grace.get("/teach/first").text
    group = {field: value_of(field, page) for field in ("question", "behaviour")}
    assert "Change the comment" in grace.post("/teach/first/comments", comment="<Hm>", **group).text
    assert "&lt;Hm&gt;" in visitor("student", "bob").get("/assignments/first/feedback").text


def test_real_slips_are_grouped_and_traced_to_their_line_once(course, cli, tmp_path, monkeypatch):
    slips = {"ada": "y = 3 * x", "bob": "y = x * 3", "cy": "y = x + 2"}
    code = "def double(x):\n    {}\n    return y\n"
    write_tree(tmp_path, {f"in/{who}/hw.py": code.format(slip) for who, slip in slips.items()})
    cli("grade", "first", tmp_path / "in", "-j", 1)
    cli("report")
    [name] = re.findall(r"(?m)^(\w+)  double, 2 students\n    ada, bob", cli("comment", "first"))
    cli("comment", "first", name, "-m", "`<2>`, not thrice")
    monkeypatch.setattr("bayeslab.judge.pool.JudgePool", None)
    cli("report")
    page = (course.folder / "reports/first/feedback/ada.html").read_text("utf-8")
    assert re.search(r"<dt>Line 2</dt><dd><pre>\s*y = 3 \* x", page)
    assert "<code>&lt;2&gt;</code>, not thrice" in page


def test_the_same_wrong_function_is_searched_once_and_each_gets_their_own_line(
    course, cli, tmp_path, monkeypatch
):
    from bayeslab.diagnosis import explaining

    code = "def double(x):\n    y = 3 * x\n    return y\n"
    files = {"ada": code, "bob": f"# Mine\n\n{code}", "cy": code.replace("y", "twice")}
    write_tree(tmp_path, {f"in/{who}/hw.py": text for who, text in files.items()})
    cli("grade", "first", tmp_path / "in", "-j", 1)
    searched, explain = [], explaining.explain_in_pool

    def counting(pool, task, result):
        searched.extend(part.id for part in result.parts)
        return explain(pool, task, result)

    monkeypatch.setattr(explaining, "explain_in_pool", counting)
    cli("report")
    assert searched.count("double") == 1
    for who, line, name in [("ada", 2, "y"), ("bob", 4, "y"), ("cy", 2, "twice")]:
        page = (course.folder / f"reports/first/feedback/{who}.html").read_text("utf-8")
        assert re.search(rf"<dt>Line {line}</dt><dd><pre>\s*{name} = 3 \* x", page)
        assert set(re.findall(r"\bline (\d)", page)) == {str(line)}


def test_feedback_on_a_quiz_shows_the_question_and_the_option_that_was_chosen(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack, 'quizzes = ["discrete_updating"]')
    keyring = course.keyring_for(course.assignment("first"))
    dealt = keyring.grading("quiz_discrete_updating").variants[keyring.variant_of("ada")]
    part, options = next(iter(dealt.options.items()))
    blank = next(p for p in course.blank("quiz_discrete_updating").parts if p.id == part)
    chosen = PartResult(part, "failed", 0, blank.max_points, answer="b", guessable=True)
    add_result(course, "ada", {part: chosen}, exercise="quiz_discrete_updating")
    command(course, "report", "--no-explain")
    page = (course.folder / "reports/first/feedback/ada.html").read_text("utf-8")
    assert typeset(dealt.prompts[part]) in page and typeset(f"(b) {options[1]}") in page
