"""Which files graded code may read, enforced by Landlock."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from landlock import FSAccess as Access
from landlock import LandlockError, Ruleset

from bayeslab.resources import PACKAGE

SYSTEM = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache",
    "/usr/share/fonts", "/usr/share/zoneinfo", "/usr/share/matplotlib", "/etc/localtime",
    "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
)  # fmt: skip
IN_A_PREFIX = ("lib", "share/zoneinfo", "fonts")  # conda keeps the last two there
SITE_FOLDERS = ("site-packages", "dist-packages")


def library_folders() -> set[Path]:
    """Python and its libraries. A project folder that is on the path is not among them."""
    prefixes = [Path(p, name) for p in (sys.prefix, sys.base_prefix) for name in IN_A_PREFIX]
    sites = [Path(entry) for entry in sys.path if Path(entry).name in SITE_FOLDERS]
    folders = [*map(Path, SYSTEM), *prefixes, *sites, Path(np.__file__).parent.parent]
    folders.append(Path(os.environ["MPLCONFIGDIR"]))  # the font cache
    return {folder.resolve() for folder in folders if folder.exists()}


def around(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only allow, so cover everything in `path` that is not hidden."""
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():  # what a link points to is allowed in its own right, or not
            yield from around(entry, hidden)


def file_rules(scratch: Path, hidden: Sequence[Path]) -> Ruleset:
    """A process that applies these reads only libraries, and writes only in `scratch`."""
    folders = library_folders()
    # Any installed copy of bayeslab holds the built-in references.
    copies = [
        copy
        for folder in folders
        for pattern in ("bayeslab", "python3*/*-packages/bayeslab")
        for copy in folder.glob(pattern)
    ]
    # The other processes' folders are beside this one.
    hidden = [path.resolve() for path in (*hidden, *copies, PACKAGE, scratch.parent)]
    ctypes.set_errno(0)  # `landlock` takes an error that is left over for its own
    rules = Ruleset()
    for folder in folders:
        if folder.is_dir():
            rules.allow(folder, rules=Access.READ_DIR)  # imports list a folder before they read
        for path in around(folder, hidden):
            rules.allow(path, rules=Access.READ_FILE)
    rules.allow("/dev/null", rules=Access.all_file() & ~Access.EXECUTE)
    special = Access.MAKE_CHAR | Access.MAKE_BLOCK | Access.MAKE_SOCK | Access.MAKE_SYM
    rules.allow(scratch, rules=Access.all() & ~(special | Access.EXECUTE))
    return rules


def why_no_landlock(hidden: Sequence[Path]) -> str:
    """Empty if Landlock works here. It is tried in a thread, which alone is confined by it."""

    def attempt() -> str:
        try:
            file_rules(Path.cwd(), hidden).apply()
        except (LandlockError, ValueError):  # the second, from a kernel release such as 6.1.85+
            return "this kernel has no Landlock, or it is switched off"
        try:
            Path(os.__file__).open("rb").close()
            Path(np.__file__).open("rb").close()
            Path("probe").resolve().touch()
        except PermissionError as error:
            return (
                f"Landlock's rules have no effect on the file system that holds {error.filename},"
                " as on a Windows drive in WSL2. Keep Python, the virtual environment and TMPDIR"
                " on a Linux file system, such as your home folder"
            )
        return ""

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(attempt).result()
