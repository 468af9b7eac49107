"""What a learner waits for: --help, a cold check, and check --watch. Prints table rows."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import nbformat
from nbclient import NotebookClient

import peers
from bayeslab.judge.grader import Grader
from bayeslab.keys.solutions import solution_source
from bayeslab.learner.workspace import Workspace
from cohort import BAYESLAB, PACK, cohort, notebook, write
from timing import median_seconds, row, timed

NUMPY_ONLY, SAVES = "discrete_updating", 5
SCRATCH = """
import random
import matplotlib.pyplot as plt
scratch_draws = [sum(random.random() for _ in range(50)) for _ in range(100_000)]
plt.hist(scratch_draws, bins=50)
plt.show()
print(max(scratch_draws))
"""
TIMED_CHECKS = """
import time
waits = []
for part in {parts!r}:
    started = time.perf_counter()
    bayeslab.check(part)
    waits.append(time.perf_counter() - started)
print("slowest", max(waits))
"""


def solve(workspace: Workspace, name: str, scratch: str = "") -> Path:
    exercise, key = workspace.library.item(name), workspace.practice_key(name)
    text = solution_source(exercise, key, workspace.variant(name))
    return write(workspace.root / f"{name}.py", text + scratch)


def check_in_notebook(workspace: Workspace, name: str) -> float:
    """The longest wait for one part, in a kernel. Plots, simulations and samplers are left out."""
    exercise, key = workspace.library.item(name), workspace.practice_key(name)
    grader, variant = Grader(exercise, key), workspace.variant(name)
    quick = {n: part for n, part in grader.parts(variant).items() if not part.slow}
    called = [n for n in quick if n in exercise.function_ids] or exercise.function_ids[:1]
    cells = [
        f"import bayeslab\nbayeslab.start({name!r})",
        exercise.solution_code(exercise.function_ids),
        SCRATCH,
        TIMED_CHECKS.format(parts=called),
    ]
    document = nbformat.reads(notebook(cells), 4)
    NotebookClient(document, resources={"metadata": {"path": workspace.root}}).execute()
    return float(document.cells[-1].outputs[-1].text.split()[-1])


def spread(waits: dict[str, float]) -> str:
    slowest = sorted(waits, key=waits.__getitem__, reverse=True)[:3]
    named = ", ".join(f"{name} {waits[name] * 1000:.0f} ms" for name in slowest)
    return f"{statistics.median(waits.values()) * 1000:.0f} ms at the median; slowest: {named}"


def save_to_verdict(path: Path) -> float:
    """The median time from a save to the first result, which has every function's verdict."""
    command, text, waits = [BAYESLAB, "check", "--watch", "--json", path], path.read_text(), []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout

        def next_is_final() -> bool:
            parts = json.loads(watcher.stdout.readline())["results"][0]["parts"]
            return not any(part["message"] == "Running…" for part in parts)

        final = next_is_final()
        started = time.perf_counter()
        for number in range(SAVES):
            if waits and time.perf_counter() - started > 5:
                break  # each save has to wait for the samplers of the one before
            while not final:
                final = next_is_final()
            time.sleep(0.1)
            saved = time.perf_counter()
            path.write_text(f"{text}\n# save {number}\n")
            final = next_is_final()
            waits.append(time.perf_counter() - saved)
        watcher.terminate()
    return statistics.median(waits)


@click.command()
@click.option("--peers", "venvs", type=click.Path(path_type=Path), help="Also time their checks.")
def main(venvs: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)

        def seconds(*words: object) -> float:
            return median_seconds((words, root))

        timed([([BAYESLAB, "fetch", "--pack", PACK, "workload", "all"], root)])
        click_alone = seconds(sys.executable, "-c", "import click")
        for words in (["--help"], ["list"], ["hint"], ["quiz"]):
            taken = seconds(BAYESLAB, *words)
            row(
                f"`{words[0]}`", f"{taken * 1000:.0f} ms, {taken / click_alone:.1f}× `import click`"
            )

        workspace = Workspace(root)
        workload = write(root / "workload.py", cohort(1)["s00000"].script())
        light = write(
            root / "light.py", "import numpy\ndef posterior(p, x): return p * x / (p @ x)\n"
        )
        one_test = write(root / "one" / "test_one.py", "def test_one():\n    assert True\n")
        pytest_alone = seconds(sys.executable, "-m", "pytest", "-q", one_test)
        for what, path in (
            ("the workload", workload),
            ("NumPy only", light),
            (NUMPY_ONLY, solve(workspace, NUMPY_ONLY)),
        ):
            taken, bound = (
                seconds(BAYESLAB, "check", path),
                seconds(sys.executable, path) + pytest_alone,
            )
            row(f"cold `check`, {what}", f"{taken:.2f} s, {taken / bound:.2f}× python plus pytest")

        names = [name for name in workspace.library.exercises if name != "workload"]
        waits = {name: save_to_verdict(solve(workspace, name, SCRATCH)) for name in names}
        row(f"`check --watch`, {len(names)} exercises with scratch code", spread(waits))
        waits = {name: check_in_notebook(workspace, name) for name in names}
        row("`bayeslab.check(PART)` in a notebook, each exercise's slowest part", spread(waits))
        wait = save_to_verdict(workload)
        row("`check --watch`, the workload", f"{wait * 1000:.0f} ms")
        cases = peers.draw_cases(root / "key")
        for name, set_up in peers.PEERS.items() if venvs else ():
            assert venvs
            peers.install(venvs.resolve())
            (root / name).mkdir()
            tools = peers.bin_of(venvs.resolve(), name)
            taken = median_seconds(set_up(root / name, cohort(1), cases, tools).check, tools, 3)
            row(f"{name}'s check", f"{taken:.2f} s, {taken / wait:.0f}× `check --watch`")


if __name__ == "__main__":
    main()
