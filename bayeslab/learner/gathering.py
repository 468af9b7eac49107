"""The other files that a piece of work uses, and what it uses that a course would not have.

`check` and `submit` both choose files by the course's own rule, so all three see the same ones.
"""

import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path

from bayeslab.course.helper_files import MODULES, QUOTED, helpers_of
from bayeslab.handout.starters import kit_name
from bayeslab.learner.workspace import Topic
from bayeslab.resources import project

MOST_FILES = 5000
DEEPEST = 3  # folders
ALWAYS_THERE = {"numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "pandas", "IPython"}
ALWAYS_THERE |= {"bayeslab", "google"}  # the set-up cell imports these
IMPORTED = re.compile(r"^[ \t]*(?:from (\w+)[\w.]* import |import ([\w., ]+))", re.MULTILINE)
ELSEWHERE = re.compile(r"(/|~|\.\.[/\\]|[A-Za-z]:[/\\])")


class Folder(Mapping[str, bytes]):
    """The files under a folder by their relative paths, each read only when it is wanted."""

    def __init__(self, root: Path, leaving_out: Collection[str]) -> None:
        self._root, self._read = root, dict[str, bytes]()
        found = islice(_walk(root), MOST_FILES)
        self._names = dict.fromkeys(name for name in found if name not in leaving_out)

    def __getitem__(self, name: str) -> bytes:
        if name not in self._read:
            self._read[name] = (self._root / name).read_bytes()
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _walk(root: Path) -> Iterator[str]:
    """Nearest first, and never into hidden folders or Python environments."""
    folders = [""]
    for folder in folders:
        if folder.count("/") > DEEPEST or not os.access(root / folder, os.R_OK):
            continue
        entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
        if folder and {"pyvenv.cfg", "conda-meta"} & {entry.name for entry in entries}:
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            if entry.is_dir():
                folders.append(f"{folder}{entry.name}/")
            elif entry.is_file():
                yield folder + entry.name


class Gathered:
    """What one piece of work in `folder` uses, beyond the files that were handed out."""

    def __init__(
        self, folder: Path, file_name: str, code: str, topic: Topic, handed_out: Mapping[str, bytes]
    ) -> None:
        self._folder, self._topic, self._handed_out = folder, topic, handed_out
        # A notebook's set-up cell names its kit and its exercise, and reads neither.
        not_helpers = {kit_name(topic.assignment), *(topic.name + suffix for suffix in MODULES)}
        nearby = Folder(folder, {*handed_out, *not_helpers})
        sources = helpers_of(file_name, code, nearby)
        self.by_own_name = {name: nearby[name] for name in sources.values()}
        self.helpers = {path: nearby[name] for path, name in sources.items()}
        scripts = (data for path, data in self.helpers.items() if path.endswith(".py"))
        self._code = "\n".join([code, *(data.decode(errors="replace") for data in scripts)])
        self._nearby = nearby

    def notes(self) -> list[str]:
        """Where grading would differ from a run on this computer."""
        return [*self._changed_files(), *self._files_left_out(), *self._libraries()]

    def _changed_files(self) -> Iterator[str]:
        for name, data in self._handed_out.items():
            path = self._folder / name
            if path.is_file() and _lines(path.read_bytes()) != _lines(data):
                yield f"Your {name} is not the one that was handed out. Grading uses the original."

    def _files_left_out(self) -> Iterator[str]:
        given = {*self.helpers, *self._handed_out, kit_name(self._topic.assignment)}
        for text in dict.fromkeys(QUOTED.findall(self._code)):
            if text in given or not os.path.isfile(self._folder / os.path.expanduser(text)):  # noqa: PTH111, PTH113
                continue
            if ELSEWHERE.match(text):
                yield (
                    f"Grading can't read {text}. Keep that file beside your work, or in a folder"
                    " beside it, and name it by its path from there."
                )
            elif text in self._nearby:
                yield f"{text} is too large to hand in, so grading won't have it."

    def _libraries(self) -> Iterator[str]:
        if not self._topic.assignment:
            return
        imported = {
            name.split()[0].partition(".")[0]
            for package, names in IMPORTED.findall(self._code)
            for name in (package or names).split(",")
            if name.strip()
        }
        # With sys.path, a module or a package at any depth can be imported by its own name.
        paths = (*self.helpers, *self._handed_out)
        own = {step.partition(".")[0] for path in paths for step in path.split("/")}
        others = imported - own - ALWAYS_THERE - sys.stdlib_module_names
        if others and (lacking := sorted(others - _installed_with(self._topic))):
            yield (
                f"Your course may not have {', '.join(lacking)}, since the exercise doesn't list"
                " it. If an answer needs it, your grade waits until your instructor installs it."
            )


def _installed_with(topic: Topic) -> set[str]:
    declared = topic.exercise.requires if topic.exercise else []
    return set(_modules(tuple(project()["dependencies"] + declared)))


@cache
def _modules(requirements: tuple[str, ...]) -> list[str]:
    from bayeslab.pack.requirements import module_of

    return [module_of(requirement) for requirement in requirements]


def _lines(data: bytes) -> bytes:
    """Git on Windows changes line ends, and nothing else."""
    return data.replace(b"\r\n", b"\n")
