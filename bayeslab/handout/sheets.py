"""One student's own .py or notebook, both made from the stub."""

import ast
import re
import textwrap
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

from bayeslab.keys import Key, PartInfo
from bayeslab.keys.variants import shaped_like
from bayeslab.markup import to_text
from bayeslab.pack import Exercise
from bayeslab.pack.stubs import StubCell, literal_nodes, slots_in
from bayeslab.resources import templates
from bayeslab.terminal import points
from bayeslab.work import Header

WIDTH = 100
LEARNER_KIT = "bayeslab-kit.zip"


def kit_name(assignment: str) -> str:
    """The zip that a notebook's set-up cell installs."""
    return f"{assignment}.zip" if assignment else LEARNER_KIT


def statement(item: object, key: Key, variant: int) -> str:
    """Everything that the student reads, as Markdown."""
    return "\n\n".join(
        cell.text if cell.kind == "markdown" else f"```python\n{cell.text}\n```"
        for cell in _cells(item, key, variant)
    )


def own_files(item: object, key: Key, variant: int) -> dict[str, bytes]:
    """What goes beside a student's starter, by relative path."""
    shared = getattr(item, "files", {})
    return {**shared, **getattr(key.variants[variant], "files", {})}


def render(
    item: object, key: Key, variant: int, format: str, student: str = "", assignment: str = ""
) -> bytes:
    header = Header(key.exercise, variant, student, assignment)
    cells = _cells(item, key, variant)
    if format == "py":
        pieces = [
            f"# %% [markdown]\n{_commented(to_text(text))}"
            if kind == "markdown"
            else f"# %%\n{text}"
            for kind, text in cells
        ]
        return "\n\n".join([header.line(), *pieces]).encode() + b"\n"
    import nbformat.v4 as v4

    def filled(name: str) -> StubCell:
        page = templates().get_template(f"handout/{name}.txt")
        return StubCell("code", page.render(header=header, kit=kit_name(assignment)).strip())

    notebook: Any = v4
    made = {"markdown": notebook.new_markdown_cell, "code": notebook.new_code_cell}
    cells = [cells[0], filled("setup_cell"), *cells[1:], filled("check_cell")]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    text: str = notebook.writes(
        notebook.new_notebook(
            cells=[made[kind](text, id=f"cell-{n}") for n, (kind, text) in enumerate(cells)],
            metadata={"kernelspec": kernel, "language_info": {"name": "python"}},
        )
    )
    return text.encode() + b"\n"


def _commented(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.strip().split("\n"))


def _cells(item: object, key: Key, variant: int) -> list[StubCell]:
    dealt = key.variants[variant]
    info = {part.id: part for part in key.outline}
    how = StubCell("markdown", grading_rules(item, key))
    if not isinstance(item, Exercise):
        cells = [StubCell("markdown", f"# Quiz: {key.title}"), how]
        for part in key.outline:
            question = f"## {part.title}\n\n{dealt.prompts[part.id]}"
            options = _lettered(dealt.options.get(part.id, []))
            cells.append(StubCell("markdown", "\n\n".join([question, *options])))
            cells.append(StubCell("code", f"{_rule(part)}\n{part.id} = ..."))
        return cells
    cells = [
        StubCell("code", _with_rules(text, info, dealt.options) if kind == "code" else text)
        if kind != "markdown"
        else StubCell(kind, text)
        for kind, text in statement_cells(item, key, variant)
    ]
    return [*cells, how]


def statement_cells(exercise: Exercise, key: Key, variant: int) -> list[StubCell]:
    """The stub's "markdown", "numbers" and "code" cells, with a student's own numbers put in."""
    numbers, cells = key.variants[variant].numbers, []
    for kind, text in exercise.stub.cells:
        if kind == "markdown":
            text = re.sub(r"\{\{ (\w+) \}\}", lambda m: _prose(numbers.get(m[1], m[0])), text)
        elif kind == "numbers":
            text = _with_numbers(text, numbers)
        if kind in ("markdown", "numbers", "code"):
            cells.append(StubCell(kind, text))
    return cells


def grading_rules(item: object, key: Key, in_browser: bool = False) -> str:
    """The closing section of a statement, as Markdown."""
    return (
        templates()
        .get_template("handout/rules.md")
        .render(
            forms={part.form for part in key.outline},
            has_formula=any(part.kind and not part.kind.personal for part in key.outline),
            is_quiz=not isinstance(item, Exercise),
            in_browser=in_browser,
        )
        .strip()
    )


def _prose(value: Any) -> str:
    return ", ".join(map(_prose, value)) if isinstance(value, list | tuple) else str(value)


def _lettered(options: list[str]) -> list[str]:
    return [f"({letter}) {text}" for letter, text in zip(ascii_lowercase, options, strict=False)]


def _with_rules(code: str, info: dict[str, PartInfo], options: dict[str, list[str]]) -> str:
    """Above each part: its rule, then any question that the stub asks, then its options."""
    lines = code.split("\n")
    for name, slot in reversed(slots_in(code).items()):
        top = slot.line
        while top and lines[top - 1].startswith("#"):
            top -= 1
        if name in options:
            lines[slot.line], _, question = lines[slot.line].partition("  # ")
            asked = [_comment(question[:1].upper() + question[1:])] if question else []
            listed = [_comment(to_text(text), "  ", 6) for text in _lettered(options[name])]
            lines[slot.line : slot.line] = asked + listed
        gap = [""] if top and lines[top - 1] else []
        lines[top:top] = [*gap, _rule(info[name])]
    return "\n".join(lines)


def part_rule(part: PartInfo) -> str:
    """It comes from the grader, so it is the rule that is applied."""
    if part.kind:
        return f"Give {part.kind.rule()}{', in quotes' * part.kind.quoted}."
    edges = f"Also tried on cases with {'; '.join(part.edges)}. " * bool(part.edges)
    return f"{edges}Time limit: {part.seconds:g}s."


def _rule(part: PartInfo) -> str:
    worth = f"{part.title} ({points(part.points)} point{'s' * (part.points != 1)}).".lstrip()
    return _comment(f"{worth} {part_rule(part)}")


def _comment(text: str, first: str = "", hang: int = 0) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=f"# {first}", subsequent_indent="# " + " " * hang
    )


def _replace(source: str, values: Mapping[ast.expr, str]) -> str:
    """Rewrite some expressions, and keep every comment around them."""
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    for node in sorted(values, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + values[node].encode() + after]
    return b"".join(lines).decode()


def _with_numbers(code: str, numbers: dict[str, Any]) -> str:
    written = {
        node: repr(shaped_like(ast.literal_eval(node), numbers[name]))
        for name, node, _ in literal_nodes(code)
    }
    return "# Your own numbers. Leave them as they are.\n" + _replace(code, written)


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
    return _replace(source, {node: repr(answers[name]) for name, node in places.items()}) + added
