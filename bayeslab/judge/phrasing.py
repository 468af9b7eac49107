"""Puts grades into words, with the student's own lines."""

import re
from dataclasses import dataclass, field

from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import Grade
from bayeslab.parts.faults import describe, locate, status_of
from bayeslab.results import WRONG, ExerciseResult, Location, PartResult, Status
from bayeslab.sandbox.session import Evidence
from bayeslab.sandbox.wire import Fault, Step

MOST_NOTES = 3
CARRIED = "Right, given your {source}. The cause is the mistake there, which is not charged twice."
EARLIER_FIRST = "Put that right first."
CHANGED = "You changed"
JUDGED_LATER = "Hidden cases, and the answers marked pending, are judged at grading."


def status_for(grade: Grade) -> Status:
    if grade.status or grade.credit == 1:
        return grade.status or "passed"
    return status_of(grade.fault) if grade.fault and not grade.mistake else "failed"


@dataclass
class Feedback:
    run: GradingRun
    evidence: Evidence
    grades: dict[str, Grade]
    _blamed: set[int] = field(default_factory=set)

    def result(self) -> ExerciseResult:
        key, parts = self.run.grader.key, [self._part(name) for name in self.grades]
        missing = list(self.evidence.missing_libraries)
        return ExerciseResult(key.exercise, key.title, key.version, parts, self._notes(), missing)

    def _part(self, name: str) -> PartResult:
        part, grade = self.run.parts[name], self.grades[name]
        status, message, location = status_for(grade), grade.message, None
        if status == "passed" and grade.carried_from:
            message = CARRIED.format(source=grade.carried_from)
        elif status == "not_attempted" and grade.fault:
            status, message, location = self._absence(name, grade.fault)
        elif grade.fault:
            # A variable is read before any hidden case is sent.
            hidden = self.run.grader.practice is not None and not part.reads_variable
            told = describe(grade.fault, self.run.parts, hidden, part.seconds)
            subject = "The function" if part.written_as == "function" else "Your code"
            cause, root = self._root_cause(grade.fault)
            message = f"{message} {subject} {told}{cause}".strip()
            location = locate(root, self.run.work)
        elif status == "failed":
            message = message or "It is not right on ordinary cases."
        mistake = grade.mistake
        if status in WRONG and not grade.carried_from:
            earlier = self._look_earlier(name, message)
            if not mistake:
                message += earlier
            elif earlier and not (grade.wrong_in_itself or grade.fault):  # it may only look alike
                mistake, message = None, f"It is not right.{earlier}"
        return PartResult(
            name,
            status,
            part.points * grade.credit,
            part.points,
            mistake=mistake,
            message=message,
            title=part.title,
            location=location,
            carried_from=grade.carried_from,
            answer=grade.answer,
            written=bool(part.kind and part.kind.marked_by_hand),
            guessable=bool(part.kind and part.kind.guessable),
            behaviour=grade.behaviour if grade.credit < 1 else None,
        )

    def _look_earlier(self, name: str, said: str) -> str:
        reaches, order = self.evidence.reaches, list(self.grades)
        wrong = [
            other
            for other in reaches.get(name, ())
            if other != name
            and other in self.grades
            and (name not in reaches.get(other, ()) or order.index(other) < order.index(name))
            and status_for(self.grades[other]) in (*WRONG, "not_attempted")
        ]
        if not wrong or any(other in said for other in wrong):
            return ""
        if self.grades[name].wrong_in_itself:
            return f" It would be wrong even if {wrong[0]} were right."
        return f" It uses {wrong[0]}, which is not right yet. {EARLIER_FIRST}"

    def _absence(self, name: str, fault: Fault) -> tuple[Status, str, Location | None]:
        """Why a part is missing or untouched, if there is a reason."""
        work = self.run.work
        if step := self._failure_binding(name):
            assert step.fault
            status = "not_attempted" if step.fault.cause == "unwritten" else status_of(step.fault)
            cause, root = self._root_cause(step.fault)
            return status, self._told(step) + cause, None if step.file else locate(root, work)
        pattern = re.compile(rf"^[^\w\n]*(def {name}\(|{name} *=)", re.MULTILINE)
        for cell in work.prose if work else []:
            if pattern.search(cell.source):
                message = f"It is in cell {cell.number}, which is not a code cell. Change its type."
                return "not_attempted", message, None
        advice = "Check its spelling." if work else "Run its cell."
        return "not_attempted", f"It is not defined. {advice}" * (fault.cause == "missing"), None

    def _failure_binding(self, name: str) -> Step | None:
        failed = [*self.evidence.failed_elsewhere, *self.evidence.failed]
        step = next((s for s in reversed(failed) if name in s.names), None)
        if step and not step.file:
            self._blamed.add(step.index)
        return step

    def _told(self, step: Step) -> str:
        assert step.fault
        if step.file:
            return f"Line {step.line} of {step.file} {describe(step.fault, (), hidden=False)}"
        place = locate(Fault("exception", cell=step.cell, line=step.line), self.run.work)
        subject = (
            place.where.capitalize() if place else "A statement" if self.run.work else "Its cell"
        )
        return f"{subject} {describe(step.fault, self.run.parts, hidden=False)}"

    def _root_cause(self, fault: Fault) -> tuple[str, Fault]:
        """A name can be missing because the statement that should have made it failed."""
        told, chain, root = set(self._blamed), list[Step](), fault
        while root.name and (step := self._failure_binding(root.name)) and step not in chain:
            if step.file:
                return f" The cause: {self._told(step)}", root
            if step.index in told and root.name in self.run.parts:
                return f" The cause is the error in {root.name}, above.", fault
            assert step.fault
            chain.append(step)
            root = step.fault
        return f" The cause: {self._told(chain[-1])}" if chain else "", root

    def _notes(self) -> list[str]:
        evidence, key = self.evidence, self.run.grader.key
        # A statement that failed in an earlier part, and passed with that put right, is no news.
        self._blamed |= {
            step.index
            for step in evidence.failed
            if any(self.grades[name].carried_from for name in step.names if name in self.grades)
        }
        told = {name for name, grade in self.grades.items() if grade.fault}
        unblamed = [
            (step, step.fault)
            for step in evidence.failed
            if step.fault and step.fault.cause != "unwritten"
            if told.isdisjoint({step.fault.function, step.fault.name})
            if step.index not in self._blamed
        ]
        notes = [
            f"{self._told(step)}{self._root_cause(fault)[0]} It was skipped."
            for step, fault in unblamed[:MOST_NOTES]
        ]
        notes += [
            f"Your file needs the starter's `{statement}`. It was judged with that line put back."
            for statement in evidence.lost_imports
        ]
        edited = [name for name in self.run.numbers if name in evidence.other_numbers]
        if edited and not self.run.on_other_numbers(evidence):
            advice = "" if self.run.work else " Run their cell again."
            given = f"Answers are judged on the given numbers.{advice}"
            notes.append(f"{CHANGED} {', '.join(edited)}. {given}")
        return notes + [JUDGED_LATER] * (not key.answers)
