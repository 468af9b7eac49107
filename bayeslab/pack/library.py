"""Packs on disk, and the library of those that a learner or a course uses."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from bayeslab.errors import PackError, UserError
from bayeslab.pack.exercises import Exercise
from bayeslab.pack.quizzes import Quiz
from bayeslab.resources import DATA

Item = Exercise | Quiz
MANIFEST = "pack.toml"


@dataclass(frozen=True)
class Pack:
    root: Path
    exercises: list[Exercise]
    quizzes: list[Quiz]
    assignments: dict[str, list[str]]

    @classmethod
    def open(cls, root: Path) -> "Pack":
        root = root.resolve()
        try:
            manifest = tomllib.loads((root / MANIFEST).read_text("utf-8-sig"))
        except FileNotFoundError:
            raise PackError(f"{root} is not a pack: it has no {MANIFEST}.") from None
        except ValueError as error:
            raise PackError(f"{root / MANIFEST}: {error}") from None
        order, assignments = manifest.get("order", []), manifest.get("assignments", {})
        if not isinstance(assignments, dict) or not all(
            isinstance(names, list) for names in [order, *assignments.values()]
        ):
            raise PackError(f"{root / MANIFEST}: order and each assignment are lists of names.")

        def names_in(folder: str) -> list[str]:
            found = sorted(path.stem for path in (root / folder).glob("[!_.]*.py"))
            return sorted(found, key=lambda name: (order + found).index(name))

        exercises = [Exercise(root, name) for name in names_in("exercises")]
        quizzes = [Quiz(root, topic) for topic in names_in("quizzes")]
        return cls(root, exercises, quizzes, assignments)


class Library:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self.roots = [pack.root for pack in packs]
        self.items: dict[str, Item] = {}
        self.assignments: dict[str, list[str]] = {}
        for pack in packs:
            self.assignments |= pack.assignments
            items: list[Item] = [*pack.exercises, *pack.quizzes]
            for item in items:
                if (first := self.items.setdefault(item.name, item)) is not item:
                    raise PackError(
                        f"{first.root} and {item.root} both have {item.name}. Rename one."
                    )
        self.exercises = {e.name: e for pack in packs for e in pack.exercises}
        self.quizzes = {quiz.topic: quiz for pack in packs for quiz in pack.quizzes}

    @classmethod
    def open(cls, extra: Sequence[Path] = (), builtin: bool = True) -> "Library":
        """The student edition has no built-in pack."""
        roots = [DATA] if builtin and (DATA / MANIFEST).is_file() else []
        return cls(
            [Pack.open(root) for root in dict.fromkeys(roots + [p.resolve() for p in extra])]
        )

    def item(self, name: str) -> Item:
        if name not in self.items:
            raise UserError(unknown_name(name, list(self.items)))
        return self.items[name]


def unknown_name(name: str, known: Sequence[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1)
    advice = f"Did you mean {close[0]}?" if close else "`bayeslab list` shows what there is."
    return f"There is nothing called {name!r}. {advice}"
