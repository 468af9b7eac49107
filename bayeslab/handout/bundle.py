"""The handout: one zip for a whole class, with no answer in it."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from bayeslab.errors import UserError
from bayeslab.handout.edition import installer_files, zipped
from bayeslab.handout.leaks import refuse_leaks, without_backups
from bayeslab.keys import Keyring
from bayeslab.keys.model import FORMAT, encode_key, id_hash, require_known_format, variant_for
from bayeslab.resources import templates

MANIFEST = "bayeslab-handout.json"
MAX_BYTES = 200_000_000
DAMAGE = (
    zipfile.BadZipFile, zlib.error, msgspec.DecodeError,
    EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError,
)  # fmt: skip
NAME = re.compile(r"\w[\w.-]*")


class Manifest(Struct, frozen=True):
    format: int
    course: str
    assignment: str
    items: list[str]
    salt: str
    students: dict[str, int]  # a hash of each id that the roster knows, so that it lists nobody

    def variant_of(self, student: str) -> tuple[int, bool]:
        """The variant, and whether the id is on the roster."""
        known = self.students.get(id_hash(self.salt, student))
        return known or variant_for(self.salt, student), known is not None


def build_handout(
    keyring: Keyring,
    assignment: str,
    names: Sequence[str],
    students: Mapping[str, Sequence[str]],
    course_id: str,
) -> bytes:
    """`students` maps each roster id to the other ids that the student may type."""
    salt = keyring.salt
    aliases = {s: {id_hash(salt, alias) for alias in others} for s, others in students.items()}
    users = Counter(alias for hashed in aliases.values() for alias in hashed)
    variants = {a: keyring.variant_of(s) for s in students for a in aliases[s] if users[a] == 1}
    variants |= {id_hash(salt, student): keyring.variant_of(student) for student in students}
    manifest = Manifest(
        FORMAT, course_id, assignment, list(names), salt, dict(sorted(variants.items()))
    )
    readme = templates().get_template("handout/readme.txt").render(assignment=assignment)
    files = {"README.txt": readme.encode(), MANIFEST: msgspec.json.encode(manifest)}
    requires: list[str] = []
    for name in names:
        if exercise := keyring.library.exercises.get(name):
            exercise.require_files()
            requires += exercise.requires
            for path in exercise.public_paths:
                if not path.is_relative_to(exercise.files_path):
                    files[path.relative_to(exercise.root).as_posix()] = path.read_bytes()
            files |= {f"files/{name}/{n}": data for n, data in without_backups(exercise).items()}
        files[f"keys/{name}.key"] = encode_key(keyring.practice(name).for_students())
        if exercise:  # after the key, whose building reports a reference that is broken
            refuse_leaks(exercise, keyring.library)
    return zipped(files | installer_files(full=False, requires=list(dict.fromkeys(requires))))


def handout_bytes(path: Path) -> bytes:
    """A handout zip, or the folder that a browser unpacked it into."""
    if path.is_file():
        return path.read_bytes()
    if not (path / MANIFEST).is_file():
        raise UserError(f"There is no handout at {path}. Give the zip from your instructor.")
    files = (file for file in sorted(path.rglob("*")) if file.is_file())
    return zipped({file.relative_to(path).as_posix(): file.read_bytes() for file in files})


def open_handout(data: bytes) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest, and the files that checking needs, under names that are safe to write."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise UserError(
                    f"That zip unpacks to over {MAX_BYTES // 10**6} MB. Is it the handout?"
                )
            text = archive.read(MANIFEST)
            require_known_format(msgspec.json.decode(text)["format"], "That handout")
            manifest = msgspec.json.decode(text, type=Manifest)
            names = manifest.items
            if not all(map(NAME.fullmatch, [manifest.assignment, *names])):
                raise ValueError("it names something that can't be a file")
            files = {name: archive.read(name) for name in archive.namelist() if _is_needed(name)}
    except DAMAGE as error:
        raise UserError(
            f"That is not a bayeslab handout, or it is damaged ({error}). Download it again."
        ) from None
    return manifest, files


def _is_needed(name: str) -> bool:
    folder, *rest = name.split("/")
    inside = all(piece and piece[0] != "." and not set(piece) & set("\\:") for piece in rest)
    return folder in ("keys", "exercises", "graders", "files") and bool(rest) and inside
