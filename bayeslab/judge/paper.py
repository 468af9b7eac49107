"""An exercise or quiz with the keys that it is judged by."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

from bayeslab.answers.arguments import store
from bayeslab.keys import Key, Keyring, PartInfo
from bayeslab.keys.forms import Comparer, comparer_for
from bayeslab.keys.model import ORDINARY, Case
from bayeslab.keys.variants import as_given
from bayeslab.pack import Exercise
from bayeslab.pack.parts import Part, ask, parts_in
from bayeslab.sandbox.session import Errand
from bayeslab.sandbox.wire import Call, Job

PROBE = "probe of "
PROBE_SECONDS = 0.2


@dataclass
class Paper:
    exercise: Exercise | None  # a quiz has no grader file
    key: Key
    practice: Key | None = None  # given when the key's own cases are hidden

    @classmethod
    def for_grading(cls, keyring: Keyring, name: str) -> "Paper":
        exercise = keyring.library.exercises.get(name)
        return cls(exercise, keyring.grading(name), keyring.practice(name))

    @cached_property
    def info(self) -> dict[str, PartInfo]:
        return {info.id: info for info in self.key.outline}

    @cached_property
    def grader(self) -> dict[str, Any]:
        if self.exercise:
            return self.exercise.grader
        return {f"test_{i.id}": ask(i.title, i.kind, i.points) for i in self.key.outline if i.kind}

    @cached_property
    def parts(self) -> dict[str, Part]:
        return parts_in(self.grader)

    @cached_property
    def comparers(self) -> dict[str, Comparer]:
        return {name: comparer_for(self.parts[name]) for name in self.key.parts}

    @cached_property
    def errands(self) -> dict[str, list[Errand]]:
        """One for each kind of case, so that a loop at an edge leaves the ordinary ones judged."""
        return {
            name: [
                self.errand(name, list(cases))
                for _, cases in groupby(part.cases, key=lambda case: case.kind)
            ]
            for name, part in self.key.parts.items()
        }

    @cached_property
    def probes(self) -> dict[str, Case]:
        """For each function, the small practice case that most mistakes get wrong."""
        probes = {}
        for name, part in self.practice.parts.items() if self.practice else ():
            if self.info[name].form == "function":
                exposed = {
                    index: sum(known.wrong[index] for known in part.mistakes)
                    for index in part.smallest_first(ORDINARY)
                }
                probes[name] = part.cases[max(exposed, key=exposed.__getitem__)]
        return probes

    @cached_property
    def probe_errands(self) -> dict[str, list[Errand]]:
        """They run before any hidden case is sent, and usually spare a second process."""
        return {
            PROBE + name: [Errand(self.errand(name, [case]).job, PROBE_SECONDS)]
            for name, case in self.probes.items()
        }

    def errand(self, part: str, cases: list[Case], picture: bool = False) -> Errand:
        info = self.info[part]
        calls = [Call(list(case.arguments.values()), case.seed, case.times) for case in cases]
        wanted: Literal["value", "drawing", "picture"] = "value"
        if info.form == "plot":
            wanted = "picture" if picture else "drawing"
        return Errand(Job(part, calls, wanted), info.seconds)

    def numbers(self, variant: int) -> dict[str, Any]:
        """A variant's own numbers, as stored arguments."""
        if not self.exercise:
            return {}
        given = as_given(self.exercise, self.key.variants[variant].numbers)
        return {
            name: store(value) | {"dtype": value.dtype.str}
            if hasattr(value, "shape")
            else store(value)
            for name, value in given.items()
        }
