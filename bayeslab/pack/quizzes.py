"""One topic's question templates. In an assignment, a quiz is graded like an exercise."""

import ast
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab.errors import PackError
from bayeslab.pack.modules import blamed_on, digest, run_module

if TYPE_CHECKING:
    from bayeslab.answers import Posed, Question

Template = Callable[[random.Random], "Question"]
PREFIX = "quiz_"
REDRAWS = 100
CLASS_MARK = "|"  # in a seed, after what a whole class shares


def question(template: Template) -> Template:
    """Mark a function as a question template."""
    return template


@dataclass(frozen=True)
class Quiz:
    root: Path
    topic: str
    _countable: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return PREFIX + self.topic

    @property
    def path(self) -> Path:
        return self.root / "quizzes" / f"{self.topic}.py"

    @cached_property
    def version(self) -> str:
        return digest(self.path)

    @cached_property
    def _tree(self) -> ast.Module:
        with blamed_on(self.root, f"{self.path} can't be read"):
            return ast.parse(self.path.read_bytes())

    @property
    def title(self) -> str:
        return (ast.get_docstring(self._tree) or self.topic).partition("\n")[0].rstrip(".")

    @cached_property
    def part_ids(self) -> list[str]:
        """Read without running the file, so that listing quizzes stays quick."""
        return [
            node.name
            for node in self._tree.body
            if isinstance(node, ast.FunctionDef)
            and any(ast.unparse(mark).endswith("question") for mark in node.decorator_list)
        ]

    @property
    def function_ids(self) -> list[str]:
        return []

    @property
    def signatures(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def _templates(self) -> dict[str, Template]:
        return run_module(self.path)

    def seed_in_class(self, shared: str, own: str) -> str:
        """For one of many draws that students can lay side by side."""
        return f"{shared}{CLASS_MARK}{own}"

    def draw(self, question_id: str, seed: str) -> "Posed":
        """The same seed always gives the same question, with its options in the same order.

        Where comparing draws would show the answer, a class shares one, each in their own order.
        """
        shared = seed.rpartition(CLASS_MARK)[0]
        wording = shared if shared and self._is_countable(question_id) else seed
        return self._draw(question_id, wording, seed)

    def _is_countable(self, question_id: str) -> bool:
        from bayeslab.answers.wordings import SAMPLE_SIZE, is_countable

        if question_id not in self._countable:
            seeds = (f"sample {number}" for number in range(SAMPLE_SIZE))
            sample = (self._draw(question_id, seed, seed) for seed in seeds)
            self._countable[question_id] = is_countable(sample)
        return self._countable[question_id]

    def _draw(self, question_id: str, wording: str, order: str) -> "Posed":
        from bayeslab.answers.typed import Posed, confusion, deal_options, expect

        for attempt in range(REDRAWS):
            stream = f"{question_id}/{attempt}"
            with blamed_on(self.root, f"The question {question_id} can't be drawn"):
                prompt, kind, answer, explanation = self._templates[question_id](
                    random.Random(f"{wording}/{stream}")
                )
                options = deal_options(kind, answer, f"{order}/{stream}/options")
                expected = expect(kind, answer, options)
                problem = confusion(kind, expected, options)
            if not problem:
                return Posed(prompt, kind, options, expected, explanation)
        raise PackError(f"In {REDRAWS} draws of the question {question_id}, {problem}.")
