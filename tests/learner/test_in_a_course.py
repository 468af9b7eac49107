"""A student with a handout, in a terminal and in a real kernel."""

import io
import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from bayeslab.handout import build_handout, build_wheel
from bayeslab.keys import Keyring
from bayeslab.keys.model import decode_key
from bayeslab.pack import Library
from bayeslab.work import read_work
from support_judge import RIGHT

STUDENTS = {"ada": ["Ada@example.edu", "shared"], "007": ["shared"]}


@pytest.fixture(scope="module")
def course_keys(coin_pack, tmp_path_factory):
    return Keyring(Library.open([coin_pack]), b"5f0c9a-secret", tmp_path_factory.mktemp("k"))


@pytest.fixture(scope="module")
def handout(course_keys, tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "first.zip"
    path.write_bytes(build_handout(course_keys, "first", ["coin", "quiz_coins"], STUDENTS, "c1"))
    return path


@pytest.fixture
def fetch(run, handout, tmp_path):
    def fetch(student, *more, source=handout):
        folder = tmp_path / student
        return folder, run("fetch", "--from", source, "--student", student, "--dir", folder, *more)

    return fetch


def variant_in(folder):
    return read_work("coin.py", (folder / "coin.py").read_bytes()).headers["coin"].variant


def test_any_known_id_gives_the_courses_variant(fetch, course_keys):
    assert course_keys.variant_of("ada") != course_keys.variant_of("007")
    for typed, student in (("ada", "ada"), ("ADA@example.edu", "ada"), ("007", "007")):
        folder, done = fetch(typed)
        assert (variant_in(folder), done.stderr) == (course_keys.variant_of(student), "")


@pytest.mark.parametrize("student", ["late", "shared"])
def test_an_unknown_id_is_warned_of_and_still_works(fetch, course_keys, student):
    folder, done = fetch(student)
    assert "not on this handout's roster" in done.stderr
    assert variant_in(folder) == course_keys.variant_of(student)


def test_a_handout_that_the_browser_unpacked_works(fetch, handout, tmp_path):
    with zipfile.ZipFile(handout) as archive:
        archive.extractall(tmp_path / "first")
    assert fetch("ada", source=tmp_path / "first")[1].returncode == 0


def test_check_then_submit(fetch, run):
    folder, _ = fetch("ada")
    with (folder / "coin.py").open("a") as file:
        file.write(RIGHT)
    checked = run("check", "coin.py", cwd=folder)
    assert checked.returncode == 0
    assert "4 of 5 points, 1 pending" in checked.stdout
    assert "judged at grading" in checked.stdout
    assert run("solution", "coin", "--yes", cwd=folder).returncode == 2

    fetch("ada", "--format", "ipynb")  # newer, but untouched, so it is not the work
    assert "Receipt" in run("submit", cwd=folder).stdout
    with zipfile.ZipFile(folder / "first-ada-submission.zip") as archive:
        assert archive.read("coin.py") == (folder / "coin.py").read_bytes()
        assert json.loads(archive.read("bayeslab-receipt.json"))["student"] == "ada"

    (folder / "copy.py").write_bytes((folder / "coin.py").read_bytes() + b"# other\n")
    assert "Both coin.py and copy.py" in run("submit", cwd=folder).stderr


def test_the_handout_holds_no_answer(handout, course_keys, coin_pack):
    with zipfile.ZipFile(handout) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(io.BytesIO(files[next(n for n in files if n.endswith(".whl"))])) as wheel:
        files |= {name: wheel.read(name) for name in wheel.namelist()}
    assert not [n for n in files if {"reference", "quizzes"} & set(n.split("/")[:-1])]
    everything = b"".join(data for name, data in files.items() if "/templates/new/" not in name)
    for hidden in (course_keys.secret, b"b + n - k", b"(k + 1) / (n + 2)", b"Ada@"):
        assert hidden not in everything
    for name in ("coin", "quiz_coins"):
        assert decode_key(files[f"keys/{name}.key"]).answers == {}
    public, hidden = decode_key(files["keys/coin.key"]), course_keys.grading("coin")
    assert public.parts["coin_mean"].cases[0] not in hidden.parts["coin_mean"].cases


def last_output(notebook, folder, *code):
    """Runs the notebook in a kernel, with no notebook file anywhere."""
    notebook.cells[-1:-1] = [nbformat.v4.new_code_cell(source) for source in code]
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return "".join(output["data"]["text/plain"] for output in notebook.cells[-1].outputs)


@pytest.mark.filterwarnings("ignore")  # the notebook client's own
def test_a_cell_checks_the_live_names_as_on_colab(fetch, tmp_path):
    folder, _ = fetch("ada", "--format", "ipynb")
    colab = tmp_path / "content"
    colab.mkdir()
    (folder / "first.zip").rename(colab / "first.zip")
    broken = "def coin_odds(k, n, a, b):\n    return [][k]"
    shown = last_output(nbformat.read(folder / "coin.ipynb", 4), colab, RIGHT, broken)
    for words in ("IndexError", "return [][k]", "3 of 5 points, 1 pending"):
        assert words in shown


@pytest.mark.filterwarnings("ignore")
def test_a_self_learners_notebook_is_judged_in_full_anywhere(run, tmp_path):
    run("fetch", "shrinkage", "--format", "ipynb", "--dir", tmp_path / "laptop")
    code = run("solution", "shrinkage", "--yes", cwd=tmp_path / "laptop").stdout
    notebook = nbformat.read(tmp_path / "laptop" / "shrinkage.ipynb", 4)
    shown = last_output(notebook, tmp_path, code[code.index("\nimport ") :])
    assert "14 of 14 points" in shown


def add_work(folder):
    with (folder / "coin.py").open("a") as file:
        file.write(RIGHT)
    return (folder / "coin.py").read_bytes()


def test_work_on_a_mistyped_id_gets_the_right_numbers_beside_it(fetch, run, handout, course_keys):
    folder, _ = fetch("007")
    work = add_work(folder)
    done = run("fetch", "--from", handout, "--student", "ada", cwd=folder)
    assert "other numbers" in done.stderr and "coin_new.py" in done.stderr
    assert (folder / "coin.py").read_bytes() == work
    fresh = read_work("coin.py", (folder / "coin_new.py").read_bytes())
    assert fresh.headers["coin"].variant == course_keys.variant_of("ada")
    assert "other numbers" in run("submit", cwd=folder).stdout


def test_an_updated_handout_keeps_the_work_and_shows_what_is_now_asked(
    fetch, run, handout, tmp_path
):
    folder, _ = fetch("ada")
    fetch("ada", "--format", "ipynb")
    work = add_work(folder)
    same = run("fetch", "--from", handout, "--student", "ada@example.edu", cwd=folder)
    assert same.stderr == "" and not (folder / "coin_new.py").exists()

    updated = tmp_path / "first (1).zip"
    with zipfile.ZipFile(handout) as old, zipfile.ZipFile(updated, "w") as new:
        for name in old.namelist():
            reworded = old.read(name).replace(b"Heads add to", b"Erratum: heads add to")
            new.writestr(name, reworded if name == "exercises/coin.py" else old.read(name))
    fetch("ada", "--format", "ipynb", source=updated)
    assert (folder / "first.zip").read_bytes() == updated.read_bytes()
    assert "has changed coin" in fetch("ada", source=updated)[1].stderr
    assert "Erratum" in (folder / "coin_new.py").read_text("utf-8")
    assert (folder / "coin.py").read_bytes() == work


def test_submit_writes_over_no_zip_but_its_own(fetch, run, handout):
    folder, _ = fetch("ada")
    (folder / "first.zip").write_bytes(handout.read_bytes())
    assert "not an earlier submission" in run("submit", "--out", "first.zip", cwd=folder).stderr
    assert (folder / "first.zip").read_bytes() == handout.read_bytes()
    assert [run("submit", "--out", "a.zip", cwd=folder).returncode for _ in "12"] == [0, 0]


@pytest.mark.parametrize(
    ("source", "words"), [("frist.zip", "no handout at"), ("x.test/join#1f", "from https://")]
)
def test_a_wrong_source_is_named_before_an_id_is_asked_for(run, tmp_path, source, words):
    assert words in run("fetch", "--from", source, cwd=tmp_path).stderr


def test_the_student_edition_holds_no_line_of_the_built_in_answers():
    with zipfile.ZipFile(io.BytesIO(build_wheel(full=False)[1])) as wheel:
        shipped = b"".join(map(wheel.read, wheel.namelist())).decode()
    library = Library.open()
    hidden = [e.reference_path for e in library.exercises.values()]
    hidden += [quiz.path for quiz in library.quizzes.values()]
    lines = {line.strip() for path in hidden for line in path.read_text("utf-8").splitlines()}
    telling = [line for line in lines if len(line) > 45 and not line.startswith("from ")]
    assert len(telling) > 1000
    assert [line for line in telling if line in shipped] == []
