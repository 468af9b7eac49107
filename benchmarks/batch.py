"""Batch grading against the peers, and at scale. Prints the rows of a Markdown table."""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

import peers
from bayeslab.course.folder import Course
from cohort import BAYESLAB, IMPORTS, Work, cohort, lay_out, pack_of_five, wrong_parts
from realistic import realistic_cohort
from timing import Timing, row, timed

RUNS = 3
RUNAWAYS = ("while True: pass", "x = []\n    while True: x.append(bytearray(10**7))")


def fastest_peer(root: Path, venvs: Path | None, works: dict[str, Work]) -> float | None:
    """In submissions a second."""
    if not venvs:
        return None
    peers.install(venvs)
    cases, rates = peers.draw_cases(root / "key"), []
    scores = {student: peers.true_score(work, cases) for student, work in works.items()}
    for name, set_up in peers.PEERS.items():
        (root / name).mkdir()
        setup = set_up(root / name, works, cases, peers.bin_of(venvs, name))
        rates.append(len(works) / timed(setup.batch, peers.bin_of(venvs, name)).seconds)
        if any(setup.score(student) != score for student, score in scores.items()):
            raise click.ClickException(f"{name} gave a wrong score, so its time means nothing")
        row(f"{name}, {len(works)} submissions", f"{rates[-1]:.2f} a second")
    return max(rates)


def graded(command: list[str], works: dict[str, Work]) -> Timing:
    timing = timed([(command, Path.cwd())])
    if wrong_parts(timing.output) != {student: set(w.wrong) for student, w in works.items()}:
        raise click.ClickException("bayeslab gave a wrong verdict")
    return timing


def measured(
    root: Path, works: dict[str, Work], form: str, peer: float | None, runs: int = RUNS
) -> tuple[Timing, list[str]]:
    """The median of some runs, each in a new course, and the last one's command."""
    commands = [lay_out(root / f"{len(works)}{form}{run}", works, form) for run in range(runs)]
    timing = sorted(graded(command, works) for command in commands)[runs // 2]
    rate = len(works) / timing.seconds
    ratio = f", {rate / peer:.0f}× the fastest peer" if peer else ""
    row(
        f"bayeslab, {len(works):,} .{form}",
        f"{timing.seconds:.1f} s, {rate:.0f} a second{ratio}, {timing.megabytes:.0f} MB",
    )
    return timing, commands[-1]


peers_option = click.option(
    "--peers",
    "venvs",
    type=click.Path(path_type=Path, resolve_path=True),
    help="Install and time them here.",
)


@click.group()
@click.pass_context
def main(context: click.Context) -> None:
    context.obj = Path(context.with_resource(tempfile.TemporaryDirectory()))


@main.command()
@peers_option
@click.option("--size", default=1000, show_default=True)
@click.pass_obj
def tidy(root: Path, venvs: Path | None, size: int) -> None:
    """Files that hold the five functions and nothing else."""
    peer = fastest_peer(root, venvs, cohort(20))
    measured(root, cohort(30), "py", peer)
    works = cohort(size)
    measured(root, works, "ipynb", peer)
    timing, command = measured(root, works, "py", peer)
    again = graded(command, works).seconds
    row("again, with nothing changed", f"{again / timing.seconds:.1%} of the first run")


@main.command()
@peers_option
@click.option("--size", default=200, show_default=True)
@click.pass_obj
def realistic(root: Path, venvs: Path | None, size: int) -> None:
    """Files with the trial runs left in. The peers are spared the runaways."""
    peer = fastest_peer(root, venvs, realistic_cohort(12, runaways=False))
    for form in ("ipynb", "py"):
        measured(root, realistic_cohort(size), form, peer)


@main.command()
@click.option("--size", default=500, show_default=True)
@click.pass_obj
def five(root: Path, size: int) -> None:
    """The five functions as five exercises, handed in as one file."""
    works = cohort(size)
    timing = graded(lay_out(root, works, pack=pack_of_five(root / "pack")), works)
    alone = timed([([sys.executable, "-c", IMPORTS], root)] * 20)
    ratio = (size / timing.seconds) / (20 / alone.seconds)
    row(
        f"Five exercises in one file, {size} students",
        f"{timing.seconds:.1f} s, {ratio:.1f}× the rate of a process that only does the imports",
    )


@main.command()
@click.option("--size", default=500, show_default=True)
@click.pass_obj
def runaways(root: Path, size: int) -> None:
    """A fifth of the class loops for ever, or hogs memory."""
    works = cohort(size)
    honest = graded(lay_out(root / "honest", works), works)
    for number, student in enumerate(list(works)[::5]):
        cells, wrong = works[student]
        runaway = f"def shrink(a, b, n):\n    {RUNAWAYS[number % 2]}\n"
        works[student] = Work([*cells, runaway], [*wrong, "shrink"])
    command = lay_out(root / "runaways", works)
    gradebook, started = Course(root / "runaways" / "course").db, time.perf_counter()
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(graded, command, works)
        while not batch.done() and gradebook.value("SELECT count(*) FROM verdicts") < 0.8 * size:
            time.sleep(0.1)
        seconds, whole = time.perf_counter() - started, batch.result()
    row(
        f"{size} with 20% runaways",
        f"the same verdicts; {size - size // 5} were graded after {seconds:.1f} s"
        f" ({seconds / honest.seconds:.1f}× an honest class), all after {whole.seconds:.0f} s",
    )


@main.command()
@click.option("--size", default=1000, show_default=True)
@click.pass_obj
def scale(root: Path, size: int) -> None:
    """The tidy class, and one ten times as large."""
    usual, _ = measured(root, cohort(size), "py", None, runs=1)
    large, command = measured(root, cohort(10 * size), "py", None, runs=1)
    row(f"{10 * size:,} against {size:,}", f"{large.seconds / usual.seconds:.1f}× the time")
    for words in (
        "report workload --no-explain",
        "export workload --to feedback --no-explain",
        "export workload --to csv",
    ):
        timing = timed([([BAYESLAB, "-C", command[2], *words.split()], root)])
        if not timing.output:
            raise click.ClickException(f"{words} failed")
        row(f"`{words}`, {10 * size:,}", f"{timing.seconds:.1f} s, {timing.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
