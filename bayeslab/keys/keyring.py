"""The keys that follow from one secret, built when first needed and then cached."""

import hashlib
import hmac
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from bayeslab.answers import Number, Unreadable
from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.keys.model import (
    CLASSIC,
    FORMAT,
    VARIANTS,
    Dealt,
    Key,
    decode_key,
    encode_key,
    require_known_format,
    variant_for,
)
from bayeslab.pack import Item, Library
from bayeslab.resources import project

# Self-learners' variants are numbered apart from a course's, so that neither passes for the other.
FIRST_LEARNER_VARIANT = 1000


class _Table(msgspec.Struct):
    format: int
    rows: dict[int, Dealt]


class Keyring:
    """`folder/variants` is stored data, and `folder/cache` can be deleted at any time."""

    def __init__(
        self,
        library: Library,
        secret: bytes,
        folder: Path,
        variants: Sequence[int] = range(CLASSIC, VARIANTS + 1),
    ) -> None:
        self.library, self.secret, self.folder, self.variants = library, secret, folder, variants
        self._keys: dict[tuple[str, str], Key] = {}

    @classmethod
    def for_learner(cls, library: Library, folder: Path, variant: int) -> "Keyring":
        """There is no secret, so a learner's file can be checked on any machine."""
        return cls(library, b"", folder, sorted({CLASSIC, variant}))

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the packs and the cache for itself."""
        return _reopen, (self.library.roots, self.secret, self.folder, self.variants)

    def _derive(self, *purpose: str) -> str:
        return hmac.new(self.secret, "/".join(purpose).encode(), "sha256").hexdigest()

    @property
    def salt(self) -> str:
        return self._derive("salt")

    def variant_of(self, student_id: str) -> int:
        return variant_for(self.salt, student_id)

    def grading(self, name: str) -> Key:
        return self.key(name, "grading", answers=True)

    def practice(self, name: str) -> Key:
        """Public: it has cases of its own, and no typed answers."""
        return self.key(name, "practice", answers=False)

    def key(self, name: str, purpose: str, answers: bool) -> Key:
        if (name, purpose) not in self._keys:
            self._keys[name, purpose] = self._cached(self.library.item(name), purpose, answers)
        return self._keys[name, purpose]

    def _cached(self, item: Item, purpose: str, answers: bool) -> Key:
        seed = self._derive("cases", purpose, item.name)
        inputs = repr((project()["version"], item.version, seed, list(self.variants), answers))
        stamp = hashlib.sha256(inputs.encode()).hexdigest()[:16]
        path = self.folder / "cache" / f"{item.name}-{stamp}.key"
        with suppress(OSError, msgspec.DecodeError):
            return decode_key(path.read_bytes())
        from bayeslab.keys.building import build_key

        key = build_key(item, seed, self._frozen(item), answers)
        write_atomically(path, encode_key(key))
        return key

    def _frozen(self, item: Item) -> dict[int, Dealt]:
        """Once dealt, a variant stays as it is, whatever becomes of the pack or of NumPy."""
        from bayeslab.keys.variants import deal

        path = self.folder / "variants" / f"{item.name}.json"
        table = _Table(FORMAT, {})
        if path.exists():
            try:
                require_known_format(json.loads(path.read_bytes())["format"], path)
                table = msgspec.convert(json.loads(path.read_bytes()), _Table, str_keys=True)
            except (ValueError, KeyError, TypeError) as error:
                raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
        if missing := [index for index in self.variants if index not in table.rows]:
            for index in missing:
                seed = self._derive("variant", item.name, str(index))
                table.rows[index] = deal(item, seed, classic=index == CLASSIC)
            write_atomically(path, json.dumps(msgspec.to_builtins(table, str_keys=True)).encode())
        return {index: table.rows[index] for index in self.variants}

    def fitting_variants(self, name: str, part_id: str, answer: str | None) -> list[int]:
        """The variants for which a number, as in `PartResult.answer`, is right."""
        key = self.grading(name)
        kind = next((info.kind for info in key.outline if info.id == part_id), None)
        if not isinstance(kind, Number) or answer is None:
            return []
        try:
            got = kind.read(answer)
        except Unreadable:
            return []
        return [i for i, answers in key.answers.items() if kind.same(got, answers[part_id].right)]


def _reopen(roots: list[Path], secret: bytes, folder: Path, variants: Sequence[int]) -> Keyring:
    return Keyring(Library.open(roots, builtin=False), secret, folder, variants)
