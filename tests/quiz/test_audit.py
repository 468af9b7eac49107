from collections import Counter

import pytest

from bayeslab.pack import Exercise
from bayeslab.quiz.audit import audit_options, audit_quiz
from support_quiz import built_in, quiz_of


def asks(kind, answer):
    return f"Question('Well?', {kind}, Answer({answer}), 'Because.')"


@pytest.mark.parametrize(
    ("question", "problem"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("Question('Well?', Number(), Answer(1), '')", "explanation is empty"),
        (asks("Number()", "0.5, near=(0.5001, 'Why.')"), "near can't be told"),
        (asks("Number(whole=True)", "2.5"), "is not judged right"),
        (asks("Number()", "1, a=(2, 'Same.'), b=(3, 'Same.')"), "shares its explanation"),
        (asks("Number()", "1, a=(2, ' ')"), "a has no explanation"),
        (asks("Number()", "1, a=(float('inf'), 'Why.')"), "not a finite number"),
        (asks("Formula({'n': (1, 5)})", "'2 * n', a=('n + n', 'Why.')"), "a can't be told"),
        (asks("Choice()", "'Yes', a=('yes', 'Why.')"), "two options are the same"),
        (asks("Choice()", r"'θ', a=(r'$\theta$', 'Why.')"), "the same in a terminal"),
        (asks("Choice()", "'Yes'"), "a right and a wrong option"),
        (asks("Choice()", "'Yes, with care', a=('No', 'Why.')"), "picking the longest"),
        (asks("Choice()", "'No', a=('Yes, with care', 'Why.')"), "picking the shortest"),
        (asks("TrueFalse()", "rng.random() < 0.9"), "answering True"),
    ],
)
def test_a_flawed_question_is_reported_even_at_one_seed(tmp_path, question, problem):
    (found,) = audit_quiz(quiz_of(tmp_path, question), 1)
    assert found.startswith("q_0: ") and problem in found


def test_a_fixed_position_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("random.Random.shuffle", lambda self, items: None)
    quiz = quiz_of(tmp_path, asks("Choice()", "'Up', a=('On', 'Why.')"))
    assert audit_quiz(quiz, 1) == [
        "q_0: always picking option a beats chance by 50 percentage points."
    ]


CLAIMS = ", ".join(f"Claim('{c}', '{c} is up.', '{c} is on.', '{c}.')" for c in "abcdefg")
COUNTABLE = [
    f"which_is_true(rng, '', {CLAIMS})",
    f"which_are_true(rng, '', {CLAIMS})",
    asks("Choice()", "'Up', **{w: (w, w) for w in rng.sample(['On', 'In', 'At', 'By'], 2)}"),
]


def class_of(quiz, name, secret="secret"):
    return [quiz.draw(name, quiz.seed_in_class(secret, str(n))) for n in range(128)]


@pytest.mark.parametrize("question", COUNTABLE)
def test_a_class_has_no_wordings_to_count(tmp_path, question):
    quiz = quiz_of(tmp_path, question)
    sheets = class_of(quiz, "q_0")
    assert set(Counter(text for posed in sheets for text in posed.options).values()) == {128}
    assert len({tuple(posed.options) for posed in sheets}) > 5
    assert len({frozenset(class_of(quiz, "q_0", secret)[0].options) for secret in "abcd"}) > 1
    assert audit_quiz(quiz, 1) == []


def test_the_audit_counts_wordings(tmp_path, monkeypatch):
    monkeypatch.setattr("bayeslab.answers.wordings.is_countable", lambda draws: False)
    assert "rarest in the class" in " ".join(audit_quiz(quiz_of(tmp_path, COUNTABLE[0]), 1))


def test_one_true_statement_among_many_false_ones_cannot_be_counted(tmp_path):
    prompt = "s := rng.choice(['So?', rng.choice('abcde')])"
    question = f"Question({prompt}, TrueFalse(), Answer(s == 'So?'), 'Because.')"
    assert len({posed.prompt for posed in class_of(quiz_of(tmp_path, question), "q_0")}) == 1


@pytest.mark.parametrize("name", ["q_read_the_kernel", "q_grid_claims", "q_name_the_term"])
def test_questions_with_nothing_to_count_stay_personal(name):
    assert len({posed.prompt for posed in class_of(built_in()[name], name)}) > 10


def test_a_rare_fault_is_found_with_its_seed(tmp_path):
    quiz = quiz_of(tmp_path, asks("Number()", "1 / rng.randrange(100)"))
    (found,) = audit_quiz(quiz, 1000)
    assert "with seed" in found and "ZeroDivisionError" in found


@pytest.mark.parametrize("seeds", [1, 3, 600])
def test_sound_questions_raise_no_alarm(tmp_path, seeds):
    quiz = quiz_of(
        tmp_path,
        asks("TrueFalse()", "rng.random() < 0.5"),
        asks("Choice()", "'It rises with the rate.', a=('It falls with the rate', 'Why.')"),
        asks("Number(size=2)", "[rng.random() * 1e-12, rng.random() * 1e12]"),
        asks("Number(within=0.3)", "rng.random(), far=(9, 'Why.')"),
        asks("Written()", "'A model answer.'"),
    )
    assert audit_quiz(quiz, seeds) == []


def test_a_quiz_needs_questions(tmp_path):
    assert audit_quiz(quiz_of(tmp_path), 1) == ["quiz_toy has no function marked @question."]


@pytest.mark.parametrize(
    ("answer", "leaks"),
    [
        ("Answer('Up', a=(['On', 'In', 'At'][k % 3], 'Why.'))", True),
        ("among('ab'[k % 2], a=('Up', 'Why.'), b=('On', 'Why.'))", False),
    ],
)
def test_an_exercises_options_are_counted_too(tmp_path, answer, leaks):
    files = {
        "exercises/toy.py": "# %% numbers\nk = 1\n# %%\npick = ...\n",
        "graders/test_toy.py": "from bayeslab import Choice, ask\ntest_pick = ask('', Choice())\n"
        "def numbers(rng): return {'k': int(rng.integers(60))}\n",
        "reference/toy.py": "from bayeslab import Answer\nfrom bayeslab.quiz.claims import among\n"
        f"def pick(k): return {answer}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    assert bool(audit_options(Exercise(tmp_path, "toy"))) == leaks
