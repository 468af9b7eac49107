"""The messages between the judge and the process that runs a student's code."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from bayeslab.answers.containers import Container

MAX_FRAME = 16_000_000
PREFIX = 4

Cause = Literal[
    "exception", "syntax", "exit", "input", "unwritten", "missing", "not_a_function",
    "signature", "memory", "timeout", "crash", "disk", "oversize", "stopped",
]  # fmt: skip


class Fault(Struct, omit_defaults=True):
    cause: Cause
    type: str = ""
    text: str = ""
    cell: int = 0
    line: int = 0  # 0 if no line of the student's is to blame
    code: str = ""  # that line, where the judge has no file to read it from
    function: str = ""  # the student's innermost function
    name: str = ""  # the name that was not found
    absent: str = ""  # the module or file that was not found, as the far side tells it
    # The judge's side fills these in, when the fault comes down to one of them.
    missing_library: str = ""
    missing_file: str = ""


class Outcome(Struct, omit_defaults=True):
    value: Any = None
    fault: Fault | None = None
    printed: str = ""
    changed_input: bool = False
    container: Container | None = None  # that the result came in


class Call(Struct, array_like=True):
    arguments: list[Any]
    seed: int
    times: int = 0  # if not 0, the value is a list of this many calls' results


class Job(Struct, tag=True):
    """Calls of one function, answered by one Reply.

    `reader` lets a kind of part say how its calls are made and read. It is the source of a module
    whose `read(subject, arguments, options)` gives plain data. `subject` is whatever the student
    called `function`. The module runs once in a process, so it may keep things between jobs.
    """

    function: str
    calls: list[Call]
    wanted: Literal["value", "stored", "drawing", "sketch"] = "value"
    reader: str = ""
    options: dict[str, Any] = {}


class Load(Struct, tag=True):
    cells: list[tuple[str, int]]
    numbers: dict[str, Any]  # as stored arguments
    variables: list[str]
    skip: list[int] = []  # statements that were fatal before
    definitions_only_from: int | None = None
    # Each other graded name, with any parameters. If they aren't given, the whole file is run.
    functions: dict[str, list[str] | None] | None = None
    files: dict[str, bytes] = {}  # put at these relative paths before any code runs
    seconds: float | None = None  # the author's limit on top-level code
    memory_mb: int | None = None
    exercises: list[str] = []  # an import of one of these names means the student's own file
    starter_imports: dict[str, str] = {}  # by the name that each binds, in case the file lost one
    stand_ins: list[str] = []  # functions and variables that the judge answers for
    homes: dict[str, list[str]] = {}  # as an earlier load reported them
    as_written: tuple[str, int] | None = None  # a function, and the statement that defines it
    libraries: list[str] = []  # that the template can import, if the file turns out to need them
    suspects: list[int] = []  # statements to run although nothing is known to need them
    hurried: bool = False  # leave out the statements that seldom matter
    as_module: bool = False  # another file imports it


class Ready(Struct, tag=True):
    pid: int


class Step(Struct, tag=True):
    """A top-level statement that is about to run, or that failed."""

    index: int
    names: list[str]  # that it binds
    cell: int
    line: int
    fault: Fault | None = None
    calls: list[str] = []
    doubtful: bool = False  # a hurried load would leave it out
    file: str = ""  # if it is in one that the work imports


class Loaded(Struct, tag=True):
    failed: list[Step]
    variables: dict[str, Outcome]
    other_numbers: dict[str, Any]  # the own numbers that the file gives differently
    reaches: dict[str, list[str]] = {}
    written_at: dict[str, int] = {}  # for the functions that have a second reading
    failed_elsewhere: list[Step] = []  # in files that this one imports
    suspects: dict[str, list[int]] = {}  # for each graded name, what might have changed its data
    lost_imports: list[str] = []  # the starter's, by name, that it needed and lacked
    is_indirect: bool = False  # it has modules or other names for its parts, so `reaches` may miss
    homes: dict[str, list[str]] = {}  # the modules in which each graded function is written


class Unprepared(Struct, tag=True):
    """Nothing has run, because it needs libraries that are better imported once for everyone."""

    libraries: list[str]


class StandInCall(Struct, tag=True):
    """A call of a stand-in, with stored arguments."""

    name: str
    arguments: list[Any] | None  # None only tells that a call could not be sent
    lends: bool = False  # the reference may have to call back


class LentCall(Struct, tag=True):
    """A call of a function that the other side has lent, with stored arguments."""

    loan: int
    given: list[Any]
    named: list[Any]


class Result(Struct, tag=True):
    """Of either kind of call."""

    value: Any = None
    error: str = ""  # the type of exception to raise


class Reply(Struct, tag=True):
    outcomes: list[Outcome]


class Dying(Struct, tag=True):
    """The last message of a process that can't go on."""

    fault: Fault


Question = StandInCall | LentCall
Request = Load | Job | LentCall | Result
Report = Ready | Step | Loaded | Unprepared | Question | Result | Reply | Dying

_encode = msgspec.msgpack.Encoder().encode
decode_request = msgspec.msgpack.Decoder(Request).decode
_decode_report = msgspec.msgpack.Decoder(Report).decode


class Garbled(Exception):
    """The far side sent something that is not a message."""


def frame(message: Request | Report) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(PREFIX) + body


def take_report(received: bytearray) -> Report | None:
    """Remove the first message from `received`, if all of it has arrived."""
    if len(received) < PREFIX:
        return None
    end = PREFIX + int.from_bytes(received[:PREFIX])
    if end > MAX_FRAME:
        raise Garbled
    if len(received) < end:
        return None
    body = received[PREFIX:end]
    del received[:end]
    try:
        report: Report = _decode_report(body)
    except (ValueError, msgspec.DecodeError, RecursionError, TypeError, OverflowError):
        raise Garbled from None
    return report
