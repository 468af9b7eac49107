"""Judges a learner's saved files, by the path that grading takes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayeslab.errors import UserError
from bayeslab.learner.next_steps import next_step
from bayeslab.learner.workspace import SUFFIXES, Topic, Workspace
from bayeslab.results import ExerciseResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import LIBRARIES, libraries_named_in
from bayeslab.work import Work, read_work, recognise

if TYPE_CHECKING:
    from bayeslab.judge.grader import Grader
    from bayeslab.keys import Key
    from bayeslab.learner.gathering import Gathered

OTHER_NUMBERS = (
    "This file has other numbers than the ones dealt to you, so its typed answers will be held for"
    " your instructor. Fetch again to get your own beside it."
)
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
    topic: Topic
    key: "Key"
    variant: int
    gathered: "Gathered"
    unjudged: list[str]  # the parts that are left for a second look
    step: str  # what to do next


def paths_meant(given: Sequence[str], by_part: bool = False) -> list[Path]:
    """Files, folders and exercises' names as files. With none, everything fetched here.

    With `by_part`, a part's name means its exercise.
    """
    paths: list[Path] = []
    for name in given or ["."]:
        path = Path(name)
        if path.is_file():
            paths.append(path)
            continue
        workspace = Workspace.find(path if path.is_dir() else None)
        candidates = workspace.candidates()
        if not path.is_dir():
            paths += candidates[_item_meant(name, workspace, list(candidates), by_part)]
        elif candidates and workspace.root in (path.resolve(), *path.resolve().parents):
            paths += [found for group in candidates.values() for found in group]
        else:
            paths += _recognisable_in(path, workspace)
    if not paths:
        raise UserError(f"There is no work here to check. {START}")
    return list({path.resolve(): path for path in paths}.values())


def _item_meant(name: str, workspace: Workspace, here: list[str], by_part: bool) -> str:
    item = name
    if by_part and name not in here and not name.endswith(SUFFIXES):
        with suppress(UserError):
            item = workspace.topic_of(name)[0].name
    if item in here:
        return item
    if item in workspace.names() and not workspace.assignment_of(item):
        raise UserError(f"No file here holds {name}. Get it with `bayeslab fetch {item}`.")
    parts = [part for each in here if by_part for part in workspace.topic(each).part_ids]
    advice = f"Here are: {', '.join(here)}." if here else START
    if close := get_close_matches(name.lower(), here + parts, n=1):
        advice = f"Did you mean {close[0]}?"
    raise UserError(f"There is no file {name}, and no fetched exercise of that name. {advice}")


def _recognisable_in(folder: Path, workspace: Workspace) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUFFIXES and path.is_file():
            try:
                topics_in(Saved.read(path), workspace)
            except UserError:
                continue
            yield path


def topics_in(saved: Saved, workspace: Workspace) -> list[Topic]:
    headers = saved.work.headers
    for name, header in headers.items():
        if header.assignment and not workspace.assignment_of(name):
            raise UserError(
                f"{saved.path.name} belongs to the assignment {header.assignment!r}. In its folder,"
                " run `bayeslab fetch --from HANDOUT.zip --student YOUR_ID`; your file is kept."
            )
    named = {
        n: h.assignment for n, h in headers.items() if h.assignment in workspace.assignments_of(n)
    }
    topics = {name: workspace.topic(name, named.get(name, "")) for name in workspace.names()}
    return [topics[name] for name in recognise(saved.path.name, saved.data, topics.values())]


def gathered_for(saved: Saved, topic: Topic, key: "Key", variant: int) -> "Gathered":
    from bayeslab.handout import own_files
    from bayeslab.learner.gathering import Gathered

    handed_out = own_files(topic.exercise, key, variant)
    return Gathered(saved.path.parent, saved.path.name, saved.work.code, topic, handed_out)


class Checker:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._graders: dict[tuple[Path, str, str, int], Grader] = {}
        self._workspaces: dict[Path, Workspace] = {}

    def check(self, saved: Saved, quickly: bool = False) -> Iterator[Checked]:
        """`quickly` leaves plots, simulations and samplers for a second look."""
        from bayeslab.judge.grading import grade_file

        workspace = self._workspace(saved)
        for topic in topics_in(saved, workspace):
            header = saved.work.headers.get(topic.name)
            variant = workspace.variant(topic.name, topic.assignment)
            variant = header.variant if header and not topic.assignment else variant
            grader = self._grader(workspace, topic, variant)
            later = grader.slow_parts(variant) if quickly else []
            gathered = gathered_for(saved, topic, grader.key, variant)
            result = grade_file(self._sandbox, grader, saved.work, variant, gathered.helpers, later)
            result.notes.extend(gathered.notes())
            if header and header.variant != variant:
                result.notes.append(OTHER_NUMBERS)
            workspace.record(result, later)
            yield Checked(
                saved,
                result,
                workspace.progress.fetched.get(topic.name, {}).get("student"),
                topic,
                grader.key,
                variant,
                gathered,
                later,
                "" if later else next_step(workspace, topic),
            )

    def explained(self, checked: Checked) -> Checked:
        """The same verdict, with the line or the cause of each mistake that can be found."""
        if checked.result.faultless:
            return checked
        from bayeslab.diagnosis.explaining import explain_file

        saved, variant = checked.saved, checked.variant
        workspace = self._workspace(saved)
        grader, helpers = self._grader(workspace, checked.topic, variant), checked.gathered.helpers
        result = explain_file(self._sandbox, grader, saved.work, variant, helpers, checked.result)
        workspace.record(result, checked.unjudged)
        return checked._replace(result=result)

    def _workspace(self, saved: Saved) -> Workspace:
        found = Workspace.find(saved.path.parent)
        workspace = self._workspaces.setdefault(found.root, found)
        workspace.refresh()
        return workspace

    def _grader(self, workspace: Workspace, topic: Topic, variant: int) -> "Grader":
        from bayeslab.judge.grader import Grader

        name = workspace.root, topic.name, topic.assignment, variant
        if name not in self._graders:
            self._graders[name] = Grader(topic.exercise, workspace.key(topic, variant))
        return self._graders[name]


@contextmanager
def checker_with(preload: Sequence[str]) -> Iterator[Checker]:
    """The sandbox starts before the judge is imported, so that their imports run side by side."""
    with closing(Sandbox(preload, [], own_code=True)) as sandbox:
        yield Checker(sandbox)


def check_files(
    files: Sequence[Saved],
    show: Callable[[Checked], None] = lambda checked: None,
    show_more: Callable[[Checked, Checked], None] = lambda before, after: None,
) -> list[Checked]:
    """Each verdict is shown before its mistakes are looked into."""
    found = []
    named = libraries_named_in("\n".join(saved.work.code for saved in files))
    # A heavier library may be imported only by scratch code, which is not run.
    with checker_with([name for name in named if name in LIBRARIES]) as checker:
        for saved in files:
            for checked in checker.check(saved):
                show(checked)
                found.append(checker.explained(checked))
                show_more(checked, found[-1])
    return found
