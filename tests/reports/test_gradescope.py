"""The autograder zip, unpacked and run by this Python. test_installs.py runs its scripts."""

import io
import json
import shutil
import zipfile
from datetime import UTC, datetime

import pytest

from bayeslab.course.corrections import extend
from bayeslab.course.folder import Course
from bayeslab.errors import UserError
from bayeslab.keys.solutions import solution_source
from bayeslab.reports.gradescope.packing import autograder_zip
from bayeslab.reports.gradescope.running import grade, prepare
from support_course import coin_code, configure, make_course, write_tree
from support_reports import submit_to_gradescope

POLICY = 'due = "2027-03-01"\nlate_percent_per_day = 10\npoints = 50\nweights = {coin = 2}'


@pytest.fixture
def course(tmp_path, coin_pack):
    return configure(make_course(tmp_path, coin_pack), POLICY)


def unpacked(course, root):
    data = autograder_zip(course, course.assignment("first"))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    (root / "results").mkdir()
    prepare(root)
    return root


def graded(root, emails, files, time="2027-03-01T12:00:00-08:00", earlier=(), **limit):
    submit_to_gradescope(root, emails, files, time)
    described = root / "submission_metadata.json"
    history = [{"submission_time": when, "results": result} for when, result in earlier]
    metadata = json.loads(described.read_text()) | {"previous_submissions": history}
    described.write_text(json.dumps(metadata))
    grade(root, **limit)
    return json.loads((root / "results" / "results.json").read_text())


def solution_of(course, student):
    variant = course.keyring.variant_of(student)
    return solution_source(course.library.item("coin"), course.keyring.grading("coin"), variant)


def test_the_courses_numbers_policy_and_extensions_apply(course, tmp_path):
    first, until = course.assignment("first"), datetime(2027, 3, 9, tzinfo=UTC)
    extend(course, first, course.roster.get("bob"), until, comment="in hospital", author="me")
    root = unpacked(course, tmp_path / "autograder")
    copy = Course(root / "source" / "course")
    assert copy.assignment("first") == first
    assert b"hospital" not in b"".join(p.read_bytes() for p in copy.private.glob("gradebook*"))

    late = "2027-03-01T21:30:00.5-08:00"
    ada = graded(root, ["ADA@example.edu"], {"a/coin.py": solution_of(course, "ada")}, late)
    assert ada["score"] == 45 and "1 day late" in ada["output"]
    assert [test["status"] for test in ada["tests"]] == ["passed"] * 4
    group = ["cy@example.edu", "bob@example.edu"]
    if course.keyring.variant_of("cy") == course.keyring.variant_of("bob"):
        group.pop(0)
    assert graded(root, group, {"coin.py": solution_of(course, "bob")}, late)["score"] == 50


def test_an_unusable_file_is_explained_as_text(course, tmp_path):
    root = unpacked(course, tmp_path / "autograder")
    results = graded(root, ["ada@example.edu"], {"<b>.pdf": b"%PDF\0"})
    assert results["score"] == 0 and results["output_format"] == "text"
    assert "<b>.pdf was not used" in results["output"]


def test_a_grader_error_gives_no_score(course, tmp_path):
    root = unpacked(course, tmp_path / "autograder")
    (root / "source/course/packs/0/graders/test_coin.py").write_text("broken(")
    results = graded(root, ["ada@example.edu"], {"coin.py": coin_code(4)})
    assert "score" not in results and not any("score" in test for test in results["tests"])


def test_a_result_is_written_when_time_runs_out_or_grading_fails(course, tmp_path):
    root = unpacked(course, tmp_path / "autograder")
    endless = coin_code(3) + "def coin_odds(k, n, a, b):\n    __import__('time').sleep(99)\n"
    results = graded(root, ["ada@example.edu"], {"coin.py": endless}, seconds=0.5)
    assert "score" not in results and "time ran out" in results["output"]

    (root / "source/course/course.toml").write_text("broken")
    with pytest.raises(UserError):
        grade(root)
    results = json.loads((root / "results" / "results.json").read_text())
    assert "score" not in results and "could not be judged" in results["output"]


@pytest.mark.parametrize(
    ("policy", "counts"), [("", "first"), ('feedback = "after_due"\ndue = "2027-03-05"', "last")]
)
def test_one_guess_holds_across_containers(course, tmp_path, policy, counts):
    course = configure(course, f'exercises = ["shrinkage"]\n{policy}')
    item, key = course.library.item("shrinkage"), course.keyring.grading("shrinkage")
    variant = course.keyring.variant_of("ada")
    part = next(info.id for info in key.outline if info.kind and info.kind.guessable)
    mistake = key.answers[variant][part].wrong[0].name
    wrong, right = (solution_source(item, key, variant, made) for made in ({part: mistake}, {}))

    def run(name, source, day, earlier):
        root, time = unpacked(course, tmp_path / name), f"2027-03-0{day}T12:00:00-08:00"
        return time, graded(root, ["ada@example.edu"], {"a.py": source}, time, earlier)

    failed_run = "2027-03-01T09:00:00-08:00", None
    first = run("one", wrong, 1, [failed_run])
    _, last = run("two", right, 2, [failed_run, first])
    assert (last["score"] > first[1]["score"]) == (counts == "last")
    assert ("allows one guess" in json.dumps(last)) == (counts == "first")


def test_an_exercises_files_and_libraries_and_a_students_module_arrive(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    write_tree(pack, {"files/coin/one.txt": "1"})
    stub = pack / "exercises" / "coin.py"
    stub.write_text(stub.read_text().replace("minutes =", 'requires = ["pandas>=2"]\nminutes ='))
    root = unpacked(make_course(tmp_path, pack), tmp_path / "autograder")
    assert (root / "source" / "requirements.txt").read_text() == "pandas>=2\n"
    work = "from mine import one\n" + coin_code(4).replace("return ", "assert one(); return ")
    files = {"coin.py": work, "mine.py": "def one():\n    return int(open('one.txt').read())\n"}
    assert graded(root, ["ada@example.edu"], files)["score"] == 4
