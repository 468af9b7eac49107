"""Reads an Otter Assign notebook, whose raw cells open and close its questions."""

import re
from typing import Any

import yaml

from bayeslab.authoring.importing.assignment import (
    NotebookCell,
    SourceAssignment,
    SourceBlock,
    SourceQuestion,
    SourceTest,
    fenced,
    without_lines,
    without_magics,
    without_regions,
)

BOUNDARY = re.compile(
    r"\s*(?:```otter\s+)?# *(ASSIGNMENT CONFIG|(?:BEGIN|END) (?:QUESTION|SOLUTION|TESTS|PROMPT))"
    r"\s*?$(.*?)(?:```)?\s*\Z",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
TEST_CONFIG = re.compile(r".*# *BEGIN TEST CONFIG.*\n((?:.*\n)*?).*# *END TEST CONFIG.*\n?", re.I)
NOT_CARRIED = {
    "seed": "Seeding between cells. A test that needs a random result to repeat is left out.",
    "plugins": "Plugins.",
    "save_environment": "Grading from the log.",
}


def _boundary(cell: NotebookCell) -> tuple[str, dict[str, Any]] | None:
    found = BOUNDARY.match(cell.text) if cell.kind != "code" else None
    return (found[1].upper(), yaml.safe_load(found[2]) or {}) if found else None


def is_otter(cells: list[NotebookCell]) -> bool:
    return any((_boundary(cell) or [""])[0] == "BEGIN QUESTION" for cell in cells)


def read_otter(cells: list[NotebookCell]) -> SourceAssignment:
    source, inside = SourceAssignment(), ""
    question, config, model_answer = SourceQuestion(""), dict[str, Any](), list[str]()
    for cell in cells:
        if boundary := _boundary(cell):
            mark, settings = boundary
            inside = mark.removeprefix("BEGIN ") if mark.startswith("BEGIN") else ""
            if mark == "ASSIGNMENT CONFIG":
                source.files += [*settings.get("files", []), *settings.get("student_files", [])]
                source.left_out += [what for key, what in NOT_CARRIED.items() if settings.get(key)]
            elif mark == "BEGIN QUESTION":
                question, config, model_answer = SourceQuestion(str(settings["name"])), settings, []
            elif mark == "END QUESTION":
                _close(source, question, config, "\n\n".join(model_answer))
        elif re.match(r"\s*#+ *ignore\b", cell.text, re.IGNORECASE) or cell.kind == "raw":
            continue
        elif inside == "TESTS":
            question.tests += [_test(cell, question)] if cell.kind == "code" else []
        elif cell.kind != "code":
            if inside == "SOLUTION":
                model_answer.append(cell.text)
            else:
                source.blocks.append(SourceBlock("markdown", cell.text))
        else:
            text = _without_ignored(cell.text)
            block = SourceBlock("code", _for_students(text), _for_instructors(text))
            if inside == "SOLUTION" and config.get("manual"):
                model_answer.append(fenced(block.solution))
                source.blocks.append(
                    SourceBlock("markdown", block.given.strip() and fenced(block.given))
                )
                block.given = ""
            elif inside == "SOLUTION":
                question.blocks.append(block)
            source.blocks.append(block)
    return source


def _close(
    source: SourceAssignment, question: SourceQuestion, config: dict[str, Any], model_answer: str
) -> None:
    total = config.get("points")
    if isinstance(total, dict):
        total = total.get("each", 1) * len(question.tests)
    if config.get("manual"):
        points = sum(total) if isinstance(total, list) else 1 if total is None else total
        source.blocks.append(source.add_written(question.name, points, model_answer))
        if question.tests:
            source.left_out.append(f"{question.name}: the tests of a manual question.")
        return
    if config.get("all_or_nothing"):
        source.left_out.append(f"{question.name}: all_or_nothing. Each test earns its own points.")
    for test, points in zip(question.tests, total if isinstance(total, list) else [], strict=False):
        test.points = points
    # As Otter does: tests with no points of their own share what the question has left.
    given = sum(test.points for test in question.tests if test.points > 0)
    spare = max(total - given, 0) if isinstance(total, int | float) else float(not given)
    unset = [test for test in question.tests if test.points < 0]
    for test in unset:
        test.points = spare / len(unset)
    if question.tests:
        source.questions.append(question)
    else:
        source.left_out.append(f"{question.name} has no tests, so it earns nothing.")


def _test(cell: NotebookCell, question: SourceQuestion) -> SourceTest:
    found = TEST_CONFIG.match(cell.text.lstrip())
    config = (yaml.safe_load(found[1]) if found else None) or {}
    hidden = config.get("hidden") or re.match(r"\s*#+ *hidden\b", cell.text, re.IGNORECASE)
    code = without_lines(TEST_CONFIG.sub("", cell.text, 1), r"^#+ *hidden\b")
    points = config.get("points")
    label = f"{question.name}, test {len(question.tests) + 1}"
    test = SourceTest(_without_ignored(code), -1 if points is None else points, bool(hidden), label)
    for output in cell.raw.get("outputs", []):
        if output.get("output_type") == "execute_result":
            test.shown = "".join(output["data"].get("text/plain", ""))
        elif output.get("name") == "stdout":
            test.printed += "".join(output["text"])
    return test


def _without_ignored(code: str) -> str:
    code = without_regions(code, "# *BEGIN IGNORE", "# *END IGNORE", None)
    code = without_regions(code, "# *BEGIN PLUGIN", "# *END PLUGIN", None)
    return without_magics(without_lines(code, r"# *IGNORE *$"))


def _for_instructors(code: str) -> str:
    code = without_regions(code, "# *BEGIN PROMPT", "# *END PROMPT", None)
    code = without_lines(code, "# *(?:BEGIN|END) SOLUTION")
    return re.sub(r"(?im) *# *(SOLUTION( NO PROMPT)?|SEED) *$", "", code)


def _for_students(code: str) -> str:
    code = without_regions(code, "# *BEGIN SOLUTION NO PROMPT", "# *END SOLUTION", None)
    code = without_regions(code, "# *BEGIN SOLUTION", "# *END SOLUTION", "...")
    code = without_lines(code, r"# *(?:SOLUTION NO PROMPT|SEED) *$|# *(?:BEGIN|END) PROMPT")
    line = r"(?im)^([ \t]*(?:[\w.\[\]\"', ]+ = |return )?).*# *SOLUTION *$"
    return re.sub(line, r"\1...", code)
