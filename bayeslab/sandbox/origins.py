"""Traces a name back through the statements that gave it its value, as feedback tells of it."""

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from bayeslab.sandbox.statements import Statement, is_placeholder

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Lambda)


class Origins:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self.statements = [each for each in statements if not is_placeholder(each.node)]
        self._binders: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for name in statement.names:
                self._binders[name].append(index)

    def place_of(self, name: str, before: int | None = None) -> int | None:
        """Of the last statement that binds it."""
        binders = self._binders.get(name, [])
        count = len(binders) if before is None else bisect_left(binders, before)
        return binders[count - 1] if count else None

    def is_definition(self, place: int | None) -> bool:
        node = None if place is None else self.statements[place].node
        return isinstance(node.value if isinstance(node, ast.Assign) else node, DEFINITIONS)

    def words_behind(self, name: str, into_definitions: bool = False) -> dict[str, None]:
        """The name, and the names and attributes that it comes from, the nearest first."""
        words, waiting, seen = {name: None}, [self.place_of(name)], set[int]()
        for place in waiting:
            is_definition = self.is_definition(place)
            if place is None or place in seen or (is_definition and not into_definitions):
                continue
            seen.add(place)
            node = self.statements[place].node
            nodes = list(ast.walk(node)) if isinstance(node, ast.stmt) else []
            own = {each.arg for each in nodes if isinstance(each, ast.arg)}
            for each in nodes:
                match each:
                    case ast.Name(word, ast.Load()) | ast.AugAssign(ast.Name(word)) if (
                        word not in own
                    ):
                        words[word] = None
                        waiting.append(self.place_of(word, None if is_definition else place))
                    case ast.Attribute(attr=word) if not into_definitions:
                        words[word] = None
        return words
