"""Writes an imported assignment's stub, grader and reference, and tries each test on them."""

import ast
import base64
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import nbformat

from bayeslab.authoring.importing.assignment import (
    NotebookCell,
    SourceAssignment,
    SourceQuestion,
    SourceTest,
)
from bayeslab.authoring.importing.nbgrader import is_nbgrader, read_nbgrader
from bayeslab.authoring.importing.otter import is_otter, read_otter
from bayeslab.authoring.importing.solution import Solution, run_solution
from bayeslab.authoring.importing.starter import blanks_in, statements_of, stub_text
from bayeslab.authoring.importing.translation import Translated, take_over_state, translate
from bayeslab.errors import UserError
from bayeslab.pack import Exercise
from bayeslab.pack.data_files import LINK, paths_in
from bayeslab.pack.exercises import unseen
from bayeslab.pack.modules import blamed_on


@dataclass
class _Test:
    question: SourceQuestion
    label: str
    part: str
    points: float
    hidden: bool
    code: Translated
    name: str


def convert(notebook: Path, exercise: Exercise) -> list[str]:
    """Writes the exercise, and returns what it could not carry over."""
    cells = _cells_of(notebook)
    if not is_otter(cells) and not is_nbgrader(cells):
        raise UserError(
            f"{notebook.name} has no nbgrader cell and no Otter question. Give the instructor's"
            " source notebook, not the students' copy."
        )
    source = read_otter(cells) if is_otter(cells) else read_nbgrader(cells)
    source.hide_marked_regions()
    _copy_files(source, cells, notebook.parent, exercise.files_path)
    root, name = exercise.root, exercise.name
    with blamed_on(root, "The notebook can't be run"), exercise.at_home({}), unseen():
        solution = run_solution(source)
        tests = list(_translated(source, solution))
    _write(exercise, source, solution, tests)
    failing = _failures(Exercise(root, name))
    for test in [test for test in tests if test.name in failing]:
        source.left_out.append(f"{test.label} fails on the solution here: {failing[test.name]}")
        tests.remove(test)
        _pass_points_on(test, tests, source)
    _write(exercise, source, solution, tests)
    free = _passed_by_the_starter(Exercise(root, name))
    for test in [test for test in tests if test.name in free and test.points]:
        source.left_out.append(
            f"{test.label} passes on the untouched starter, so it earns nothing."
        )
        _pass_points_on(test, [other for other in tests if other.name not in free], source)
    if not tests and not source.written:
        raise UserError(f"{notebook.name} has nothing to grade. " + " ".join(source.left_out))
    _write(exercise, source, solution, tests)
    return source.left_out


def _cells_of(notebook: Path) -> list[NotebookCell]:
    try:
        cells = nbformat.convert(nbformat.reader.reads(notebook.read_text("utf-8-sig")), 4).cells  # type: ignore[no-untyped-call]
    except (ValueError, nbformat.ValidationError, AttributeError) as error:
        raise UserError(f"{notebook.name} can't be read as a notebook ({error}).") from None
    return [NotebookCell(c["cell_type"], c["source"].replace("\r\n", "\n"), c) for c in cells]


def _copy_files(
    source: SourceAssignment, cells: list[NotebookCell], folder: Path, target: Path
) -> None:
    """Only what students could already see named: another file may hold answers."""
    visible = "\n".join(block.given for block in source.blocks)
    everything = "\n".join(cell.text for cell in cells if cell.kind == "code")
    files = {
        name: base64.b64decode("".join(next(iter(data.values()))))
        for cell in cells
        for name, data in cell.raw.get("attachments", {}).items()
        if f"attachment:{name}" in visible and Path(name).name == name
    }
    for name, path in paths_in(folder).items():
        module = name.endswith(".py") and name.removesuffix(".py").replace("/", ".")
        pattern = re.escape(name) + (rf"|(?:import|from) {re.escape(module)}\b" if module else "")
        listed = any(Path(name).is_relative_to(entry) for entry in source.files)
        if path.suffix != ".ipynb" and (listed or re.search(rf"(?<![\w-])(?:{pattern})", visible)):
            files[name] = path.read_bytes()
        elif path.suffix != ".ipynb" and re.search(rf"(?<![\w-])(?:{pattern})", everything):
            source.left_out.append(
                f"{name}, which only the solution or a test names. If students may have it, copy"
                f" it to {target}."
            )
    for name, data in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(data)
    for block in (block for block in source.blocks if block.kind == "markdown"):
        block.given = block.given.replace("attachment:", "")
        for link in [image or tag for image, tag in LINK.findall(block.given)]:
            if ":" not in link and link.removeprefix("./") not in files:
                source.left_out.append(f"The image {link}, which is not beside the notebook.")
                shown = (
                    rf"!\[[^\]]*\]\(\s*<?{re.escape(link)}[^)]*\)|<img[^>]*{re.escape(link)}[^>]*>"
                )
                block.given = re.sub(shown, "", block.given)


