"""Follows a file from the top, and records which statements each name's value depends on."""

import ast
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from bayeslab.sandbox.effects import (
    ALTERING,
    ANY_NAME,
    BUILTINS,
    FIGURE,
    FILES,
    PASSED,
    RANDOM,
    SEEDED,
    SETTINGS,
    STATEFUL,
    WHAT_RAISES,
    Effects,
    FunctionNode,
)
from bayeslab.sandbox.summaries import effects_of_function, effects_of_statement

# These find their own submodules. In other packages `import a.b` changes what `a` offers.
SELF_LOADING = ("numpy", "scipy")


@dataclass(eq=False, slots=True)
class Dependency:
    """A statement, or a choice among several, with everything that must run before it."""

    index: int | None = None
    needs: "list[Dependency]" = field(default_factory=list)
    # Seldom of any consequence: earlier random draws, and whatever `eval` might look at.
    doubts: "list[Dependency]" = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # that it reads, through any function
    calls: set[str] = field(default_factory=set)


@dataclass(eq=False, slots=True)
class Thing:
    """An object that the file makes, or a library. Several names may refer to it."""

    code: list[FunctionNode] = field(default_factory=list)
    holds: "set[Thing]" = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)  # names that a function inside it might read
    changed: Dependency | None = None
    drawn: Dependency | None = None
    is_library: bool = False
    is_stateful: bool = False
    is_seeded: bool = False  # or otherwise such that earlier uses may, but seldom do, matter
    alters: "set[Thing]" = field(default_factory=set)  # whenever it is used


@dataclass(slots=True)
class Binding:
    need: Dependency
    things: set[Thing]
    imported: str = ""
    function: FunctionNode | None = None
    replaced_at: int = -1  # the last statement that took the name from something else
    tool: "Binding | None" = None  # the import or definition whose name this took


@dataclass(slots=True)
class Traced:
    """A statement that has been examined, and has not yet taken effect."""

    node: ast.stmt
    need: Dependency
    effects: list[Effects]  # its own, then those of the functions that it may call
    things: set[Thing]
    binds: set[str]
    changed: set[Thing]


