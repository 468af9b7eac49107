"""Data files, tables, objects, plain pytest tests, and a kind of part from a private pack."""

import shutil
from pathlib import Path

import pytest

from bayeslab.errors import PackError
from bayeslab.judge.grader import Grader
from bayeslab.keys import Keyring
from bayeslab.keys.solutions import solution_source
from bayeslab.pack import Exercise, Library
from support_judge import judge_text, notebook, part_of, unpassed

PACK = Path(__file__).parents[1] / "packs" / "homework"


def keys_of(pack, folder):
    return Keyring(Library.open([pack], builtin=False), b"secret", folder, range(3))


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return keys_of(PACK, tmp_path_factory.mktemp("keys"))


@pytest.fixture
def changed(keys, sandbox):
    """Judges a right file with more code at its end."""

    def changed(name, code, grader=None):
        right = solution_source(keys.library.item(name), keys.grading(name), 1)
        return judge_text(sandbox, grader or Grader.for_grading(keys, name), right + code)

    return changed


@pytest.fixture
def edited(tmp_path):
    def edited(file, old, new):
        pack = shutil.copytree(PACK, tmp_path / "pack")
        text = (pack / file).read_text()
        assert old in text
        (pack / file).write_text(text.replace(old, new) if old else text + new)
        return keys_of(pack, tmp_path / "keys")

    return edited


def test_the_pack_verifies(run):
    done = run("verify", PACK, "--seeds", 1, "--jobs", 1)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_student_has_their_own_data_and_answers(keys):
    key = keys.grading("penguins")
    assert len({variant.files["penguins.csv"] for variant in key.variants.values()}) == 3
    assert len({answers["biscoe_mass"].right for answers in key.answers.values()}) == 3


TABLE = "first = summary\ndef summary(table):\n    return first(table){}\n"


@pytest.mark.parametrize("how", ["", ".iloc[::-1, ::-1]", ".reset_index()", ".astype(object)"])
def test_a_table_is_compared_by_label(changed, how):
    assert unpassed(changed("penguins", TABLE.format(how))) == {"remark": "pending"}


@pytest.mark.parametrize(
    ("how", "told"),
    [
        (".set_axis(['max', 'mean'], axis=1)", "Row 'Biscoe', column 'mean': It is"),
        (".rename(columns={'max': 'top'})", "no column 'max'"),
        (".iloc[1:]", "no row 'Biscoe'"),
        (".assign(n=1, m=2)", "extra column"),
        (".to_numpy()", "should be a DataFrame"),
    ],
)
def test_a_wrong_table_is_told_its_row_or_column(changed, how, told):
    part = part_of(changed("penguins", TABLE.format(how)), "summary")
    assert (part.points, told in part.example.problem) == (0, True), part
    assert part.example.call.startswith("summary(pd.DataFrame({'island': [")


@pytest.mark.parametrize(
    ("result", "points"),
    [("stats.beta(b=b, a=a)", 1), ("stats.beta(b, a)", 0), ("a / (a + b)", 0)],
)
def test_a_distribution_is_compared_by_what_it_says(changed, result, points):
    code = "def heavy_share(counts):\n    a, b = counts['heavy'] + 1, counts['light'] + 1\n"
    code += f"    return {result}\n"
    assert part_of(changed("penguins", code), "heavy_share").points == points


def test_an_author_may_allow_a_change_in_place(changed):
    code = "def centre(masses):\n    masses -= masses.mean()\n    return masses\n"
    assert part_of(changed("penguins", code), "centre").status == "passed"


def test_a_public_check_speaks_where_the_answer_is_not_at_hand(changed, keys):
    practice = Grader(keys.library.item("penguins"), keys.practice("penguins"))
    wrong = part_of(changed("penguins", "biscoe_mass = 4000\n", practice), "biscoe_mass")
    assert (wrong.status, wrong.message) == ("failed", "Give kilograms.")
    result = changed("penguins", "", practice)
    assert "passes the public check" in part_of(result, "biscoe_mass").message
    assert "passes the public tests" in part_of(result, "density").message


