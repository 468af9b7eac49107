"""Which files graded code may read, enforced by Landlock."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from bayeslab.resources import PACKAGE

SYSTEM = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache",
    "/usr/share/fonts", "/usr/share/zoneinfo", "/usr/share/matplotlib", "/etc/localtime",
    "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
)  # fmt: skip
SITE_FOLDERS = ("site-packages", "dist-packages")


def library_folders() -> set[Path]:
    """Python and its libraries. A project folder that is on the path is not among them."""
    prefixes = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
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


def restrict_files(scratch: Path, hidden: Sequence[Path]) -> None:
    """From now on, this process and its children read libraries and write only in `scratch`."""
    from landlock import FSAccess as Access
    from landlock import Ruleset

    folders = library_folders()
    # Any installed copy of bayeslab holds the built-in references.
    copies = [
        copy
        for folder in folders
        for pattern in ("bayeslab", "python3*/*-packages/bayeslab")
        for copy in folder.glob(pattern)
    ]
    hidden = [path.resolve() for path in (*hidden, *copies, PACKAGE)]
    rules = Ruleset()
    for folder in folders:
        if folder.is_dir():
            rules.allow(folder, rules=Access.READ_DIR)  # imports list a folder before they read
        for path in around(folder, hidden):
            rules.allow(path, rules=Access.READ_FILE)
    rules.allow("/dev/null", rules=Access.all_file() & ~Access.EXECUTE)
    special = Access.MAKE_CHAR | Access.MAKE_BLOCK | Access.MAKE_SOCK | Access.MAKE_SYM
    rules.allow(scratch, rules=Access.all() & ~(special | Access.EXECUTE))
    rules.apply()