class Tracer:
    def __init__(self, given: Iterable[str], own_modules: Collection[str]) -> None:
        self.bindings = {name: Binding(Dependency(), {Thing()}) for name in given}
        self._own_modules = own_modules
        self._everything = Dependency()
        self._passed: set[Thing] = set()
        self._summaries: dict[FunctionNode, Effects | None] = {}
        self._libraries: dict[str, Thing] = {"builtins": Thing(is_library=True)}
        self._submodules: dict[str, list[Dependency]] = {}
        self._unnamed = {
            name: Thing() for name in (FILES, SETTINGS, ANY_NAME, RANDOM, FIGURE, WHAT_RAISES)
        }
        self.what_raises = self._unnamed[WHAT_RAISES]
        # Whatever runs depends on these.
        self.background = [
            self._libraries["builtins"],
            *map(self._unnamed.get, (SETTINGS, ANY_NAME)),
        ]

    def library_of(self, name: str) -> str | None:
        if name not in self.bindings:
            star = self.bindings.get("*")
            from_library = star and star.imported.partition(".")[0] not in self._own_modules
            return "builtins" if name in BUILTINS or from_library else None
        imported = self.bindings[name].imported
        return None if imported.partition(".")[0] in self._own_modules else imported

    def function_called(self, name: str) -> Effects | None:
        function = self.bindings[name].function if name in self.bindings else None
        return self._summary(function) if function else None

    def _summary(self, function: FunctionNode) -> Effects | None:
        if function not in self._summaries:
            self._summaries[function] = None  # a call of itself is a call of something unknown
            self._summaries[function] = effects_of_function(function, self)
        return self._summaries[function]

    def examine(self, index: int, node: ast.stmt) -> Traced:
        own, need = effects_of_statement(node, self), Dependency(index)
        effects = [own]
        if not isinstance(node, ast.FunctionDef) or node.decorator_list:
            effects += filter(None, map(self._summary, own.functions))
        things = self._passed = self._read(need, effects)
        changed = {thing for thing in things if thing.is_stateful or self._remembers(thing)}
        changed = changed.union(*(thing.alters for thing in things))
        if isinstance(node, ast.Expr) and all(map(self._is_from_own_module, own.calls)):
            changed |= self._named(own.calls)  # a call that is made only for its effect
        if any(effect.changed_parameters for effect in effects):
            # What `functools.partial` made may change the arguments that it keeps.
            own.risks |= {name for name in own.calls if not self.function_called(name)}
        for effect in effects:
            changed |= self._named(effect.changes, own)
            changed |= self._within(self._named(effect.changes_within, own))
            # A method of the file's own may have the name of a list's, and do anything.
            objects = {thing for thing in self._named(effect.changes) if thing.is_stateful}
            risked = self._within(self._named(effect.risks, own) | objects)
            risked |= self._named(effect.augments, own)
            changed |= {t for t in risked if not (t.is_library or _is_function(t))}
        binds = set().union(*(effect.binds for effect in effects))
        return Traced(node, need, effects, things, binds, changed)

    def _is_from_own_module(self, name: str) -> bool:
        binding = self.bindings.get(name if name in self.bindings or name in BUILTINS else "*")
        return bool(binding and binding.imported.partition(".")[0] in self._own_modules)

    def _remembers(self, thing: Thing) -> bool:
        return any(summary and summary.remembers for summary in map(self._summary, thing.code))

    def use_of(self, names: Iterable[str]) -> tuple[Dependency, set[Thing]]:
        """What it takes to use these names now, and the objects that are involved."""
        need, effects = Dependency(), Effects()
        effects.reads.update(names)
        return need, self._read(need, [effects])

    def _read(self, need: Dependency, effects: list[Effects]) -> set[Thing]:
        """Adds to `effects` those of every function that is within reach."""
        seen: set[Thing] = set()
        mentioned: set[str] = set()
        for effect in effects:
            need.calls |= effect.calls
            names = effect.reads - need.names
            need.names |= names
            for thing in self._depend(need, names) - seen:
                seen.add(thing)
                mentioned |= thing.mentions
                effects += filter(None, map(self._summary, thing.code))
            for path in effect.imports.values():
                self._depend_on_import(need, path)
        reached = set(seen)
        while names := mentioned - need.names - {RANDOM}:
            need.names |= names
            for thing in self._depend(need, names) - reached:
                reached.add(thing)
                mentioned |= thing.mentions
                for summary in filter(None, map(self._summary, thing.code)):
                    mentioned |= summary.reads
        need.needs += [t.changed for t in (*reached, *self.background) if t and t.changed]
        need.doubts += [thing.drawn for thing in seen if thing.drawn]
        if ANY_NAME in need.names:
            need.doubts.append(self._everything)
            need.needs += [b.need for b in self.bindings.values() if b.imported or b.function]
        return seen

    def _depend(self, need: Dependency, names: set[str]) -> set[Thing]:
        for name in names & self.bindings.keys():
            binding = self.bindings[name]
            need.needs.append(binding.need)
            if binding.imported in self._submodules or name in self._submodules:
                need.needs += self._submodules.get(binding.imported.partition(".")[0], [])
        return self._within(self._named(names))

    def _depend_on_import(self, need: Dependency, path: str) -> None:
        package = path.partition(".")[0]
        changes = [self._libraries[package].changed] if package in self._libraries else []
        if package not in sys.modules and package not in SELF_LOADING:
            changes.append(self._unnamed[FILES].changed)
        need.needs += filter(None, changes)

    def _named(self, names: Iterable[str], effects: Effects | None = None) -> set[Thing]:
        """With `effects`, also what that statement itself binds these names to."""
        things: set[Thing] = set()
        waiting = list(names)
        for name in waiting:
            if name in self.bindings:
                things |= self.bindings[name].things
            elif name in self._unnamed:
                things.add(self._unnamed[name])
            elif name == PASSED:
                things |= {thing for thing in self._passed if not thing.is_library}
            elif self._is_from_own_module(name):  # it came with `import *`
                things |= self.bindings["*"].things
            elif name == "__builtins__":
                things.add(self._libraries["builtins"])
            if effects and name in effects.shares:
                inside = (effects.holds.get(source, ()) for source in effects.shares[name])
                sources = effects.shares[name].union(*inside)
                things |= self._within(self._named(sources))
                waiting += sources.difference(waiting)
        return things

    @staticmethod
    def _within(things: set[Thing]) -> set[Thing]:
        waiting = [thing for thing in things if thing.holds]
        for thing in waiting:
            waiting += thing.holds - things
            things |= thing.holds
        return things

    def apply(self, traced: Traced, may_fail: bool) -> None:
        """If it `may_fail`, the names may keep what they had."""
        need, own = traced.need, traced.effects[0]
        self._everything = Dependency(None, [need, self._everything])
        if self._unnamed[RANDOM] in traced.changed:
            traced.changed.remove(self._unnamed[RANDOM])
            self._seed(traced)
        for thing in traced.changed:
            thing.changed = Dependency(None, [need, thing.changed]) if thing.changed else need
        for thing in traced.things:
            if thing.is_seeded:
                thing.drawn = need
        made = {name: self._binding(name, traced) for name in traced.binds}
        stateful = {thing for each in made.values() for thing in each.things if thing.is_stateful}
        for binding in made.values():
            if not stateful.isdisjoint(binding.things):  # as two closures over one variable
                binding.things |= stateful
        for effect in traced.effects:
            for name, sources in effect.holds.items():
                held = self._named(sources, own)
                held = held.union(*(made[source].things for source in sources & made.keys()))
                for thing in made[name].things if name in made else self._named([name]):
                    thing.holds |= set() if thing.is_library else held
        for name, binding in made.items():
            self._bind(name, binding, surely=name in own.surely_binds and not may_fail)

    def _seed(self, traced: Traced) -> None:
        stream = self._unnamed[RANDOM]
        stream.is_seeded, stream.drawn = True, traced.need
        if isinstance(traced.node, ast.Expr) and len(traced.effects) == 1:
            # `random` and NumPy each have a stream, so one plain seed doesn't undo another.
            stream.changed = Dependency(None, [traced.need, *filter(None, [stream.changed])])

    def _binding(self, name: str, traced: Traced) -> Binding:
        node, need, own = traced.node, traced.need, traced.effects[0]
        if path := own.imports.get(name):
            package = path.partition(".")[0]
            is_own = package in self._own_modules
            library = Thing(is_library=not is_own, is_seeded=is_own)
            if package != path and package not in SELF_LOADING:
                self._submodules.setdefault(package, []).append(need)
            things = {self._libraries.setdefault(package, library)}
            return Binding(need, things, package if name == package else path)
        shared = set().union(*(effect.shares.get(name, ()) for effect in traced.effects))
        binding = Binding(need, self._within(self._named(shared, own)))
        if traced.things or any(effect.builds for effect in traced.effects):
            sources = shared | own.holds.get(name, set())
            thing = Thing(own.functions, is_seeded=SEEDED in sources)
            thing.is_stateful = STATEFUL in sources
            thing.mentions = set().union(*(effect.reads for effect in traced.effects[1:]))
            thing.alters = {t for t in binding.things if ALTERING in sources and not t.is_library}
            binding.things.add(thing)
        match node:
            case ast.FunctionDef(decorator_list=[]):
                binding.function = node
            case ast.Assign([ast.Name()], ast.Lambda() as function):
                binding.function = function
        return binding

    def _bind(self, name: str, new: Binding, surely: bool) -> None:
        old, index = self.bindings.get(name), new.need.index or 0
        if old and old.imported and old.imported == new.imported:
            new.replaced_at = old.replaced_at
        elif old or (name in BUILTINS and name != "display"):
            new.replaced_at = index
        if old and not (new.imported or new.function):
            new.tool = old if old.imported or old.function else old.tool
        if (old.function or old.imported != new.imported) if old else self.library_of(name):
            self._summaries.clear()  # they took the name for what it was
        if old and not surely:
            new.need = Dependency(None, [new.need, old.need])
            new.things |= old.things
            new.function = None
        self.bindings[name] = new


def _is_function(thing: Thing) -> bool:
    return bool(thing.code) and not thing.is_stateful and not thing.mentions and not thing.holds


def statements_behind(needs: Iterable[Dependency], doubts: bool) -> list[Dependency]:
    seen = set(needs)
    waiting = list(seen)
    for need in waiting:
        for other in (*need.needs, *need.doubts) if doubts else need.needs:
            if other not in seen:
                seen.add(other)
                waiting.append(other)
    return waiting
