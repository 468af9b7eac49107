"""Looks for the cause of a wrong number among the functions that it was worked out with."""

from bayeslab.diagnosis.outside_functions import Remark
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.faults import locate
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.sandbox.wire import Fault


class AnswerSources:
    def __init__(self, run: GradingRun, result: ExerciseResult) -> None:
        self._run, self._parts = run, {part.id: part for part in result.parts}
        self._found: dict[str, dict[str, int]] = {}

    def staleness(self, result: PartResult) -> Remark | None:
        """For a kernel's history, where a cell that comes later was run later."""
        place = self._run.origins.place_of(result.id)
        for name, defined_at in self._functions_behind(result.id).items():
            if result.status == "failed" and place is not None and defined_at > place:
                return f"It was worked out before you last ran `{name}`. Run its cell again.", None
        return None

    def shared_helper(self, result: PartResult) -> Remark | None:
        """A function of the student's own that only wrong parts use."""
        behind = self._functions_behind(result.id)
        graded = [self._parts[name] for name in behind if name in self._parts]
        if result.status != "failed" or result.mistake or any(p.status != "passed" for p in graded):
            return None
        for name, place in behind.items():
            users = [p for p in self._parts.values() if name in self._functions_behind(p.id)]
            others = [p.id for p in users if p.id != result.id and p.status == "failed"]
            if name not in self._parts and others and all(p.status != "passed" for p in users):
                cell, line, _, _ = self._run.origins.statements[place]
                said = (
                    f"Like {others[0]}, it is worked out with your `{name}`, which no right answer"
                    " uses. Look there first."
                )
                return said, locate(Fault("exception", cell=cell, line=line), self._run.code)
        return None

    def _functions_behind(self, name: str) -> dict[str, int]:
        """Each with the place of its last definition."""
        if name not in self._found:
            words = self._run.origins.words_behind(name, into_definitions=True)
            places = {word: self._run.origins.place_of(word) for word in words if word != name}
            self._found[name] = {
                word: place
                for word, place in places.items()
                if place is not None and self._run.origins.is_definition(place)
            }
        return self._found[name]
