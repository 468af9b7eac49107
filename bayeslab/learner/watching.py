"""Checks files again whenever they, or the files that they use, are saved."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.learner.checking import Checked, Saved, checker_with
from bayeslab.sandbox.libraries import LIBRARIES

POLL_SECONDS = 0.01
Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> Stamp:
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
    seen = {path: _stamp(path) for path in paths}
    used_by = {path: path for path in paths}

    def look(path: Path) -> None:
        try:
            saved = Saved.read(path)
            show(found := list(checker.check(saved, quickly=True)))
            for name in (name for each in found for name in each.gathered.by_own_name):
                helper = path.parent / name
                seen.setdefault(helper, _stamp(helper))
                used_by[helper] = helper if helper in paths else path
            # A new save goes before the slower work on this one.
            if any(each.unjudged for each in found) and _stamp(path) == seen[path]:
                show(found := list(checker.check(saved)))
            if _stamp(path) == seen[path]:
                explained = [checker.explained(each) for each in found]
                if [each.result for each in explained] != [each.result for each in found]:
                    show(explained)
        except (UserError, OSError) as error:
            warn(str(error))

    with checker_with(LIBRARIES) as checker:
        look(max(paths, key=lambda path: seen[path] or (0,)))
        latest = dict(seen)
        while True:
            time.sleep(POLL_SECONDS)
            for path in list(seen):
                before, latest[path] = latest.get(path), _stamp(path)
                if before and before == latest[path] != seen[path]:  # changed, and now at rest
                    seen[path] = before
                    look(used_by[path])
