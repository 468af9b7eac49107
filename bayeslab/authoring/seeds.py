"""One seed of `verify`: build a key, then judge the reference and every mistake by it.

This runs in one process with no sandbox, so that a thousand seeds are affordable.
"""

import warnings
from collections import Counter
from dataclasses import dataclass, field

from bayeslab.errors import PackError
from bayeslab.keys.building import build_key
from bayeslab.keys.variants import deal
from bayeslab.pack import Exercise
from bayeslab.pack.modules import blamed_on
from bayeslab.parts.base import Attempt, Part, Trial
from bayeslab.parts.cases import PartKey

OWN = 1


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    problems: Counter[str] = field(default_factory=Counter)  # and on how many seeds
    misnamed: Counter[str] = field(default_factory=Counter)  # where that is by chance

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.problems += other.problems
        self.misnamed += other.misnamed


def try_seed(exercise: Exercise, seed: str) -> Tally:
    tally = Tally()
    try:
        with blamed_on(exercise.root, exercise.name), warnings.catch_warnings(action="ignore"):
            key = build_key(exercise, seed, {OWN: deal(exercise, seed)}, True, afresh=False)
            dealt = key.variants[OWN]
            with exercise.materials(dealt.numbers, dealt.files) as materials_of:
                for name, part in exercise.parts.items():
                    materials = materials_of(name)
                    right = Attempt(
                        key.parts.get(name, PartKey()),
                        [],
                        expected=key.answers[OWN].get(name),
                        options=dealt.options.get(name, []),
                        numbers=materials.numbers,
                    )
                    for trial in part.trials(materials, right):
                        _try(part, trial, tally)
    except PackError as error:
        tally.problems[str(error)] += 1
    return tally


def _try(part: Part, trial: Trial, tally: Tally) -> None:
    tally.counts[trial.counted_as] += 1
    grade = part.judge(trial.attempt)
    if trial.right and grade.credit != 1:
        fault = f"{trial.name} is not carried forward" if trial.name else "the reference fails"
        tally.problems[f"{part.id}: {fault}"] += 1
    elif not trial.right and grade.credit == 1:
        tally.problems[f"{part.id}: {trial.name} is not caught"] += 1
    elif trial.mistake and grade.mistake != trial.mistake:
        found = tally.misnamed if trial.by_chance else tally.problems
        found[f"{part.id}: {trial.name} is named {grade.mistake}"] += 1
