import pytest


@pytest.mark.parametrize("secret", [7919])
def test_belief_after_tails(submission, secret):
    belief = submission.Belief(1, secret)
    belief.observe([0])
    assert belief.mean() == pytest.approx(1 / (secret + 2))


class TestQ1:
    def test_value(self, submission):
        assert submission.q1 == 0.25
