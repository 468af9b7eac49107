"""Builds a whole key for an exercise or a quiz."""

import warnings

from bayeslab.keys.model import Dealt, Key, PartInfo, PartKey
from bayeslab.keys.variants import answers_for, with_new_parts
from bayeslab.pack import Exercise, Item, Quiz
from bayeslab.pack.modules import blamed_on


def build_key(item: Item, seed: str, table: dict[int, Dealt], answers: bool) -> Key:
    # Known mistakes overflow and divide by zero on purpose.
    with warnings.catch_warnings(action="ignore"):
        table = {index: with_new_parts(item, dealt) for index, dealt in table.items()}
        return Key(
            exercise=item.name,
            title=item.title,
            version=item.version,
            outline=outline_of(item),
            parts=_cases(item, seed) if isinstance(item, Exercise) else {},
            variants={index: dealt.variant for index, dealt in table.items()},
            answers={i: answers_for(item, dealt) for i, dealt in table.items()} if answers else {},
        )


def outline_of(item: Item) -> list[PartInfo]:
    if isinstance(item, Quiz):
        return [
            PartInfo(name, f"Question {number}", 1, "typed", item.draw(name, "outline").kind)
            for number, name in enumerate(item.part_ids, 1)
        ]
    return [
        PartInfo(p.id, p.title, p.points, p.form, p.kind, list(p.kinds_of_case)[1:], p.seconds)
        for p in item.parts.values()
    ]


def _cases(exercise: Exercise, seed: str) -> dict[str, PartKey]:
    from bayeslab.keys.cases import CaseBuilder

    keys = {}
    for part in exercise.parts.values():
        if part.form != "typed":
            with blamed_on(exercise.root, f"The cases of {part.id} can't be built"):
                keys[part.id] = CaseBuilder(exercise, part, seed).build()
    return keys
