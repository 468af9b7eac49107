"""What every kind of part does. The rest of the engine knows parts only through this class."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol

from bayeslab.answers import Expected, Kind
from bayeslab.parts.cases import ORDINARY, Case, PartKey
from bayeslab.parts.reference import Function, Reference
from bayeslab.results import Example, Status
from bayeslab.sandbox.wire import Call, Fault, Job, Outcome

if TYPE_CHECKING:
    from numpy.random import Generator

    from bayeslab.sandbox.session import Errand
    from bayeslab.work import Work

HALF = 0.5
FATAL = ("timeout", "memory", "crash", "disk", "exit")  # faults that end the process
OTHER_NUMBERS = (
    "This file has other numbers than yours, so this answer waits for your instructor. Get a fresh"
    " copy of your own starter, and move your work into it."
)


def generator(*seed: str) -> "Generator":
    from numpy.random import default_rng

    return default_rng(int.from_bytes(hashlib.sha256("/".join(seed).encode()).digest()))


class Caller(Protocol):
    """A loaded piece of work, which makes the calls that it is sent."""

    def run(self, errand: "Errand") -> list[Outcome]: ...


@dataclass(frozen=True)
class Materials:
    """What the pack offers a part, for one set of own numbers, with its files in reach."""

    parameters: list[str] | None  # the stub's; None for a variable
    foundations: list["Part"]  # the parts that it builds on, directly or not
    numbers: dict[str, Any]
    own_files: dict[str, bytes]
    load_reference: Callable[[], Reference]
    # The names of a right file, after it has run. Given a label, those of a run of its own.
    load_solution: Callable[..., dict[str, Any]]

    @property
    def reference(self) -> Reference:
        return self.load_reference()


OpenMaterials = Callable[[], AbstractContextManager[Materials]]


class KnownMistake(NamedTuple):
    part: str
    name: str
    why: str
    stand_in: Function  # takes the part's place in the reference


class Attempt(NamedTuple):
    """Everything that a part is judged from."""

    key: PartKey
    outcomes: list[Outcome]  # one for each case, or the one reading of a variable
    mistake_in: Callable[[str], str | None] = lambda part: None  # of an earlier part
    expected: Expected | None = None  # on the student's own numbers; a practice key has none
    options: Sequence[str] = ()
    numbers: dict[str, Any] = {}  # noqa: RUF012
    other_numbers: bool = False  # the work was done on someone else's


@dataclass(frozen=True)
class Grade:
    """Nothing in it comes from a case's values, so it is safe to show for hidden cases."""

    credit: float
    message: str = ""
    mistake: str | None = None
    carried_from: str | None = None
    fault: Fault | None = None
    case_kind: str = ORDINARY  # of the first case that went wrong
    status: Status | None = None  # where it doesn't follow from the credit and the fault
    answer: str | None = None
    behaviour: str | None = None
    wrong_in_itself: bool = False  # even with the earlier parts that it calls put right


class Trial(NamedTuple):
    """Something that `verify` tries without a sandbox, and what it must come to."""

    counted_as: str
    name: str
    attempt: Attempt
    right: bool
    mistake: str | None = None
    by_chance: bool = False  # its name rests on an estimate, and may rarely slip