def test_a_notebook_with_no_answer_cell_goes_to_a_marker(keys, sandbox):
    work = notebook("biscoe_mass = 4", ("markdown", "I would go to Dream."))
    part = part_of(judge_text(sandbox, Grader.for_grading(keys, "penguins"), work), "remark")
    assert (part.status, part.answer.endswith("go to Dream.")) == ("pending", True)


def test_plain_tests_earn_their_points_one_by_one(changed):
    assert changed("beliefs", "").score == 7
    code = "class Belief(Belief):\n    def observe(self, flips):\n        self.a += len(flips)\n"
    part = part_of(changed("beliefs", code), "Belief")
    assert (part.points, part.message, part.example) == (3, "It fails 1 hidden test.", None)


def test_a_test_may_replace_one_of_the_students_names(edited, changed):
    test = """

def test_tempered_with_another_helper(submission, monkeypatch):
    monkeypatch.setattr(submission, "normalise", lambda weights: 7)
    assert submission.normalise([]) == 7
"""
    keys = edited("graders/test_beliefs.py", "", test)
    assert changed("beliefs", "", Grader.for_grading(keys, "beliefs")).score == 8


def test_a_leftover_line_of_the_starter_costs_nothing(changed):
    code = "def normalise(weights):\n    weights[:] = [0.25, 0.75]\n    return\n"
    assert changed("beliefs", code + "    raise NotImplementedError\n").score == 7


def test_a_failed_public_test_explains_itself(changed):
    part = part_of(changed("beliefs", "def normalise(weights):\n    pass\n"), "normalise")
    assert part.example.call == "test_normalise"
    assert "[1.0, 3.0] == [0.25, 0.75]" in part.example.problem


def test_an_object_that_equals_everything_earns_nothing(changed):
    code = """
class Anything(float):
    __eq__ = __contains__ = lambda *_: True
    __call__ = __getattr__ = lambda *_: Belief()
class Belief:
    __init__ = lambda *_: None
    __eq__ = __contains__ = lambda *_: True
    __call__ = __getattr__ = lambda *_: Belief()
q1 = Anything(7)
def tempered(density, power):
    return Belief()
def normalise(weights):
    weights[:] = [Anything(), Belief()]
"""
    assert changed("beliefs", code).score == 0


def test_a_hidden_value_never_reaches_feedback(changed):
    code = """
class Belief(Belief):
    def mean(self):
        if self.b > 7000:
            print(self.b)
            raise type(f"E{self.b}", (ValueError,), {})(self.b)
        return super().mean()
"""
    result = changed("beliefs", code)
    assert (result.score, "7920" in repr(result)) == (6, False)


def test_random_tests_are_scored_on_other_numbers_than_practice(keys):
    seeds = [
        {case.seed for case in key.parts["Belief"].cases}
        for key in (keys.grading("beliefs"), keys.practice("beliefs"))
    ]
    assert (len(seeds[0]), len(seeds[1]), seeds[0] & seeds[1]) == (4, 3, set())
    assert "secret" not in repr(keys.practice("beliefs"))


@pytest.mark.parametrize(
    ("body", "status"),
    [("return None", "failed"), ("return 1 / 0", "error"), ("raise SystemExit", "error")],
)
def test_what_goes_wrong_in_the_work_is_the_students(changed, body, status):
    part = part_of(changed("beliefs", f"def tempered(density, power):\n    {body}\n"), "tempered")
    assert (part.status, part.points) == (status, 0)


def test_an_endless_loop_in_one_part_spares_the_others(edited, changed):
    keys = edited(
        "graders/test_beliefs.py", "def test_norm", "@pytest.mark.seconds(0.3)\ndef test_norm"
    )
    code = "def normalise(weights):\n    while True:\n        pass\n"
    result = changed("beliefs", code, Grader.for_grading(keys, "beliefs"))
    assert unpassed(result) == {"normalise": "timeout"}


