"""The fork server (Linux). It imports the libraries once, and forks for each piece of work.

It never holds a key, a reference, a secret or anyone's code: a fork talks to the judge on a
socket that the template only passes on. Each fork confines itself before it reads from it.
"""

import gc
import json
import os
import resource
import signal
import socket
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

from bayeslab.sandbox import child, limits, writing
from bayeslab.sandbox.adapting import import_adapted
from bayeslab.sandbox.compacting import compact
from bayeslab.sandbox.paths import file_rules, why_no_landlock
from bayeslab.sandbox.syscalls import compile_filter, install_filter, prctl
from bayeslab.sandbox.warming import warm_up

PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
MOST_MESSAGE_BYTES = 1 << 16
EXIT_TICKS, EXIT_TICK = 500, 0.001


def main(preload: list[str], hidden: list[str], modes: list[str], reused: bool) -> None:
    control = socket.socket(fileno=os.dup(0))
    child.prepare()
    template = Template([Path(path) for path in hidden], modes, reused)
    template.preload(preload)
    control.sendall(json.dumps([template.mode, template.shortfall]).encode())
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, MOST_MESSAGE_BYTES, 2)
        if not message:
            return  # the judge has gone, and the forks die with this process
        action, *arguments = json.loads(message)
        if action == "fork":
            template.fork(descriptors, *arguments)
        elif action == "end":
            control.sendall(b"%d" % template.end(*arguments))
        else:
            template.preload(*arguments)
            control.sendall(b"null")


class Template:
    def __init__(self, hidden: list[Path], modes: list[str], reused: bool) -> None:
        self._reused = reused
        self._rules = cache(lambda folder: file_rules(Path(folder), hidden))
        self._forks: dict[str, int] = {}
        self.mode, self.shortfall, self._filter = _best_mode(modes, hidden)
        if self.mode == "user":
            writing.replace_open()

    def preload(self, modules: list[str]) -> None:
        import_adapted(modules)
        warm_up(modules, thoroughly=self._reused)
        if self._reused:
            compact()
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        self._library_bytes = pages * resource.getpagesize()
        gc.freeze()  # or the collector would touch, and so copy, every inherited page

    def fork(self, descriptors: list[int], folder: str, user: int | None, memory: int) -> None:
        if self.mode == "landlock":
            self._rules(folder)  # built here, so that later forks in this folder find it
        if not (pid := os.fork()):
            try:
                self._become_child(descriptors, folder, user, memory)
            finally:
                os._exit(1)
        self._forks[folder] = pid
        for descriptor in descriptors:
            os.close(descriptor)

    def end(self, folder: str, going: bool) -> int:
        """The fork's exit code, or SIGTERM's if it had to be killed."""
        pid = self._forks.pop(folder)
        for _ in range(EXIT_TICKS if going else 0):
            if (ended := os.waitpid(pid, os.WNOHANG))[0]:
                return os.waitstatus_to_exitcode(ended[1])
            time.sleep(EXIT_TICK)
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return -signal.SIGTERM if status == -signal.SIGKILL else status

    def _become_child(
        self, descriptors: list[int], folder: str, user: int | None, memory: int
    ) -> NoReturn:
        opened = os.listdir("/proc/self/fd")  # noqa: PTH208
        child.silence_standard_streams()
        os.chdir(folder)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
        if self.mode == "landlock":
            self._rules(folder).apply()
        kept = sorted(descriptors)
        for after, before in zip([2, *kept], [*kept, 1 + max(map(int, opened))], strict=True):
            os.closerange(after + 1, before)
        for limit, soft, hard in (
            (resource.RLIMIT_AS, self._library_bytes + memory, 0),
            (resource.RLIMIT_CPU, limits.PROCESS_SECONDS, 10),  # SIGXCPU comes before SIGKILL
            (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES, 0),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES, 0),
            (resource.RLIMIT_CORE, 0, 0),
        ):
            with suppress(ValueError):  # it is already lower
                resource.setrlimit(limit, (soft, soft + hard))
        os.umask(0o077)
        if user is not None:
            writing.ask_for_writes(descriptors[1])
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        prctl(PR_SET_DUMPABLE, 0)
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if self._filter:
            install_filter(self._filter)
        child.serve(descriptors[0], descriptors[0])


def _best_mode(modes: list[str], hidden: list[Path]) -> tuple[str, str, bytes | None]:
    """The first of the modes that this machine has, why it is no better, and its filter."""
    shortfall = why_no_landlock(hidden) if "landlock" in modes else "Landlock is switched off"
    try:
        if not shortfall:
            return "landlock", "", compile_filter(may_write=True)
        if "user" in modes and os.geteuid() == 0:
            return "user", shortfall, compile_filter(may_write=False)
    except (OSError, RuntimeError) as error:
        shortfall = f"libseccomp could not be used ({error})"
    return "none", shortfall, None
