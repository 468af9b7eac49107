"""Writes the stub of an imported assignment, with a place for each of its parts."""

import ast
import re
from collections.abc import Collection, Mapping

from bayeslab.authoring.importing.assignment import SourceBlock, without_lines

OTHER_TOOL = r"\b(import|from) (otter|nbgrader)\b|\botter\.Notebook|\bgrader\.(check|export)"
UNWRITTEN = "raise NotImplementedError"


def statements_of(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:
        return []


def bound_by(node: ast.stmt) -> list[str]:
    """The names that a statement of the notebook sets or fills in."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    loops = (inner for inner in ast.walk(node) if isinstance(inner, ast.For | ast.comprehension))
    counters = {name for loop in loops for name in ast.walk(loop.target)}
    names = []
    for inner in ast.walk(node):
        if isinstance(getattr(inner, "ctx", None), ast.Store) and inner not in counters:
            names += [name.id for name in ast.walk(inner) if isinstance(name, ast.Name)][:1]
    return list(dict.fromkeys(names))


def blanks_in(block: SourceBlock) -> dict[str, ast.stmt]:
    """What the student must write in a cell, with the statement that does it."""
    given = {ast.dump(node) for node in statements_of(block.given)}
    written = (node for node in statements_of(block.solution) if ast.dump(node) not in given)
    return {name: node for node in written for name in bound_by(node)}


def stub_text(
    title: str,
    blocks: list[SourceBlock],
    parts: Collection[str],
    tested: Collection[str],
    requires: list[str],
) -> str:
    """`tested` has every name that a test asks for, whether or not it is a part."""
    cells = [f"# %% about\nrequires = {requires!r}"] * bool(requires)
    if not any(b.kind == "markdown" and "\n# " in f"\n{b.given}" for b in blocks):
        blocks = [SourceBlock("markdown", f"# {title}"), *blocks]
    given: set[str] = set()  # the names that earlier cells set
    for block in blocks:
        if block.kind == "written":
            cells.append(f"# %%\n{block.given} = ...")
        elif block.kind == "code":
            blanks = {n: node for n, node in blanks_in(block).items() if n in parts or n in tested}
            code = _with_slots(block.given, blanks, parts, given).strip("\n")
            given.update(name for node in statements_of(block.solution) for name in bound_by(node))
            cells += [f"# %%\n{code}"] * bool(code)
        elif block.given.strip():
            cells.append(f"# %% [markdown]\n{_commented(block.given)}")
    return "\n\n".join(cells) + "\n"


def _commented(text: str) -> str:
    lines = (f"# {' ' * line.startswith('%%')}{line}" for line in text.strip().split("\n"))
    return "\n".join(line.rstrip() for line in lines)


def _with_slots(
    code: str, blanks: Mapping[str, ast.stmt], parts: Collection[str], given: Collection[str]
) -> str:
    code = without_lines(code, OTHER_TOOL)
    if code.strip() and not statements_of(code):
        code = _commented(code)  # a prompt that isn't Python yet
    lines = code.replace("# %%", "#  %%").split("\n")
    lacking = {name: node for name, node in blanks.items() if name in parts}
    # A slot would make a part of a name, so one that only shares a part's tests gets a comment.
    others = [name for name in blanks if name not in parts and not re.search(rf"\b{name}\b", code)]
    gap = None  # where the student's own statements go

    def slot(name: str) -> str:
        if not (node := lacking.pop(name, None)):
            return _reminder(name, blanks.get(name))
        if name in given and not isinstance(node, ast.FunctionDef | ast.ClassDef):
            return f"{name} = {name}  # change it here"
        return _empty(node, name)

    for node in reversed(statements_of(code)):
        match node:
            case ast.Expr(ast.Constant(value)) if value is ...:
                lines[node.lineno - 1] = gap = "# Your code goes here."
            case ast.Assign([ast.Name() | ast.Tuple()], ast.Constant(value)) if value is ...:
                lines[node.lineno - 1] = "\n".join(map(slot, bound_by(node)))
            case ast.FunctionDef(name=name) if lacking.pop(name, None):
                _leave_unwritten(node, lines)
            case ast.ClassDef(name=name) if lacking.pop(name, None):
                methods = [m for m in node.body if isinstance(m, ast.FunctionDef) and _has_blank(m)]
                for method in reversed(methods):
                    _leave_unwritten(method, lines)
                if not methods:
                    lines[node.lineno - 1 : node.end_lineno] = [_empty(node)]
    at = lines.index(gap) + 1 if gap else len(lines)
    return "\n".join([*lines[:at], *map(slot, [*others, *lacking]), *lines[at:]])


def _reminder(name: str, node: ast.stmt | None) -> str:
    if isinstance(node, ast.FunctionDef):
        return f"# Define {name}({ast.unparse(node.args)}) here."
    return f"# Set {name} here."


def _has_blank(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Constant) and n.value is ... for n in ast.walk(node))


def _leave_unwritten(function: ast.FunctionDef, lines: list[str]) -> None:
    last = function.body[-1]
    if last.lineno == function.lineno:
        lines[function.lineno - 1 : function.end_lineno] = [_empty(function)]
        return
    is_blank = ast.unparse(last) in ("...", "return ...", "pass", UNWRITTEN, f"{UNWRITTEN}()")
    end = last.end_lineno or last.lineno
    lines[last.lineno - 1 if is_blank else end : end] = [" " * last.col_offset + UNWRITTEN]


def _empty(node: ast.stmt, name: str = "") -> str:
    if isinstance(node, ast.FunctionDef):
        return f"\n\ndef {node.name}({ast.unparse(node.args)}):\n    {UNWRITTEN}\n"
    if isinstance(node, ast.ClassDef):
        return f"\n\nclass {node.name}:\n    def __init__(self, *given):\n        {UNWRITTEN}\n"
    return f"{name} = ..."
