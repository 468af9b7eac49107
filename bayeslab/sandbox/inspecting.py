"""Works out a statement's effects from its syntax tree, without running it."""

import ast
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from bayeslab.sandbox import vocabulary as known
from bayeslab.sandbox.effects import (
    ALTERING,
    ANY_NAME,
    BUILTINS,
    FIGURE,
    FILES,
    RANDOM,
    SEEDED,
    SETTINGS,
    STATEFUL,
    WHAT_RAISES,
    Effects,
    FunctionNode,
    Surroundings,
)

DISPLAYS = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
NO_PARAMETERS = ast.arguments([], [], None, [], [], None, [])


class Inspector:
    """Gathers the effects of one scope. `bound` names are set before they are read."""

    def __init__(self, surroundings: Surroundings, parameters: Iterable[str] = ()) -> None:
        self.effects = Effects()
        self._parameters = set(parameters)
        self.bound = set(parameters)
        self._surroundings = surroundings

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for node in statements:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        effects = self.effects
        match node:
            case ast.Assign(targets, value):
                sources = self.value(value)
                for target in targets:
                    self._assign(target, sources, fresh=_is_new_container(value))
            case ast.Expr(value):
                self.value(value)
            case ast.Return(value):
                effects.returns |= self.value(value)
            case ast.AugAssign(target, _, value):
                sources, added = self.value(target), self.value(value)
                self._hold(sources, added if isinstance(value, DISPLAYS) else set())
                if isinstance(target, ast.Name):
                    effects.augments.add(target.id)
                    effects.binds.add(target.id)
                else:
                    effects.risks |= sources
                    self._assign(target, set())
            case ast.AnnAssign(target, _, value) if value:
                self._assign(target, self.value(value))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                if node.decorator_list:
                    listed = (getattr(each, "annotation", None) for each in ast.walk(node.args))
                    self._values([*listed, node.returns])
                self._define(node.name, self._function(node), node.decorator_list)
            case ast.ClassDef(name, bases, keywords, body, decorators):
                sources = self._values([*bases, *(keyword.value for keyword in keywords)])
                binds, bound = set(effects.binds), set(self.bound)
                self._values(line.annotation for line in body if isinstance(line, ast.AnnAssign))
                self.block(body)
                effects.binds, self.bound = binds, bound
                self._define(name, sources | {STATEFUL}, decorators)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.If(test, body, orelse):
                self.value(test)
                self.bound = self._branch(body) & self._branch(orelse)
            case ast.For(target, iterable, body, orelse):
                before = set(self.bound)
                self._assign(target, self.value(iterable) - {STATEFUL})
                self.block(body)
                self.bound = before
                self._branch(orelse)
            case ast.With(items, body):
                for item in items:
                    sources = self.value(item.context_expr)
                    effects.risks |= sources  # as in `with model:`
                    if item.optional_vars:
                        self._assign(item.optional_vars, sources)
                self.block(body)
            case ast.Global(names) | ast.Nonlocal(names):
                effects.declared.update(names)
            case ast.Delete(targets):
                for target in targets:
                    if not isinstance(target, ast.Name):
                        self._assign(target, set())
            case _:
                effects.reads.update([WHAT_RAISES] * isinstance(node, ast.Try))
                self._in_any_order(node)

    def _in_any_order(self, node: ast.AST) -> None:
        """For `while`, `try`, `match` and the rest, of which any block may be left out."""
        for field, part in ast.iter_fields(node):
            if isinstance(part, str) and field in ("name", "rest"):
                self.effects.binds.add(part)
            elif isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                self._branch(part)
            else:
                for inner in part if isinstance(part, list) else [part]:
                    if isinstance(inner, ast.expr):
                        self.value(inner)
                    elif isinstance(inner, ast.AST):
                        self._in_any_order(inner)

    def _branch(self, statements: list[ast.stmt]) -> set[str]:
        before = set(self.bound)
        self.block(statements)
        after, self.bound = self.bound, before
        return after

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = alias.name if isinstance(node, ast.Import) else f"{node.module}.{alias.name}"
            name = alias.asname or alias.name.partition(".")[0]
            self.effects.imports[name] = path
            if name == "*" or path.startswith("__main__"):
                self.effects.changes.add(ANY_NAME)
            if path.startswith("__main__"):
                self.effects.reads.add(ANY_NAME)
            self.effects.binds.add(name)
            self.bound.add(name)

    def _function(self, node: FunctionNode) -> set[str]:
        self.effects.functions.append(node)
        self.effects.builds = True
        return self._values([*node.args.defaults, *node.args.kw_defaults])

    def _define(self, name: str, sources: set[str], decorators: list[ast.expr]) -> None:
        self.effects.builds = True
        for decorator in decorators:
            wrapper = self.value(decorator)
            self.effects.risks |= wrapper  # it may keep a register
            sources = sources | wrapper
        self._assign(ast.Name(name), sources, fresh=True)

    def _assign(self, target: ast.expr, sources: set[str], fresh: bool = False) -> None:
        effects = self.effects
        match target:
            case ast.Name(name):
                effects.binds.add(name)
                self.bound.add(name)
                (effects.holds if fresh else effects.shares).setdefault(name, set()).update(sources)
            case ast.Tuple(targets) | ast.List(targets):
                for inner in targets:
                    self._assign(inner, sources)
            case ast.Starred(inner):
                self._assign(inner, sources)
            case ast.Attribute(owner) | ast.Subscript(owner):
                self._change(owner, self.value(target) | _root_of(owner), sources)

    def _change(self, owner: ast.expr, owners: set[str], added: set[str]) -> None:
        direct = isinstance(owner, ast.Name)
        (self.effects.changes if direct else self.effects.changes_within).update(owners)
        self._hold(owners, added)
        if any(self._library_of(name) in ("sys", "os", "sys.path") for name in owners):
            self.effects.changes.add(FILES)  # where modules and files are looked for

    def _hold(self, owners: set[str], added: set[str]) -> None:
        for name in owners if added else ():
            self.effects.holds.setdefault(name, set()).update(added)

    def _values(self, nodes: Iterable[Any]) -> set[str]:
        return set().union(*map(self.value, nodes))

    def value(self, node: Any) -> set[str]:
        """Notes an expression's effects, and gives the sources of its value."""
        kind = type(node)  # this runs for every node of every file, and `match` is slower
        if kind is ast.Name:
            if node.id not in self.bound:
                self.effects.reads.add(node.id)
            return {node.id}
        if kind is ast.Constant or node is None:
            return set()
        if kind is ast.BinOp:
            left, right = self.value(node.left), self.value(node.right)
            return left | right if ast.List in (type(node.left), type(node.right)) else set()
        if kind is ast.Call:
            return self._call(node)
        if kind is ast.Attribute:
            sources = self.value(node.value)
            return sources | {ALTERING} if node.attr in known.CHANGES_ITS_OBJECT else sources
        if kind is ast.Subscript:
            self.value(node.slice)
            return self.value(node.value)
        if kind is ast.Lambda:
            return self._function(node)
        if kind is ast.NamedExpr:
            self._assign(node.target, sources := self.value(node.value))
            self.bound.discard(node.target.id)  # it may be in a branch that is not taken
            return sources
        self.effects.builds |= kind in DISPLAYS and kind is not ast.Tuple
        if hasattr(node, "generators"):
            return self._comprehension(node)
        sources = self._values(n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr))
        if kind in (ast.Yield, ast.YieldFrom):
            self.effects.returns |= sources | {STATEFUL}
        return set() if kind in (ast.Compare, ast.UnaryOp, ast.JoinedStr) else sources

    def _comprehension(self, node: Any) -> set[str]:
        effects, before = self.effects, set(self.bound)
        own: set[str] = set()
        items: set[str] = set()
        for loop in node.generators:
            items |= self.value(loop.iter) - {STATEFUL}
            own |= {n.id for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
            self.bound |= own
            self._values(loop.ifs)
        sources = self._values([node.key, node.value] if hasattr(node, "key") else [node.elt])
        self.bound = before
        if own & (effects.changes | effects.changes_within | effects.risks):
            effects.risks |= items
        sources = (sources - own) | (items if sources & own else set())
        if isinstance(node, ast.GeneratorExp):  # its body runs when it is used
            effects.functions.append(
                ast.Lambda(NO_PARAMETERS, ast.ListComp(node.elt, node.generators))
            )
            effects.builds = True
            sources.add(STATEFUL)
        return sources

    def _library_of(self, name: str) -> str | None:
        if name in self.effects.imports:
            return self.effects.imports[name]
        local = name in self.bound or name in self.effects.binds
        return None if local else self._surroundings.library_of(name)

    def _call(self, node: ast.Call) -> set[str]:
        effects, callee = self.effects, self.value(node.func) - {ALTERING}
        effects.builds = True
        given = [self.value(argument) for argument in node.args]
        named = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        arguments = set().union(*given, *named.values())
        effects.risks |= named.get("out", set())
        for name in arguments - self.bound:  # a function that is handed on may be given the rest
            if (handed := self._surroundings.function_called(name)) and handed.changed_parameters:
                effects.risks |= arguments
        root, path = node.func, list[str]()
        while isinstance(root, ast.Attribute):
            path.insert(0, root.attr)
            root = root.value
        if isinstance(root, ast.Name):
            effects.calls.add(root.id)
            if library := self._library_of(root.id):
                words = [*library.split("."), *(path or [root.id] * (library == "builtins"))]
                return self._library_call(node, words, callee, arguments)
            is_global = not path and root.id not in self.bound and root.id not in effects.binds
            if is_global and (function := self._surroundings.function_called(root.id)):
                return self._own_call(node, function, given, named)
        if not isinstance(node.func, ast.Attribute):
            effects.risks |= set() if callee <= self._parameters and callee else arguments
            return callee | arguments
        method = node.func.attr
        self._note_surroundings(node, method, method in known.WRITES_AS_A_METHOD)
        if method in known.CHANGES_ITS_OBJECT or "inplace" in named:
            self._change(node.func.value, callee, arguments)
        elif method not in known.HARMLESS_METHODS or method in known.CHANGES_AN_ARGUMENT:
            effects.risks |= callee | arguments
            self._hold(callee, arguments)
            return callee | arguments
        return callee | arguments if method in known.PASSES_ON or method == "copy" else set()

    def _own_call(
        self, node: ast.Call, function: Effects, given: list[set[str]], named: dict[Any, set[str]]
    ) -> set[str]:
        passed = dict(zip(function.parameters, given, strict=False)) | named
        matched = len(passed) == len(given) + len(named) and set(named) <= set(function.parameters)
        if not matched or any(isinstance(argument, ast.Starred) for argument in node.args):
            everything = set().union(*given, *named.values())
            passed = dict.fromkeys(function.changed_parameters, everything)
            passed |= dict.fromkeys(function.returned_parameters, everything)
        for name in function.changed_parameters:
            self.effects.risks |= passed.get(name, set())
        for name, held in function.held_in_parameters.items():
            self._hold(passed.get(name, set()), set().union(*(passed.get(n, {n}) for n in held)))
        returned = (passed.get(name, set()) for name in function.returned_parameters)
        # A function that it made may come back, and that one's effects count as its maker's.
        return function.returns.union(*returned, _root_of(node.func) if function.functions else ())

    def _library_call(
        self, node: ast.Call, words: list[str], callee: set[str], arguments: set[str]
    ) -> set[str]:
        effects, last = self.effects, words[-1]
        sources = (
            set(arguments) if last in known.PASSES_ON or last in known.MAKES_AN_ITERATOR else set()
        )
        if len(node.args) > getattr(vars(np).get(last), "nin", len(node.args)):
            effects.risks |= arguments  # the last is where the result goes
        if last in known.CHANGES_WHAT_RAISES:
            effects.changes.add(WHAT_RAISES)
        if words[0] == "sympy" and last == "var":
            effects.changes.add(ANY_NAME)
        moves = words[0] == "shutil" or (words[0] == "os" and last in known.MOVES_FILES)
        self._note_surroundings(node, last, writes=moves)
        if words[0] == "builtins" and last in known.CHANGES_ITS_OBJECT:  # as list.append(x, 1)
            effects.risks |= arguments
        if last in known.CHANGES_AN_ARGUMENT:
            (effects.changes if last.endswith("attr") else effects.risks).update(arguments)
        within = isinstance(node.func, ast.Attribute) and (len(words) > 2 or words[0] == "sys")
        if last in known.CHANGES_ITS_LIBRARY or (within and last in known.CHANGES_ITS_OBJECT):
            self._change(node.func, callee, arguments)
        if last in known.CHANGES_PYTHON:
            effects.changes.add(SETTINGS)
        if last in known.USES_ANY_NAME and not (last == "vars" and node.args):
            effects.reads.add(ANY_NAME)
            effects.changes.update([ANY_NAME] * (last != "eval"))
        if last in known.MAKES_A_GENERATOR:
            return {SEEDED} if node.args or node.keywords else set()
        if last in ("seed", "set_state", "setstate"):
            effects.changes.add(RANDOM)
        elif "random" in words or (words[0] == "builtins" and last not in BUILTINS):
            effects.reads.add(RANDOM)
        if "pyplot" in words or words[0] == "seaborn":
            effects.changes.add(FIGURE)
            return {FIGURE, STATEFUL} if last in known.MAKES_A_FIGURE else set()
        if last == "getcontext":
            return callee
        return sources | {STATEFUL} if last in known.MAKES_AN_ITERATOR else sources

    def _note_surroundings(self, node: ast.Call, last: str, writes: bool) -> None:
        if last in known.NAMES_IN_STRINGS:
            texts = (str(each.value) for each in ast.walk(node) if isinstance(each, ast.Constant))
            self.effects.reads |= set(re.findall(r"\w+", " ".join(texts))) - self.bound
        if last in known.DRAWS_AT_RANDOM:
            self.effects.reads.add(RANDOM)
        if last in known.READS_FILES or last.startswith("read_"):
            self.effects.reads.add(FILES)
        if writes or last in known.WRITES_FILES or (last == "open" and _may_write(node)):
            self.effects.reads.add(FILES)
            self.effects.changes.add(FILES)


def _is_new_container(value: ast.expr) -> bool:
    match value:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in known.MAKES_A_CONTAINER
    return isinstance(value, DISPLAYS)


def _may_write(call: ast.Call) -> bool:
    modes = [*call.args[1:2], *(word.value for word in call.keywords if word.arg == "mode")]
    return any(getattr(mode, "value", None) not in ("r", "rb", "rt") for mode in modes)


def _root_of(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
