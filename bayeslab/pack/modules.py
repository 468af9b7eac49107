"""Running a pack's Python files, with their faults reported as the pack's."""

import ast
import hashlib
import io
import os
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from bayeslab.errors import PackError
from bayeslab.resources import PACKAGE

SYSTEM = ("/dev", "/proc", "/sys", "/etc", "/usr")
_opened: ContextVar[set[str] | None] = ContextVar("opened", default=None)


@contextmanager
def blamed_on(root: Path, doing: str) -> Iterator[None]:
    """Turn an exception into a PackError that names the innermost line under `root`."""
    known = len(sys.modules)
    try:
        yield
    except PackError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if Path(frame.filename).parent.parent == root]
        ours = [frame for frame in ours if Path(frame.filename).parent != PACKAGE]
        where = f" ({ours[-1].filename}, line {ours[-1].lineno})" if ours else ""
        raise PackError(f"{doing}: {type(error).__name__}: {error}{where}") from error
    finally:
        if len(sys.modules) > known:
            _forget_own_modules(list(sys.modules)[known:])


def _forget_own_modules(names: list[str]) -> None:
    """A pack's helper may be edited meanwhile, and another exercise's may have the same name."""
    for name in names:
        file = vars(sys.modules.get(name) or sys).get("__file__")
        if isinstance(file, str) and not _is_library(file):
            del sys.modules[name]
            if (opened := _opened.get()) is not None:
                opened.add(file)


@cache
def _library_folders() -> tuple[str, ...]:
    places = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return tuple(f"{place}{os.sep}" for place in (*places, *installed, PACKAGE))


def _is_library(file: str) -> bool:
    return file.startswith(_library_folders())


def run_module(
    path: Path, tree: ast.Module | None = None, given: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The file's namespace. No bytecode is written, so none can go stale or leak."""
    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path), **(given or {})}
    beside = [str(path.parent), str(path.parent.parent / "graders")]
    with blamed_on(path.parent.parent, f"{path.name} can't be loaded"):
        # Graders judge by `assert`, whatever PYTHONOPTIMIZE says.
        code = compile(tree or path.read_bytes(), str(path), "exec", optimize=0, dont_inherit=True)
        sys.path += beside
        try:
            with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
                exec(code, namespace)
        finally:
            for folder in beside:
                del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
    return namespace


def digest(*paths: Path) -> str:
    """Changes whenever one of the files does, but not with the platform's line ends."""
    contents = (path.read_bytes() if path.is_file() else b"" for path in paths)
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:16]


@contextmanager
def noting_inputs(inputs: dict[str, str]) -> Iterator[None]:
    """Fill `inputs` with the digest of each file that is read or imported, libraries aside."""
    _listen()
    opened: set[str] = set()
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
    for file in sorted(opened):
        path = Path(file)
        hidden = any(name in (".cache", ".config", "__pycache__") for name in path.parts)
        if not (_is_library(file) or file.startswith(SYSTEM) or hidden) and path.is_file():
            inputs[file] = digest(path)


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        noting = event == "open" and (opened := _opened.get()) is not None
        if noting and isinstance(arguments[0], str | Path) and "w" not in (arguments[1] or ""):
            opened.add(str(Path(arguments[0]).absolute()))  # type: ignore[union-attr]

    sys.addaudithook(note)
