"""Judges a learner's saved files, by the path that grading takes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bayeslab.errors import UserError
from bayeslab.learner.workspace import SUFFIXES, Topic, Workspace
from bayeslab.results import ExerciseResult
from bayeslab.sandbox.host import Sandbox, libraries_named_in
from bayeslab.work import Work, read_work, recognise

if TYPE_CHECKING:
    from bayeslab.judge.paper import Paper
    from bayeslab.judge.session import Judge

T = TypeVar("T")
START = "Go to the folder that holds your work, or start with `bayeslab fetch`."


class Saved(NamedTuple):
    """A file as it was read once, so that what is checked is what is handed in."""

    path: Path
    data: bytes
    work: Work

    @classmethod
    def read(cls, path: Path) -> "Saved":
        data = path.read_bytes()
        return cls(path, data, read_work(path.name, data))


class Checked(NamedTuple):
    saved: Saved
    result: ExerciseResult
    student: str | None


def paths_meant(given: Sequence[str]) -> list[Path]:
    """Files, folders and exercises' names as files. With none, everything fetched here."""
    paths: list[Path] = []
    for name in given or ["."]:
        path = Path(name)
        if path.is_file():
            paths.append(path)
            continue
        workspace = Workspace.find(path if path.is_dir() else None)
        candidates = workspace.candidates()
        if not path.is_dir():
            if name not in candidates:
                raise UserError(
                    f"There is no file {name}, and no fetched exercise of that name. "
                    + (f"Here are: {', '.join(candidates)}." if candidates else START)
                )
            paths += candidates[name]
        elif candidates and workspace.root in (path.resolve(), *path.resolve().parents):
            paths += [found for group in candidates.values() for found in group]
        else:
            paths += _recognisable_in(path, workspace)
    if not paths:
        raise UserError(f"There is no work here to check. {START}")
    return list({path.resolve(): path for path in paths}.values())


def _recognisable_in(folder: Path, workspace: Workspace) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUFFIXES and path.is_file():
            try:
                topics_in(Saved.read(path), workspace)
            except UserError:
                continue
            yield path


def topics_in(saved: Saved, workspace: Workspace) -> list[Topic]:
    for name, header in saved.work.headers.items():
        if header.assignment and not workspace.progress.fetched.get(name, {}).get("assignment"):
            raise UserError(
                f"{saved.path.name} belongs to the assignment {header.assignment!r}. In its folder,"
                " run `bayeslab fetch --from HANDOUT.zip --student YOUR_ID`; your file is kept."
            )
    topics = {name: workspace.topic(name) for name in workspace.names()}
    return [topics[name] for name in recognise(saved.path.name, saved.data, topics.values())]


class Checker:
    def __init__(self, judge: "Judge", sandbox: Sandbox) -> None:
        self._judge, self._sandbox = judge, sandbox
        self._papers: dict[tuple[Path, str, int], Paper] = {}
        self._workspaces: dict[Path, Workspace] = {}

    def check(self, saved: Saved, quickly: bool = False) -> Iterator[Checked]:
        """`quickly` leaves plots and simulations for a second look."""
        from bayeslab.judge.session import sandboxed

        found = Workspace.find(saved.path.parent)
        workspace = self._workspaces.setdefault(found.root, found)
        vars(workspace).pop("progress", None)  # another terminal may have asked for a hint
        for topic in topics_in(saved, workspace):
            header = saved.work.headers.get(topic.name)
            own = header and not topic.assignment
            variant = header.variant if header and own else workspace.variant(topic.name)
            paper = self._paper(workspace, topic, variant)
            slow = [i.id for i in paper.key.outline if i.form in ("plot", "simulation")]
            source = sandboxed(self._sandbox, paper, saved.work, variant)
            result = self._judge.judge(paper, source, saved.work, variant, slow if quickly else ())
            if header and header.variant != variant:
                result.notes.append(
                    "This file has other numbers than the ones dealt to you, so its typed answers"
                    " will be held for your instructor. Fetch again to get your own beside it."
                )
            if not (quickly and slow):
                workspace.record(result)
            student = workspace.progress.fetched.get(topic.name, {}).get("student")
            yield Checked(saved, result, student)

    def _paper(self, workspace: Workspace, topic: Topic, variant: int) -> "Paper":
        from bayeslab.judge.paper import Paper

        name = workspace.root, topic.name, variant
        if name not in self._papers:
            self._papers[name] = Paper(topic.exercise, workspace.key(topic, variant))
        return self._papers[name]


def with_checker(preload: Sequence[str], body: Callable[[Checker], T]) -> T:
    # The sandbox starts first, so that its imports run beside the judge's.
    with closing(Sandbox(preload, [], own_code=True)) as sandbox:
        from bayeslab.judge.session import with_judge

        return with_judge(lambda judge: body(Checker(judge, sandbox)))


def check_files(paths: Sequence[Path], show: Callable[[Checked], None]) -> list[Checked]:
    files = [Saved.read(path) for path in paths]

    def check_all(checker: Checker) -> list[Checked]:
        found = []
        for saved in files:
            for checked in checker.check(saved):
                show(checked)
                found.append(checked)
        return found

    return with_checker(libraries_named_in("\n".join(f.work.code for f in files)), check_all)
