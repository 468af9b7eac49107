"""Each folder of scenarios/ holds one model-written piece of work, and what must come of it.

results.json names the exercise and lists the parts that don't pass. It may give their status, words
that their message has, and the line that they point `at`. Any other file in the folder is handed in
with the work. The folders called hurried_* are right work on the built-in exercises.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.keys import CLASSIC, Keyring
from support_judge import judge_text

SCENARIOS = sorted((Path(__file__).parent / "scenarios").glob("*/results.json"))


@pytest.fixture(scope="module")
def grader_of(keyring, tmp_path_factory):
    textbook = Keyring.for_learner(keyring.library, tmp_path_factory.mktemp("keys"), CLASSIC)

    @cache
    def grader_of(name):
        if name == "coin":
            return Grader.for_grading(keyring, name), 1
        key = textbook.key(name, "0", answers=True)
        return Grader(keyring.library.exercises[name], key), CLASSIC

    return grader_of


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.parent.name)
def test_scenario(path, grader_of, sandbox, request):
    wanted = json.loads(path.read_text("utf-8"))
    if wanted.get("short_limits"):
        request.getfixturevalue("short_limits")
    beside = (file for file in path.parent.rglob("*.*") if file != path)
    files = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in beside}
    work = files.pop("work.py", None) or files.pop("work.ipynb")
    grader, variant = grader_of(wanted["exercise"])
    result = judge_text(sandbox, grader, work, variant, files=files)
    lost = {part.id: part for part in result.parts if part.status != "passed"}
    assert lost.keys() == wanted["not_passed"].keys(), (list(lost.values()), result.notes)
    for name, expected in wanted["not_passed"].items():
        part = lost[name]
        assert part.status == expected.get("status", part.status)
        assert expected.get("says", "") in part.message
        assert "at" not in expected or part.location.code == expected["at"]
    assert result.missing_libraries == wanted.get("missing_libraries", [])
    if "notes" in wanted:
        assert len(result.notes) == len(wanted["notes"]), result.notes
        assert all(words in note for words, note in zip(wanted["notes"], result.notes, strict=True))
