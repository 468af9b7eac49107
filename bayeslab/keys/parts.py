"""The parts that a key is about, each as an object of its kind."""

from copy import copy

from bayeslab.keys.model import Key
from bayeslab.pack import Exercise
from bayeslab.parts.asked import AskedPart
from bayeslab.parts.base import Part


def parts_in(item: object, key: Key, variant: int) -> dict[str, Part]:
    """`item` is the exercise. A quiz needs none: its key says all."""
    parts = {}
    for info in key.outline:
        if not isinstance(item, Exercise):
            kind = key.kind_of(variant, info.id)
            assert kind
            part: Part = AskedPart(info.title, kind)
        elif info.id in item.parts:
            part = copy(item.parts[info.id])
        else:
            from bayeslab.parts.tested import TestedPart

            part = TestedPart()  # all of its tests are hidden
        part.id, part.title, part.points = info.id, info.title, info.points
        parts[info.id] = part
    return parts
