"""`demo`, figures and the options of `export`."""

import json

import pytest

from bayeslab.course.folder import Course
from bayeslab.course.scores import standings
from bayeslab.demo import classroom
from support_course import add_result, command, make_course
from support_reports import CANVAS, rows_of


@pytest.fixture(scope="module")
def demo(tmp_path_factory, run):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "bayeslab-demo").write_text("mine")
    done = run("demo", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert (folder / "bayeslab-demo").read_text() == "mine"
    course = Course(folder / "bayeslab-demo-2")
    assert (course.folder / "reports/foundations/index.html").as_uri() in done.stdout
    return course, {s.student.id: s for s in standings(course, course.assignment("foundations"))}


def test_the_demo_has_right_mistaken_and_broken_work(demo):
    _, by_id = demo
    assert len(by_id) == 30 and by_id["ada"].total == by_id["ada"].max_total
    assert {s for s in by_id if by_id[s].state != "graded"} == {"cyrus", "umar", "wen"}
    items = [item for s in by_id.values() for item in s.items if item.work]
    assert {item.work.file_name.split(".")[-1] for item in items} == {"py", "ipynb"}
    parts = [part for item in items for part in item.result.parts]
    assert {p.status for p in parts} >= {"passed", "failed", "error", "timeout"}
    assert len({part.mistake for part in parts}) > 10


def test_a_report_shows_the_figures_kept_at_grading_and_runs_no_code(demo, monkeypatch, tmp_path):
    course, by_id = demo
    monkeypatch.setattr("bayeslab.judge.pool.JudgePool", None)
    command(course, "report", "--out", tmp_path)
    page = (tmp_path / "feedback/ada.html").read_text("utf-8")
    kept = [p.sketch for item in by_id["ada"].items for p in item.result.parts if p.sketch]
    assert page.count('class="sketch') == len(kept) >= 3
    assert all(json.loads(sketch)[0]["strokes"][0][0] in page for sketch in kept)


def test_no_figures(demo, run, tmp_path):
    run("report", "--no-figures", "--out", tmp_path, cwd=demo[0].folder)
    assert "<svg" not in (tmp_path / "feedback/ada.html").read_text("utf-8")


def test_borrowed_answers_are_traced(demo, run):
    course, _ = demo
    found = json.loads(run("similarity", "--json", cwd=course.folder).stdout)
    [(borrower, lender)] = classroom.BORROWS_FROM.items()
    same = course.keyring.variant_of(borrower) == course.keyring.variant_of(lender)
    traced = [entry for entry in found["numbers"] if entry["student"] == borrower]
    assert [lender in entry["owners"] for entry in traced] == ([] if same else [True])


def test_the_demo_leaves_a_used_folder_alone(tmp_path, run):
    (tmp_path / "thesis.tex").write_text("mine")
    done = run("demo", tmp_path)
    assert done.returncode == 2 and "overwrites nothing" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_export_fills_a_given_gradebook_but_never_over_it(tmp_path, coin_pack, run):
    course = make_course(tmp_path, coin_pack)
    add_result(course, "ada", {"coin_update": 2})
    given = tmp_path / "canvas.csv"
    given.write_text(CANVAS)
    start = ["-C", course.folder, "export", "--gradebook", given, "--out"]
    assert run(*start, given).returncode == 2 and given.read_text() == CANVAS
    assert "Left out (no work): bob, cy" in run(*start, tmp_path / "up.csv").stdout
    assert rows_of((tmp_path / "up.csv").read_bytes())[1][-1] == "4"


def test_a_named_set_of_quiz_variants_can_be_exported_again(tmp_path, coin_pack, run):
    course = make_course(tmp_path, coin_pack)

    def exported(topic, cwd):
        done = run(
            "export",
            "--quiz",
            topic,
            "--to",
            "moodle-xml",
            "--variants",
            3,
            "--name",
            "Final",
            cwd=cwd,
        )
        assert done.returncode == 0, done.stderr
        return (cwd / done.stdout.removeprefix("Wrote ").strip()).read_text("utf-8")

    assert exported("coins", course.folder) == exported("coins", course.folder)
