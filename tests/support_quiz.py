import re
from functools import cache

from bayeslab.pack import Library, Quiz


@cache
def built_in():
    """Each built-in question's quiz, by question id."""
    return {name: quiz for quiz in Library.open().quizzes.values() for name in quiz.part_ids}


def draws(name, count):
    return [built_in()[name].draw(name, f"test {seed}") for seed in range(count)]


def numbers_in(text):
    return [float(n) if "." in n else int(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text)]


def quiz_of(folder, *returns, title="Toy"):
    """A quiz whose questions q_0, q_1, ... return the given Python expressions."""
    (folder / "quizzes").mkdir(parents=True)
    source = f"{title!r}\nfrom bayeslab import Answer, Choice, Formula, Number, Question\n"
    source += "from bayeslab import TrueFalse, Written, question\n"
    source += "from bayeslab.quiz.claims import Claim, which_are_true, which_is_true\n"
    for number, expression in enumerate(returns):
        source += f"@question\ndef q_{number}(rng):\n    return {expression}\n"
    (folder / "quizzes" / "toy.py").write_text(source, "utf-8")
    return Quiz(folder, "toy")
