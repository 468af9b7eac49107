"""The keys that follow from one secret, built when first needed and then cached."""

import hashlib
import hmac
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from bayeslab.answers import Unreadable
from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.keys.kept_cases import KeptCases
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
from bayeslab.pack import Exercise, Item, Library, Quiz
from bayeslab.pack.modules import digest
from bayeslab.resources import project

# Self-learners' variants are numbered apart from a course's, so that neither passes for the other.
FIRST_LEARNER_VARIANT = 1000
FIRST_DRAW = ""


class _Table(msgspec.Struct):
    format: int
    rows: dict[int, Dealt]


class Keyring:
    """`folder/variants` and `folder/cases` are stored data. `folder/cache` can be deleted.

    A draw is one table of variants. An item that is set again gets another draw, and so other
    numbers and questions.
    """

    def __init__(
        self,
        library: Library,
        secret: bytes,
        folder: Path,
        variants: Sequence[int] = range(CLASSIC, VARIANTS + 1),
        draw: str = FIRST_DRAW,
    ) -> None:
        self.library, self.secret, self.folder, self.variants = library, secret, folder, variants
        self.draw = draw
        self._keys: dict[tuple[str, str, str], Key] = {}

    @classmethod
    def for_learner(cls, library: Library, folder: Path, variant: int) -> "Keyring":
        """There is no secret, so a learner's file can be checked on any machine."""
        return cls(library, b"", folder, sorted({CLASSIC, variant}))

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process reads the packs and the cache for itself."""
        return _reopen, (self.library.roots, self.secret, self.folder, self.variants, self.draw)

    def drawn(self, draw: str) -> "Keyring":
        other = Keyring(self.library, self.secret, self.folder, self.variants, draw)
        other._keys = self._keys
        return other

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
        wanted = name, purpose, self.draw
        if wanted not in self._keys:
            self._keys[wanted] = self._cached(self.library.item(name), purpose, answers)
        return self._keys[wanted]

    def _cached(self, item: Item, purpose: str, answers: bool) -> Key:
        seed, variants = self._derive("cases", purpose, item.name), list(self.variants)
        # A key knows the files that built it by their full paths, so a moved pack needs another.
        pack = project()["version"], item.version, str(item.root)
        path = self.folder / "cache" / _key_name(item, pack, seed, variants, answers, self.draw)
        with suppress(OSError, msgspec.DecodeError):
            if (key := decode_key(path.read_bytes())).is_current():
                return key
        from bayeslab.keys.building import build_key

        if purpose == "grading" and isinstance(item, Exercise):
            version = digest(item.stub_path, item.grader_path, item.reference_path)
            cases = KeptCases(self.folder, item)
            kept = cases.read(_key_name(item, "0.1.0", version, seed, variants, answers))
            key = build_key(item, seed, self._frozen(item), answers, kept)
            cases.keep(key)
        else:
            key = build_key(item, seed, self._frozen(item), answers)
        write_atomically(path, encode_key(key))
        return key

    def _frozen(self, item: Item) -> dict[int, Dealt]:
        """Once dealt, a variant stays as it is, whatever becomes of the pack or of NumPy."""
        from bayeslab.keys.variants import deal

        path = self.folder / "variants" / self.draw / f"{item.name}.json"
        table = _Table(FORMAT, {})
        if path.exists():
            try:
                require_known_format(json.loads(path.read_bytes())["format"], path)
                table = msgspec.convert(json.loads(path.read_bytes()), _Table, str_keys=True)
            except (ValueError, KeyError, TypeError) as error:
                raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
        if missing := [index for index in self.variants if index not in table.rows]:
            for index in missing:
                seed = self._derive("variant", item.name, f"{index}/{self.draw}".rstrip("/"))
                if isinstance(item, Quiz):
                    seed = item.seed_in_class(self._derive("class", item.name, self.draw), seed)
                table.rows[index] = deal(item, seed, classic=index == CLASSIC)
            write_atomically(path, json.dumps(msgspec.to_builtins(table, str_keys=True)).encode())
        return {index: table.rows[index] for index in self.variants}

    def fitting_variants(self, name: str, part_id: str, answer: str | None) -> list[int]:
        """The variants for which a number, as in `PartResult.answer`, is right."""
        key = self.grading(name)
        if answer is None or all(info.id != part_id for info in key.outline):
            return []
        fitting, read = [], cache(lambda kind: kind.read(answer))
        for index, answers in key.answers.items():
            kind = key.kind_of(index, part_id)
            with suppress(Unreadable):
                if kind and kind.numeric and kind.same(read(kind), answers[part_id].right):
                    fitting.append(index)
        return fitting


class AssignmentKeyring(Keyring):
    """The keys of one assignment: each item has its draw, and a group shares a variant."""

    def __init__(
        self, keyring: Keyring, draws: Mapping[str, str], group_of: Callable[[str], str | None]
    ) -> None:
        super().__init__(keyring.library, keyring.secret, keyring.folder, keyring.variants)
        self._keys, self._draws, self._group_of = keyring._keys, draws, group_of

    def key(self, name: str, purpose: str, answers: bool) -> Key:
        return self.drawn(self._draws.get(name, FIRST_DRAW)).key(name, purpose, answers)

    def variant_of(self, student_id: str) -> int:
        group = self._group_of(student_id)
        return super().variant_of(f"group/{group}" if group else student_id)


def _key_name(item: Item, *made_from: object) -> str:
    return f"{item.name}-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]}.key"


def _reopen(
    roots: list[Path], secret: bytes, folder: Path, variants: Sequence[int], draw: str
) -> Keyring:
    return Keyring(Library.open(roots, builtin=False), secret, folder, variants, draw)
