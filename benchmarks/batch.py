"""Batch grading against the peers, and at scale. Prints the rows of a Markdown table."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

import peers
from bayeslab.course.folder import Course
from cohort import BAYESLAB, Work, cohort, lay_out, wrong_parts
from timing import Timing, row, timed

RUNS = 3
RUNAWAYS = ("while True: pass", "x = []\n    while True: x.append(bytearray(10**7))")


def peer_rates(root: Path, venvs: Path, size: int) -> dict[str, float]:
    cases, works, rates = peers.draw_cases(root / "key"), cohort(size), {}
    for name, set_up in peers.PEERS.items():
        (root / name).mkdir()
        setup = set_up(root / name, works, cases, peers.bin_of(venvs, name))
        rates[name] = size / timed(setup.batch, peers.bin_of(venvs, name)).seconds
        if any(setup.score(s) != peers.true_score(work, cases) for s, work in works.items()):
            raise click.ClickException(f"{name} gave a wrong score, so its time means nothing")
        row(f"{name}, {size} submissions", f"{rates[name]:.2f} a second")
    return rates


def graded(command: list[str], works: dict[str, Work]) -> Timing:
    timing = timed([(command, Path.cwd())])
    if wrong_parts(timing.output) != {student: set(w.wrong) for student, w in works.items()}:
        raise click.ClickException("bayeslab gave a wrong verdict")
    return timing


def with_runaways(root: Path, size: int) -> None:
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


@click.command()
@click.option(
    "--peers", "venvs", type=click.Path(path_type=Path), help="Install and time them here."
)
@click.option("--size", default=1000, show_default=True)
@click.option("--scale", is_flag=True, help="Also ten times the size, and a class with runaways.")
def main(venvs: Path | None, size: int, scale: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, fastest = Path(folder), None
        if venvs:
            peers.install(venvs.resolve())
            fastest = max(peer_rates(root, venvs.resolve(), 30).values())
        timings = {}
        for count, form in [(30, "py"), (size, "py"), (size, "ipynb")] + [
            (10 * size, "py")
        ] * scale:
            works = cohort(count)
            runs = []
            for run in range(RUNS if count <= size else 1):  # each in a new course
                command = lay_out(root / f"{count}{form}{run}", works, form)
                runs.append(graded(command, works))
            timings[count, form] = timing = sorted(runs)[len(runs) // 2]
            rate = count / timing.seconds
            ratio = f", {rate / fastest:.0f}× the fastest peer" if fastest else ""
            figures = (
                f"{timing.seconds:.1f} s, {rate:.0f} a second{ratio}, {timing.megabytes:.0f} MB"
            )
            row(f"bayeslab, {count:,} .{form}", figures)
            if (count, form) == (size, "py"):
                again = graded(command, works).seconds
                row("again, with nothing changed", f"{again / timing.seconds:.1%} of the first run")
        if scale:
            growth = timings[10 * size, "py"].seconds / timings[size, "py"].seconds
            row(f"{10 * size:,} against {size:,}", f"{growth:.1f}× the time")
            for words in (
                ["report", "workload"],
                ["export", "workload", "--to", "feedback"],
                ["export", "workload", "--to", "csv"],
            ):
                timing = timed([([BAYESLAB, "-C", command[2], *words], root)])
                if not timing.output:
                    raise click.ClickException(f"{words[0]} failed")
                row(
                    f"`{' '.join(words)}`, {10 * size:,}",
                    f"{timing.seconds:.1f} s, {timing.megabytes:.0f} MB",
                )
            with_runaways(root, size // 2)


if __name__ == "__main__":
    main()
