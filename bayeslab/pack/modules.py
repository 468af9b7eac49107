"""Running a pack's Python files, with their faults reported as the pack's."""

import hashlib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bayeslab.errors import PackError


@contextmanager
def blamed_on(root: Path, doing: str) -> Iterator[None]:
    """Turn an exception into a PackError that names the innermost line under `root`."""
    try:
        yield
    except PackError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if Path(frame.filename).parent.parent == root]
        where = f" ({ours[-1].filename}, line {ours[-1].lineno})" if ours else ""
        raise PackError(f"{doing}: {type(error).__name__}: {error}{where}") from error


def run_module(path: Path) -> dict[str, Any]:
    """The file's namespace. No bytecode is written, so none can go stale or leak."""
    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    with blamed_on(path.parent.parent, f"{path.name} can't be loaded"):
        exec(compile(path.read_bytes(), str(path), "exec"), namespace)
    return namespace


def digest(*paths: Path) -> str:
    """Changes whenever one of the files does, but not with the platform's line ends."""
    contents = (path.read_bytes() if path.is_file() else b"" for path in paths)
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:16]
