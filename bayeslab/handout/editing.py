"""Rewriting values in Python source, with every comment around them kept."""

import ast
from collections.abc import Mapping


def with_values(source: str, values: Mapping[ast.expr, str]) -> str:
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    for node in sorted(values, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + values[node].encode() + after]
    return b"".join(lines).decode()


def fill_answers(source: str, answers: Mapping[str, str]) -> str:
    """Write typed answers into a sheet, as text, so that none of them can become code."""
    places = {}
    for node in ast.parse(source).body:
        match node:
            case ast.Assign([ast.Name(id=name)], value) if name in answers:
                places[name] = value
    added = "".join(
        f"\n{name} = {text!r}\n" for name, text in answers.items() if name not in places
    )
    return with_values(source, {node: repr(answers[name]) for name, node in places.items()}) + added
