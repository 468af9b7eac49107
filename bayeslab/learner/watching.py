"""Checks files again whenever they are saved."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.learner.checking import Checked, Checker, Saved, with_checker
from bayeslab.sandbox.host import LIBRARIES

POLL_SECONDS = 0.01


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Polled, because file events don't arrive under WSL2 or on network drives."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None  # the middle of an editor's atomic save
    return (status.st_mtime_ns, status.st_size, status.st_ino) if status.st_size else None


def watch(
    paths: Sequence[Path], show: Callable[[list[Checked]], None], warn: Callable[[str], None]
) -> None:
    """Until interrupted. Functions and typed answers are shown before plots and simulations."""

    def look(checker: Checker, path: Path) -> None:
        try:
            saved = Saved.read(path)
            first = list(checker.check(saved, quickly=True))
            show(first)
            if any(p.status == "pending" and not p.answer for c in first for p in c.result.parts):
                show(list(checker.check(saved)))
        except (UserError, OSError) as error:
            warn(str(error))

    def poll(checker: Checker) -> None:
        seen = {path: _stamp(path) for path in paths}
        look(checker, max(paths, key=lambda path: seen[path] or (0,)))
        latest = dict(seen)
        while True:
            time.sleep(POLL_SECONDS)
            for path in paths:
                before, latest[path] = latest[path], _stamp(path)
                if before and before == latest[path] != seen[path]:  # changed, and now at rest
                    seen[path] = before
                    look(checker, path)

    with_checker(LIBRARIES, poll)
