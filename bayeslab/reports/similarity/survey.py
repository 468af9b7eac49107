"""Every sign of copying in the work that counts for an assignment."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import Work
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.keys.model import CLASSIC, VARIANTS
from bayeslab.keys.solutions import solution_code
from bayeslab.pack import Exercise
from bayeslab.reports.similarity.code import Pair, ReferenceMatch, reference_matches, similar_pairs
from bayeslab.reports.similarity.numbers import borrowed_variant
from bayeslab.reports.similarity.structure import Function, functions
from bayeslab.work import read_work


@dataclass(frozen=True)
class Borrowed:
    student: str
    owners: list[str]  # several students may be dealt the same numbers
    evidence: str


@dataclass
class Survey:
    names: dict[str, str] = field(default_factory=dict)
    pairs: list[tuple[str, Pair]] = field(default_factory=list)  # each with its exercise
    references: list[tuple[str, ReferenceMatch]] = field(default_factory=list)
    borrowed: list[Borrowed] = field(default_factory=list)


def survey(course: Course, assignment: Assignment) -> Survey:
    found = Survey()
    counted: dict[str, dict[str, Work]] = defaultdict(dict)
    for standing in standings(course, assignment):
        found.names[standing.student.id] = standing.student.name or standing.student.id
        for item in standing.items:
            if item.work:
                counted[item.name][standing.student.id] = _with_wrong_answers_only(item.work)

    directory = course.roster.directory()
    fitting = cache(course.keyring.fitting_variants)
    fits: dict[str, dict[str, list[int]]] = defaultdict(dict)
    fetched_for: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, work_by_student in counted.items():
        code = {}
        for student, work in work_by_student.items():
            try:
                file = read_work(work.file_name, course.gradebook.data(work))
            except UserError:
                continue
            code[student] = functions(cell.source for cell in file.cells)
            named = file.headers[name].student if name in file.headers else ""
            owners = directory.by_id(named)
            if len(owners) == 1 and student not in owners:
                fetched_for[student, owners.pop()].append(name)
                continue
            for part in work.result.parts if work.result else ():
                # Held work that names nobody else comes from a mistyped id, not from copying.
                if part.status == "failed" or not named:
                    fits[student][part.id] = fitting(name, part.id, part.answer)
        if isinstance(exercise := course.library.item(name), Exercise):
            _compare_code(exercise, code, found)

    for (student, owner), names in fetched_for.items():
        evidence = f"The file for {', '.join(names)} was fetched with their id."
        found.borrowed.append(Borrowed(student, [owner], evidence))
    dealt_to = defaultdict(list)
    for student in found.names:
        dealt_to[course.keyring.variant_of(student)].append(student)
    for student, answers in fits.items():
        variant, parts = borrowed_variant(answers, VARIANTS) or (CLASSIC, [])
        if variant in dealt_to and student not in dealt_to[variant]:
            evidence = f"These answers are right for their numbers: {', '.join(parts)}."
            found.borrowed.append(Borrowed(student, dealt_to[variant], evidence))
    found.pairs.sort(key=lambda entry: -entry[1].unusual)
    found.borrowed.sort(key=lambda entry: entry.student)
    return found


def _with_wrong_answers_only(work: Work) -> Work:
    """Typed answers that no known mistake explains. The rest would only fill memory."""
    if work.result is None:
        return work
    parts = [
        part
        for part in work.result.parts
        if part.answer and part.status in ("failed", "pending") and not part.mistake
    ]
    return replace(work, result=replace(work.result, parts=parts))


def _compare_code(exercise: Exercise, code: dict[str, list[Function]], found: Survey) -> None:
    starter = functions([exercise.stub.text_of("code")])
    reference = functions([solution_code(exercise, exercise.function_ids)])
    # A file may hold other exercises too, and each is compared in its own turn.
    own = {student: _needed_by(exercise.function_ids, each) for student, each in code.items()}
    found.pairs += [(exercise.name, pair) for pair in similar_pairs(own, starter, reference)]
    found.references += [(exercise.name, m) for m in reference_matches(own, starter, reference)]


def _needed_by(parts: list[str], code: list[Function]) -> list[Function]:
    by_name = {function.name: function for function in code}
    needed = [part for part in parts if part in by_name]
    for name in needed:
        needed += sorted((by_name[name].uses & by_name.keys()) - set(needed))
    return [by_name[name] for name in needed]
