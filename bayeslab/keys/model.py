"""What a key holds."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from bayeslab.answers import Expected, Kind
from bayeslab.errors import UserError
from bayeslab.pack.modules import digest
from bayeslab.parts.cases import Case as Case
from bayeslab.parts.cases import PartKey

FORMAT = 1
CLASSIC = 0  # the variant with the textbook's numbers; a course never deals it
VARIANTS = 128


class PartInfo(Struct, frozen=True):
    id: str
    title: str
    points: float
    form: str
    kind: Kind | None = None
    edges: list[str] = []
    seconds: float = 0

    @property
    def guessable(self) -> bool:
        return bool(self.kind and self.kind.guessable)


class Variant(Struct, frozen=True):
    """What one student is shown."""

    numbers: dict[str, Any] = {}
    options: dict[str, list[str]] = {}
    prompts: dict[str, str] = {}
    kinds: dict[str, Kind] = {}  # of a quiz's questions, which may differ from draw to draw
    files: dict[str, bytes] = {}  # the student's own data


class Key(Struct, frozen=True):
    exercise: str
    title: str
    version: str
    outline: list[PartInfo]
    parts: dict[str, PartKey]
    variants: dict[int, Variant]
    # Typed answers for each variant. A course's practice key has none.
    answers: dict[int, dict[str, Expected]]
    # The digest of each other file that the pack's code read while it was built.
    inputs: dict[str, str] = {}

    def kind_of(self, variant: int, part: str) -> Kind | None:
        usual = next(info.kind for info in self.outline if info.id == part)
        return self.variants[variant].kinds.get(part, usual)

    def is_current(self) -> bool:
        paths = {Path(name): known for name, known in self.inputs.items()}
        return all(digest(path) == known for path, known in paths.items() if path.is_file())

    def for_students(self) -> "Key":
        return msgspec.structs.replace(self, inputs={})


class Dealt(Struct, frozen=True):
    """A frozen variant, with the answers that its options and questions had when it was dealt."""

    seed: str
    variant: Variant
    answers: dict[str, Expected] = {}


def cases_in(key: Key) -> dict[str, list[Case]]:
    return {name: part.cases for name, part in key.parts.items()}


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
