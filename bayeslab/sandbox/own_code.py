"""Follows a student's live functions through their file and the modules that lie beside it."""

import gc
import os
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

Scope = dict[str, Any]
STANDARD_LIBRARY = str(Path(os.__file__).parent)
MOST_OBJECTS = 3000
CALLED_UNNAMED = {"__init__", "__call__"}


def words_in(code: CodeType) -> set[str]:
    words, codes = set[str](), [code]
    for each in codes:
        words.update(each.co_names)
        codes += [inner for inner in each.co_consts if type(inner) is CodeType]
    return words


def modules_in(folder: Path, since: int = 0) -> list[Scope]:
    """The names in each module from there. The first `since` that were imported are passed over."""
    found = []
    for module in list(islice(reversed(sys.modules.values()), max(len(sys.modules) - since, 0))):
        file = str(vars(module).get("__file__")) if type(module) is ModuleType else ""
        is_installed = "-packages" in file or file.startswith(STANDARD_LIBRARY)
        if file.startswith(f"{folder}{os.sep}") and not is_installed:
            found.append(vars(module))
    return found


def is_method(function: Any) -> bool:
    code = function.__code__
    return code.co_varnames[: code.co_argcount][:1] in (("self",), ("cls",))


def _parameters(function: Any) -> tuple[str, ...]:
    names: tuple[str, ...] = function.__code__.co_varnames
    return names[is_method(function) : function.__code__.co_argcount]


class OwnCode:
    def __init__(self, namespace: Scope, modules: Iterable[Scope]) -> None:
        self.namespace = namespace
        self.scopes = list({id(scope): scope for scope in (namespace, *modules)}.values())

    def is_own(self, value: Any) -> bool:
        return type(value) is FunctionType and any(value.__globals__ is s for s in self.scopes)

    def bodies_of(self, name: str) -> list[FunctionType]:
        """The function of that name, and any namesake that it hands the same arguments to."""
        value = self.namespace.get(name)
        value = value.__func__ if type(value) is MethodType else value
        taken = _parameters(value) if self.is_own(value) else ()
        return [
            each
            for each in self._behind({name})
            if each is value or (each.__name__ == name and taken in ((), _parameters(each)))
        ]

    def reached(self, words: Iterable[str], among: Iterable[str]) -> list[str]:
        """The file's functions that code with these words may call, under whatever name."""
        functions = self._behind(named := set(words))
        for function in functions:
            named |= (
                words_in(function.__code__) if function.__globals__ is self.namespace else set()
            )
        return [n for n in among if n in named or not set(self.bodies_of(n)).isdisjoint(functions)]

    def _behind(self, words: set[str]) -> list[FunctionType]:
        """A module or a class gives up only the members that the code at hand names."""
        found: dict[FunctionType, None] = {}
        seen: set[tuple[int, frozenset[str]]] = set()
        homes = [scope.get("__name__") for scope in self.scopes]
        waiting: list[tuple[Any, frozenset[str]]] = []

        def look_up(scope: Any, used: frozenset[str]) -> None:
            waiting.extend((scope[word], used) for word in used | CALLED_UNNAMED if word in scope)

        look_up(self.namespace, frozenset(words))
        for value, used in islice(waiting, MOST_OBJECTS):
            if value in found if type(value) is FunctionType else (id(value), used) in seen:
                continue
            seen.add((id(value), used))
            if type(value) is FunctionType:
                if self.is_own(value):
                    found[value], used = None, frozenset(words_in(value.__code__))
                    look_up(value.__globals__, used)
                    owner = value.__globals__.get(value.__qualname__.partition(".")[0])
                    waiting.append((owner, used))  # for `self.method()`
                held = value.__closure__, value.__defaults__, value.__kwdefaults__
                waiting += [(each, used) for each in held if each]
            elif type(value) is ModuleType or issubclass(type(value), type):
                names = vars(value)
                if names.get("__module__", names.get("__name__")) in homes:
                    look_up(names, used)
            else:
                inside = filter(gc.is_tracked, gc.get_referents(value))
                waiting += [(each, used) for each in islice(inside, 50)]
        return list(found)
