"""Exercises with data, libraries and written answers, and students with files of their own."""

import io
import json
import zipfile

import pytest

from bayeslab.handout import build_handout
from bayeslab.keys import Keyring
from bayeslab.pack import Library

STUB = '''# %% about
requires = ["packaging"]
seconds = 45
memory_mb = 700
# %% [markdown]
# # Rain
# %%
def total(path):
    """The sum of a file's lines."""
    raise NotImplementedError


q1 = ...  # the total of data/shared.txt and mine.txt

# Say what the total means.
meaning = ...

pick = ...  # which?

# %% hints q1
# 1. About NAME.
'''
GRADER = """from bayeslab import Choice, Number, Written, ask
def own_files(rng):
    return {"mine.txt": f"{rng.integers(10, 10**6)}\\n"}
def test_total(submission):
    assert submission.total("data/shared.txt") == 3
test_q1 = ask("The total", Number(whole=True))
test_meaning = ask("Its meaning", Written(), points=3)
test_pick = ask("A choice", Choice())
"""
REFERENCE = """from bayeslab import Answer
def total(path):
    from pathlib import Path
    return sum(map(int, Path(path).read_text().split()))
def q1():
    return total("data/shared.txt") + total("mine.txt")
meaning = "A SECRET MODEL ANSWER"
pick = Answer("Wet", dry=("Dry", "No."))
"""
HIDDEN = "def test_total(submission):\n    assert submission.total('mine.txt') > 9, 'SECRET'\n"
TOTAL = "from pathlib import Path\ndef total(path):\n    return sum(map(int, Path(path).read_text().split()))\n"  # noqa: E501


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    root = tmp_path_factory.mktemp("packs") / "weather"
    files = {"pack.toml": 'name = "weather"\ntitle = "Weather"\nexercises = ["rain", "snow"]\n'}
    for name in ("rain", "snow"):
        files |= {
            f"exercises/{name}.py": STUB.replace("NAME", name),
            f"graders/test_{name}.py": GRADER,
            f"reference/{name}.py": REFERENCE,
            f"reference/test_{name}.py": HIDDEN,
            f"files/{name}/data/shared.txt": "1\n2\n",
        }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def keyring(pack, tmp_path_factory):
    return Keyring(Library.open([pack]), b"secret", tmp_path_factory.mktemp("keys"))


