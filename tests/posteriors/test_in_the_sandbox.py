"""Draws and models as students hand them in, through the real sandbox."""

import subprocess
import sys

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from bayeslab.sketches import checked
from support_judge import judge_text, part_of

STUB = '''
# %% [markdown]
# # A rate

# %% numbers
events = 5


# %%
def rate_shape(count):
    """The posterior's shape."""
    raise NotImplementedError


def sample_rate(count, draws, rng):
    """Draws of the rate."""
    raise NotImplementedError


own_draws = ...
'''
GRADER = """
from bayeslab import assert_close, chain, function

def numbers(rng):
    return {"events": rng.integers(20, 200)}

@function(lambda rng: {"count": rng.integers(2, 9)})
def test_rate_shape(got, want):
    "The shape"
    assert_close(got, want)

def cases(rng):
    return {"count": rng.integers(2, 9), "draws": 4000}

test_sample_rate = chain("A sampler", ["rate"], cases, builds_on=["rate_shape"])
test_own_draws = chain("Your own draws", ["rate"])
"""
REFERENCE = """
import numpy as np
from bayeslab import Density, expects, mistake

def rate_shape(count):
    return count + 2

@mistake(rate_shape)
def prior_dropped(count):
    "You leave out the prior."
    return count

def sample_rate(count, draws, rng):
    return {"rate": rng.gamma(rate_shape(count), size=draws)}

@mistake(sample_rate)
def doubled(count, draws, rng):
    "Twice too large."
    return {"rate": rng.gamma(rate_shape(count), 2, size=draws)}

def own_draws(events):
    return sample_rate(events, 4000, np.random.default_rng())

@expects(own_draws)
def posterior(events):
    return Density(lambda rate: (events + 1) * np.log(rate) - rate, rate=(0, np.inf))
"""
WORK = """
import numpy as np
import pandas as pd

def rate_shape(count):
    return {shape}

def sample_rate(count, draws, rng):
    return {draws}

own_draws = pd.DataFrame({{"rate": np.random.gamma({own}, size=2000)}})
"""
RIGHT = {
    "shape": "count + 2",
    "draws": "{'rate': rng.gamma(count + 2, size=(2, draws // 2))}",
    "own": "events + 2",
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory, sandbox):
    root = tmp_path_factory.mktemp("rates")
    for path, text in {
        "pack.toml": 'name = "rates"\norder = ["rate"]\n',
        "exercises/rate.py": STUB,
        "graders/test_rate.py": GRADER,
        "reference/rate.py": REFERENCE,
    }.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    keyring = Keyring(Library.open([root]), b"secret", tmp_path_factory.mktemp("keys"), range(2))
    grader = Grader.for_grading(keyring, "rate")
    return lambda **changes: judge_text(sandbox, grader, WORK.format(**RIGHT | changes))


def test_draws_from_a_function_and_from_a_variable_pass(judged):
    assert [part.status for part in judged().parts] == ["passed"] * 3


def test_wrong_draws_get_words_a_name_and_a_picture_of_a_practice_case(judged):
    result = judged(draws="{'rate': rng.gamma(count + 2, 2, draws)}", own="0.7 * events")
    part = part_of(result, "sample_rate")
    assert (part.points, part.mistake) == (0, "doubled")
    assert "rate are too high" in part.message and "median" not in part.message
    assert "Your median of rate is" in part.example.problem and checked(part.sketch)
    own = part_of(result, "own_draws")
    assert own.points == 0 and "too low" in own.message and not own.example and not own.sketch


def test_an_earlier_mistake_is_charged_once(judged):
    result = judged(shape="count", draws="{'rate': rng.gamma(count, size=draws)}")
    assert [part.points for part in result.parts] == [0, 1, 1]
    assert part_of(result, "sample_rate").carried_from == "rate_shape"


@pytest.mark.parametrize(
    ("draws", "words"),
    [
        ("{f'count is {count}': 1}", "It should give the draws of rate, by name."),
        ("{'rate': rng.gamma(count + 2, size=draws // 2)}", "fewer draws"),
        ("{'rate': np.full(draws, np.nan)}", "NaN"),
    ],
)
def test_what_a_sampler_returns_never_reaches_the_message(judged, draws, words):
    part = part_of(judged(draws=draws), "sample_rate")
    assert part.points == 0 and words in part.message and "count is" not in part.message


def test_only_the_exercise_that_requires_pymc_imports_it():
    code = """
import sys
sys.modules["pymc"] = sys.modules["arviz"] = None
from bayeslab.pack import Library
for exercise in Library.open().exercises.values():
    assert exercise.parts and (exercise.requires or exercise.reference)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
