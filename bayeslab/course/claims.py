"""What is known about whose files are whose."""

from datetime import datetime

from msgspec import Struct

from bayeslab.lms.archives import Entry


class Claim(Struct, frozen=True):
    """Files with equal claims were handed in together."""

    label: str  # what `--assign` calls them
    students: tuple[str, ...] = ()  # several for a group, and none if it is not settled
    candidates: tuple[str, ...] = ()
    source: str = "folder"
    place: tuple[str, ...] = ()
    arrived_at: datetime | None = None
    late_flag: bool | None = None
    by_name: bool = False


class Piece(Struct, frozen=True):
    entry: Entry  # under the name that the student gave it
    prefix: str = ""


def claim_for(label: str, fits: set[str]) -> Claim:
    students = tuple(sorted(fits))
    return Claim(label, students) if len(students) == 1 else Claim(label, (), students)
