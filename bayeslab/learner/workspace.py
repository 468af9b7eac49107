"""The folder that a learner works in. Its state is in `.bayeslab` inside it."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslab.errors import UserError
from bayeslab.files import digest_of, write_atomically
from bayeslab.pack import Exercise, Library
from bayeslab.pack.library import unknown_name

if TYPE_CHECKING:
    from bayeslab.keys import Key
    from bayeslab.results import ExerciseResult

STATE = ".bayeslab"
FORMAT = 1
SUFFIXES = (".py", ".ipynb")


@dataclass
class Progress:
    format: int = FORMAT
    packs: list[str] = field(default_factory=list)
    draw: str = "first"  # names the practice cases in use
    # For each fetched item: its variant, and the student and assignment if a course set it.
    fetched: dict[str, dict[str, Any]] = field(default_factory=dict)
    untouched: list[str] = field(default_factory=list)  # digests of files as they were fetched
    # For each checked item: each part's status, with the score and its maximum.
    checked: dict[str, dict[str, Any]] = field(default_factory=dict)
    latest: str = ""
    hints: dict[str, int] = field(default_factory=dict)  # how many were given, for each part
    revealed: list[str] = field(default_factory=list)


class Topic(NamedTuple):
    """Something that can be worked on here: from a pack, or from a course's handout."""

    name: str
    title: str
    part_ids: list[str]
    function_ids: list[str]
    exercise: Exercise | None
    assignment: str = ""

    @property
    def signatures(self) -> dict[str, list[str]]:
        slots = self.exercise.stub.slots if self.exercise else {}
        return {name: slots[name].parameters or [] for name in self.function_ids}


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.state = self.root / STATE

    @classmethod
    def find(cls, start: Path | None = None) -> "Workspace":
        """The nearest one at or above `start`, or else the current folder's."""
        here = (start or Path.cwd()).resolve()
        root = next((folder for folder in (here, *here.parents) if (folder / STATE).is_dir()), None)
        return cls(root or here) if root or start is None else cls.find()

    @cached_property
    def progress(self) -> Progress:
        path = self.state / "progress.json"
        if not path.exists():
            return Progress()
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise UserError(f"{path} was written by a newer bayeslab. Upgrade to open it.")
            return Progress(**stored)
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{path} is damaged ({error}). Delete it and fetch again; your work is not in it."
            ) from None

    def save(self) -> None:
        write_atomically(self.state / "progress.json", json.dumps(asdict(self.progress)).encode())

    @cached_property
    def library(self) -> Library:
        return Library.open([Path(pack) for pack in self.progress.packs])

    def handout_folder(self, assignment: str) -> Path:
        return self.state / "handouts" / assignment

    def names(self) -> list[str]:
        """What a course set comes first."""
        set_here = [name for name, how in self.progress.fetched.items() if how.get("assignment")]
        return list(dict.fromkeys([*set_here, *self.library.exercises]))

    def exercise(self, name: str) -> Exercise | None:
        """The handout's copy, if a course set it. None for a quiz."""
        if assignment := self.progress.fetched.get(name, {}).get("assignment"):
            exercise = Exercise(self.handout_folder(assignment), name)
            return exercise if exercise.stub_path.exists() else None
        if name not in self.library.exercises:
            raise UserError(unknown_name(name, self.names()))
        return self.library.exercises[name]

    def topic(self, name: str) -> Topic:
        assignment = self.progress.fetched.get(name, {}).get("assignment", "")
        if found := self.exercise(name):
            return Topic(name, found.title, found.part_ids, found.function_ids, found, assignment)
        key = self._handed_out(assignment, name)
        return Topic(name, key.title, [info.id for info in key.outline], [], None, assignment)

    def _handed_out(self, assignment: str, name: str) -> "Key":
        from bayeslab.keys.model import decode_key

        return decode_key((self.handout_folder(assignment) / "keys" / f"{name}.key").read_bytes())

    def topic_of(self, name: str) -> tuple[Topic, str | None]:
        """The topic that an exercise's, file's or part's name means, and the part if it is one."""
        name = Path(name).stem if name.endswith(SUFFIXES) else name
        if name in self.names():
            return self.topic(name), None
        owners = {p: t for t in map(self.topic, reversed(self.names())) for p in t.part_ids}
        if name not in owners:
            raise UserError(unknown_name(name, [*self.names(), *owners]))
        return owners[name], name

    def current(self) -> Topic:
        """What the learner last checked, or else first fetched."""
        if not (name := self.progress.latest or next(iter(self.progress.fetched), "")):
            raise UserError("Nothing has been fetched here. Start with `bayeslab fetch`.")
        return self.topic(name)

    def variant(self, name: str) -> int:
        variant: int = self.progress.fetched.get(name, {}).get("variant", 0)
        return variant

    def key(self, topic: Topic, variant: int) -> "Key":
        from bayeslab.keys import Keyring

        if topic.assignment:
            return self._handed_out(topic.assignment, topic.name)
        keyring = Keyring.for_learner(self.library, self.state / "keys", variant)
        return keyring.key(topic.name, self.progress.draw, answers=True)

    def practice_key(self, name: str) -> "Key":
        return self.key(self.topic(name), self.variant(name))

    def draw_new_cases(self) -> None:
        self.progress.draw = secrets.token_hex(8)
        self.save()

    def candidates(self) -> dict[str, list[Path]]:
        """The files here for each fetched item. An untouched one counts only if it is alone."""
        from bayeslab.work import read_work

        worked: dict[str, list[Path]] = {name: [] for name in self.progress.fetched}
        untouched: dict[str, list[Path]] = {}
        for path in sorted(self.root.iterdir()):
            if path.suffix.lower() not in SUFFIXES or path.name[0] == "." or not path.is_file():
                continue
            data = path.read_bytes()
            try:
                held = list(read_work(path.name, data).headers) or [path.stem]
            except UserError:
                held = [path.stem]  # checking it will say what is wrong
            for name in set(held) & set(worked):
                pile = untouched if digest_of(data) in self.progress.untouched else worked
                pile.setdefault(name, []).append(path)
        found = {name: paths or untouched.get(name, [])[:1] for name, paths in worked.items()}
        return {name: paths for name, paths in found.items() if paths}

    def files(self) -> dict[str, Path]:
        return {name: paths[0] for name, paths in self.candidates().items()}

    def record(self, result: "ExerciseResult") -> None:
        self.progress.checked[result.exercise] = {
            "parts": {part.id: part.status for part in result.parts},
            "score": result.score,
            "max_score": result.max_score,
        }
        if any(part.status != "not_attempted" for part in result.parts) and (
            not result.faultless or not self.progress.latest
        ):
            self.progress.latest = result.exercise
        self.save()

    def statuses(self, name: str) -> dict[str, str]:
        statuses: dict[str, str] = self.progress.checked.get(name, {}).get("parts", {})
        return statuses

    def next_part(self, topic: Topic) -> str | None:
        """The first part that was tried and went wrong, or else the first that is still to do."""
        statuses = self.statuses(topic.name)
        to_do = [part for part in topic.part_ids if statuses.get(part) not in ("passed", "pending")]
        tried = [part for part in to_do if statuses.get(part, "not_attempted") != "not_attempted"]
        return next(iter(tried + to_do), None)
