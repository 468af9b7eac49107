import pytest


@pytest.fixture
def flat(submission):
    return submission.Belief(1, 1)


@pytest.mark.points(2)
@pytest.mark.parametrize(("flips", "mean"), [([], 0.5), ([1, 1], 0.75)])
def test_belief(flat, flips, mean):
    """A belief that learns"""
    flat.observe(flips)
    assert flat.mean() == pytest.approx(mean)


def test_belief_at_random(submission, rng):
    a, b = rng.integers(1, 1000, 2)
    belief = submission.Belief(a, b)
    assert isinstance(belief, submission.Belief)
    assert belief.mean() == pytest.approx(a / (a + b))


def test_tempered(submission):
    assert submission.tempered(lambda x: 2 * x, 3)(0.25) == 0.125
    with pytest.raises(ValueError, match="negative"):
        submission.tempered(abs, -1)


def test_normalise(submission):
    weights = [1.0, 3.0]
    submission.normalise(weights)
    assert weights == [0.25, 0.75]
