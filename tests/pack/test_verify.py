"""The built-in pack, as `verify` and the authoring rules see it."""

import pytest

from bayeslab.pack import Library

LIBRARY = Library.open()
SAMPLE = ["discrete_updating", "regression", *(n for n in LIBRARY.items if n.startswith("quiz_"))]


@pytest.mark.parametrize(
    "names",
    [
        SAMPLE,
        pytest.param([n for n in LIBRARY.items if n not in SAMPLE], marks=pytest.mark.slow),
    ],
)
def test_verify_passes(run, names):
    done = run("verify", "--seeds", 1, *(f"--only={name}" for name in names))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("ok  ") == len(names)


@pytest.mark.parametrize("exercise", LIBRARY.exercises.values(), ids=LIBRARY.exercises)
def test_every_part_has_hints_and_every_function_known_mistakes(exercise):
    earlier = list(LIBRARY.exercises)[: list(LIBRARY.exercises).index(exercise.name)]
    assert set(exercise.stub.about["after"]) <= set(earlier)
    assert [part for part in exercise.part_ids if not exercise.stub.hints(part)] == []
    assert [f for f in exercise.function_ids if not exercise.reference.having("mistake", f)] == []
