"""An exercise's cells as a document: tasks and docstrings become prose, and code stays code."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from bayeslab.pack.stubs import StubCell, uncomment

_INSIDE = r"[^()]"
for _ in range(4):  # brackets within brackets, as deep as examples go
    _INSIDE = rf"(?:[^()]|\({_INSIDE}*\))"
# In a docstring: `quoted` code, a call, an element or a name with an underscore.
CODE_IN_WORDS = re.compile(
    rf"`+(?P<quoted>[^`]+)`+|\b[a-z][\w.]+\({_INSIDE}*\)"
    r"|\b[a-z][\w.]*\[[^\]\s]*\]|\b[a-z]\w*_\w+"
)
LISTED = re.compile(r"(>>>|[-*] |\d+\. |\w+ ?: |-{3,}|\s)")


class Block(NamedTuple):
    kind: Literal["markdown", "code", "task"]
    text: str  # for a task, the code to start from
    part: str = ""
    words: str = ""  # a task's comments and docstring


def blocks_of(cells: Sequence[StubCell], parts: Collection[str]) -> list[Block]:
    """Each part gets one task, even if no code cell holds a place for it."""
    blocks: list[Block] = []
    for cell in cells:
        if cell.kind == "code":
            blocks += _split(cell.text, parts)
        else:
            blocks.append(Block("code" if cell.kind == "numbers" else "markdown", cell.text))
    placed = {block.part for block in blocks}
    return blocks + [Block("task", "", part) for part in parts if part not in placed]


def _split(code: str, parts: Collection[str]) -> Iterator[Block]:
    lines, done = code.split("\n"), 0
    for node in ast.parse(code).body:
        if (name := _name_of(node)) not in parts:
            continue
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        top = first
        while top > done and lines[top - 1].startswith("#"):
            top -= 1
        yield from _given(lines[done:top])
        done = node.end_lineno or node.lineno
        starter, words = _without_words(node, lines, first, done)
        above = uncomment("\n".join(lines[top:first]))
        yield Block("task", starter, name, "\n\n".join(filter(None, [above, words])))
    yield from _given(lines[done:])


def _given(lines: list[str]) -> Iterator[Block]:
    if text := "\n".join(lines).strip("\n"):
        yield Block("code", text)


def _name_of(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign([ast.Name(name)]):
            return name
    return ""


def _without_words(node: ast.stmt, lines: list[str], first: int, end: int) -> tuple[str, str]:
    """The statement's code, and the docstring or closing comment that was taken out of it."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        docstring = ast.get_docstring(node) or ""
        idle = node.body[:1] if docstring else []
        if len(node.body) == len(idle) + 1 and isinstance(node.body[-1], ast.Raise):
            idle = node.body
        gone = {n for each in idle for n in range(each.lineno - 1, each.end_lineno or 0)}
        kept = (lines[n] for n in range(first, end) if n not in gone or n == node.lineno - 1)
        return "\n".join(kept).rstrip(), docstring
    last = lines[end - 1].encode()  # ast counts columns in bytes
    code, comment = last[: node.end_col_offset].decode(), last[node.end_col_offset :].decode()
    task = comment.strip().removeprefix("#").strip()
    stop = "" if not task or task[-1] in ".?!" else "."
    starts_with_a_word = not CODE_IN_WORDS.match(task) and re.match(r"[a-z]{2,}\b|a ", task)
    task = task[:1].upper() + task[1:] if starts_with_a_word else task
    return "\n".join([*lines[first : end - 1], code]), task + stop


def docstring_html(text: str) -> Markup:
    """A docstring is not Markdown: its asterisks multiply, and its brackets hold lists."""
    html = Markup()
    for paragraph in filter(str.strip, re.split(r"\n\s*\n", text)):
        lines = paragraph.split("\n")
        if lines[0].startswith((">>>", " ")):
            html += Markup("<pre>{}</pre>").format(textwrap.dedent(paragraph))
        elif any(map(LISTED.match, lines[1:])):
            html += Markup('<p class="text">{}</p>').format(_with_code(paragraph))
        else:
            html += Markup("<p>{}</p>").format(_with_code(" ".join(lines)))
    return html


def _with_code(words: str) -> Markup:
    html, done = Markup(), 0
    for found in CODE_IN_WORDS.finditer(words):
        html += words[done : found.start()]
        html += Markup("<code>{}</code>").format(found["quoted"] or found[0])
        done = found.end()
    return html + words[done:]
