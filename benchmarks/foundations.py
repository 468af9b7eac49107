"""The real `foundations` assignment, against the students' own CPU time, and its report."""

import random
import tempfile
import time
import warnings
from pathlib import Path

import click
import matplotlib.pyplot as plt
import numpy as np

from bayeslab.answers.arguments import restore
from bayeslab.course.folder import Course
from bayeslab.keys import Key
from bayeslab.keys.solutions import solution_source
from cohort import BAYESLAB, new_course, write
from timing import Timing, row, timed


def own_seconds(source: str, key: Key) -> float:
    """The file and its calls on the hidden cases, in a warm process with no judge or sandbox."""
    calls = [
        (name, restore(list(case.arguments.values()), np.random.default_rng(0)), case.times or 1)
        for name, part in key.parts.items()
        for case in part.cases
    ]
    started, namespace = time.process_time(), {}
    exec(source, namespace)
    for name, arguments, times in calls:
        try:
            for _ in range(times):
                namespace[name](*arguments)
        except Exception:
            continue  # some mistakes raise
        finally:
            plt.close("all") if plt.get_fignums() else None
    return time.process_time() - started


def class_sources(course: Course, students: list[str]) -> tuple[dict[str, dict[str, str]], float]:
    """Each student's file for each exercise, and the CPU time of all their own code."""
    rng, own, sources = random.Random(0), 0.0, {student: {} for student in students}
    for name in course.assignment("foundations").items:
        exercise, key = course.library.item(name), course.keyring.grading(name)
        course.keyring.practice(name)  # as `handout` would have
        for student in students:
            mistakes = {
                part: rng.choice(cases.mistakes).name
                for part, cases in key.parts.items()
                if cases.mistakes and rng.random() < 0.15
            }
            source = solution_source(exercise, key, course.keyring.variant_of(student), mistakes)
            sources[student][name] = f"{source}\nAUTHOR = {student!r}\n"
            own += own_seconds(source, key)
    return sources, own


def graded(course: Course, folder: Path, pieces: int) -> Timing:
    timing = timed([([BAYESLAB, "-C", course.folder, "grade", "foundations", folder], folder)])
    if course.db.value("SELECT count(*) FROM verdicts WHERE NOT faulty") != pieces:
        raise click.ClickException("some work was not graded")
    return timing


@click.command()
@click.option("--size", default=500, show_default=True)
def main(size: int) -> None:
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        root, students = Path(folder), [f"s{number}" for number in range(size)]
        course = new_course(root, students)
        sources, own = class_sources(course, students)
        for student, files in sources.items():
            for name, source in files.items():
                write(root / "in" / student / f"{name}.py", source)

        timing = graded(course, root / "in", 5 * size)
        row(
            f"`foundations`, {size} students",
            f"{timing.seconds:.0f} s, {timing.megabytes:.0f} MB; {timing.cpu_seconds:.0f} s of CPU,"
            f" {timing.cpu_seconds / own:.2f}× the {own:.0f} s of the students' own code",
        )
        report = timed([([BAYESLAB, "-C", course.folder, "report", "foundations"], root)])
        if not any("<svg" in page.read_text() for page in course.folder.rglob("s1.html")):
            raise click.ClickException("the report has no figures")
        row(
            "`report`, with figures",
            f"{report.seconds:.1f} s, {report.seconds / timing.seconds:.2f}× the time of `grade`",
        )


if __name__ == "__main__":
    main()
