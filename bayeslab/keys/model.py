"""What a key holds."""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct

from bayeslab.answers import Expected, Kind
from bayeslab.errors import UserError
from bayeslab.pack.parts import Form

FORMAT = 1
CLASSIC = 0  # the variant with the textbook's numbers; a course never deals it
ORDINARY = ""
FEW_REPLICATES = "few replicates"
VARIANTS = 128


class Case(Struct, frozen=True):
    kind: str
    arguments: dict[str, Any]  # as stored arguments, in the stub's order
    seed: int
    times: int
    want: Any


class Alternative(Struct, frozen=True):
    """The answers of a known mistake, or of right work on top of an earlier part's mistake."""

    name: str
    why: str
    answers: list[Any]  # for each case
    wrong: list[bool]
    source: str | None = None


class PartKey(Struct, frozen=True):
    cases: list[Case]
    mistakes: list[Alternative]
    carried: list[Alternative]

    def smallest_first(self, kind: str) -> list[int]:
        indexes = [index for index, case in enumerate(self.cases) if case.kind == kind]
        return sorted(indexes, key=lambda index: len(repr(self.cases[index].arguments)))


class PartInfo(Struct, frozen=True):
    id: str
    title: str
    points: float
    form: Form
    kind: Kind | None = None
    edges: list[str] = []
    seconds: float = 0


class Variant(Struct, frozen=True):
    """What one student is shown."""

    numbers: dict[str, Any] = {}
    options: dict[str, list[str]] = {}
    prompts: dict[str, str] = {}


class Key(Struct, frozen=True):
    exercise: str
    title: str
    version: str
    outline: list[PartInfo]
    parts: dict[str, PartKey]
    variants: dict[int, Variant]
    # Typed answers for each variant. A course's practice key has none.
    answers: dict[int, dict[str, Expected]]


class Dealt(Struct, frozen=True):
    """A frozen variant, with the answers that its options and questions had when it was dealt."""

    seed: str
    variant: Variant
    answers: dict[str, Expected] = {}


def raised(exception_type: str) -> dict[str, str]:
    """Stands for the answer of a call that raises."""
    return {"raised": exception_type}


def is_raised(answer: Any) -> bool:
    return isinstance(answer, dict) and "raised" in answer


def id_hash(salt: str, student_id: str) -> str:
    return hashlib.sha256(f"{salt}/{student_id.strip().casefold()}".encode()).hexdigest()[:24]


def variant_for(salt: str, student_id: str) -> int:
    """The salt is public, so that a student who joins late can use the same handout."""
    return 1 + int(id_hash(salt, student_id), 16) % VARIANTS


def require_known_format(found: int, what: object) -> None:
    if found > FORMAT:
        raise UserError(f"{what} was written by a newer bayeslab. Upgrade to open it.")


def encode_key(key: Key) -> bytes:
    return msgspec.msgpack.encode(key)


def decode_key(data: bytes) -> Key:
    return msgspec.msgpack.decode(data, type=Key)
