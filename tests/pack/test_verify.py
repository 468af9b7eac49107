"""The built-in pack, as `verify` and the authoring rules see it."""

import pytest

from bayeslab.pack import Library

LIBRARY = Library.open()


def test_verify_passes(run):
    done = run("verify", "--seeds", 3)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("ok  ") == len(LIBRARY.items)


@pytest.mark.parametrize("exercise", LIBRARY.exercises.values(), ids=LIBRARY.exercises)
def test_every_part_has_hints_and_every_function_known_mistakes(exercise):
    earlier = list(LIBRARY.exercises)[: list(LIBRARY.exercises).index(exercise.name)]
    assert set(exercise.stub.about["after"]) <= set(earlier)
    assert [part for part in exercise.part_ids if not exercise.stub.hints(part)] == []
    assert [f for f in exercise.function_ids if not exercise.reference.having("mistake", f)] == []