def _translated(source: SourceAssignment, solution: Solution) -> Iterator[_Test]:
    solution.settle_helpers()
    cells: list[SourceTest] = []
    students = set(solution.defined) - set(solution.helpers)
    earlier: list[str] = []
    numbered: Counter[str] = Counter()
    for question in source.questions:
        blanks = [name for block in question.blocks for name in blanks_in(block)]
        for test in question.tests:
            for node in statements_of(test.code):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    solution.note_import(node)
            test.code = re.sub(r"(?m)^from nose\.tools import .*$", "", test.code)
            try:
                take_over_state(test, cells, set(solution.defined))
                code = translate(test, students, solution.names)
            except Exception as error:
                why = f"{type(error).__name__}: {error}"
                code = Translated(f"    pytest.fail({why!r})", [], set(), "submission")
            asked = [name for name in [*earlier, *blanks] if name in code.asks_for]
            part = [name for name in asked if name in blanks] or blanks or asked
            if code.body.strip() and part:
                numbered[part[-1]] += 1
                name = f"test_{part[-1]}__{numbered[part[-1]]}"
                yield _Test(question, test.label, part[-1], test.points, test.hidden, code, name)
            elif test.points:
                source.left_out.append(f"{test.label} tests nothing that a student writes.")
        earlier += blanks


def _pass_points_on(lost: _Test, others: list[_Test], source: SourceAssignment) -> None:
    """A question keeps its points. With no test left, a person gives them."""
    heirs = [test for test in others if test.question is lost.question]
    heirs = [test for test in heirs if test.points] or heirs
    for heir in heirs:
        heir.points += lost.points / len(heirs)
    if lost.points and not heirs:
        model = "\n\n".join(f"```python\n{block.solution}\n```" for block in lost.question.blocks)
        block = source.add_written(lost.question.name, lost.points, model)
        if block not in source.blocks:
            after = [
                at
                for at, b in enumerate(source.blocks)
                if any(b is q for q in lost.question.blocks)
            ]
            source.blocks.insert(max(after, default=len(source.blocks)) + 1, block)
            source.left_out.append(f"{lost.question.name} has no test left, so a person marks it.")
    lost.points = 0


def _write(
    exercise: Exercise, source: SourceAssignment, solution: Solution, tests: list[_Test]
) -> None:
    parts = {test.part for test in tests}
    tested = {name for test in tests for name in test.code.asks_for}
    asks = "".join(
        f'\n\ntest_{name} = ask("Written answer", Written(), points={question.points:g})'
        for name, question in source.written.items()
    )
    answers = [f"{name} = {question.model_answer!r}" for name, question in source.written.items()]
    hidden = [test for test in tests if test.hidden]
    texts = {
        exercise.stub_path: stub_text(
            exercise.name, source.blocks, parts, tested, solution.requires()
        ),
        exercise.grader_path: _test_file([t for t in tests if not t.hidden], solution, asks),
        exercise.reference_path: "\n\n".join([*solution.code, *answers]) + "\n",
        exercise.hidden_tests_path: _test_file(hidden, solution, "") if hidden else "",
    }
    for path, text in texts.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8") if text else path.unlink(missing_ok=True)


def _test_file(tests: list[_Test], solution: Solution, asks: str) -> str:
    used = {name for test in tests for name in test.code.uses}
    helpers = list(dict.fromkeys(node for name, node in solution.helpers.items() if name in used))
    used |= {n.id for node in helpers for n in ast.walk(node) if isinstance(n, ast.Name)}
    lines = ["import pytest", *["from bayeslab import Written, ask"] * bool(asks)]
    for name, line in solution.imports.items():
        if "nose.tools" in line and name in used:
            method = re.sub(r"_(\w)", lambda letter: letter[1].upper(), line.split()[3])
            lines += ["from unittest import TestCase", f"{name} = TestCase().{method}"]
        elif name in used or (name.startswith("*") and "nose.tools" not in line):
            lines.insert(0, line)
    pieces = ["\n".join(dict.fromkeys(lines)), *map(ast.unparse, helpers)]
    pieces += [
        f"@pytest.mark.points({test.points:.10g})\ndef {test.name}({test.code.fixtures}):\n"
        + test.code.body
        for test in tests
    ]
    return "\n\n\n".join(pieces) + f"\n{asks}\n".rstrip() + "\n"


def _failures(exercise: Exercise) -> dict[str, str]:
    from bayeslab.parts.tested import TestedPart

    failing: dict[str, str] = {}
    with exercise.materials() as materials_of, unseen():
        for name, part in exercise.parts.items():
            if isinstance(part, TestedPart):
                failing |= part.try_reference(materials_of(name), "convert")[1]
    return {name: why.partition("\n")[0][:120] for name, why in failing.items()}


def _passed_by_the_starter(exercise: Exercise) -> set[str]:
    from bayeslab.judge.grader import Grader
    from bayeslab.judge.grading import replay, sandboxed
    from bayeslab.keys import CLASSIC
    from bayeslab.keys.building import build_key
    from bayeslab.keys.variants import deal
    from bayeslab.sandbox.host import Sandbox
    from bayeslab.work import read_work

    table = {CLASSIC: deal(exercise, "convert", classic=True)}
    grader = Grader(exercise, build_key(exercise, "convert", table, answers=True, afresh=False))
    work = read_work("starter", exercise.starter_code.encode())
    with closing(Sandbox([], [], own_code=True)) as sandbox:
        rows = replay(sandboxed(sandbox, grader, work, CLASSIC), grader, CLASSIC)
    return {row.call for row in rows if row.right}
