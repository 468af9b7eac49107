"""What a course tells a student of their work. The server and its client both use these."""

from msgspec import Struct

from bayeslab.results import ExerciseResult

RECEIPT = "bayeslab-receipt.json"  # in the zip that `submit` writes


class ItemProgress(Struct, frozen=True):
    name: str
    title: str
    state: str
    label: str
    score: float | None
    max_score: float
    attempts_left: int | None
    weight: float = 1
    worth: float = 0  # of the assignment's total


class AssignmentProgress(Struct, frozen=True):
    name: str
    title: str
    due: str
    close: str
    extended: bool
    closed: bool
    held_until: str
    state: str
    label: str
    total: float | None
    max_total: float
    penalty: float
    items: list[ItemProgress]
    overdue: bool = False
    notices: list[str] = []  # what handing in now would cost and count for


class Overview(Struct, frozen=True):
    course: str
    student: str
    name: str
    upload_bytes: int
    assignments: list[AssignmentProgress]


class Unused(Struct, frozen=True):
    """A file that was handed in and can't be graded."""

    name: str
    reason: str


class ReceiptItem(Struct, frozen=True):
    """One exercise of a submission."""

    id: int
    exercise: str
    file_name: str
    digest: str
    result: ExerciseResult | None
    caveat: str = ""  # why the result is not what will count


class Receipt(Struct, frozen=True):
    id: int
    student: str
    assignment: str
    received: str
    late: str
    held_until: str
    waiting: bool  # for feedback that will be shown
    pieces: list[ReceiptItem]
    unused: list[Unused]
    ask_again_in: float = 0  # seconds
    explaining: bool = False  # the lines at fault were asked for, and some are still to come
