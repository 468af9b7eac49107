"""What in a hand-in is work, what helps it, and what is left out."""

import shutil

import pytest

from bayeslab.course import helper_files, intake
from bayeslab.course.batch import take_in
from bayeslab.course.handouts import class_handout
from bayeslab.course.helper_files import helpers_of
from bayeslab.course.policy import attempts_used
from bayeslab.errors import UserError
from bayeslab.handout import render
from bayeslab.keys.solutions import solution_source
from support_course import (
    coin_code,
    command,
    configure,
    make_course,
    standing_of,
    write_tree,
    zipped,
)

USES_HELPER = (
    "from tools import add\ndef coin_update(k, n, a, b):\n    return add(a, k), b + n - k\n"
)


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack, "max_attempts = 1")


def starter(course, form="py", assignment="first"):
    item, keyring = course.library.item("coin"), course.keyring
    return render(
        item, keyring.practice("coin"), keyring.variant_of("ada"), form, "ada", assignment
    )


def upload(course, files):
    named = [
        (name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
    ]
    return intake.receive(
        course, course.assignment("first"), "ada", named, token=str(hash(repr(files)))
    )


def stored(course):
    return [work.file_name for work in course.gradebook.work_of("first", "ada")]


def test_a_starter_or_the_handout_never_takes_the_attempt(course):
    handout = class_handout(course, course.assignment("first"))
    files = {"a.ipynb": starter(course, "ipynb"), "first.zip": handout, "z.py": coin_code(2)}
    unused = {file.name: file.reason for file in upload(course, files).unused}
    assert stored(course) == ["z.py"]
    assert unused == {
        "a.ipynb": "This is the starter, unchanged.",
        "first.zip": "This is the handout, which holds no work.",
    }


def test_a_starter_alone_is_refused_even_while_feedback_is_held(course):
    course = configure(course, 'due = "2999-01-01"\nfeedback = "after_due"')
    for data, reason in ((starter(course), "the starter, unchanged"), (b"", "It is empty")):
        with pytest.raises(UserError, match=reason):
            upload(course, {"coin.py": data})
    assert not attempts_used(course, course.assignment("first"), "ada")


def test_more_copies_than_attempts_are_sent_back_whole(course):
    with pytest.raises(UserError, match=r"a.py and b.py each hold work .* you have 1 left"):
        upload(course, {"a.py": coin_code(2), "b.py": coin_code(4)})
    assert not stored(course)


def test_a_file_that_only_shares_a_name_is_listed_as_not_used(course, tmp_path):
    folder = write_tree(
        tmp_path / "in", {"ada/other.py": "def coin_update(purse):\n    return 1\n"}
    )
    assert "ada: other.py" in command(course, "grade", "first", folder)
    assert standing_of(course).state == "missing"


def test_another_assignments_file_counts_only_if_the_instructor_says(course, tmp_path):
    course = configure(
        course, '[assignments.again]\nexercises = ["coin"]\n'.join(['exercises = ["coin"]\n', ""])
    )
    keyring = course.keyring_for(course.assignment("first"))
    right = solution_source(
        course.library.item("coin"), keyring.grading("coin"), keyring.variant_of("ada")
    )
    folder = write_tree(
        tmp_path / "in", {"ada/a.py": starter(course) + right.partition("\n")[2].encode()}
    )
    assert "fetched for another assignment, first" in command(course, "grade", "again", folder)
    assert standing_of(course, assignment="again").state == "missing"
    assert "not used" not in command(course, "grade", "again", folder, "--any-assignment")
    assert standing_of(course, assignment="again").total == 5


def test_an_old_download_keeps_its_place_when_a_quiz_is_added(course, tmp_path):
    old = write_tree(tmp_path / "old", {"ada/a.py": coin_code(2), "ada/q.py": "next_flip = 0.5"})
    new = write_tree(tmp_path / "new", {"ada/a.py": coin_code(4)})
    for folder in (old, new):
        take_in(course, course.assignment("first"), [folder])
    course = configure(course, 'attempt = "last"\nquizzes = ["coins"]')
    output = command(course, "grade", "first", old)
    assert "0 new submissions" in output
    assert "not used" not in output
    assert [item.work.file_name for item in standing_of(course).items] == ["a.py", "q.py"]
    assert standing_of(course).items[0].score == 4


def test_a_helper_is_kept_and_a_change_in_it_alone_is_new_work(course):
    course = configure(course, "max_attempts = 2")
    for sign in "-+":
        files = {"hw/a.py": USES_HELPER, "hw/tools.py": f"def add(a, b):\n    return a {sign} b\n"}
        assert not upload(course, {"w.zip": zipped(files)}).unused
    assert attempts_used(course, course.assignment("first"), "ada") == {"coin": 2}
    command(course, "grade", "first")
    assert [work.result.score for work in course.gradebook.work_of("first", "ada")] == [0, 2]


def test_a_file_named_after_the_exercise_is_not_taken_for_a_helper(course):
    course, begun = configure(course, ""), starter(course) + coin_code(0).encode()
    upload(course, {"draft.py": begun, "coin.py": coin_code(4)})
    assert [work.helpers for work in course.gradebook.work_of("first", "ada")] == ["", ""]


def test_a_module_that_an_attempt_imports_is_not_a_second_attempt(course):
    main = "from mine import coin_update\ndef coin_mean(k, n, a, b):\n    return 1\n"
    upload(course, {"a.py": main, "mine.py": coin_code(2)})
    assert stored(course) == ["a.py"]


@pytest.mark.parametrize(
    ("code", "names", "expected"),
    [
        ("import a", ["a.py", "b.py", "essay.pdf"], {"a.py": "a.py", "b.py": "b.py"}),
        ("from lib.x import y", ["lib/x.py", "c.py"], {"lib/x.py": "lib/x.py"}),
        ("import c", ["c-1.py", "c-2.py"], {"c.py": "c-2.py"}),
        ("open('./data/x.csv')", ["x.csv"], {"x.csv": "x.csv", "data/x.csv": "x.csv"}),
        ("Path('data') / name", ["data.zip/x.txt", "y.txt"], {"data/x.txt": "data.zip/x.txt"}),
        ("listdir('d/raw')", ["d/raw/x.txt", "d/y.txt"], {"d/raw/x.txt": "d/raw/x.txt"}),
        ("sys.path.append('s/lib'); import c", ["s/lib/c.py"], {"s/lib/c.py": "s/lib/c.py"}),
        ("%run -i hw-tools", ["hw-tools.py", "hw.py"], {"hw-tools.py": "hw-tools.py"}),
        ("%run lib/c.py", ["c.py"], {"c.py": "c.py", "lib/c.py": "c.py"}),
        ("m = __import__('c')", ["c.py"], {"c.py": "c.py"}),
        ("load(f'run{n}.npy')", ["run1.npy", "notes.txt"], {"run1.npy": "run1.npy"}),
        ("open('../x.csv'); open('/etc/x.csv')", ["x.csv"], {"x.csv": "x.csv"}),
    ],
)
def test_helpers_are_found_at_the_paths_that_the_work_uses(code, names, expected):
    files = {name: b"import b" if name == "a.py" else b"" for name in names}
    assert helpers_of("hw.py", code, files) == expected


def test_a_helper_past_the_limit_is_named(course, monkeypatch):
    monkeypatch.setattr(helper_files, "MOST_HELPER_BYTES", 50)
    files = {"a.py": USES_HELPER + "open('big.csv')", "tools.py": "add = 1", "big.csv": "1," * 24}
    [unused] = upload(course, files).unused
    assert (unused.name, unused.reason) == ("big.csv", helper_files.TOO_MANY)


def test_the_stored_limit_counts_unpacked_bytes_and_is_never_passed(course, monkeypatch):
    monkeypatch.setattr(intake, "STORED_BYTES", 25_000)
    course = configure(course, "")
    upload(course, {"a.zip": zipped({"a.py": coin_code(2, "a" * 10_000)})})
    with pytest.raises(UserError, match="past the limit"):
        upload(course, {"b.zip": zipped({f"{c}.py": coin_code(2, c * 10_000) for c in "bc"})})
    assert stored(course) == ["a.zip/a.py"]


def test_a_handout_is_refused_while_one_of_its_files_is_missing(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    with (pack / "exercises/coin.py").open("a") as stub:
        stub.write('\n# %%\nlog = open("flips.csv").read()\n')
    course = make_course(tmp_path, pack)
    assert "flips.csv" in command(course, "handout", "first", status=2)
    assert not (course.folder / "first.zip").exists()
