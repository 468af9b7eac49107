"""The same workload, set up for each of the other autograders in its own usual way."""

import json
import sqlite3
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from bayeslab.keys import Keyring
from bayeslab.pack import Library
from cohort import IMPORTS, PACK, RIGHT, Work, cohort, notebook, write
from timing import CORES, Command, timed

Cases = dict[str, list[tuple[list[object], object]]]
# nbgrader's dependencies slow down `import nbformat`, so it would handicap Otter in one venv.
ENVIRONMENTS = {"main": ["otter-grader", "check50", "pytest"], "nbgrader": ["nbgrader"]}
COUNT = "sum(bool(np.allclose({0}(*given), want, rtol=1e-6, atol=0)) for given, want in {1!r})"


class Setup(NamedTuple):
    batch: list[Command]
    score: Callable[[str], float]  # out of 100
    check: Command  # what a student runs


def install(folder: Path) -> None:
    for name, packages in ENVIRONMENTS.items():
        if not (folder / name / "bin").exists():
            subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
            pip = [folder / name / "bin" / "pip", "install", "--quiet"]
            subprocess.run(
                [*pip, "numpy", "scipy", "matplotlib", "pandas", "ipykernel", *packages], check=True
            )


def bin_of(folder: Path, peer: str) -> str:
    return str(folder / ("nbgrader" if peer == "nbgrader" else "main") / "bin")


def draw_cases(folder: Path) -> Cases:
    key = Keyring(Library.open([PACK], builtin=False), b"", folder, [0]).grading("workload")
    return {
        name: [(list(case.arguments.values()), case.want) for case in part.cases]
        for name, part in key.parts.items()
    }


def true_score(work: Work, cases: Cases) -> int:
    namespace: dict[str, object] = {}
    definitions = [cell for cell in work.cells if cell.startswith("def ")]
    exec("\n".join([IMPORTS, *definitions]), namespace)
    return sum(eval(COUNT.format(name, cases[name]), namespace) for name in RIGHT)


def plain_pytest(root: Path, works: dict[str, Work], cases: Cases, tools: str) -> Setup:
    tests = "import hw, numpy as np, pytest\n"
    for name in RIGHT:
        tests += f"@pytest.mark.parametrize('given, want', {cases[name]!r})\n"
        tests += f"def test_{name}(given, want):\n"
        tests += f"    assert np.allclose(hw.{name}(*given), want, rtol=1e-6, atol=0)\n"
    command = ["python", "-m", "pytest", "-q", "--tb=no", write(root / "test_hw.py", tests)]
    folders = [write(root / s / "hw.py", work.script()).parent for s, work in works.items()]

    def score(student: str) -> float:
        return sum(
            not len(t) for t in ElementTree.parse(root / student / "out.xml").iter("testcase")
        )

    return Setup(
        [([*command, "--junitxml=out.xml"], f) for f in folders], score, (command, folders[0])
    )


def check50(root: Path, works: dict[str, Work], cases: Cases, tools: str) -> Setup:
    checks = f"{IMPORTS}import check50, check50.py\n"  # at the top, so that its forks share them
    for name in RIGHT:
        checks += textwrap.dedent(f"""
            @check50.check()
            def check_{name}():
                "{name} is right"
                {name} = check50.py.import_("hw.py").{name}
                check50.data(right={COUNT.format(name, cases[name])})
        """)
    write(root / "checks" / "__init__.py", checks)
    command = ["check50", "--dev", write(root / "checks" / ".cs50.yml", "check50: true\n").parent]
    folders = [write(root / s / "hw.py", work.script()).parent for s, work in works.items()]

    def score(student: str) -> float:
        results = json.loads((root / f"{student}.json").read_text())["results"]
        return sum(result["data"]["right"] for result in results)

    batch = [([*command, "-o", "json", "--output-file", f"{f}.json"], f) for f in folders]
    return Setup(batch, score, (command, folders[0]))


def otter(root: Path, works: dict[str, Work], cases: Cases, tools: str) -> Setup:
    """Through its Python API, which is quicker than `otter run`."""
    with zipfile.ZipFile(root / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for name in RIGHT:
            tests = "import numpy as np\nfrom otter.test_files import test_case\n"
            tests += f"OK_FORMAT = False\nname = {name!r}\n"
            for number, case in enumerate(cases[name]):
                tests += f"@test_case(points=1)\ndef test_{number}({name}):\n"
                tests += f"    assert {COUNT.format(name, [case])}\n"
            archive.write(write(root / "tests" / f"{name}.py", tests), f"tests/{name}.py")
    files = [write(root / s / "hw.ipynb", notebook(work.cells)) for s, work in works.items()]
    loop = (
        "import sys, otter.api\nfor file in sys.argv[1:]:\n"
        "    graded = otter.api.grade_submission(file, 'autograder.zip', quiet=True)\n"
        "    print(graded.total, file=open(file + '.score', 'w'), flush=True)"
    )
    return Setup(
        [(["python", "-c", loop, *files[core::CORES]], root) for core in range(CORES)],
        lambda student: float((root / student / "hw.ipynb.score").read_text()),
        (["otter", "check", files[0]], root),
    )


def nbgrader(root: Path, works: dict[str, Work], cases: Cases, tools: str) -> Setup:
    def marked(name: str, is_test: bool) -> dict[str, object]:
        flags = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
        points = {"points": 20} if is_test else {}
        return {"nbgrader": {**flags, **points, "grade_id": name, "schema_version": 3}}

    tests = [COUNT.format(name, cases[name]) for name in RIGHT]  # a cell's value is its credit

    def with_tests(work: Work) -> str:
        names = [
            next((n for n in RIGHT if cell.startswith(f"def {n}(")), "") for cell in work.cells
        ]
        metadata = [marked(name, False) if name else {} for name in names]
        return notebook(work.cells + tests, metadata + [marked(f"t_{n}", True) for n in RIGHT])

    write(root / "nbgrader_config.py", "c = get_config()\nc.CourseDirectory.course_id = 'b'\n")
    write(root / "source/hw/hw.ipynb", with_tests(cohort(1)["s00000"]))
    timed([(["nbgrader", "generate_assignment", "hw"], root)], tools)
    ids = {student: f"core{n % CORES}{student}" for n, student in enumerate(works)}
    for student, work in works.items():
        path = root / "submitted" / ids[student] / "hw" / "hw.ipynb"
        folder = write(path, with_tests(work)).parent

    def score(student: str) -> float:
        query = """SELECT total(auto_score) FROM grade WHERE notebook_id IN (
            SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a
            ON a.id = n.assignment_id WHERE a.student_id = ?)"""
        with closing(sqlite3.connect(root / "gradebook.db")) as gradebook:
            return float(gradebook.execute(query, [ids[student]]).fetchone()[0])

    batch = [
        (["nbgrader", "autograde", "hw", "--student", f"core{c}*"], root) for c in range(CORES)
    ]
    return Setup(batch, score, (["nbgrader", "validate", "hw.ipynb"], folder))


PEERS = {"pytest": plain_pytest, "check50": check50, "otter": otter, "nbgrader": nbgrader}
