"""Deals a student's own numbers, files, options and questions, and works out their answers."""

import warnings

from msgspec.structs import replace

from bayeslab.answers import Expected
from bayeslab.errors import PackError
from bayeslab.keys.model import Dealt, Variant
from bayeslab.pack import Exercise, Item, Quiz
from bayeslab.pack.modules import blamed_on

REDRAWS = 300


def deal(item: Item, seed: str, classic: bool = False) -> Dealt:
    variant = Variant()
    with warnings.catch_warnings(action="ignore"):
        if isinstance(item, Exercise):
            with blamed_on(item.root, f"The own numbers of {item.name} can't be drawn"):
                classics = Variant(item.stub.classic, files=item.classic_files)
                variant = classics if classic else _draw(item, seed)
        return with_new_parts(item, Dealt(seed, variant))


def _draw(exercise: Exercise, seed: str) -> Variant:
    from bayeslab.answers.plain import plain
    from bayeslab.answers.tables import unlabelled
    from bayeslab.parts.base import generator

    classic, rng = exercise.stub.classic, generator(seed)
    if not {"numbers", "own_files"} & set(exercise.grader):
        return Variant(classic)
    for _ in range(REDRAWS):
        with exercise.at_home({}):
            drawn = exercise.grader.get("numbers", lambda _: {})(rng)
        if unknown := set(drawn) - set(classic):
            raise PackError(f"{exercise.name}: the numbers cell has no {unknown.pop()}.")
        numbers = classic | {name: unlabelled(plain(value)) for name, value in drawn.items()}
        files = exercise.draw_own_files(rng, exercise.stub.as_given(numbers))
        if not (problem := unfairness(exercise, variant := Variant(numbers, files=files))):
            return variant
    raise PackError(f"{exercise.name}: in {REDRAWS} draws of own numbers, {problem}.")


def unfairness(exercise: Exercise, variant: Variant) -> str | None:
    from bayeslab.parts.reference import call_by_name

    with exercise.materials(variant.numbers, variant.files) as materials_of:
        shared = materials_of("")
        for is_fair in shared.reference.having("fair", "numbers"):
            if not call_by_name(is_fair, shared.numbers):
                return f"{is_fair.__name__} rejects them"
        for name, part in exercise.parts.items():
            if problem := part.unfairness(materials_of(name)):
                return f"{name}: {problem}"
    return None


def with_new_parts(item: Item, dealt: Dealt) -> Dealt:
    """Deal whatever a variant lacks: everything at first, and later what the pack has gained."""
    if isinstance(item, Quiz):
        return _with_new_questions(item, dealt)
    numbers = item.stub.classic | dealt.variant.numbers
    files = item.classic_files | dealt.variant.files
    options, answers = dict(dealt.variant.options), dict(dealt.answers)
    with item.materials(numbers, files) as materials_of:
        for name in item.parts.keys() - options.keys():
            with blamed_on(item.root, f"The options of {name} can't be dealt"):
                if found := item.parts[name].deal(materials_of(name), f"{dealt.seed}/{name}"):
                    options[name], answers[name] = found
    return Dealt(dealt.seed, Variant(numbers, options, files=files), answers)


def _with_new_questions(quiz: Quiz, dealt: Dealt) -> Dealt:
    options, prompts = dict(dealt.variant.options), dict(dealt.variant.prompts)
    kinds, answers = dict(dealt.variant.kinds), dict(dealt.answers)
    for name in quiz.part_ids:
        posed = quiz.draw(name, dealt.seed)
        if name not in prompts:
            prompts[name], options[name], answers[name] = (
                posed.prompt,
                posed.options,
                posed.expected,
            )
        if posed.prompt == prompts[name] and sorted(posed.options) == sorted(options[name]):
            kinds[name] = posed.kind
    return Dealt(dealt.seed, Variant({}, options, prompts, kinds), answers)


def answers_for(item: Item, dealt: Dealt) -> dict[str, Expected]:
    """The pack's present answers, except where it no longer asks what the student was asked."""
    if isinstance(item, Quiz):
        return {name: _quiz_answer(item, name, dealt) for name in item.part_ids}
    answers = {}
    with item.materials(dealt.variant.numbers, dealt.variant.files) as materials_of:
        for name, part in item.parts.items():
            with blamed_on(item.root, f"The answer to {name} can't be worked out"):
                expected = part.expected(materials_of(name), dealt.variant.options.get(name, []))
            if expected := expected or dealt.answers.get(name):
                answers[name] = expected
    return answers


def _quiz_answer(quiz: Quiz, name: str, dealt: Dealt) -> Expected:
    posed, shown = quiz.draw(name, dealt.seed), dealt.variant.options[name]
    if posed.prompt != dealt.variant.prompts[name] or sorted(posed.options) != sorted(shown):
        return dealt.answers[name]
    if not shown:
        return posed.expected

    def as_shown(indexes: list[int]) -> list[int]:
        return sorted(shown.index(posed.options[index]) for index in indexes)

    wrong = [replace(known, value=as_shown(known.value)) for known in posed.expected.wrong]
    return Expected(as_shown(posed.expected.right), wrong)
