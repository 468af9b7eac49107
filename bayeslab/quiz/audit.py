"""Proves a quiz's templates over many seeds, for `bayeslab verify`."""

from collections import Counter
from collections.abc import Iterator

from bayeslab.answers import Posed, judge_typed
from bayeslab.answers.typed import confusion
from bayeslab.answers.wordings import is_countable
from bayeslab.errors import UserError
from bayeslab.keys.model import VARIANTS
from bayeslab.keys.variants import deal
from bayeslab.pack import Exercise, Quiz
from bayeslab.quiz.guessing import CLASS_SIZE, CLASSES, giveaways, shown


def audit_quiz(quiz: Quiz, seeds: int) -> list[str]:
    """One line for each problem, which starts with the question's id."""
    if not quiz.part_ids:
        return [f"{quiz.name} has no function marked @question."]
    repeated = [name for name, count in Counter(quiz.part_ids).items() if count > 1]
    return [f"{name}: two questions have this name." for name in repeated] + [
        f"{name}: {problem}" for name in quiz.part_ids for problem in _problems(quiz, name, seeds)
    ]


def audit_options(exercise: Exercise) -> list[str]:
    """The choices of an exercise whose answer a class could find by comparing their options."""
    kinds = {part.id: part.kind for part in exercise.parts.values() if part.kind}
    # Options that don't follow from a student's own numbers are the same for everyone.
    kinds = {
        name: kind
        for name, kind in kinds.items()
        if kind.has_options and callable(exercise.reference.solution(name))
    }
    dealt = [deal(exercise, str(seed)) for seed in range(VARIANTS if kinds else 0)]
    problems = []
    for name, kind in kinds.items():
        sample = [Posed("", kind, d.variant.options[name], d.answers[name], "") for d in dealt]
        if is_countable(sample):
            problems.append(
                f"{name}: counting the wordings in a class's files shows the right option."
                " Offer everyone the same options, and let their numbers decide which is right."
            )
    return problems


def _problems(quiz: Quiz, name: str, seeds: int) -> Iterator[str]:
    seed, guessable = "", False
    try:
        for seed in map(str, range(seeds)):
            posed = quiz.draw(name, seed)
            guessable |= posed.kind.guessable
            if fault := next(_faults(posed), None):
                yield f"with seed {seed}, {fault}"
                return
        classes: list[list[Posed]] = [[] for _ in range(CLASSES * guessable)]
        for number, sheets in enumerate(classes):
            for student in range(CLASS_SIZE):
                seed = quiz.seed_in_class(f"class {number}", str(student))
                sheets.append(quiz.draw(name, seed))
    except UserError as error:
        yield f"with seed {seed}, {error}"
        return
    yield from giveaways(classes)


def _faults(posed: Posed) -> Iterator[str]:
    kind, expected, options = posed.kind, posed.expected, posed.options
    if not posed.prompt.strip() or not posed.explanation.strip():
        yield "the prompt or the explanation is empty."
    if kind.marked_by_hand:
        return
    yield from kind.flaws(expected, options)
    if options and (problem := confusion(kind, expected, [shown(text) for text in options])):
        yield f"{problem} in a terminal."
    typed = kind.spell(expected.right)
    if not judge_typed(kind, typed, expected, options).right:
        yield f"the right answer, typed as {typed!r}, is not judged right."
    for wrong in expected.wrong:
        if not wrong.why.strip():
            yield f"{wrong.name} has no explanation."
        if sum(other.why == wrong.why for other in expected.wrong) > 1:
            yield f"{wrong.name} shares its explanation with another mistake."
        typed = kind.spell(wrong.value)
        named = judge_typed(kind, typed, expected, options).mistake
        if named != wrong.name:
            yield f"{wrong.name}, typed as {typed!r}, is taken for {named or 'something else'}."
