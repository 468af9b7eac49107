"""Deals a student's own numbers, options and questions, and works out their answers."""

import hashlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from bayeslab.answers import Answer, Choice, Expected, Number, Wrong
from bayeslab.answers.typed import confusion, deal_options, entries, expect, option_texts
from bayeslab.errors import PackError
from bayeslab.keys.model import Dealt, Variant
from bayeslab.pack import Exercise, Item, Quiz
from bayeslab.pack.modules import blamed_on
from bayeslab.pack.references import call_by_name, why_of

if TYPE_CHECKING:
    from numpy.random import Generator

REDRAWS = 300


def generator(*seed: str) -> "Generator":
    from numpy.random import default_rng

    return default_rng(int.from_bytes(hashlib.sha256("/".join(seed).encode()).digest()))


def deal(item: Item, seed: str, classic: bool = False) -> Dealt:
    numbers = {}
    with warnings.catch_warnings(action="ignore"):
        if isinstance(item, Exercise):
            with blamed_on(item.root, f"The own numbers of {item.name} can't be drawn"):
                numbers = item.stub.classic if classic else _draw_numbers(item, seed)
        return with_new_parts(item, Dealt(seed, Variant(numbers)))


def _draw_numbers(exercise: Exercise, seed: str) -> dict[str, Any]:
    from bayeslab.answers.plain import plain

    classic = exercise.stub.classic
    if "numbers" not in exercise.grader:
        return classic
    rng = generator(seed)
    for _ in range(REDRAWS):
        drawn = exercise.grader["numbers"](rng)
        if unknown := set(drawn) - set(classic):
            raise PackError(f"{exercise.name}: the numbers cell has no {unknown.pop()}.")
        numbers = classic | {name: plain(value) for name, value in drawn.items()}
        if not (problem := unfairness(exercise, numbers)):
            return numbers
    raise PackError(f"{exercise.name}: in {REDRAWS} draws of own numbers, {problem}.")


def unfairness(exercise: Exercise, numbers: dict[str, Any]) -> str | None:
    given = as_given(exercise, numbers)
    for is_fair in exercise.reference.having("fair", "numbers"):
        if not call_by_name(is_fair, given):
            return f"{is_fair.__name__} rejects them"
    for part in exercise.parts.values():
        if part.kind:
            answer = exercise.reference.answer(part.id, given)
            options = deal_options(part.kind, answer, "")
            if problem := confusion(part.kind, expect(part.kind, answer, options), options):
                return f"{part.id}: {problem}"
    return None


def shaped_like(classic: Any, value: Any) -> Any:
    """Stored numbers have only lists. Put back the tuples that the stub has."""
    if not isinstance(classic, list | tuple) or not classic:
        return value
    return type(classic)(shaped_like(classic[0], entry) for entry in value)


def as_given(exercise: Exercise, numbers: dict[str, Any]) -> dict[str, Any]:
    """Own numbers as the student's file has them."""
    import numpy as np

    classic, arrays = exercise.stub.classic, exercise.stub.array_names
    return {
        name: np.array(value) if name in arrays else shaped_like(classic.get(name), value)
        for name, value in numbers.items()
    }


def with_new_parts(item: Item, dealt: Dealt) -> Dealt:
    """Deal whatever a variant lacks: everything at first, and later what the pack has gained."""
    numbers, options = dealt.variant.numbers, dict(dealt.variant.options)
    prompts, answers = dict(dealt.variant.prompts), dict(dealt.answers)
    if isinstance(item, Quiz):
        for name in set(item.part_ids) - set(prompts):
            posed = item.draw(name, dealt.seed)
            prompts[name], options[name], answers[name] = (
                posed.prompt,
                posed.options,
                posed.expected,
            )
    else:
        numbers = item.stub.classic | numbers
        for part in item.parts.values():
            if isinstance(part.kind, Choice) and part.id not in options:
                with blamed_on(item.root, f"The options of {part.id} can't be dealt"):
                    answer = item.reference.answer(part.id, as_given(item, numbers))
                    options[part.id] = deal_options(part.kind, answer, f"{dealt.seed}/{part.id}")
                    answers[part.id] = expect(part.kind, answer, options[part.id])
    return Dealt(dealt.seed, Variant(numbers, options, prompts), answers)


def answers_for(item: Item, dealt: Dealt) -> dict[str, Expected]:
    """The pack's present answers, except where it no longer asks what the student was asked."""
    if isinstance(item, Quiz):
        return {name: _quiz_answer(item, name, dealt) for name in item.part_ids}
    given = as_given(item, dealt.variant.numbers)
    answers = {}
    for part in item.parts.values():
        if part.kind:
            with blamed_on(item.root, f"The answer to {part.id} can't be worked out"):
                answer = item.reference.answer(part.id, given)
                options = dealt.variant.options.get(part.id, [])
                if options and sorted(options) != sorted(option_texts(answer)):
                    answers[part.id] = dealt.answers[part.id]
                    continue
                answers[part.id] = expect(part.kind, answer, options)
                if not options:
                    carried = list(_carried(item, part.id, given, answers[part.id]))
                    answers[part.id] = replace(answers[part.id], carried=carried)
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


def earlier_mistakes(
    exercise: Exercise, part: str, given: dict[str, Any] | None = None
) -> Iterator[tuple[str, str, str, Callable[..., Any]]]:
    """For each known mistake under `part`: where it is, its name, why, and a stand-in."""
    reference = exercise.reference
    for source in exercise.foundations_of(part):
        if exercise.parts[source].form in ("function", "simulation"):
            for wrong in reference.having("mistake", source):
                yield source, wrong.__name__, why_of(wrong), wrong
        elif exercise.parts[source].form == "typed" and given is not None:
            right = reference.solution(source)
            for name, (_, why) in reference.answer(source, given).wrong.items():
                yield source, name, why, partial(_wrong_answer, right, name)


def _wrong_answer(right: Callable[..., Answer], name: str, *args: Any, **kwargs: Any) -> Answer:
    return Answer(right(*args, **kwargs).wrong[name][0])


def _carried(
    exercise: Exercise, part: str, given: dict[str, Any], expected: Expected
) -> Iterator[Wrong]:
    kind, reference = exercise.parts[part].kind, exercise.reference
    assert kind
    for source, name, why, stand_in in earlier_mistakes(exercise, part, given):
        for route in [reference.solution(part), *reference.having("route", part)]:
            # A mistake may lead to an exception or NaN, and then there is nothing to carry.
            with suppress(Exception):
                with reference.replacing(source, stand_in):
                    answer = call_by_name(route, given)
                value = expect(kind, Answer(getattr(answer, "value", answer)), []).right
                trivial = isinstance(kind, Number) and set(entries(value)) <= {0.0, 1.0}
                if not trivial and not kind.same(value, expected.right):
                    yield Wrong(name, value, why, source)
