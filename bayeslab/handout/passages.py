"""What one student reads: the stub with their own numbers, each part's rule, and the grading."""

import ast
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from bayeslab.handout.editing import with_values
from bayeslab.keys import Key
from bayeslab.keys.parts import parts_in
from bayeslab.markup import to_text
from bayeslab.pack import Exercise
from bayeslab.pack.stubs import StubCell, literal_nodes, shaped_like, slots_in, uncomment
from bayeslab.parts.base import Part
from bayeslab.resources import templates
from bayeslab.sandbox import limits
from bayeslab.terminal import points
from bayeslab.work.written import answer_cell, closing_cell, resumed

WIDTH = 100
ONE_GUESS = (
    "A multiple-choice or true-or-false question allows one guess, unless your instructor allows"
    " retries. What counts is the last answer that you hand in before you can see its verdict."
)


class Passage(NamedTuple):
    is_code: bool
    text: str
    part: str = ""  # whose code ends it
    continues: bool = False  # it is the rest of the stub's cell before it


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


def grading_rules(item: object, key: Key, in_browser: bool = False, notebook: bool = False) -> str:
    """The closing section of a statement, as Markdown."""
    parts = parts_in(item, key, next(iter(key.variants))).values()
    kinds = [part.kind for part in parts if part.kind]
    exercise = item if isinstance(item, Exercise) else None
    page = templates().get_template("handout/rules.md")
    return page.render(
        exercise=exercise,
        in_browser=in_browser,
        notebook=notebook,
        guidance=dict.fromkeys(sentence for part in parts for sentence in part.guidance()),
        has_notation=any(kind.widget() == "text" for kind in kinds),
        one_guess=ONE_GUESS * (_in_course(key) and any(kind.guessable for kind in kinds)),
        limits=_limits(exercise) if exercise else "",
    ).strip()


def passages(item: object, key: Key, variant: int, notebook: bool = False) -> list[Passage]:
    dealt, parts = key.variants[variant], parts_in(item, key, variant)
    rules = Passage(False, grading_rules(item, key, notebook=notebook))
    if not isinstance(item, Exercise):
        found = [Passage(False, f"# Quiz: {key.title}"), rules]
        for name, part in parts.items():
            question = [f"## {part.title}", dealt.prompts[name]]
            found.append(Passage(False, "\n\n".join(question + _lettered(part, dealt.options))))
            found.append(Passage(True, f"{_comment(_heading(part, key))}\n{name} = ..."))
        return found
    found = []
    for kind, text in statement_cells(item, key, variant):
        if kind == "code":
            found += _by_part(text, parts, key, variant)
        else:
            found.append(Passage(kind != "markdown", text))
    found.append(rules)
    return found[:1] + [
        passage if passage.is_code else passage._replace(text=resumed(above.text, passage.text))
        for above, passage in pairwise(found)
    ]


def _by_part(code: str, parts: dict[str, Part], key: Key, variant: int) -> Iterator[Passage]:
    """Above each part: its rule, then any question that the stub asks, then its options."""
    lines, done = code.split("\n"), 0
    ends = [node.end_lineno or node.lineno for node in ast.parse(code).body]
    for name, slot in sorted(slots_in(code).items(), key=lambda pair: pair[1].line):
        if not (part := parts.get(name)):
            continue
        top, end = slot.line, next(end for end in ends if end > slot.line)
        while top > done and lines[top - 1].startswith("#"):
            top -= 1
        before, comments, own = lines[done:top], lines[top : slot.line], lines[slot.line : end]
        bare, _, question = own[0].partition("  # ")
        question = question[:1].upper() + question[1:]
        if part.kind and part.kind.marked_by_hand:
            if any(before):
                yield Passage(True, "\n".join(before), continues=bool(done))
            asked = [f"**{_worth(part)}** `{name}`", uncomment("\n".join(comments)), question]
            texts = ["\n\n".join(filter(None, asked)), answer_cell(name), closing_cell(name)]
            yield from (Passage(False, text) for text in texts)
        else:
            if options := _lettered(part, key.variants[variant].options):
                listed = [_comment(to_text(option), "  ", 6) for option in options]
                own = [*[_comment(question)] * bool(question), *listed, bare, *own[1:]]
            gap = [""] if top and lines[top - 1] else []
            text = "\n".join([*before, *gap, _comment(_heading(part, key)), *comments, *own])
            yield Passage(True, text, name, bool(done))
        done = end
    if any(lines[done:]):
        yield Passage(True, "\n".join(lines[done:]), continues=bool(done))


def _limits(exercise: Exercise) -> str:
    seconds = f"{exercise.seconds or limits.LOAD_SECONDS:g} s in all"
    seconds += f", and {limits.STATEMENT_SECONDS:g} s for one statement" * (not exercise.seconds)
    memory = exercise.memory_mb or limits.MEMORY_BYTES // 2**20
    return (
        f"Code outside functions may run for {seconds}. Scratch code that no answer depends on"
        f" is not run. Your code may use {memory} MB of memory."
    )


def _in_course(key: Key) -> bool:
    return not key.answers


def _rule(part: Part, key: Key) -> str:
    guessable = _in_course(key) and part.kind and part.kind.guessable
    return part.rule() + " You have one guess." * bool(guessable)


def _worth(part: Part) -> str:
    return f"{part.title} ({points(part.points)} point{'s' * (part.points != 1)}).".lstrip()


def _heading(part: Part, key: Key) -> str:
    return f"{_worth(part)} {_rule(part, key)}".rstrip()


def _lettered(part: Part, options: dict[str, list[str]]) -> list[str]:
    choices = part.kind.choices(options[part.id]) if part.kind and options.get(part.id) else []
    return [f"({letter}) {text}" for letter, text in choices]


def _prose(value: Any) -> str:
    return ", ".join(map(_prose, value)) if isinstance(value, list | tuple) else str(value)


def _comment(text: str, first: str = "", hang: int = 0) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=f"# {first}", subsequent_indent="# " + " " * hang
    )


def _with_numbers(code: str, numbers: dict[str, Any]) -> str:
    written = {
        node: repr(shaped_like(ast.literal_eval(node), numbers[name]))
        for name, node, _ in literal_nodes(code)
    }
    return "# Your own numbers. Leave them as they are.\n" + with_values(code, written)