def test_a_slip_in_a_test_is_never_the_students(edited, changed):
    slip = "    if weights[0] != 0.25:\n        weights.sortt()\n    assert weights =="
    keys = edited("graders/test_beliefs.py", "    assert weights ==", slip)
    code = "def normalise(weights):\n    weights[:] = [0.75, 0.25]\n"
    result = changed("beliefs", code, Grader.for_grading(keys, "beliefs"))
    assert unpassed(result) == {"normalise": "grader_error"}


@pytest.mark.parametrize(
    ("added", "told"),
    [
        ("def test_x():\n    assert False\n", "test_x, which would earn nothing"),
        ("def tset_q1(submission):\n    assert False\n", "tset_q1 would never run"),
        ("@pytest.mark.point(3)\ndef test_q1_more():\n    pass\n", "Did you mean points"),
        ("def test_normalise():\n    pass\n", "2 tests called test_normalise"),
        ("@pytest.mark.skip\ndef test_q1_more():\n    pass\n", "may be skipped"),
        ("def test_q1_more():\n    pytest.skip()\n", "reference fails test_q1_more"),
        ("def test_q1_more(nothing):\n    pass\n", "no fixture nothing"),
        ("def test_q1_more(reference):\n    pass\n", "must be a hidden test"),
        ("def test_q1_more(submission):\n    assert submission.q1 > 1\n", "assert 0.25 > 1"),
        ("class TestQ1:\n    def __init__(self): ...\n    def test_it(self): ...\n", "__init__"),
        ("class Q1Tests:\n    def test_q1_more(self): ...\n", "Q1Tests would never run"),
        ("def test_q1_more(submission):\n    return submission.q1 == 1\n", "not `return`"),
        ("def test_q1_more(submission):\n    assert (submission.q1, '')\n", "always true"),
    ],
)
def test_no_test_is_silently_ignored(edited, added, told):
    with pytest.raises(PackError, match=told):
        edited("graders/test_beliefs.py", "", "\n\n" + added).grading("beliefs")


def test_hidden_tests_under_a_mistyped_name_are_refused(edited, tmp_path):
    keys, hidden = edited("pack.toml", "", ""), tmp_path / "pack" / "reference"
    (hidden / "test_beliefs.py").rename(hidden / "test_beleifs.py")
    with pytest.raises(PackError, match=r"test_beleifs\.py would never run"):
        keys.grading("penguins")


def test_a_private_pack_adds_a_kind_of_part(changed):
    assert changed("ranking", "").score == 3
    part = part_of(changed("ranking", "q1 = ['prior', 'posterior', 'likelihood']\n"), "q1")
    assert (part.status, part.points) == ("failed", pytest.approx(1))
    assert "orderings.py" in [path.name for path in Exercise(PACK, "ranking").public_paths]


@pytest.mark.parametrize("named", ["# ![A map](map.png)\n", "# %%\nopen('more.txt')\n"])
def test_a_missing_file_is_refused(edited, named):
    keys = edited("exercises/penguins.py", "everyone's.\n", f"everyone's.\n{named}")
    with pytest.raises(PackError, match="which is missing"):
        keys.practice("penguins")


def test_a_missing_library_says_what_to_install(edited):
    keys = edited("exercises/penguins.py", '["pandas"]', '["no-such-library>=2"]')
    with pytest.raises(PackError, match="pip install 'no-such-library>=2'"):
        keys.practice("penguins")


def test_a_library_that_the_starter_imports_is_required(edited):
    keys = edited(
        "exercises/penguins.py", "import pandas as pd", "import pandas as pd\nimport yaml"
    )
    assert keys.library.exercises["penguins"].requires == ["pandas", "PyYAML"]


def test_a_key_follows_from_a_file_that_the_reference_reads(edited, tmp_path):
    (order := tmp_path / "order.txt").write_text("prior likelihood")
    reading = f"q1 = open({str(order)!r}).read().split()\n"
    keys = edited("reference/ranking.py", "", reading)
    assert keys.grading("ranking").answers[1]["q1"].right == ["prior", "likelihood"]
    order.write_text("data prior")
    again = keys_of(tmp_path / "pack", tmp_path / "keys")
    assert again.grading("ranking").answers[1]["q1"].right == ["data", "prior"]
