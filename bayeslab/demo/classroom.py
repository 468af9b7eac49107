"""Thirty invented students, and what each hands in."""

import re
from pathlib import Path
from random import Random

from bayeslab.course.folder import Course
from bayeslab.course.settings import Assignment
from bayeslab.demo.composing import Answers
from bayeslab.handout import render
from bayeslab.keys import Key
from bayeslab.keys.solutions import solution_source
from bayeslab.lms.table_writing import write_table

NAMES = """Ada Quill, Bao Lindqvist, Carmen Oyelaran, Dev Marchetti, Elif Thornbury, Farid Nakagawa,
Greta Abara, Hugo Szabo, Imani Castellan, Jonas Adeyemi, Keiko Brandt, Luis Fairweather,
Mina Okonkwo, Noor Halvorsen, Oscar Raghavan, Priya Dunmore, Quinn Esposito, Rosa Whitlock,
Sami Delacroix, Tara Mbeki, Umar Kowalczyk, Vera Tanaka, Wen Ashdown, Ximena Roux, Yusuf Pellegrin,
Zoe Varga, Anders Iwu, Bea Solberg, Cyrus Montague, Dalia Ferreira"""
STUDENTS = {name.split()[0].lower(): name for name in re.split(r",\s+", NAMES)}

FLAWLESS, MISTAKEN = "ada", "hugo"
NO_WORK = {"wen", "cyrus"}
WRONG_FILE = "umar"
UNTOUCHED = "zoe"  # the last exercise
GAVE_UP = {"oscar": 2, "bea": 1}  # after so many exercises
BORROWS_FROM = {"quinn": FLAWLESS}  # the typed answers
FAILING_SCRATCH_CELL = "carmen"
# Whose last function is broken, in which exercise, and its new body.
BROKEN = {
    "dev": (0, "return (1 +"),
    "jonas": (1, "while True:\n        pass"),
    "mina": (2, "return reslut"),
    "sami": (3, "return float(input('Which value? '))"),
}


def roster() -> bytes:
    rows = [[student, name, f"{student}@example.edu"] for student, name in STUDENTS.items()]
    return write_table([["id", "name", "email"], *rows])


def write_submissions(course: Course, assignment: Assignment, folder: Path) -> None:
    """One folder for each student who hands something in."""
    for seat, student in enumerate(STUDENTS):
        if student in NO_WORK:
            continue
        (folder / student).mkdir(parents=True)
        if student == WRONG_FILE:
            (folder / student / "homework.pdf").write_bytes(b"%PDF-1.4\n\0")
            continue
        for index, name in enumerate(assignment.items[: GAVE_UP.get(student)]):
            suffix = "ipynb" if seat % 3 == 2 else "py"
            work = _work(course, assignment, student, index, suffix)
            (folder / student / f"{name}.{suffix}").write_bytes(work)


def _work(course: Course, assignment: Assignment, student: str, index: int, suffix: str) -> bytes:
    name, keyring = assignment.items[index], course.keyring
    item, key = course.library.item(name), keyring.grading(name)
    own = keyring.variant_of(student)
    notebook = suffix == "ipynb"
    starter = render(
        item, keyring.practice(name), own, "ipynb" if notebook else "py", student, assignment.name
    )
    if student == UNTOUCHED and name == assignment.items[-1]:
        return starter

    variant = keyring.variant_of(BORROWS_FROM.get(student, student))
    solution = solution_source(item, key, variant, _mistakes(key, variant, student))
    answers = Answers(solution, item.part_ids)
    exercise, body = BROKEN.get(student, (0, ""))
    if body and exercise % len(assignment.items) == index:
        part = [p for p in item.function_ids if key.parts[p].small][-1]
        signature = re.match(r"def .*?\):", answers.parts[part], re.DOTALL)
        assert signature
        answers.parts[part] = f"{signature[0]}\n    {body}"
    if not notebook:
        return answers.fill_script(starter)
    scratch = "%matplotlib inline\nprint(my_first_try)" * (student == FAILING_SCRATCH_CELL)
    return answers.fill_notebook(starter, scratch)


def _mistakes(key: Key, variant: int, student: str) -> dict[str, str]:
    """Weak students err more, hard parts trip more of them, and one mistake is the usual one."""
    if student == FLAWLESS:
        return {}
    weakness = 0.8 if student == MISTAKEN else Random(student).betavariate(1, 1.6)
    chosen = {}
    for info in key.outline:
        if info.kind:
            known = [wrong.name for wrong in key.answers[variant][info.id].wrong]
        else:
            known = [mistake.name for mistake in key.parts[info.id].mistakes]
        hardness = 0.25 + 1.6 * Random(info.id).random() ** 4
        rng = Random(f"{student} {info.id}")
        if known and rng.random() < weakness * hardness:
            chosen[info.id] = known[0] if rng.random() < 0.6 else rng.choice(known)
    return chosen
