"""Reads an nbgrader source notebook, whose cells say what they are in their metadata."""

import re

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

SOLUTION = "BEGIN SOLUTION", "END SOLUTION"
HIDDEN = "BEGIN HIDDEN TESTS", "END HIDDEN TESTS"
MARK_SCHEME = "BEGIN MARK SCHEME", "END MARK SCHEME"
AUTOTEST = re.compile(r"^([ \t]*)#+ *(HASHED )?AUTOTEST (.*)", re.MULTILINE)


def is_nbgrader(cells: list[NotebookCell]) -> bool:
    return any(cell.raw.get("metadata", {}).get("nbgrader") for cell in cells)


def read_nbgrader(cells: list[NotebookCell]) -> SourceAssignment:
    source, question = SourceAssignment(), SourceQuestion("start")
    for number, cell in enumerate(cells, 1):
        about = cell.raw.get("metadata", {}).get("nbgrader", {})
        name, points = about.get("grade_id") or f"cell_{number}", float(about.get("points") or 0)
        text = without_magics(cell.text) if cell.kind == "code" else cell.text
        solution = without_lines(text, "|".join(SOLUTION + MARK_SCHEME))
        if about.get("task"):
            given = without_regions(text, *MARK_SCHEME, None)
            source.blocks += [
                SourceBlock("markdown", given),
                source.add_written(name, points, solution),
            ]
        elif about.get("solution") and about.get("grade"):
            given = without_regions(text, *SOLUTION, "...") if SOLUTION[0] in text else ""
            if cell.kind == "code":
                source.blocks.append(SourceBlock("code", "", solution))
                given, solution = given and fenced(given), fenced(solution)
            source.blocks += [
                SourceBlock("markdown", given),
                source.add_written(name, points, solution),
            ]
        elif cell.kind != "code":
            source.blocks.append(SourceBlock("markdown", "" if about.get("solution") else text))
        elif about.get("grade"):
            if not question.tests:
                source.questions.append(question)
            question.tests += _tests(text, points, name)
        else:
            block = SourceBlock("code", text, solution)
            if SOLUTION[0] in text or about.get("solution"):
                block.given = without_regions(text, *SOLUTION, "...") * (SOLUTION[0] in text)
                question = SourceQuestion(name) if question.tests else question
                question.blocks.append(block)
            source.blocks.append(block)
    return source


def _tests(text: str, points: float, name: str) -> list[SourceTest]:
    """A cell earns its points only as a whole, so its public lines alone earn none."""
    whole = without_lines(text, "|".join(HIDDEN))
    public = without_lines(without_regions(text, *HIDDEN, None), "HASHED AUTOTEST")
    if public.strip() == whole.strip():
        return [SourceTest(_with_autotests(whole), points, False, name)]
    return [
        SourceTest(_with_autotests(public), 0, False, name),
        SourceTest(_with_autotests(whole), points, True, name),
    ]


def _with_autotests(code: str) -> str:
    """An expression to be compared with the solution's is marked, and filled in later."""

    def marked(found: re.Match[str]) -> str:
        expressions = filter(None, map(str.strip, found[3].split(";")))
        return "\n".join(f"{found[1]}__as_the_solution__({each})" for each in expressions)

    return AUTOTEST.sub(marked, code)
