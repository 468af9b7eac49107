import pandas as pd
import pytest

from bayeslab import Number, Written, ask, assert_close, function

ISLANDS = ["Biscoe", "Dream", "Torgersen"]


def numbers(rng):
    return {"birds": rng.integers(20, 40)}


def flock(rng, birds):
    islands = rng.permutation([ISLANDS[bird % 3] for bird in range(birds)])
    return pd.DataFrame({"island": islands, "grams": rng.integers(3000, 6000, birds)})


def own_files(rng, birds):
    return {"penguins.csv": flock(rng, birds)}


@function(lambda rng: {"table": flock(rng, 7)}, points=2)
def test_summary(got, want):
    """A table by island"""
    assert_close(got, want)


@function(lambda rng: {"counts": {"heavy": rng.integers(9), "light": rng.integers(9)}})
def test_heavy_share(got, want):
    """A frozen posterior"""
    assert_close(got, want)


@function(lambda rng: {"masses": rng.normal(4, 1, 4).round(1)}, in_place=True)
def test_centre(got, want):
    """Centred masses"""
    assert_close(got, want, abs=1e-9)


def plausible(got):
    assert 3 < got < 6, "Give kilograms."


test_biscoe_mass = ask("Biscoe's mean", Number(digits=3), check=plausible)
test_remark = ask("Your choice", Written())


@pytest.mark.points(0)
def test_density(submission):
    """Birds for each unit of area"""
    assert sorted(submission.density.index) == ISLANDS
