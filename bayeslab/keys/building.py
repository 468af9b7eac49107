"""Builds a whole key for an exercise or a quiz."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from bayeslab.keys.model import Dealt, Key, PartInfo
from bayeslab.keys.variants import answers_for, with_new_parts
from bayeslab.pack import Exercise, Item, Quiz
from bayeslab.pack.data_files import PLACE_PREFIX
from bayeslab.pack.modules import blamed_on, noting_inputs
from bayeslab.parts.cases import Case, PartKey

Kept = Mapping[str, Sequence[Case]]


def build_key(
    item: Item,
    seed: str,
    table: dict[int, Dealt],
    answers: bool,
    kept: Kept = MappingProxyType({}),
    afresh: bool = True,
) -> Key:
    """`kept` has cases to start from. `afresh` reloads the pack's code, to see what it reads."""
    inputs: dict[str, str] = {}
    item = replace(item) if afresh else item
    # Known mistakes overflow and divide by zero on purpose.
    with warnings.catch_warnings(action="ignore"), noting_inputs(inputs):
        table = {index: with_new_parts(item, dealt) for index, dealt in table.items()}
        outline = outline_of(item)
        parts = _part_keys(item, seed, kept, answers) if isinstance(item, Exercise) else {}
        expected = {i: answers_for(item, dealt) for i, dealt in table.items()} if answers else {}
    inputs = {name: digest for name, digest in inputs.items() if PLACE_PREFIX not in name}
    variants = {index: dealt.variant for index, dealt in table.items()}
    return Key(item.name, item.title, item.version, outline, parts, variants, expected, inputs)


def outline_of(item: Item) -> list[PartInfo]:
    if isinstance(item, Quiz):
        return [
            PartInfo(name, f"Question {number}", 1, "typed", item.draw(name, "outline").kind)
            for number, name in enumerate(item.part_ids, 1)
        ]
    return [
        PartInfo(p.id, p.title, p.points, p.form, p.kind, list(p.edges), p.seconds)
        for p in item.parts.values()
    ]


def _part_keys(exercise: Exercise, seed: str, kept: Kept, whole: bool) -> dict[str, PartKey]:
    exercise.require_files()
    keys = {}
    with exercise.materials() as materials_of:
        for name, part in exercise.parts.items():
            with blamed_on(exercise.root, f"The cases of {name} can't be built"):
                if key := part.build(materials_of(name), seed, kept.get(name, ())):
                    keys[name] = key if whole else part.public(key)
    return keys
