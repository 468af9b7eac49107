"""The hidden cases of a course. They are kept, since another NumPy may draw others from a seed."""

from contextlib import suppress
from pathlib import Path

import msgspec

from bayeslab.files import write_atomically
from bayeslab.keys.model import Case, Key, cases_in
from bayeslab.pack import Exercise
from bayeslab.pack.modules import digest

FOLDER = "cases"
Cases = dict[str, list[Case]]


class _FirstPart(msgspec.Struct):
    cases: list[Case]


class _FirstKey(msgspec.Struct):
    """What is wanted of a key that version 0.1.0 cached."""

    parts: dict[str, _FirstPart]


class KeptCases:
    """They last until something that draws them changes. The stub and the reference don't."""

    def __init__(self, folder: Path, exercise: Exercise) -> None:
        recipe = digest(*(path for path in exercise.public_paths if path != exercise.stub_path))
        self.path = folder / FOLDER / f"{exercise.name}.{recipe}.msgpack"

    def read(self, first_key: str) -> Cases:
        """`first_key` is the name that 0.1.0 would have given the key."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.msgpack.decode(self.path.read_bytes(), type=Cases)
        with suppress(FileNotFoundError, msgspec.DecodeError):
            old = msgspec.msgpack.decode(
                self.path.with_name(first_key).read_bytes(), type=_FirstKey
            )
            return {name: part.cases for name, part in old.parts.items()}
        return {}

    def keep(self, key: Key) -> None:
        data = msgspec.msgpack.encode(cases_in(key))
        if not self.path.exists() or self.path.read_bytes() != data:
            write_atomically(self.path, data)
