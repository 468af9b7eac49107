"""The fork server (Linux). It imports the libraries once, and forks for each piece of work.

It never holds a key, a reference, a secret or anyone's code: a fork talks to the judge on a
socket that the template only passes on.
"""

import gc
import os
import random
import resource
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from bayeslab.sandbox import child, limits
from bayeslab.sandbox.paths import restrict_files
from bayeslab.sandbox.syscalls import compile_filter, install_filter, prctl
from bayeslab.sandbox.warming import warm_up

PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
# Above people's accounts, and inside the 16 bits that a container maps.
SPARE_USERS = range(52_000, 60_000)


def main(preload: list[str], hidden: list[str], modes: list[str], reused: bool) -> None:
    control = socket.socket(fileno=os.dup(0))
    child.prepare(preload)
    warm_up(thoroughly=reused)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    address_space = pages * resource.getpagesize() + limits.MEMORY_BYTES
    mode, syscall_filter = _confine(modes, [Path(path) for path in hidden])
    child.silence_standard_streams()
    gc.freeze()  # or the collector would touch, and so copy, every inherited page
    control.sendall(mode.encode())
    users = random.Random(os.getpid())
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        user = users.choice(SPARE_USERS) if mode == "user" else None
        if not (pid := os.fork()):
            try:
                control.detach()
                _become_child(descriptors[0], address_space, user, syscall_filter)
            finally:
                os._exit(1)
        os.close(descriptors[0])
        try:
            control.recv(1)  # the judge is done with it, or is gone
        finally:
            os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.sendall(status.to_bytes(2, signed=True))


def _confine(modes: list[str], hidden: list[Path]) -> tuple[str, bytes | None]:
    """Take the first of the modes that this machine has."""
    from landlock import LandlockError

    try:
        syscall_filter = compile_filter() if modes else None
    except (OSError, RuntimeError):  # no libseccomp
        return "none", None
    if "landlock" in modes:
        with suppress(LandlockError):
            restrict_files(Path.cwd(), hidden)
            return "landlock", syscall_filter
    if "user" in modes and os.geteuid() == 0:
        return "user", syscall_filter
    return "none", None


def _become_child(
    channel: int, address_space: int, user: int | None, syscall_filter: bytes | None
) -> NoReturn:
    os.closerange(3, channel)
    os.closerange(channel + 1, 256)
    for limit, value in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_CPU, limits.PROCESS_SECONDS),
        (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES),
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # it is already lower
            resource.setrlimit(limit, (value, value))
    os.umask(0o077)
    if user is not None:
        os.chown(".", user, user)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    prctl(PR_SET_DUMPABLE, 0)
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if syscall_filter:
        install_filter(syscall_filter)
    child.serve(channel, channel)
