"""What a statement or a function may read, bind and change."""

import ast
import builtins
from typing import Protocol

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
BUILTINS = frozenset(dir(builtins)) | {"display", "get_ipython"}

# State that has no name in the file is given one here, which no variable can have.
FILES, SETTINGS, ANY_NAME = "<files>", "<settings>", "<any name>"
RANDOM, FIGURE, WHAT_RAISES = "<random>", "<figure>", "<what raises>"
# Among the sources of a value, these say that every use of it changes it.
STATEFUL, SEEDED = "<stateful>", "<seeded>"
ALTERING = "<altering>"  # and this, that every use changes the other sources, as `x.append` does
PASSED = "<passed>"  # whatever the calling statement gives to a function


class Effects:
    """A value's *sources* are the names whose objects it may be, be a part of, or hold."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.calls: set[str] = set()  # names that are called, or whose methods are
        self.binds: set[str] = set()
        self.surely_binds: set[str] = set()
        self.changes: set[str] = set()  # the named object itself
        self.changes_within: set[str] = set()  # or anything that it holds
        self.risks: set[str] = set()  # the same, but no function or library is changed this way
        self.augments: set[str] = set()  # the object itself, by an operator such as +=
        self.shares: dict[str, set[str]] = {}  # the sources of what each name is bound to
        self.holds: dict[str, set[str]] = {}  # and of what is put inside it
        self.imports: dict[str, str] = {}  # where each imported name comes from
        self.functions: list[FunctionNode] = []  # made here, to be called now or later
        self.declared: set[str] = set()  # global or nonlocal
        self.returns: set[str] = set()
        self.builds = False  # whether it may make something that can be changed
        # Of a function only:
        self.remembers = False  # it changes a default value, which the next call sees
        self.parameters: list[str] = []
        self.changed_parameters: set[str] = set()
        self.returned_parameters: set[str] = set()
        self.held_in_parameters: dict[str, set[str]] = {}


class Surroundings(Protocol):
    def library_of(self, name: str) -> str | None:
        """The dotted path that a name was imported from, or "builtins"."""

    def function_called(self, name: str) -> Effects | None:
        """If the name is bound to one plain function of the file's."""
