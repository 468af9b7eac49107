"""The benchmark's classes of generated submissions, and courses to grade them in."""

import ast
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

from bayeslab.course.create import create_course
from bayeslab.course.folder import Course

PACK = Path(__file__).parent / "workload"
BAYESLAB = str(Path(sys.executable).with_name("bayeslab"))
IMPORTS = "import matplotlib.pyplot as plt\nimport numpy as np\nfrom scipy import special, stats\n"


class Work(NamedTuple):
    cells: list[str]
    wrong: list[str]

    def script(self) -> str:
        return "\n".join(self.cells)


def _functions() -> tuple[dict[str, str], dict[str, str]]:
    right, wrong = {}, {}
    for node in ast.parse((PACK / "reference" / "workload.py").read_text()).body:
        if isinstance(node, ast.FunctionDef):
            pile = wrong if node.decorator_list else right
            if node.decorator_list:
                node.name = ast.unparse(node.decorator_list.pop()).removeprefix("mistake(")[:-1]
            pile[node.name] = ast.unparse(node) + "\n"
    return right, wrong


RIGHT, WRONG = _functions()


def cohort(size: int) -> dict[str, Work]:
    """Every file is different. Every second one has one or two wrong functions."""
    names, works = list(RIGHT), {}
    for number in range(size):
        count = 0 if number % 2 == 0 else 1 + number // 10 % 2
        wrong = [names[(number // 2 + offset) % len(names)] for offset in range(count)]
        cells = [(WRONG if name in wrong else RIGHT)[name] for name in names]
        works[f"s{number:05}"] = Work([f"{IMPORTS}AUTHOR = {number}\n", *cells], wrong)
    return works


def notebook(cells: list[str], metadata: list[dict[str, object]] | None = None) -> str:
    blank = {"cell_type": "code", "outputs": [], "execution_count": None}
    listed = [
        blank | {"id": f"c{n}", "source": cell, "metadata": metadata[n] if metadata else {}}
        for n, cell in enumerate(cells)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": kernel, "cells": listed})


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def pack_of_five(root: Path) -> Path:
    """The workload with each function as an exercise of its own."""
    stub, grader, reference = (
        (PACK / name).read_text()
        for name in ("exercises/workload.py", "graders/test_workload.py", "reference/workload.py")
    )
    for name in RIGHT:
        others = "|".join(other for other in RIGHT if other != name)
        own_stub = re.sub(rf"def ({others})\(.*?NotImplementedError\n", "", stub, flags=re.DOTALL)
        own_reference = re.sub(rf"@mistake\(({others})\)\n", "", reference)
        write(root / "exercises" / f"on_{name}.py", own_stub)
        write(root / "graders" / f"test_on_{name}.py", re.sub(rf"test_({others}) =.*", "", grader))
        write(root / "reference" / f"on_{name}.py", own_reference)
    names = json.dumps([f"on_{name}" for name in RIGHT])
    write(root / "pack.toml", f'name = "five"\n[assignments]\nworkload = {names}\n')
    return root


def new_course(root: Path, students: list[str], pack: Path = PACK) -> Course:
    rows = "".join(f"{id},Student {id},{id}@example.edu\n" for id in students)
    roster = write(root / "roster.csv", f"id,name,email\n{rows}")
    return create_course(root / "course", roster, packs=[pack])


def lay_out(root: Path, works: dict[str, Work], form: str = "py", pack: Path = PACK) -> list[str]:
    """Returns the command that grades them."""
    new_course(root, list(works), pack)
    for student, work in works.items():
        text = work.script() if form == "py" else notebook(work.cells)
        write(root / "in" / student / f"hw.{form}", text)
    return [BAYESLAB, "-C", str(root / "course"), "grade", "workload", str(root / "in"), "--json"]


def wrong_parts(output: str) -> dict[str, set[str]]:
    wrong: dict[str, set[str]] = {}
    for result in json.loads(output)["results"]:
        unpassed = (part["id"] for part in result["parts"] if part["status"] != "passed")
        wrong.setdefault(result["student"], set()).update(unpassed)
    return wrong
