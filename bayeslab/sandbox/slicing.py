"""Chooses the statements that the graded names depend on. The rest of a file is never run."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from bayeslab.sandbox.dependence import (
    Binding,
    Dependency,
    Thing,
    Traced,
    Tracer,
    statements_behind,
)
from bayeslab.sandbox.effects import ANY_NAME, BUILTINS, FILES, FunctionNode
from bayeslab.sandbox.statements import Statement, is_placeholder
from bayeslab.sandbox.wire import Load

# Objects reached, summed over statements. A file that is more tangled than this is run whole.
MOST_FOLLOWED = 200_000
MAY_BE_A_FUNCTION = (
    ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Lambda, ast.IfExp, ast.BoolOp, ast.Tuple,
)  # fmt: skip


@dataclass
class Plan:
    statements: dict[int, Dependency]  # to run, by index
    doubtful: set[int] = field(default_factory=set)  # among them, the ones that seldom matter
    reads: dict[str, set[str]] = field(default_factory=dict)  # for each graded name, at any depth
    reaches: dict[str, list[str]] = field(default_factory=dict)
    # For each function, the last statement that took away or changed something that it uses.
    disturbed_at: dict[str, int] = field(default_factory=dict)
    tools: set[str] = field(default_factory=set)  # called names that data has taken over


class Slicer:
    """`functions` are the graded names that stand for definitions, with any parameters."""

    def __init__(self, statements: Sequence[Statement], request: Load) -> None:
        self._statements, self._request = statements, request
        graded = request.functions or {}
        defined = {
            s.names[0] for s in statements if isinstance(s.node, ast.FunctionDef | ast.ClassDef)
        }
        self.functions = {n: p for n, p in graded.items() if p is not None or n in defined}
        self._variables = [*request.variables, *graded.keys() - self.functions.keys()]

    def plan(self, unreliable: Collection[int]) -> Plan:
        """The `unreliable` statements may fail, and leave their names as they were."""
        if self._request.functions is None:
            return self._everything()
        unreliable = {*unreliable, *self._request.skip}  # which still show what their names need
        subject, written_at = self._request.as_written or ("", len(self._statements))
        stems = {path.partition(".")[0] for path in self._request.files}
        own_modules = stems | {stem.partition("/")[0] for stem in stems}
        tracer = Tracer(self._request.numbers, own_modules)
        definitions: dict[str, list[Binding]] = {name: [] for name in self.functions}
        followed = 0
        wanted: set[str] = set()  # what the subject uses, and is defined only further down
        kept: tuple[set[str], set[Thing]] = set(), set()
        for index, (_, _, _, node) in enumerate(self._statements):
            if isinstance(node, SyntaxError):
                continue
            traced = tracer.examine(index, node)
            if (followed := followed + len(traced.things)) > MOST_FOLLOWED:
                return self._everything()
            if subject and _disturbs(traced, tracer, *kept):
                continue
            may_fail = is_placeholder(node) or index in unreliable or FILES in traced.need.names
            tracer.apply(traced, may_fail)
            for name in traced.binds & definitions.keys():
                fits = self._fits(node, name)
                if fits and not may_fail:
                    definitions[name].clear()
                if fits is not False or (not definitions[name] and _function_in(node)):
                    definitions[name].append(tracer.bindings[name])
            if index == written_at or (index > written_at and not traced.binds.isdisjoint(wanted)):
                use, things = tracer.use_of([subject])
                wanted = use.names - tracer.bindings.keys() - BUILTINS
                kept = use.names - wanted, things if index == written_at else kept[1]
        for name, found in definitions.items():
            if found:  # the loader gives each name back to its last definition
                either = Dependency(None, [binding.need for binding in found])
                things = set().union(*(binding.things for binding in found))
                function = found[0].function if len(found) == 1 else None
                replaced_at = found[-1].replaced_at
                tracer.bindings[name] = Binding(either, things, "", function, replaced_at)
        return self._plan_for(tracer, [subject] if subject else [*self.functions, *self._variables])

    def _everything(self) -> Plan:
        return Plan({index: Dependency(index) for index in range(len(self._statements))})

    def _plan_for(self, tracer: Tracer, graded: list[str]) -> Plan:
        plan, uses = Plan({}), []
        for name in graded:
            use, things = tracer.use_of([name])
            if name in self.functions:
                if ANY_NAME not in use.names:
                    use.doubts.clear()  # where a stream stands makes no function right or wrong
                self._note_disturbance(plan, tracer, name, use, things)
            uses.append(use)
            read = set().union(*(need.names for need in statements_behind([use], doubts=False)))
            plan.reads[name] = read
            plan.reaches[name] = [other for other in graded if other in read and other != name]
        sure = {need.index for need in statements_behind(uses, doubts=False)}
        needs = statements_behind(uses, doubts=not self._request.hurried)
        plan.statements = {need.index: need for need in needs if need.index is not None}
        for index in () if self._request.hurried else self._request.suspects:
            if 0 <= index < len(self._statements):
                plan.statements.setdefault(index, Dependency(index))
        plan.doubtful = plan.statements.keys() - sure
        return plan

    def _note_disturbance(
        self, plan: Plan, tracer: Tracer, name: str, use: Dependency, things: set[Thing]
    ) -> None:
        bindings = {n: tracer.bindings[n] for n in use.names - {name} if n in tracer.bindings}
        times = [binding.replaced_at for binding in bindings.values()]
        for thing in filter(None, (*things, *tracer.background)):
            if thing.changed:
                latest = thing.changed.index or max(
                    n.index or 0 for n in [*thing.changed.needs, use]
                )
                lasts = thing.is_library or thing is tracer.what_raises
                times.append(len(self._statements) if lasts else latest)
        for other in use.calls & bindings.keys():
            binding = bindings[other]
            if binding.tool or (other in BUILTINS and not (binding.function or binding.imported)):
                times.append(len(self._statements))
                if self._request.as_written:
                    plan.tools.add(other)
                    use.needs += self._need_of_tool(tracer, other)
        plan.disturbed_at[name] = max(times, default=-1)

    @staticmethod
    def _need_of_tool(tracer: Tracer, name: str) -> list[Dependency]:
        binding = tracer.bindings[name]
        if not binding.tool:
            return []
        tracer.bindings[name] = binding.tool
        return [tracer.use_of([name])[0]]

    def _fits(self, node: ast.stmt, name: str) -> bool | None:
        """Whether a statement makes `name` a function with its parameters. None if it might."""
        if function := _function_in(node):
            parameters = self.functions[name]
            return parameters is None or _takes(function.args, len(parameters))
        match node:
            case ast.Assign(value=ast.Call(ast.Name(callee))) if callee in self.functions:
                return False  # as in `posterior = posterior(prior, likelihood)`
            case ast.Assign(value=value):
                return None if isinstance(value, MAY_BE_A_FUNCTION) else False
            case ast.For() | ast.While() | ast.AugAssign():
                return False
        return None

    def written_at(self, name: str, judged: int) -> int:
        """The judged definition, unless only an earlier one has the starter's own parameters."""
        for index in range(judged, -1, -1):
            _, _, names, node = self._statements[index]
            if names == [name] and not isinstance(node, SyntaxError) and not is_placeholder(node):
                function = _function_in(node)
                found = [argument.arg for argument in function.args.args] if function else []
                wanted = self.functions[name] or []
                if found[: len(wanted)] == wanted or (index == judged and not found):
                    return index
        return judged


def _disturbs(traced: Traced, tracer: Tracer, names: set[str], things: set[Thing]) -> bool:
    """Whether a statement patches a library, or touches what a function had when it was written."""
    if any(thing.is_library for thing in traced.changed) and not traced.binds:
        return "sys" not in traced.need.names and "os" not in traced.need.names
    changed = {thing for thing in traced.changed if not thing.is_stateful} - {tracer.what_raises}
    touched = things.union(filter(None, tracer.background)) if names else things
    return not (traced.binds.isdisjoint(names) and changed.isdisjoint(touched))


def _function_in(node: ast.stmt) -> FunctionNode | None:
    match node:
        case ast.FunctionDef(decorator_list=[]):
            return node
        case ast.Assign([ast.Name()], ast.Lambda() as function):
            return function
    return None


def _takes(listed: ast.arguments, count: int) -> bool:
    most = len(listed.posonlyargs) + len(listed.args)
    enough = count >= most - len(listed.defaults) and None not in listed.kw_defaults
    return enough and (count <= most or listed.vararg is not None)
