"""Times `report`, `export` and `similarity` on a large class with made-up results.

    python benchmarks/reports.py STUDENTS FOLDER ["COMMAND" ...]

No work is judged, so there are no figures. Each student's code is the reference with a few lines of
their own, so that no two files are alike.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from bayeslab.course.create import create_course
from bayeslab.course.records import WorkFile
from bayeslab.demo.classroom import STUDENTS
from bayeslab.keys.solutions import solution_source
from bayeslab.results import Example, ExerciseResult, PartResult

COMMANDS = [
    "report --no-explain",
    "export --to canvas",
    "export --to parts",
    "export --to feedback --no-explain",
    "similarity",
]


def roster(count):
    given, family = zip(*(name.split() for name in STUDENTS.values()), strict=True)
    rng = Random(0)
    rows = (
        f'"{rng.choice(family)}, {rng.choice(given)}",{40000 + n},s{n},login{n},S1\n'
        for n in range(count)
    )
    return "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(rows)


def verdict(key, info, variant, weakness, rng):
    facts = {"max_points": info.points, "title": info.title}
    if rng.random() > weakness * (0.2 + 1.5 * Random(info.id).random() ** 3):
        return PartResult(info.id, "passed", info.points, **facts)
    known = key.answers[variant][info.id].wrong if info.kind else key.parts[info.id].mistakes
    if info.kind:
        facts["answer"] = f"{rng.random():.3f}"
    else:
        facts["example"] = Example(f"{info.id}(3, 8)", f"{rng.random()}", "It should be 0.375.")
    if known and rng.random() < 0.7:
        mistake = rng.choice(known)
        facts |= {"mistake": mistake.name, "message": mistake.why}
    return PartResult(info.id, "failed", 0, **facts)


def personal(source, rng):
    def line(_):
        a, b, c = rng.choices(["np.sum", "np.exp", "np.log", "abs", "max", "float"], k=3)
        return (
            f"\n    t = {a}(x {rng.choice('+-*/')} {b}({rng.randrange(50)})) - {c}(x)\n    return"
        )

    return re.sub(r"\n    return", line, source)


def fill(course, assignment):
    sources = {}
    for student in course.roster:
        rng, variant = Random(student.id), course.keyring.variant_of(student.id)
        weakness = rng.betavariate(1, 1.8)
        for name in assignment.items if rng.random() > 0.03 else ():
            item, key = course.library.item(name), course.keyring.grading(name)
            if name not in sources:
                sources[name] = solution_source(item, key, variant)
            file = WorkFile(f"{name}.py", personal(sources[name], rng).encode(), [name])
            book = course.gradebook
            stored = book.store(student.id, assignment.name, [file], token=name, source="folder")
            parts = [verdict(key, info, variant, weakness, rng) for info in key.outline]
            result = ExerciseResult(name, item.title, item.version, parts)
            book.record((work.id, result) for work in book.work_in(stored.id))
            course.blank(name)


def main(count, folder, commands):
    folder.mkdir(parents=True)
    (folder / "canvas.csv").write_text(roster(count))
    course = create_course(folder / "course", folder / "canvas.csv")
    with course.db.transaction():
        fill(course, course.assignment("foundations"))
    for command in commands:
        start, spent = time.perf_counter(), sum(os.times()[2:4])
        program = [sys.executable, "-m", "bayeslab", "-C", course.folder, *command.split()]
        subprocess.run(program, check=True, stdout=subprocess.DEVNULL)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - spent
        print(f"{command:36}{wall:6.1f} s, of CPU {cpu:.1f} s", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or COMMANDS)
