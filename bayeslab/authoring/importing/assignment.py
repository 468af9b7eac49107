"""An assignment as another tool's source notebook describes it."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bayeslab.errors import UserError

MAGIC = re.compile(r"^([ \t]*)(?:%%time\w*|%time +|[%!].*)", re.MULTILINE)


class NotebookCell(NamedTuple):
    kind: str
    text: str
    raw: dict[str, Any]


@dataclass
class SourceBlock:
    """One cell: what the student is given, and what the instructor wrote."""

    kind: str  # "markdown", "code", or "written" with the part's name as its text
    given: str
    solution: str = ""


@dataclass
class SourceTest:
    code: str
    points: float
    hidden: bool
    label: str  # for the list of what was left out
    shown: str | None = None  # what its last expression gave
    printed: str = ""


@dataclass
class SourceQuestion:
    name: str
    blocks: list[SourceBlock] = field(default_factory=list)
    tests: list[SourceTest] = field(default_factory=list)


class WrittenQuestion(NamedTuple):
    points: float
    model_answer: str


@dataclass
class SourceAssignment:
    blocks: list[SourceBlock] = field(default_factory=list)
    questions: list[SourceQuestion] = field(default_factory=list)
    written: dict[str, WrittenQuestion] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def hide_marked_regions(self) -> None:
        """Wherever they stand, even in a cell of the wrong kind."""
        for block in self.blocks:
            for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
                if re.search(f"BEGIN {region}", block.given, re.IGNORECASE):
                    if block.kind == "code":  # the solution would have names that students lack
                        raise UserError(
                            f"A code cell has BEGIN {region}, but is not marked as that kind of"
                            " cell. Mark it, or take the region out, and convert again."
                        )
                    block.given = without_regions(
                        block.given, f"BEGIN {region}", f"END {region}", None
                    )
                    block.given = re.split(f"(?i).*BEGIN {region}", block.given)[0]  # never ended
                    self.left_out.append(f"A {region.lower()} region in a cell of another kind.")

    def add_written(self, name: str, points: float, model_answer: str) -> SourceBlock:
        part = re.sub(r"\W+", "_", name).strip("_").lower() + "_answer"
        part = f"q{part}" if part[0].isdigit() else part
        points += self.written[part].points if part in self.written else 0
        self.written[part] = WrittenQuestion(points, model_answer.strip() or "None was given.")
        return SourceBlock("written", part)


def without_magics(code: str) -> str:
    """Only where they stop it from being Python: a line may also start with an operator."""
    try:
        ast.parse(code)
    except SyntaxError:
        return MAGIC.sub(lambda m: m[1] + "pass" * bool(m[1] and m[0].strip() != "%time"), code)
    return code


def fenced(code: str) -> str:
    return f"```python\n{code.strip()}\n```"


def without_regions(text: str, begin: str, end: str, replacement: str | None) -> str:
    """Each region from a line matching `begin` to one matching `end` becomes one line, or none."""
    region = rf"^([ \t]*)[^\n]*{begin}[^\n]*\n(?:.*?\n)??[^\n]*{end}[^\n]*(\n|\Z)"
    return re.sub(
        region,
        lambda found: "" if replacement is None else found[1] + replacement + found[2],
        text,
        flags=re.MULTILINE | re.DOTALL | re.IGNORECASE,
    )


def without_lines(text: str, pattern: str) -> str:
    return re.sub(rf"^.*(?:{pattern}).*\n?", "", text, flags=re.MULTILINE | re.IGNORECASE)
