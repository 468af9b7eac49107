"""`new exercise --from`: another tool's source notebook, or a built-in exercise."""

import json

import pytest

from bayeslab.authoring.as_files import try_as_files
from bayeslab.authoring.scaffold import exercise_from, new_pack
from bayeslab.errors import UserError
from bayeslab.handout import render
from bayeslab.judge.grader import Grader
from bayeslab.keys import Keyring
from bayeslab.pack import Exercise, Library
from support_judge import judge_text


def cell(kind, text, shown=None, **nbgrader):
    made = {
        "cell_type": kind,
        "source": text,
        "metadata": {"nbgrader": nbgrader} if nbgrader else {},
    }
    result = {"output_type": "execute_result", "data": {"text/plain": shown}, "metadata": {}}
    return made | ({"outputs": [result] if shown else []} if kind == "code" else {})


NBGRADER = [
    cell("markdown", "# Coins\n\n![A coin](coin.png) ![Gone](gone.png)"),
    cell("code", "%matplotlib inline\nimport numpy as np\nflips = np.loadtxt('flips.txt')"),
    cell(
        "code",
        "def share(xs):\n    ### BEGIN SOLUTION\n    return sum(xs) / len(xs)\n"
        "    ### END SOLUTION",
        solution=True,
        grade_id="share",
    ),
    cell(
        "code",
        "from nose.tools import assert_equal\nassert_equal(share([0, 1]), 0.5)\n"
        "### BEGIN HIDDEN TESTS\nassert np.isclose(share([1, 1, 0, 1, 1]), 0.8)\n"
        "### END HIDDEN TESTS",
        grade=True,
        grade_id="share_test",
        points=2,
    ),
    cell("code", "### BEGIN SOLUTION\nseen = share(flips)\n### END SOLUTION", solution=True),
    cell("code", "### HASHED AUTOTEST seen", grade=True, grade_id="seen_test", points=1),
    cell("code", "open('key.txt')", grade=True, grade_id="needs_key", points=1),
    cell("markdown", "Why?"),
    cell("markdown", "Because of 0.75.", solution=True, grade=True, grade_id="why", points=3),
]
OTTER = [
    cell("raw", "# ASSIGNMENT CONFIG\nfiles:\n  - flips.txt\nplugins: [x]"),
    cell("code", "import numpy as np"),
    cell("raw", "# BEGIN QUESTION\nname: q1\npoints: 4"),
    cell("markdown", "Write `share`, and use it on flips.txt."),
    cell("raw", "# BEGIN SOLUTION"),
    cell(
        "code",
        "def share(xs):\n    return sum(xs) / len(xs) # SOLUTION\n"
        "seen = share(np.loadtxt('flips.txt')) # SOLUTION",
    ),
    cell("raw", "# END SOLUTION"),
    cell("raw", "# BEGIN TESTS"),
    cell("code", "share([0, 1])", "0.5"),
    cell("code", "# HIDDEN\nshare([1, 1, 0, 1, 1]) == 0.8", "True"),
    cell(
        "code",
        '""" # BEGIN TEST CONFIG\npoints: 2\nhidden: true\n""" # END TEST CONFIG\n'
        "def test_seen(np, env):\n    assert np.isclose(env['seen'], 0.75)\ntest_seen(np) # IGNORE",
    ),
    cell("raw", "# END TESTS"),
    cell("raw", "# END QUESTION"),
    cell("raw", "# BEGIN QUESTION\nname: why\nmanual: true\npoints: 3"),
    cell("raw", "# BEGIN SOLUTION"),
    cell("markdown", "Because of 0.75."),
    cell("raw", "# END SOLUTION"),
    cell("raw", "# END QUESTION"),
]


@pytest.fixture
def converted(tmp_path):
    def converted(cells):
        new_pack(pack := tmp_path / "pack")
        for name, text in {"flips.txt": "1 0 1 1", "coin.png": "png", "key.txt": "0.75"}.items():
            (tmp_path / name).write_text(text)
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2}
        (tmp_path / "hw.ipynb").write_text(json.dumps(notebook))
        return Exercise(pack, "hw"), exercise_from(pack, "hw", str(tmp_path / "hw.ipynb"))[1]

    return converted


