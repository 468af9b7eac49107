"""Writes made_by_0_1_0.zip. Run it with a Python that has bayeslab 0.1.0 installed."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path

from bayeslab.server.tokens import Holder, issue

from bayeslab.course.folder import Course
from bayeslab.course.intake import receive
from bayeslab.course.scores import standings
from bayeslab.handout.edition import zipped
from bayeslab.keys.solutions import solution_source

SETTINGS = """timezone = "America/New_York"
packs = ["../pack"]
[policy]
late_percent_per_day = 10
[assignments.week1]
exercises = ["coin", "discrete_updating"]
quizzes = ["coins"]
weights = { coin = 2 }
due = "2020-02-03"
[assignments.midterm]
quizzes = ["coins", "discrete_updating"]
points = 50
due = "2020-03-02"
feedback = "after_due"
"""
QUIZ = '''"""Coins"""
from bayeslab import Answer, Number, Question, TrueFalse, question

@question
def next_flip(rng):
    k, n = rng.randint(1, 4), rng.randint(10, 90)
    text = f"A flat prior meets {k} heads in {n} flips. How likely is heads next?"
    return Question(text, Number(digits=3), Answer((k + 1) / (n + 2)), "It is the mean.")

@question
def is_flat(rng):
    return Question("Beta(1, 1) is flat.", TrueFalse(), Answer(True), "Its density is 1.")
'''


def run(*words):
    command = [sys.executable, "-P", "-m", "bayeslab", *map(str, words)]
    subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)


def write(name, text, mode="w"):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    with (root / name).open(mode) as file:
        file.write(text)


def solved(student, item):
    variant = course.keyring.variant_of(student)
    return solution_source(course.library.item(item), course.keyring.grading(item), variant)


root = Path(tempfile.mkdtemp())
run("new", "pack", "pack")
run("new", "exercise", "coin", "--pack", "pack")
write("pack/quizzes/coins.py", QUIZ)
write("pack/exercises/coin.py", "\n# %%\ncoin_why = ...  # why does the prior matter?\n", "a")
asked = '\nfrom bayeslab import Written\ntest_coin_why = ask("Explain", Written(), points=2)\n'
write("pack/graders/test_coin.py", asked, "a")
write("pack/reference/coin.py", '\ndef coin_why():\n    return Answer("It adds flips.")\n', "a")
names = {"ada": "Ada Quill", "bob": "Bob Marsh", "cy": "Cy Dell", "dee": "Dee Frost"}
rows = "".join(f"{who},{name},{who}@example.edu\n" for who, name in names.items())
write("roster.csv", "id,name,email\n" + rows)
run("init", "course", "--roster", "roster.csv")
write("course/course.toml", SETTINGS)
run("-C", "course", "handout", "week1", "--out", "week1.zip")
course = Course(root / "course")

for item in course.assignment("week1").items:
    write(f"download/ada/{item}.py", solved("ada", item))
write("download/bob/coin.py", solved("bob", "coin").replace("b + n - k", "b + n"))
write("download/cy/coin.py", solved("cy", "coin"))
write("download/cy/quiz.py", solved("cy", "quiz_coins"))
write(
    "times.csv",
    "id,submitted_at\nada,2020-02-03 12:00\nbob,2020-02-05 12:00\ncy,2020-02-05 12:00\n",
)
run("-C", "course", "grade", "week1", "download", "--times", "times.csv")
for who, points in (("ada", 2), ("bob", 1), ("cy", 1.5)):
    run("-C", "course", "mark", "week1", who, "coin_why", points)
run("-C", "course", "mark", "week1", "bob", "coin_update", 1, "-m", "One slip.")
run("-C", "course", "extend", "week1", "cy", "--days", 2, "-m", "Ill")

# A second guess, after held feedback was shown: 0.1.0 counted it.
right = solved("ada", "quiz_coins")
for day, text in (("02", right + "\nis_flat = False\n"), ("04", right)):
    now = datetime.fromisoformat(f"2020-03-{day} 12:00Z")
    receive(
        course, course.assignment("midterm"), "ada", [("q.py", text.encode())], token=day, now=now
    )
run("-C", "course", "grade", "midterm")

run("fetch", "--from", "week1.zip", "--student", "dee", "--dir", "learner")
write("learner/coin.py", "\ndef coin_update(k, n, a, b):\n    return a + k, b + n - k\n", "a")
subprocess.run([sys.executable, "-P", "-m", "bayeslab", "check"], cwd=root / "learner", check=False)

expected = {"token": issue(course, Holder("student", "ada")), "totals": {}, "shown": {}}
for name, assignment in course.settings.assignments.items():
    found = standings(course, assignment)
    expected["totals"][name] = {s.student.id: [s.state, s.total, s.max_total] for s in found}
    for item in assignment.items:
        shown = course.keyring.practice(item).variants[course.keyring.variant_of("dee")]
        expected["shown"][item] = [shown.numbers, shown.prompts, shown.options]
cases = course.keyring.grading("coin").parts["coin_update"].cases
expected["case_seeds"] = [case.seed for case in cases]
write("expected.json", json.dumps(expected))
course.db.connection.close()
with zipfile.ZipFile(root / "week1.zip") as whole:  # its copy of the program is most of its size
    kept = {name: whole.read(name) for name in whole.namelist() if not name.endswith(".whl")}
(root / "week1.zip").write_bytes(zipped(kept))
for key in (course.private / "cache").glob("*"):
    if not key.name.startswith("coin-"):
        key.unlink()
shutil.make_archive(str(Path(__file__).resolve().with_name("made_by_0_1_0")), "zip", root)
shutil.rmtree(root)
