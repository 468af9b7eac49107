import pytest
from scipy import stats

from bayeslab.errors import UserError
from bayeslab.quiz.history import FILE_NAME, PastAnswer, read_history, record
from bayeslab.quiz.mastery import DAY, asking_order, masteries, pick_topic


def attempts(topic, right, wrong, day=0):
    results = [False] * wrong + [True] * right
    return [PastAnswer(topic, f"q_{i}", result, day * DAY) for i, result in enumerate(results)]


@pytest.mark.parametrize(("right", "wrong"), [(0, 0), (1, 0), (0, 7), (13, 4), (20, 0)])
def test_mastery_is_the_beta_posterior(tmp_path, right, wrong):
    for attempt in attempts("a", right, wrong) + attempts("b", 3, 3):
        record(tmp_path / "state", attempt)
    posterior = stats.beta(1 + right, 1 + wrong)
    assert masteries(tmp_path / "state", ["a"])["a"] == pytest.approx(
        (posterior.mean(), *posterior.interval(0.95), right + wrong), abs=1e-8
    )


def test_early_misses_are_outgrown(tmp_path):
    for attempt in attempts("a", 20, 30):
        record(tmp_path, attempt)
    mastery = masteries(tmp_path, ["a"])["a"]
    assert (mastery.mean, mastery.answered) == (21 / 22, 50)


@pytest.mark.parametrize(
    ("history", "topic", "reason"),
    [
        ([], "a", "haven't tried"),
        (attempts("a", 5, 1, day=60), "b", "haven't tried"),
        (attempts("a", 5, 1, day=60) + attempts("c", 1, 5, day=60), "c", "most practice"),
        (attempts("a", 5, 1, day=60) + attempts("c", 6, 0, day=15), "c", "45 days ago"),
    ],
)
def test_the_weakest_or_stalest_topic_is_picked(history, topic, reason):
    pick = pick_topic(history, ["a", "b", "c"], now=60 * DAY)
    assert pick.topic == topic and reason in pick.reason


def test_unanswered_questions_come_first():
    assert asking_order(attempts("a", 2, 0), "a", ["q_0", "q_1", "q_2"]) == ["q_2", "q_0", "q_1"]


def test_a_torn_line_costs_only_itself(tmp_path):
    first, second = attempts("a", 1, 1)
    record(tmp_path, first)
    with (tmp_path / FILE_NAME).open("ab") as stream:
        stream.write(b'\n{"topic": "\xff')
    record(tmp_path, second)
    assert read_history(tmp_path) == [first, second]


def test_a_newer_history_is_not_misread(tmp_path):
    (tmp_path / FILE_NAME).write_text('{"version": 2, "score": 0.5}')
    with pytest.raises(UserError, match="newer bayeslab"):
        masteries(tmp_path, ["a"])
