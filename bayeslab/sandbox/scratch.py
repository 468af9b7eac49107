"""The folder of one process: the only place where it may write."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bayeslab.sandbox import limits


class Scratch:
    """`owner` is the process's spare user id, where it has one."""

    def __init__(self, path: Path) -> None:
        path.mkdir(mode=0o700)
        self.path = path
        self.errors = path.with_suffix(".errors")  # what a process says if it fails to start
        self.owner: int | None = None
        self._placed_bytes = self._placed_files = 0

    def lend_to(self, owner: int) -> None:
        self.owner = owner
        os.chown(self.path, owner, owner)

    def hand_over(self) -> None:
        entries = list(self._entries())
        self._placed_bytes = sum(entry.stat().st_size for entry in entries)
        self._placed_files = len(entries)
        if self.owner is not None:
            for entry in entries:
                os.chown(entry, self.owner, self.owner)

    def overfull(self) -> bool:
        size, count = -self._placed_bytes, -self._placed_files
        try:
            for entry in self._entries():
                count += 1
                with suppress(FileNotFoundError):
                    size += entry.stat(follow_symlinks=False).st_size
                if count > limits.SCRATCH_FILES or size > limits.SCRATCH_BYTES:
                    return True
        except OSError:
            return True  # a folder that can't be measured could hide anything
        return False

    def _entries(self) -> Iterator[os.DirEntry[str]]:
        folders = [str(self.path)]
        for folder in folders:
            with suppress(FileNotFoundError), os.scandir(folder) as entries:
                for entry in entries:
                    yield entry
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)

    def emptied(self) -> bool:
        """What one student leaves behind must not reach the next."""
        self._placed_bytes = self._placed_files = 0
        try:
            for entry in self.path.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        except (OSError, RecursionError):
            return False
        return True

    def remove(self) -> None:
        with suppress(OSError, RecursionError):
            shutil.rmtree(self.path)
            self.errors.unlink()


def has_room(folder: Path) -> bool:
    """Whether a process could write all that it is allowed to."""
    if not hasattr(os, "statvfs"):
        return shutil.disk_usage(folder).free >= limits.SCRATCH_BYTES
    disk = os.statvfs(folder)
    counts_files = disk.f_files > 0
    return disk.f_bavail * disk.f_frsize >= limits.SCRATCH_BYTES and (
        disk.f_favail >= limits.SCRATCH_FILES or not counts_files
    )
