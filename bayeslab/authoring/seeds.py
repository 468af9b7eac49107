"""One seed of `verify`: build a key, then judge the reference and every mistake by it.

This runs in one process with no sandbox, so that a thousand seeds are affordable.
"""

import warnings
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bayeslab.answers import Kind, Written, judge_typed
from bayeslab.answers.typed import as_typed
from bayeslab.errors import PackError
from bayeslab.judge.marking import Mark, Marking
from bayeslab.keys import Key
from bayeslab.keys.building import build_key
from bayeslab.keys.forms import comparer_for
from bayeslab.keys.model import is_raised, raised
from bayeslab.keys.recording import Function, call
from bayeslab.keys.variants import deal
from bayeslab.pack import Exercise
from bayeslab.pack.modules import blamed_on
from bayeslab.sandbox.wire import Fault, Outcome

OWN = 1


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    problems: Counter[str] = field(default_factory=Counter)  # and on how many seeds
    misnamed: Counter[str] = field(default_factory=Counter)  # simulations, which is by chance

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.problems += other.problems
        self.misnamed += other.misnamed


def try_seed(exercise: Exercise, seed: str) -> Tally:
    tally = Tally()
    try:
        with blamed_on(exercise.root, exercise.name), warnings.catch_warnings(action="ignore"):
            key = build_key(exercise, seed, {OWN: deal(exercise, seed)}, answers=True)
            for info in key.outline:
                if not info.kind:
                    _try_code(exercise, key, info.id, tally)
                elif not isinstance(info.kind, Written):
                    _try_typed(key, info.id, info.kind, tally)
    except PackError as error:
        tally.problems[str(error)] += 1
    return tally


def _try_typed(key: Key, part: str, kind: Kind, tally: Tally) -> None:
    expected, options = key.answers[OWN][part], key.variants[OWN].options.get(part, [])
    tally.counts["references"] += 1
    if not judge_typed(kind, as_typed(kind, expected.right), expected, options).right:
        tally.problems[f"{part}: the right answer fails"] += 1
    for wrong in expected.wrong:
        tally.counts["mistakes"] += 1
        if judge_typed(kind, as_typed(kind, wrong.value), expected, options).mistake != wrong.name:
            tally.problems[f"{part}: {wrong.name} is not named as itself"] += 1


def _try_code(exercise: Exercise, key: Key, part: str, tally: Tally) -> None:
    comparer, part_key = comparer_for(exercise.parts[part]), key.parts[part]
    sampled = comparer.part.form == "simulation"

    def marked(answers: list[Any], made: tuple[str | None, str] | None = None) -> Mark:
        outcomes = [
            Outcome(fault=Fault("exception", a["raised"]))
            if is_raised(a)
            else Outcome(comparer.as_got(a))
            for a in answers
        ]
        marking = Marking(comparer, part_key, outcomes)
        return marking.mark(lambda earlier: made[1] if made and made[0] == earlier else None)

    def run(function: Function) -> list[Any]:
        """On the key's own seeds, which building it did not use."""
        answers = []
        for case in part_key.cases:
            try:
                answers.append(call(function, case))
            except Exception as error:
                answers.append(raised(type(error).__name__))
        return answers

    label = "simulated " * sampled
    tally.counts[f"{label}references"] += 1
    wants = [case.want for case in part_key.cases]
    if marked(run(exercise.reference.solution(part)) if sampled else wants).credit != 1:
        tally.problems[f"{part}: the reference fails"] += 1
    functions = exercise.reference.having("mistake", part)
    for known, function in zip(part_key.mistakes, functions, strict=True):
        tally.counts[f"{label}mistakes"] += 1
        mark = marked(run(function) if sampled else known.answers)
        if mark.credit == 1:
            tally.problems[f"{part}: {known.name} is not caught"] += 1
        elif mark.mistake != known.name:
            found = tally.misnamed if sampled else tally.problems
            found[f"{part}: {known.name} is named {mark.mistake}"] += 1
    for carried in [] if sampled else part_key.carried:
        tally.counts["carried errors"] += 1
        if marked(carried.answers, (carried.source, carried.name)).credit != 1:
            tally.problems[f"{part}: {carried.name} is not carried forward"] += 1
