"""The end-to-end half of `verify`: the stub, the reference and each mistake as students' files."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from bayeslab.authoring.seeds import OWN
from bayeslab.handout import render
from bayeslab.handout.leaks import leaks_of, reference_code_in
from bayeslab.handout.pictures import picture_of
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import grade_file
from bayeslab.keys import CLASSIC, Key
from bayeslab.keys.building import build_key
from bayeslab.keys.solutions import solution_source
from bayeslab.keys.variants import deal
from bayeslab.pack import Exercise, Item
from bayeslab.quiz.audit import audit_options
from bayeslab.results import ExerciseResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.work import read_work, recognise

ABOUT = ("minutes", "after", "requires", "seconds", "memory_mb")


def try_as_files(item: Item, sandbox: Sandbox) -> Iterator[str]:
    """Yields each problem."""
    table = {CLASSIC: deal(item, "classic", classic=True), OWN: deal(item, "own")}
    key = build_key(item, "files", table, answers=True)
    exercise = item if isinstance(item, Exercise) else None
    grader = Grader(exercise, key)
    slow = grader.slow_parts(OWN)

    def judged(data: bytes, variant: int = OWN, later: list[str] | None = None) -> ExerciseResult:
        return grade_file(sandbox, grader, read_work(item.name, data), variant, later=later or ())

    for form in ("py", "ipynb"):
        stub = render(item, key, OWN, form)
        recognise(item.name, stub, [item])
        result = judged(stub)
        if result.notes and not any(part.has_scaffolding for part in grader.parts(OWN).values()):
            yield f"the {form} stub does not run cleanly: {result.notes[0]}"
        for part in result.parts:
            untouched = part.status == "not_attempted" and not part.message
            if part.points or not (untouched or grader.parts(OWN)[part.id].has_scaffolding):
                yield f"{part.id}: the {form} stub is {part.status}. {part.message}"
    for variant in table:
        for part in judged(solution_source(item, key, variant).encode(), variant).parts:
            if part.status != "passed" and not (part.written and part.status == "pending"):
                problem = part.example.problem if part.example else ""
                yield f"{part.id}: the reference is {part.status}. {part.message} {problem}"
    if exercise:
        for name, part_key in key.parts.items():
            for known in part_key.mistakes:
                source = solution_source(item, key, OWN, {name: known.name}).encode()
                result = judged(source, later=[other for other in slow if other != name])
                found = next(part for part in result.parts if part.id == name)
                if found.mistake != known.name or found.points == found.max_points:
                    yield f"{name}: as a file, {known.name} is {found.status} as {found.mistake}"
        yield from _omissions(exercise, key)
        yield from _leaks(exercise, key)
        yield from audit_options(exercise)
        picture_of(exercise, key, OWN)


def _omissions(exercise: Exercise, key: Key) -> Iterator[str]:
    for name, part_key in key.parts.items():
        for known in part_key.mistakes:
            if not known.why:
                yield f"{name}: {known.name} has no docstring to explain it"
    for name in set(exercise.stub.classic) & set(exercise.part_ids):
        yield f"{name} is both a part and an own number"
    for name in exercise.names_in_tests:
        if not re.search(rf"\b{name}\b", exercise.stub.source):
            yield f"a test asks for submission.{name}, which the stub never mentions"
    for name in set(exercise.stub.about) - set(ABOUT):
        if meant := get_close_matches(name, ABOUT):
            yield f"the about cell sets {name}. Did you mean {meant[0]}?"
    for name in re.findall(r"\{\{(?! \w+ \}\}) *(\w+) *\}\}", exercise.stub.text_of("markdown")):
        if name in exercise.stub.classic:
            yield f"write {{{{ {name} }}}} with those spaces, or students won't see their number"
    for path in (exercise.grader_path, *exercise.hidden_test_paths):
        tests = [
            n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.FunctionDef)
        ]
        for test in (test for test in tests if test.name.startswith("test")):
            bare = [n for n in test.body if isinstance(getattr(n, "value", n), ast.Compare)]
            for line in (line for line in bare if isinstance(line, ast.Expr)):
                yield f"{path.name}, line {line.lineno}: this comparison needs an `assert`"
    for cell in exercise.stub.cells:
        if cell.kind.startswith("hints") and [*cell.kind.split(), ""][1] not in exercise.part_ids:
            yield f"the cell `{cell.kind}` names no part"


def _leaks(exercise: Exercise, key: Key) -> Iterator[str]:
    """Search the stub, hints, grader and mistakes' explanations for reference code and answers."""
    public = [path.read_text("utf-8") for path in exercise.public_paths if path.suffix == ".py"]
    explained = [known.why for part in key.parts.values() for known in part.mistakes]
    explained += [wrong.why for expected in key.answers[OWN].values() for wrong in expected.wrong]
    public += explained
    yield from leaks_of(exercise)
    yield from reference_code_in(exercise, {"a mistake's explanation": "\n".join(explained)})
    for info in key.outline:
        expected = key.answers[CLASSIC].get(info.id)
        if info.kind and expected and info.kind.appears_in(expected.right, "\n".join(public)):
            yield f"{info.id}: its classic answer is public"
