"""Follows a student's live functions through their file and the modules that lie beside it."""

from collections.abc import Iterable
from inspect import getattr_static
from types import CodeType, FunctionType, ModuleType
from typing import Any

Scope = dict[str, Any]


def words_in(code: CodeType) -> set[str]:
    words, codes = set[str](), [code]
    for each in codes:
        words.update(each.co_names)
        codes += [inner for inner in each.co_consts if type(inner) is CodeType]
    return words


class OwnCode:
    def __init__(self, namespace: Scope, modules: Iterable[Scope]) -> None:
        self._namespace = namespace
        self._scopes = {id(scope): scope for scope in (namespace, *modules)}

    def reached(self, words: Iterable[str], among: Iterable[str]) -> list[str]:
        """The file's functions that code with these words may call, under whatever name."""
        found: set[int] = set()
        seen: set[tuple[int, frozenset[str]]] = set()
        waiting = [(id(self._namespace), frozenset(words))]
        for place in waiting:
            if place in seen or place[0] not in self._scopes:
                continue
            seen.add(place)
            scope, used = self._scopes[place[0]], place[1]
            for value in [scope[word] for word in used if word in scope]:
                waiting += [(id(vars(value)), used)] if type(value) is ModuleType else []
                for function in self._functions_in(value):
                    found.add(id(value))
                    waiting.append(
                        (id(function.__globals__), frozenset(words_in(function.__code__)))
                    )
        named = set[str]().union(*(used for scope, used in seen if scope == id(self._namespace)))
        return [name for name in among if name in named or id(self._namespace.get(name)) in found]

    def rebind(self, name: str, new: Any) -> list[tuple[Scope, str, Any]]:
        """A function of the student's own loses its other names too. Gives what was where."""
        old = self._namespace.get(name)
        scopes = self._scopes.values() if self._functions_in(old) else ()
        places = [(scope, word) for scope in scopes for word in scope if scope[word] is old]
        places = places or [(self._namespace, name)]
        for scope, word in places:
            scope[word] = new
        return [(scope, word, old) for scope, word in places]

    def _functions_in(self, value: Any) -> list[FunctionType]:
        """Itself, what it wraps and its methods, as far as the student wrote them."""
        members = vars(value if isinstance(value, type) else type(value)).values()
        wrapped = [getattr_static(value, name, None) for name in ("__wrapped__", "pyfunc")]
        return [
            each
            for each in (value, *wrapped, *members)
            if type(each) is FunctionType and id(each.__globals__) in self._scopes
        ]
