"""Plumbing for files: their digests, and writes that a crash can't leave half done."""

import hashlib
import os
import tempfile
from pathlib import Path


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_atomically(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Write a file that only its owner can read. Without `replace`, the first writer wins."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = None
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
        draft = Path(name)
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        if replace or not path.exists():
            draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # the draft's name would mean nothing to the user
        raise
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def is_zip_holding(path: Path, member: str) -> bool:
    """Whether a file is a zip of a kind that bayeslab writes, and so may write over."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            return member in archive.namelist()
    except zipfile.BadZipFile:
        return False
