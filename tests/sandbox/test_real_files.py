"""Right work passes as students write it and as editors export it."""

import io
import json
import random
import zipfile

import msgspec
import pytest

from bayeslab.errors import UserError
from bayeslab.handout.bundle import build_handout, open_handout
from support_judge import MEAN, ODDS, RIGHT, UPDATE, notebook, part_of


@pytest.mark.parametrize(
    "text",
    ["t = " + "+".join(["1"] * 5000) + "\n" + RIGHT, notebook(("markdown", "\n" * 10**6), RIGHT)],
    ids=["long sum", "huge prose"],
)
def test_right_work_passes_beside_something_huge(grade, text):
    assert grade(text).score == 5


def test_a_slow_simulation_is_told_its_own_limit(grade, short_limits):
    slow = "def simulate_mse(mu, sigma2, tau2, n, reps, rng):\n    return sum(range(10**10))\n"
    part = part_of(grade(slow, "map_ridge"), "simulate_mse")
    assert (part.status, "limit of 10 s" in part.message) == ("timeout", True)


def test_no_reference_code_is_in_any_feedback(grade, keyring):
    exercise = keyring.library.item("discrete_updating")
    wrong = "".join(f"def {name}(*a): return a[0]\n" for name in exercise.function_ids)
    shown = msgspec.json.encode(grade(wrong, exercise.name)).decode()
    lines = [line.strip() for line in exercise.solution_code(exercise.function_ids).splitlines()]
    assert shown.count('"failed"') == len(exercise.function_ids)
    assert not [line for line in lines if len(line) > 20 and line in shown]


@pytest.mark.parametrize(
    "cells",
    [
        [RIGHT, "coin_estimate = 0.999"],
        [RIGHT, "coin_estimate = input()"],
        [UPDATE, MEAN, ODDS, "coin_estimate = from_a_deleted_cell"],
    ],
)
def test_check_and_grading_say_the_same(grade, run, coin_pack, tmp_path, cells):
    run("fetch", "--pack", coin_pack, "--classic", cwd=tmp_path)
    (tmp_path / "coin.ipynb").write_text(notebook(*cells))
    [local] = json.loads(run("check", "--json", cwd=tmp_path).stdout)["results"]
    official = json.loads(json.dumps(grade(notebook(*cells), variant=0).as_json(None)))
    assert official["score"] < 5 or official["notes"]
    assert (local["parts"], local["notes"]) == (official["parts"], official["notes"])


def test_a_damaged_handout_opens_or_is_refused_clearly(keyring):
    whole = zipfile.ZipFile(io.BytesIO(build_handout(keyring, "first", ["coin"], {}, "c")))
    small = io.BytesIO()
    with zipfile.ZipFile(small, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("bayeslab-handout.json", "exercises/coin.py"):
            archive.writestr(name, whole.read(name))
    rng, refused = random.Random(0), 0
    for _ in range(2000):
        data = bytearray(small.getvalue())
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert open_handout(bytes(data))[0].assignment == "first"
        except UserError:
            refused += 1
    assert refused > 500
