"""The data, images and modules of an exercise, which students and the reference both find."""

import ast
import importlib
import os
import re
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from bayeslab.errors import PackError

MOST_BYTES = 20_000_000
MOST_OWN_BYTES = 200_000  # a handout holds every variant's
PLACE_PREFIX = "bayeslab-files-"
LINK = re.compile(r"!\[[^\]]*\]\(\s*<?([^)\s>]+)|<img\b[^>]*\bsrc=[\"']([^\"']+)")
READS = re.compile(r"open|read_\w+|load|loadtxt|genfromtxt|imread|from_netcdf")
_one_folder_at_a_time = threading.RLock()  # a process has one current folder


def paths_in(folder: Path) -> dict[str, Path]:
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if not any(piece.startswith(".") or piece == "__pycache__" for piece in name.parts)
    }


def read_files(folder: Path) -> dict[str, bytes]:
    paths = paths_in(folder)
    if sum(path.stat().st_size for path in paths.values()) > MOST_BYTES:
        raise PackError(f"{folder} holds over {MOST_BYTES // 10**6} MB.")
    return {name: path.read_bytes() for name, path in paths.items()}


def as_own_files(made: Mapping[str, Any]) -> dict[str, bytes]:
    """What an `own_files` function returned: bytes, text, or a DataFrame to write as CSV."""
    files = {}
    for name, content in made.items():
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise PackError(f"{name!r} must be a path inside the exercise's folder.")
        if hasattr(content, "to_csv"):
            content = content.to_csv(index=any(content.index.names), lineterminator="\n")
        files[name] = content.encode() if isinstance(content, str) else bytes(content)
    if sum(map(len, files.values())) > MOST_OWN_BYTES:
        raise PackError(f"One student's own files hold over {MOST_OWN_BYTES // 1000} KB.")
    return files


def files_named_in(markdown: str, code: str) -> list[str]:
    """The images that a statement shows, and the files that starter code reads."""
    names = [image or tag for image, tag in LINK.findall(markdown)]
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(
                ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(name), *rest]
            ):
                given = [*rest, *(keyword.value for keyword in node.keywords)]
                modes = [mode.value for mode in given if isinstance(mode, ast.Constant)]
                writes = called == "open" and any(str(mode)[:1] in "wax" for mode in modes)
                if isinstance(name, str) and READS.fullmatch(called) and not writes:
                    names.append(name)
    return [os.path.normpath(name).replace(os.sep, "/") for name in names if ":" not in name]


class ExerciseFolder:
    """A private folder with an exercise's files, in which the pack's own code runs."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix=PLACE_PREFIX))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._write(files)
        self._own: Mapping[str, bytes] = {}

    def _write(self, files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(data)
        importlib.invalidate_caches()

    @contextmanager
    def entered(self, own: Mapping[str, bytes]) -> Iterator[None]:
        with _one_folder_at_a_time, chdir(self._folder):
            outer = self._own
            if own != outer:
                self._write(own)
                self._own = own
            sys.path.insert(0, str(self._folder))
            try:
                yield
            finally:
                sys.path.remove(str(self._folder))
                if outer and outer != own:
                    self._write(outer)
                    self._own = outer
