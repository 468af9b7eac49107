"""Makes one small mechanical change at a time to a reference, and judges it in the sandbox."""

import ast
from collections import Counter
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

from bayeslab.judge.grading import sandboxed
from bayeslab.keys import CLASSIC
from bayeslab.parts.base import Attempt
from bayeslab.work import read_work

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
# Not samplers, most of whose mutants are other right samplers, nor PyMC's models.
CHEAPEST_FIRST = ["function", "simulation", "plot"]


@dataclass(frozen=True)
class Mutant:
    id: str  # has no line number, so that edits elsewhere leave it alone
    code: str
    parts: list[str]  # where it should lose points


def changed(node, **fields):
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def neighbours_swapped(entries):
    for left, right in pairwise(range(len(entries))):
        yield [*entries[:left], entries[right], entries[left], *entries[right + 1 :]]


def other_constants(value):
    match value:
        case bool():
            return [not value]
        case int():
            return [value + 1, value - 1]
        case float():
            return [value * 2, value / 2] if value else [1.0]
    return []


def replacements(node):
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=ops):
            for at, old in enumerate(ops):
                for new in OPERATORS.get(type(old), []):
                    yield changed(node, ops=[*ops[:at], new(), *ops[at + 1 :]])
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T"):
            yield operand
        case ast.Constant(value=value):
            yield from map(ast.Constant, other_constants(value))
        case ast.Tuple(elts=entries) | ast.List(elts=entries):
            yield from (changed(node, elts=swapped) for swapped in neighbours_swapped(entries))
        case ast.Call(args=arguments, keywords=keywords):
            yield from (changed(node, args=swapped) for swapped in neighbours_swapped(arguments))
            yield changed(node, keywords=[k for k in keywords if k.arg != "axis"])


def mutations(node, context=None):
    """(the code before, the same code after, a changed copy of `node`), for each change in it."""
    # A bare `1` or `-1` would not say where it is, so it is quoted with what holds it.
    bare = isinstance(node, ast.Constant | ast.UnaryOp | ast.Slice | ast.keyword | ast.Tuple)
    quote = context if bare and context else ast.unparse
    for new in replacements(node):
        if ast.dump(new) != ast.dump(node):
            yield quote(node), quote(new), new
    for field, value in ast.iter_fields(node):
        for at, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if not isinstance(child, ast.AST):
                continue

            def holding(new, field=field, value=value, at=at):
                entry = new if at is None else [*value[:at], new, *value[at + 1 :]]
                return changed(node, **{field: entry})

            for before, after, new in mutations(child, lambda new: quote(holding(new))):
                # Of a compound statement, only the heading is quoted.
                yield before.partition("\n")[0], after.partition("\n")[0], holding(new)


def name_of(definition):
    return getattr(definition, "name", None) or ast.unparse(definition.targets[0])


def definitions(code):
    return [n for n in ast.parse(code).body if isinstance(n, ast.FunctionDef | ast.Assign)]


def mutated_parts(exercise):
    forms = {name: part.form for name, part in exercise.parts.items()}
    return [name for form in CHEAPEST_FIRST for name in forms if forms[name] == form]


def mutants_of(exercise):
    """A part answers for its own code. A helper's may be caught by any part that uses it."""
    parts = mutated_parts(exercise)
    uses = {p: [name_of(d) for d in definitions(exercise.solution_code([p]))] for p in parts}
    code, seen = exercise.solution_code(parts), Counter()
    for definition in definitions(code):
        name = name_of(definition)
        affected = [name] if name in parts else [part for part in parts if name in uses[part]]
        for before, after, mutated in mutations(definition):
            label = f"{name}: {before} => {after}"
            seen[label] += 1
            label += f" (no. {seen[label]})" * (seen[label] > 1)
            # The later definition is the one in force.
            yield Mutant(label, f"{code}\n\n{ast.unparse(mutated)}\n", affected)


def earns_full_points(sandbox, grader, code, name):
    part = grader.exercise.parts[name]
    with sandboxed(sandbox, grader, read_work("mutant", code.encode()), CLASSIC).live() as process:
        outcomes = grader.run(process, part, CLASSIC)
    return part.judge(Attempt(grader.key_of(name), outcomes)).credit == 1


def survives(sandbox, grader, mutant):
    return all(earns_full_points(sandbox, grader, mutant.code, part) for part in mutant.parts)