@pytest.fixture(scope="module")
def handout(keyring, tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "week.zip"
    path.write_bytes(build_handout(keyring, "week", ["rain"], {"ada": [], "bob": []}, "c"))
    return path


@pytest.fixture
def fetch(cli, handout):
    return lambda *more, student="ada": cli("fetch", "--from", handout, "--student", student, *more)


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def test_the_handout_has_the_files_and_libraries_and_nothing_hidden(handout):
    with zipfile.ZipFile(handout) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files["files/rain/data/shared.txt"] == b"1\n2\n"
    assert not [name for name in files if "reference" in name or b"SECRET" in files[name]]
    wheel = zipfile.ZipFile(io.BytesIO(next(files[n] for n in files if n.endswith(".whl"))))
    metadata = next(name for name in wheel.namelist() if name.endswith("METADATA"))
    assert b"Requires-Dist: packaging" in wheel.read(metadata)


def test_a_starter_states_its_limits_and_its_one_guess_and_has_an_answer_cell(fetch, here):
    fetch()
    fetch("--format", "ipynb")
    script = " ".join((here / "rain.py").read_text("utf-8").replace("#", "").split())
    for words in (
        "45 s in all",
        "700 MB",
        "needs packaging",
        "You have one guess",
        "Your answer to",
    ):
        assert words in script
    assert "meaning = ..." not in script
    cells = json.loads((here / "rain.ipynb").read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    assert any('%pip install --quiet "packaging"' in source for source in sources)
    answer = next(at for at, source in enumerate(sources) if "Your answer to" in source)
    assert cells[answer]["cell_type"] == "markdown" and "what the total" in sources[answer - 1]
    for part in ("total", "q1", "pick"):
        assert part in sources[sources.index(f'bayeslab.check("{part}")') - 1]


def test_data_files_follow_the_student_and_never_replace_an_edited_one(fetch, here, keyring):
    def dealt(student):
        return keyring.practice("rain").variants[keyring.variant_of(student)].files["mine.txt"]

    fetch(student="bob")
    assert (here / "mine.txt").read_bytes() == dealt("bob") != dealt("ada")
    (here / "data" / "shared.txt").write_text("my notes")
    assert "data/shared.txt is not the file" in fetch()
    assert (here / "mine.txt").read_bytes() == dealt("ada")
    assert (here / "data" / "shared.txt").read_text() == "my notes"


def test_check_and_submit_use_the_same_files_and_say_what_the_course_lacks(fetch, cli, here):
    fetch()
    (here.parent / "outside.txt").write_text("5")
    (here / "unused.txt").write_text("private")
    (here / "scale.txt").write_text("1")
    (here / "data" / "shared.txt").write_text("7")
    (here / "earlier.py").write_text(TOTAL)
    (here / "tools.py").write_text("from earlier import total\nSCALE = total('scale.txt')\n")
    work = "import tools\ndef total(path):\n    return tools.total(path) * tools.SCALE\n"
    append(here / "rain.py", work + "import hypothesis\nnotes = '../outside.txt'\n")
    said = cli("submit")
    assert "passes the public tests" in said
    for note in ("Grading uses the original", "can't read ../outside.txt", "not have hypothesis"):
        assert note in said
    assert "allows one guess" in said and "not have tools" not in said
    with zipfile.ZipFile(here / "week-ada-submission.zip") as archive:
        gathered = set(archive.namelist()) - {"bayeslab-receipt.json"}
    assert gathered == {"rain.py", "tools.py", "earlier.py", "scale.txt"}


def test_a_module_found_through_sys_path_is_not_taken_for_a_library(fetch, cli, here):
    fetch()
    (here / "src" / "mine").mkdir(parents=True)
    (here / "src" / "mine" / "sums.py").write_text(TOTAL)
    append(here / "rain.py", "import sys\nsys.path.append('src/mine')\nfrom sums import total\n")
    said = cli("check")
    assert "passes the public tests" in said and "may not have" not in said


def test_a_notebook_alone_with_its_zip_gets_its_files(here, handout, keyring, capsys):
    variant = keyring.variant_of("ada")
    cells = f"import bayeslab\nbayeslab.start('rain', variant={variant}, handout='week.zip')\n"
    exec(cells + "bayeslab.check('total')", {})
    assert capsys.readouterr().err.count("week.zip beside this notebook") == 2
    (here / "week.zip").write_bytes(handout.read_bytes())
    exec(cells + TOTAL + "bayeslab.check('total')", {})
    assert "passes the public tests" in capsys.readouterr().out
    assert (here / "mine.txt").read_bytes() == keyring.practice("rain").variants[variant].files[
        "mine.txt"
    ]


def test_a_missing_library_is_named_with_how_to_install_it(fetch, cli, monkeypatch):
    fetch()
    monkeypatch.setattr("bayeslab.pack.exercises.is_installed", lambda requirement: False)
    for said in (fetch(), cli("check")):
        assert "rain needs packaging" in said and "pip install packaging" in said


@pytest.mark.parametrize("kept", [True, False])
def test_a_truncated_key_is_restored_or_else_named(fetch, cli, here, kept):
    fetch()
    folder = here / ".bayeslab" / "handouts" / "week"
    key = folder / "keys" / "rain.key"
    key.write_bytes(key.read_bytes()[:100])
    if not kept:
        (folder / "handout.zip").unlink()
    assert ("0 of" if kept else "Fetch the handout again") in cli("check")


def test_two_exercises_may_share_a_part_name(cli, pack):
    cli("fetch", "--pack", pack)
    assert "About rain" in cli("hint", "q1")
    said = cli("hint", "snow.q1")
    assert "About snow" in said and "all of them" not in said


def test_an_exercise_that_is_set_again_keeps_both_pieces_of_work(fetch, cli, here, keyring):
    fetch()
    append(here / "rain.py", TOTAL)
    final = here.parent / "final.zip"
    final.write_bytes(build_handout(keyring, "final", ["rain"], {"ada": []}, "c"))
    assert "wrote rain_final.py" in cli("fetch", "--from", final)
    for assignment, name in (("week", "rain.py"), ("final", "rain_final.py")):
        cli("submit", assignment)
        with zipfile.ZipFile(here / f"{assignment}-ada-submission.zip") as archive:
            assert archive.namelist() == [name, "bayeslab-receipt.json"]


def test_an_upgrade_alone_does_not_make_a_file_out_of_date(fetch, here):
    fetch()
    append(here / "rain.py", TOTAL)
    path = here / ".bayeslab" / "progress.json"
    stored = json.loads(path.read_bytes())
    stored["fetched"]["rain"]["asked"] = dict.fromkeys(
        stored["fetched"]["rain"].pop("tasks"), "old"
    )
    path.write_text(json.dumps(stored))
    assert "has changed" not in fetch() + fetch()