@pytest.mark.parametrize(
    ("cells", "listed"),
    [(NBGRADER, ["key.txt", "gone.png", "needs_key"]), (OTTER, ["Plugins"])],
    ids=["nbgrader", "otter"],
)
def test_a_source_notebook_keeps_its_points_and_its_secrets(
    converted, sandbox, tmp_path, cells, listed
):
    exercise, left_out = converted(cells)
    assert all(word in line for word, line in zip(listed, left_out, strict=True))
    points = {name: part.points for name, part in exercise.parts.items()}
    assert points == {"share": 2, "seen": 2, "why_answer": 3}
    assert list(try_as_files(exercise, sandbox)) == []

    keys = Keyring(Library.open([exercise.root], builtin=False), b"s", tmp_path / "keys", range(2))
    public = b"".join(path.read_bytes() for path in exercise.public_paths)
    public += render(exercise, keys.practice("hw"), 1, "ipynb")
    assert [secret for secret in (b"0.8", b"0.75", b"sum(xs)") if secret in public] == []
    work = "import numpy as np\nshare = lambda xs: np.mean(xs)\nseen = 3 / 4\n"
    assert judge_text(sandbox, Grader.for_grading(keys, "hw"), work).score == 4


def test_the_starter_runs_and_keeps_what_it_is_given(converted, sandbox, capsys):
    code = "### BEGIN SOLUTION\nlow, high = 0, 2\ntally['b'] = 2\n### END SOLUTION\ntally"
    exercise, _ = converted(
        [
            cell("code", "import otter\ngrader = otter.Notebook()\ntally = {'a': 1}"),
            cell("code", code, solution=True),
            cell("code", "assert tally['b'] == 2\nprint('ok!')", grade=True, points=1),
            cell("code", "assert high - low == 2", grade=True, points=1),
        ]
    )
    exec(exercise.starter_code, names := {})
    assert (names["tally"], names["high"], capsys.readouterr().out) == ({"a": 1}, ..., "")
    assert sorted(exercise.part_ids) == ["high", "tally"]
    assert "# Set low here." in exercise.starter_code
    assert list(try_as_files(exercise, sandbox)) == []


def test_an_untidy_notebook_leaks_nothing_and_trusts_nothing(converted, sandbox, tmp_path):
    solved = "### BEGIN SOLUTION\nhalf = 0.5\ndraw = lambda: np.random.rand()\n### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\ndef secret(): return 1 / 2\n### END HIDDEN TESTS"
    exercise, left_out = converted(
        [
            cell("markdown", "Halve.\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ==="),
            cell("code", "import numpy as np\nexpected = 2 / 4"),
            cell("code", solved, solution=True),
            cell("code", "seen = [half]\nassert half == expected", grade=True, points=1),
            cell("code", f"assert seen == [0.5]\n{hidden}", grade=True, points=1),
            cell("code", "assert half == secret()", grade=True, points=1),
            cell("code", "np.random.seed(1)\nassert 0.41 < draw() < 0.42", grade=True, points=3),
        ]
    )
    assert ["region" in line for line in left_out] == [True, False]
    assert not any(b"secret" in path.read_bytes() for path in exercise.public_paths)
    keys = Keyring(Library.open([exercise.root], builtin=False), b"s", tmp_path / "keys", range(2))
    works = ["half = 0.5", "half = expected = 0"]
    assert [judge_text(sandbox, Grader.for_grading(keys, "hw"), w).score for w in works] == [6, 0]


def test_hidden_tests_in_a_cell_of_another_kind_are_refused(converted):
    stray = cell("code", "### BEGIN HIDDEN TESTS\nexpected = 1\n### END HIDDEN TESTS")
    with pytest.raises(UserError, match="not marked"):
        converted([*NBGRADER, stray])


def test_a_students_copy_is_refused_and_leaves_nothing(converted, tmp_path):
    with pytest.raises(UserError, match="source notebook"):
        converted([cell("code", "x = ...")])
    assert sorted(path.name for path in (tmp_path / "pack").rglob("*.*")) == [
        "conftest.py",
        "pack.toml",
    ]


def test_a_built_in_exercise_is_copied_for_editing(tmp_path):
    new_pack(pack := tmp_path / "pack")
    exercise_from(pack, "mine", "shrinkage")
    library = Library.open([pack])
    assert list(library.exercises["mine"].parts) == library.exercises["shrinkage"].part_ids
    with pytest.raises(UserError, match="Did you mean shrinkage"):
        exercise_from(pack, "other", "shrinkge")
