"""An exercise or quiz with the keys that it is judged by."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from bayeslab.answers.arguments import store
from bayeslab.keys import Key, Keyring
from bayeslab.keys.parts import parts_in
from bayeslab.pack import Exercise
from bayeslab.parts.base import Caller, Materials, Part
from bayeslab.parts.cases import Case, PartKey
from bayeslab.sandbox.wire import Load, Outcome
from bayeslab.work import Work


@dataclass
class Grader:
    exercise: Exercise | None  # a quiz has no grader file
    key: Key
    practice: Key | None = None  # given when the key's own cases are hidden
    _parts: dict[int, dict[str, Part]] = field(default_factory=dict, init=False)
    _jobs: dict[tuple[str, bool], list[Any]] = field(default_factory=dict, init=False)

    @classmethod
    def for_grading(cls, keyring: Keyring, name: str) -> "Grader":
        exercise = keyring.library.exercises.get(name)
        return cls(exercise, keyring.grading(name), keyring.practice(name))

    def parts(self, variant: int) -> dict[str, Part]:
        which = -1 if self.exercise else variant  # only a quiz's parts differ between students
        if which not in self._parts:
            self._parts[which] = parts_in(self.exercise, self.key, variant)
        return self._parts[which]

    def slow_parts(self, variant: int) -> list[str]:
        return [name for name, part in self.parts(variant).items() if part.slow]

    def key_of(self, part: str) -> PartKey:
        return self.key.parts.get(part, _NO_CASES)

    def shown_key_of(self, part: str) -> PartKey:
        """The cases that feedback may show."""
        return (self.practice or self.key).parts.get(part, _NO_CASES)

    @cached_property
    def depends_on_variant(self) -> set[str]:
        """The parts whose right answer is not the same for everyone."""
        answers = list(self.key.answers.values())
        return {
            info.id
            for info in self.key.outline
            if not info.kind
            or info.kind.personal
            or any(each[info.id].right != answers[0][info.id].right for each in answers)
        }

    def numbers(self, variant: int) -> dict[str, Any]:
        """A variant's own numbers, as the student's file has them."""
        dealt = self.key.variants[variant].numbers
        return self.exercise.stub.as_given(dealt) if self.exercise else {}

    def load(
        self, work: Work, variant: int, files: Mapping[str, bytes], later: Collection[str] = ()
    ) -> Load:
        """`files` are the student's own. The exercise's take the place of any of the same name."""
        parts, exercise = self.parts(variant), self.exercise
        later = [name for name in later if name not in (exercise.signatures if exercise else ())]
        parts = {name: part for name, part in parts.items() if name not in later}
        request = Load(
            [(cell.source, cell.number) for cell in work.cells],
            {name: store(value) for name, value in self.numbers(variant).items()},
            [name for name, part in parts.items() if part.reads_variable],
            functions={},
        )
        if exercise:
            called = [name for name, part in parts.items() if not part.reads_variable]
            called += [name for name in exercise.names_in_tests if name not in self.parts(variant)]
            request.functions = {name: exercise.signatures.get(name) for name in called}
            request.files = {**files, **exercise.files, **self.key.variants[variant].files}
            request.starter_imports = exercise.starter_imports
            request.exercises = exercise.neighbours
            request.seconds, request.memory_mb = exercise.seconds, exercise.memory_mb
        return request

    def run(self, work: Caller, part: Part, variant: int) -> list[Outcome]:
        """An outcome for each of the key's cases."""
        if (part.id, False) not in self._jobs:
            self._jobs[part.id, False] = part.jobs(self.key_of(part.id).cases)
        return part.run(work, self._jobs[part.id, False], partial(self._materials, part, variant))

    def probe(self, work: Caller, part: Part, variant: int) -> list[tuple[Case, Outcome]]:
        cases = part.probes(self.shown_key_of(part.id))
        if (part.id, True) not in self._jobs:
            self._jobs[part.id, True] = part.probe_jobs(cases) if cases else []
        materials = partial(self._materials, part, variant)
        return list(zip(cases, part.run(work, self._jobs[part.id, True], materials), strict=True))

    def try_on(
        self, work: Caller, part: Part, variant: int, cases: list[Case]
    ) -> list[tuple[Case, Outcome]]:
        outcomes = part.run(work, part.jobs(cases), partial(self._materials, part, variant))
        return list(zip(cases, outcomes, strict=True))

    @contextmanager
    def _materials(self, part: Part, variant: int) -> Iterator[Materials]:
        assert self.exercise
        dealt = self.key.variants[variant]
        with self.exercise.materials(dealt.numbers, dealt.files) as materials_of:
            yield materials_of(part.id)


_NO_CASES = PartKey()
