import pytest

from bayeslab.quiz.audit import audit_quiz
from support_quiz import quiz_of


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
