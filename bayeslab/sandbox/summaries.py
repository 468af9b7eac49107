"""The effects of a whole statement or function, as the rest of the file sees them."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from bayeslab.sandbox.effects import (
    ANY_NAME,
    PASSED,
    STATEFUL,
    Effects,
    FunctionNode,
    Surroundings,
)
from bayeslab.sandbox.inspecting import Inspector


class Enclosed(NamedTuple):
    """The surroundings of a function inside another, whose `local` names hide the file's."""

    outer: Surroundings
    local: set[str]

    def library_of(self, name: str) -> str | None:
        return None if name in self.local else self.outer.library_of(name)

    def function_called(self, name: str) -> Effects | None:
        return None if name in self.local else self.outer.function_called(name)


def effects_of_statement(node: ast.stmt, surroundings: Surroundings) -> Effects:
    inspector = Inspector(surroundings)
    try:
        inspector.block([node])
    except RecursionError:
        _assume_the_worst(inspector.effects)
    inspector.effects.surely_binds = inspector.bound
    return inspector.effects


def effects_of_function(node: FunctionNode, surroundings: Surroundings) -> Effects:
    """What a call does to global names and to its arguments."""
    listed = node.args
    named = [a.arg for a in (*listed.posonlyargs, *listed.args, *listed.kwonlyargs)]
    parameters = {*named, *(a.arg for a in (listed.vararg, listed.kwarg) if a)}
    inspector = Inspector(surroundings, parameters)
    effects = inspector.effects
    try:
        inspector.block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        within = Enclosed(surroundings, (effects.binds | parameters) - effects.declared)
        inner = [effects_of_function(nested, within) for nested in effects.functions]
    except RecursionError:
        _assume_the_worst(effects)
        inner = []
    local = (effects.binds | parameters) - effects.declared
    for nested in inner:
        _absorb(effects, nested, local, parameters)

    def behind(names: Iterable[str], within: bool = True) -> set[str]:
        found = set(names)
        waiting = [(name, within) for name in found]
        for name, deep in waiting:
            sources = effects.shares.get(name, set())
            for source in (sources | effects.holds.get(name, set()) if deep else sources) - found:
                found.add(source)
                waiting.append((source, True))
        return found

    direct = behind(effects.changes, within=False) | behind(effects.changes_within)
    risked, returned = (
        behind(effects.risks) | behind(effects.augments, False),
        behind(effects.returns),
    )
    effects.parameters = named[: len(named) - len(listed.kwonlyargs)]
    effects.changed_parameters = (direct | risked) & parameters
    effects.returned_parameters = returned & parameters
    effects.remembers = bool(effects.changed_parameters) and any(
        map(_is_changeable, listed.defaults)
    )
    effects.changes_within = direct - local - effects.changes
    effects.changes -= local
    effects.risks, effects.returns = risked - local, returned - local
    effects.augments -= local
    effects.binds -= local
    effects.reads -= local
    effects.calls -= local
    private = local - parameters
    effects.held_in_parameters = {
        n: behind([n]) - private - {n} for n in effects.changed_parameters
    }

    def outside(links: dict[str, set[str]]) -> dict[str, set[str]]:
        found = {name: behind(links[name]) - private for name in links.keys() - local}
        return {n: {PASSED if s in parameters else s for s in found[n]} for n in found}

    effects.shares, effects.holds = outside(effects.shares), outside(effects.holds)
    return effects


def _absorb(effects: Effects, nested: Effects, local: set[str], parameters: set[str]) -> None:
    """A function inside another counts as called there, and as part of what comes back."""
    if (nested.binds | nested.changes | nested.changes_within) & local:
        effects.returns.add(STATEFUL)
    effects.returns |= nested.calls & parameters
    effects.reads |= nested.reads
    effects.calls |= nested.calls
    effects.binds |= nested.binds
    effects.changes |= nested.changes
    effects.changes_within |= nested.changes_within
    effects.risks |= nested.risks
    effects.imports = nested.imports | effects.imports


def _is_changeable(default: ast.expr) -> bool:
    return isinstance(default, ast.List | ast.Dict | ast.Set)


def _assume_the_worst(effects: Effects) -> None:
    effects.reads.add(ANY_NAME)
    effects.changes.add(ANY_NAME)
