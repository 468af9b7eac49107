"""Every sign of copying in the work that counts for an assignment."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.keys.model import CLASSIC, VARIANTS
from bayeslab.pack import Exercise
from bayeslab.reports.part_code import needed_by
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
    """A group is one author, and is listed under its first member."""
    found, keyring = Survey(), course.keyring_for(assignment)
    groups = course.gradebook.groups(assignment.name)
    firsts: dict[object, str] = {}
    author_of: dict[str, str] = {}
    counted: dict[str, dict[str, StoredWork]] = defaultdict(dict)
    for standing in standings(course, assignment):
        student = standing.student
        team = groups.get(student.id)
        author = author_of[student.id] = firsts.setdefault(team or (student.id,), student.id)
        others = found.names.get(author)
        found.names[author] = f"{others}, " * bool(others) + (student.name or student.id)
        for item in standing.items:
            if item.work:
                counted[item.name].setdefault(author, _with_wrong_answers_only(item.work))

    directory = course.roster.directory()
    fitting = cache(keyring.fitting_variants)
    fits: dict[str, dict[str, list[int]]] = defaultdict(dict)
    fetched_for: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, work_by_author in counted.items():
        code = {}
        for author, work in work_by_author.items():
            try:
                file = read_work(work.file_name, course.gradebook.data(work))
            except UserError:
                continue
            code[author] = functions(cell.source for cell in file.cells)
            named = file.headers[name].student if name in file.headers else ""
            owners = list(directory.by_id(named))
            if len(owners) == 1 and author_of.get(owners[0]) != author:
                fetched_for[author, owners[0]].append(name)
                continue
            for part in work.result.parts if work.result else ():
                # Held work that names nobody else comes from a mistyped id, not from copying.
                if part.status == "failed" or not named:
                    fits[author][part.id] = fitting(name, part.id, part.answer)
        if isinstance(exercise := course.library.item(name), Exercise):
            _compare_code(exercise, code, found)

    for (author, owner), names in fetched_for.items():
        evidence = f"The file for {', '.join(names)} was fetched with their id."
        found.borrowed.append(Borrowed(author, [owner], evidence))
    dealt_to = defaultdict(list)
    for member in author_of:
        dealt_to[keyring.variant_of(member)].append(member)
    for author, answers in fits.items():
        variant, parts = borrowed_variant(answers, VARIANTS) or (CLASSIC, [])
        if variant in dealt_to and author not in map(author_of.get, dealt_to[variant]):
            evidence = f"These answers are right for their numbers: {', '.join(parts)}."
            found.borrowed.append(Borrowed(author, dealt_to[variant], evidence))
    found.pairs.sort(key=lambda entry: -entry[1].unusual)
    found.borrowed.sort(key=lambda entry: entry.student)
    return found


def _with_wrong_answers_only(work: StoredWork) -> StoredWork:
    """Typed answers that no known mistake explains. The rest would only fill memory."""
    if work.result is None:
        return work
    parts = [
        part
        for part in work.result.parts
        if part.answer and part.status in ("failed", "pending") and not part.mistake
        if not part.written
    ]
    return replace(work, result=replace(work.result, parts=parts))


def _compare_code(exercise: Exercise, code: dict[str, list[Function]], found: Survey) -> None:
    starter = functions([exercise.stub.text_of("code")])
    reference = functions([exercise.solution_code(exercise.function_ids)])
    # A file may hold other exercises too, and each is compared in its own turn.
    own = {student: needed_by(exercise.function_ids, each) for student, each in code.items()}
    found.pairs += [(exercise.name, pair) for pair in similar_pairs(own, starter, reference)]
    found.references += [(exercise.name, m) for m in reference_matches(own, starter, reference)]