class Part:
    """One thing that a student writes. A grader binds it to `test_ID`."""

    form: ClassVar[str]  # the kind's name
    written_as: ClassVar[Literal["function", "variable", "either"]] = "function"
    slow: ClassVar[bool] = False  # a quick check leaves it for a second look
    replaceable = False  # its known mistakes, and its reference, can take its place in later parts
    reads_variable: ClassVar[bool] = False  # its one outcome is the value that the file left
    has_scaffolding: ClassVar[bool] = False  # its starter may hold some of the answer's code

    id = ""
    kind: Kind | None = None  # of a typed answer
    edges: Sequence[str] = ()
    returns: Sequence[str] = ()  # what the entries of a function's tuple are called
    seconds: float = 0

    def __init__(self, points: float = 1, builds_on: Sequence[str] = (), title: str = "") -> None:
        self.points, self.builds_on, self.title = points, builds_on, title

    # What students read.

    def rule(self) -> str:
        """The sentences above the part in a starter, after its title and points."""
        return ""

    def guidance(self) -> list[str]:
        """How parts of this kind are graded. A starter says each of these once."""
        return []

    # Its key.

    def build(self, materials: Materials, seed: str, kept: Sequence[Case] = ()) -> PartKey | None:
        """What is the same for the whole class. The `kept` cases have graded someone."""
        return None

    def public(self, key: PartKey) -> PartKey:
        """What students may have of a practice key."""
        return key

    def unfairness(self, materials: Materials) -> str | None:
        """Why these own numbers must be drawn again."""
        return None

    def deal(self, materials: Materials, seed: str) -> tuple[list[str], Expected] | None:
        """The options that one student is shown, which are frozen with their answer."""
        return None

    def expected(self, materials: Materials, options: list[str]) -> Expected | None:
        """The answer on one student's numbers. None leaves the one that was dealt."""
        return None

    def known_mistakes(self, materials: Materials) -> Iterator[KnownMistake]:
        """The mistakes that later parts may build on."""
        return iter(())

    # Its jobs.

    def jobs(self, cases: Sequence[Case]) -> list[Any]:
        """Made once for a whole class, and given to `run` for each piece of work."""
        return []

    def run(self, work: Caller, jobs: list[Any], materials: OpenMaterials) -> list[Outcome]:
        """An outcome for each case. After a crash or time-out the rest are not tried."""
        outcomes: list[Outcome] = []
        for errand in jobs:
            fatal = outcomes and (fault := outcomes[-1].fault) and fault.cause in FATAL
            outcomes += outcomes[-1:] * len(errand.job.calls) if fatal else work.run(errand)
        return outcomes

    def probes(self, practice: PartKey) -> list[Case]:
        """Practice cases to run before any hidden one, which usually spares a second process."""
        return []

    def probe_jobs(self, cases: Sequence[Case]) -> list[Any]:
        return self.jobs(cases)

    @property
    def has_stand_in(self) -> bool:
        """Whether the judge can answer for it, while a later part is judged again."""
        return self.replaceable

    def stand_in_job(self, call: Call) -> Job:
        """Has the reference work out what the stand-in gives."""
        return Job(self.id, [call], "stored")

    def as_its_own(self, arguments: list[Any], key: PartKey) -> list[Any]:
        """A later part's stored arguments, in the forms that the reference expects."""
        return arguments

    def spread(self, arguments: list[Any], key: PartKey) -> dict[int, int]:
        """Those with more dimensions than the reference expects, and how many it does expect."""
        return {}

    # Its verdict.

    def reading(self, variable: Outcome, work: "Work | None") -> Outcome:
        """The one outcome of a part that `reads_variable`. `work` is None in a live notebook."""
        return variable

    def judge(self, attempt: Attempt) -> Grade:
        raise NotImplementedError

    def likely_to_fail(self, practice: PartKey, grade: Grade) -> list[Case]:
        """The practice cases in which to look for an example, smallest first."""
        return []

    def example(self, case: Case, outcome: Outcome) -> Example | None:
        """A failing call as it is shown. None if it went right."""
        return None

    def replayed(self, case: Case, outcome: Outcome) -> tuple[str, str, str, bool]:
        """For the instructor: the call, what came of it, what should have, and if it's right."""
        raise NotImplementedError

    def sketch(self, tried: list[tuple[Case, Outcome]]) -> str | None:
        """A picture to keep with the result, from the probes or a failing practice call."""
        return None

    # Its proof.

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        """The reference and each mistake. `right` has the key's data, and no outcomes yet."""
        return iter(())

    def answer_code(self, expected: Expected | None, mistake: str | None) -> str | None:
        """The line that gives a typed answer. None if the reference's own code is the answer."""
        return None

    def mistake_code(self, name: str) -> str | None:
        """Code that makes a known mistake. None if the mistake's own function does."""
        return None
