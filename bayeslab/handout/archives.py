"""All that a student could unpack from a file. Its content decides, since a name can be changed."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import Protocol

from bayeslab.errors import PackError

MOST_BYTES = 200_000_000
MOST_NESTING = 8
NO_READER = re.compile(rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd")  # the last is zstd
DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error,
    EOFError, OSError, RuntimeError, ValueError,
)  # fmt: skip


class Unsearchable(PackError):
    pass


class _Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


def unpacked(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The file itself, and each file inside it by its path below `name`."""
    waiting, room = [(name, data, 0)], MOST_BYTES
    while waiting:
        place, content, depth = waiting.pop()
        try:
            for inner, stream in _members(content):
                member = stream.read(room + 1)
                room -= len(member)
                if room < 0 or depth == MOST_NESTING:
                    raise ValueError(f"it is over {MOST_BYTES // 10**6} MB, or nested too deep")
                waiting.append((f"{place}/{inner}" if inner else place, member, depth + 1))
        except DAMAGE as error:
            raise Unsearchable(f"{place} can't be searched for answers ({error})") from None
        yield place, content


def _members(data: bytes) -> Iterator[tuple[str, _Stream]]:
    """Unlike in students' uploads, hidden files and editors' checkpoints matter here."""
    source = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b\x08"):
        yield "", gzip.GzipFile(fileobj=source)
    elif re.match(rb"BZh\d1AY&SY", data):
        yield "", bz2.BZ2File(source)
    elif data.startswith(b"\xfd7zXZ\0"):
        with lzma.open(source) as inflated:
            yield "", inflated
    elif data[257:263] in (b"ustar\0", b"ustar "):
        with tarfile.open(fileobj=source, mode="r:") as tar:
            for entry in tar:
                if entry.isfile() and (stream := tar.extractfile(entry)):
                    yield entry.name, stream
    elif data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(source) as archive:
            for info in archive.infolist():
                yield info.filename, archive.open(info)
    elif NO_READER.match(data):
        raise ValueError("only zip, tar, gzip, bzip2 and xz can be opened")
