"""The folder that a learner works in. Its state is in `.bayeslab` inside it."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayeslab.errors import UserError
from bayeslab.files import digest_of, write_atomically
from bayeslab.learner.study_record import Progress
from bayeslab.pack import Exercise, Library
from bayeslab.pack.library import unknown_name

if TYPE_CHECKING:
    from bayeslab.handout.bundle import Manifest
    from bayeslab.keys import Key
    from bayeslab.results import ExerciseResult

STATE = ".bayeslab"
SUFFIXES = (".py", ".ipynb")
KEPT_HANDOUT = "handout.zip"


class Topic(NamedTuple):
    """Something that can be worked on here: from a pack, or from a course's handout."""

    name: str
    title: str
    part_ids: list[str]
    exercise: Exercise | None
    assignment: str = ""

    @property
    def signatures(self) -> dict[str, list[str]]:
        return self.exercise.signatures if self.exercise else {}

    @property
    def function_ids(self) -> list[str]:
        return list(self.signatures)


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.state = self.root / STATE
        self._handed_out: dict[tuple[str, str], Exercise] = {}

    @classmethod
    def find(cls, start: Path | None = None) -> "Workspace":
        """The nearest one at or above `start`, or else the current folder's."""
        here = (start or Path.cwd()).resolve()
        root = next((folder for folder in (here, *here.parents) if (folder / STATE).is_dir()), None)
        return cls(root or here) if root or start is None else cls.find()

    @cached_property
    def progress(self) -> Progress:
        return Progress.read(self.state / "progress.json")

    def save(self) -> None:
        self.progress.write(self.state / "progress.json")

    def refresh(self) -> None:
        """For a process that lives long: another may have fetched, checked or asked for a hint."""
        vars(self).pop("progress", None)

    def record(self, result: "ExerciseResult", unjudged: Collection[str] = ()) -> None:
        self.refresh()
        self.progress.record(result, unjudged)
        self.save()

    def secret(self) -> str:
        """Makes the exams that are exported here, outside a course, this folder's own."""
        write_atomically(self.state / "secret", secrets.token_hex(16).encode(), replace=False)
        return (self.state / "secret").read_text()

    @cached_property
    def library(self) -> Library:
        return Library.open([Path(pack) for pack in self.progress.packs])

    # What there is to work on.

    def names(self) -> list[str]:
        """What a course set comes first."""
        set_here = [name for name, how in self.progress.fetched.items() if how.get("assignment")]
        return list(dict.fromkeys([*set_here, *self.library.exercises]))

    def assignment_of(self, name: str) -> str:
        """The one that it was last fetched for, if a course set it."""
        assignment: str = self.progress.fetched.get(name, {}).get("assignment", "")
        return assignment

    def assignments_of(self, name: str) -> list[str]:
        earlier = self.progress.fetched.get(name, {}).get("earlier", {})
        return list(filter(None, [*earlier, self.assignment_of(name)]))

    def variant(self, name: str, assignment: str = "") -> int:
        how = self.progress.fetched.get(name, {})
        variant: int = how.get("earlier", {}).get(assignment, how.get("variant", 0))
        return variant

    def exercise(self, name: str, assignment: str = "") -> Exercise | None:
        """The handout's copy, if a course set it. None for a quiz."""
        if assignment := assignment or self.assignment_of(name):
            exercise = Exercise(self.handout_folder(assignment), name)
            exercise = self._handed_out.setdefault((assignment, name), exercise)
            return exercise if exercise.stub_path.exists() else None
        if name not in self.library.exercises:
            raise UserError(unknown_name(name, self.names()))
        return self.library.exercises[name]

    def topic(self, name: str, assignment: str = "") -> Topic:
        assignment = assignment or self.assignment_of(name)
        if found := self.exercise(name, assignment):
            return Topic(name, found.title, found.part_ids, found, assignment)
        key = self._key_in_handout(assignment, name)
        return Topic(name, key.title, [info.id for info in key.outline], None, assignment)

    def topic_of(self, name: str) -> tuple[Topic, str | None]:
        """The topic that an exercise's, file's or part's name means, and the part if it is one.

        Where exercises share a part's name, it is the one being worked on. EXERCISE.PART says.
        """
        name = Path(name).stem if name.endswith(SUFFIXES) else name
        owner, _, part = name.rpartition(".")
        if name in (names := self.names()):
            return self.topic(name), None
        likely = [owner] if owner else [self.progress.latest, *self.progress.fetched, *names]
        known = list(names)
        for topic in (self.topic(each) for each in dict.fromkeys(likely) if each in names):
            if part in topic.part_ids:
                return topic, part
            known += topic.part_ids
        raise UserError(unknown_name(name, known))

    def current(self) -> Topic:
        """What the learner last checked, or else first fetched."""
        if not (name := self.progress.latest or next(iter(self.progress.fetched), "")):
            raise UserError("Nothing has been fetched here. Start with `bayeslab fetch`.")
        return self.topic(name)

    # Its keys.

    def handout_folder(self, assignment: str) -> Path:
        return self.state / "handouts" / assignment

    def install_handout(self, data: bytes) -> "Manifest":
        import shutil

        from bayeslab.handout.bundle import open_handout

        manifest, files = open_handout(data)
        folder = self.handout_folder(manifest.assignment)
        shutil.rmtree(folder / "files", ignore_errors=True)  # the course may have withdrawn one
        for name, content in (files | {KEPT_HANDOUT: data}).items():
            write_atomically(folder / name, content)
        self._handed_out.clear()
        return manifest

    def _key_in_handout(self, assignment: str, name: str) -> "Key":
        """A damaged one is taken from the handout again, if that is still here."""
        from bayeslab.keys.model import decode_key

        folder = self.handout_folder(assignment)
        for handout in (None, folder / KEPT_HANDOUT, self.root / f"{assignment}.zip"):
            with suppress(OSError, ValueError, UserError):
                if handout:
                    self.install_handout(handout.read_bytes())
                return decode_key((folder / "keys" / f"{name}.key").read_bytes())
        raise UserError(
            f"This folder's copy of {assignment} is damaged. Fetch the handout again with"
            " `bayeslab fetch --from`. Your work is kept."
        )

    def key(self, topic: Topic, variant: int) -> "Key":
        from bayeslab.keys import Keyring

        if topic.assignment:
            return self._key_in_handout(topic.assignment, topic.name)
        keyring = Keyring.for_learner(self.library, self.state / "keys", variant)
        return keyring.key(topic.name, self.progress.draw, answers=True)

    def practice_key(self, name: str) -> "Key":
        return self.key(self.topic(name), self.variant(name))

    def draw_new_cases(self) -> None:
        self.progress.draw = secrets.token_hex(8)
        self.save()

    # The learner's own files.

    def candidates(self, assignment: str = "") -> dict[str, list[Path]]:
        """The files here for each fetched item. An untouched one counts only if it is alone.

        An item that was set twice is taken for `assignment`, or else for the later one.
        """
        from bayeslab.work import read_work

        worked: dict[str, list[Path]] = {name: [] for name in self.progress.fetched}
        untouched: dict[str, list[Path]] = {}
        for path in sorted(self.root.iterdir()):
            if path.suffix.lower() not in SUFFIXES or path.name[0] == "." or not path.is_file():
                continue
            data, held = path.read_bytes(), {path.stem: ""}
            with suppress(UserError):  # checking it will say what is wrong
                headers = read_work(path.name, data).headers
                held = {name: header.assignment for name, header in headers.items()} or held
            for name in held.keys() & worked.keys():
                others = set(self.assignments_of(name)) - {assignment or self.assignment_of(name)}
                if held[name] not in others:
                    pile = untouched if digest_of(data) in self.progress.untouched else worked
                    pile.setdefault(name, []).append(path)
        found = {name: paths or untouched.get(name, [])[:1] for name, paths in worked.items()}
        return {name: paths for name, paths in found.items() if paths}

    def files(self) -> dict[str, Path]:
        return {name: paths[0] for name, paths in self.candidates().items()}
