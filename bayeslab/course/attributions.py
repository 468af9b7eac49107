"""What is known about whose files are whose."""

from datetime import datetime

from msgspec import Struct

from bayeslab.lms.archives import Entry


class Attribution(Struct, frozen=True):
    """Files with equal attributions were handed in together."""

    label: str  # what `--assign` calls them
    students: tuple[str, ...] = ()  # several for a group, and none if it is not settled
    candidates: tuple[str, ...] = ()
    group: str = ""  # the LMS's name for the group that it filed them under
    source: str = "folder"
    place: tuple[str, ...] = ()
    arrived_at: datetime | None = None
    late_flag: bool | None = None
    listed_at: datetime | None = None  # the time in a Moodle worksheet
    own_worksheet: bool = False  # that worksheet came with these files
    by_name: bool = False
    other_name: bool = False  # Canvas's number is the student's, but its name is not
    reason: str = ""  # why it is not settled, where the candidates don't say it all


class Piece(Struct, frozen=True):
    entry: Entry  # under the name that the student gave it
    prefix: str = ""


def attribute_to(label: str, fits: set[str]) -> Attribution:
    students = tuple(sorted(fits))
    return Attribution(label, students) if len(students) == 1 else Attribution(label, (), students)
