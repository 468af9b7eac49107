"""The facts that the gradebook keeps."""

from datetime import datetime

from msgspec import Struct

from bayeslab.files import digest_of
from bayeslab.receipts import Unused
from bayeslab.results import ExerciseResult


class Student(Struct, frozen=True):
    id: str  # fixed for good, because it chooses their numbers
    name: str = ""
    email: str = ""
    enrolled: bool = True
    aliases: list[str] = []  # every other id, login and address that they are known by
    identity: dict[str, dict[str, str]] = {}  # LMS -> its identity columns, as exported
    sections: list[str] = []


class RosterFile(Struct, frozen=True):
    lms: str
    file_name: str
    assignment: str | None  # a Moodle worksheet belongs to one
    data: bytes


class WorkFile(Struct, frozen=True):
    name: str
    data: bytes
    exercises: list[str]
    sequence: int = 0  # orders files that came together: higher is later
    helpers: dict[str, bytes] = {}  # the modules and data that it uses, by the path that it uses
    variant: int | None = None  # as in StoredWork
    made_for: str = ""  # the other assignment that its header names

    @property
    def helpers_digest(self) -> str:
        listed = sorted((path, digest_of(data)) for path, data in self.helpers.items())
        return digest_of(repr(listed).encode()) if listed else ""


class Submission(Struct, frozen=True):
    """What one student handed in at one time."""

    id: int
    student: str
    assignment: str
    source: str  # "server", "folder" or an LMS
    stored_at: datetime
    arrived_at: datetime | None  # None where the source doesn't say
    late_flag: bool | None  # Canvas's, which comes without a time
    prefix: str  # what the LMS put before the student's own file name
    unused: list[Unused]
    withdrawn: bool = False
    label: str = ""  # what `--assign` calls it
    group: str = ""  # that an LMS filed it under, for whom `student` only holds it
    listed_at: datetime | None = None  # the time in the Moodle worksheet that came with it
    arrived_by: datetime | None = None  # where it is known to have come before another

    @property
    def time(self) -> datetime:
        """Where no arrival time is known, the time of storing stands in."""
        return self.arrived_at or self.arrived_by or self.stored_at


class StoredWork(Struct, frozen=True):
    """One exercise in one file of a submission: the unit of grading, and one attempt."""

    id: int
    submission: Submission
    exercise: str
    file_name: str
    digest: str  # SHA-256 of the file
    sequence: int
    variant: int | None  # set for a group's numbers, or others that the instructor accepted
    result: ExerciseResult | None  # None until it is graded
    helpers: str = ""  # a digest of its helper files, if it has any
    draw: str | None = None  # set only if it was done on another assignment's numbers
    as_is: bool = False  # the instructor accepts its result although a library was missing
    old_rules: bool = False  # graded by 0.1.0, whose rules hold for it until it is regraded

    @property
    def content(self) -> str:
        """Equal for work that was handed in again unchanged."""
        return self.digest + self.helpers

    @property
    def order(self) -> tuple[datetime, int]:
        """Later work sorts later."""
        return self.submission.time, self.sequence


class Extension(Struct, frozen=True):
    student: str
    assignment: str
    due: datetime | None  # None withdraws the extensions before it
    comment: str
    author: str
    made_at: datetime
