"""Starts and ends the processes that hold students' code. Light, so that it can start first."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from bayeslab.resources import PACKAGE
from bayeslab.sandbox import limits
from bayeslab.sandbox.libraries import SCIPY
from bayeslab.sandbox.links import Fork, Link, PlainChild, SandboxFailure, kill_with_children
from bayeslab.sandbox.scratch import Scratch, has_room

COMMON = ("decimal", "fractions", "statistics", "numpy.ma")
INHERITED = re.compile("OPENBLAS_(CORETYPE|L2_SIZE)|LD_LIBRARY_PATH|SYSTEMROOT|WINDIR")
BOOT = (
    "import gc, importlib, json, sys; gc.set_threshold(50_000);"
    " sys.path[:], module, options = json.loads(sys.argv[1]);"
    " importlib.import_module(module).main(**options)"
)
MOST_MESSAGE_BYTES = 1 << 16
# Above people's accounts, and inside the 16 bits that a container maps.
SPARE_USERS = range(52_000, 60_000)


def can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get("BAYESLAB_CONFINEMENT") != "plain"


def python_command(module: str, options: dict[str, Any]) -> list[str]:
    """Calls the module's `main`. A student's signal.py in the current folder can't be imported."""
    here = Path.cwd()
    path = [str(here / entry) for entry in sys.path if here / entry != here]
    setup = [[*path, str(PACKAGE.parent)], module, options]
    return [sys.executable, "-P", "-X", "utf8", "-c", BOOT, json.dumps(setup)]


class Sandbox:
    """Gives fresh processes. Creating it returns at once, and the imports go on.

    `mode` is "landlock", "user" (root without Landlock) or "none", and `shortfall` says why it is
    not the first of them. `folder` is an empty one to work in, which `close` removes.
    """

    def __init__(
        self, preload: Sequence[str], hidden: Sequence[Path], own_code: bool, folder: str = ""
    ) -> None:
        forced = os.environ.get("BAYESLAB_CONFINEMENT")
        modes = ["landlock"] if own_code else ["landlock", "user"]
        self._forks = can_fork()
        self._preloaded = [*COMMON, *preload]
        self._options = {
            "hidden": [str(path.resolve()) for path in hidden],
            "reused": set(SCIPY) <= set(preload),
            "modes": [mode for mode in modes if not forced or mode == forced],
        }
        self._root = Path(folder or tempfile.mkdtemp(prefix="bayeslab-")).resolve()
        self._numbers = count(os.getpid() * 61)
        self._free: list[Scratch] = []
        self._mode = None if self._forks else "none"
        self.preload_seconds = 0.0
        self.shortfall = "it can't use Linux's sandbox"
        self._start()

    def _start(self) -> None:
        """The template, or else the plain child that the next piece of work will get."""
        self._home = self._new_folder()
        options: dict[str, Any] = {"preload": self._preloaded}
        if self._forks:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._launch("template", options | self._options, theirs, subprocess.DEVNULL)
        else:
            self._launch("child", options, subprocess.PIPE, subprocess.PIPE)

    def _new_folder(self) -> Scratch:
        return Scratch(self._root / str(next(self._numbers)))

    def _launch(self, module: str, options: dict[str, Any], stdin: Any, stdout: Any) -> None:
        self._home.errors.touch(mode=0o600)
        with self._home.errors.open("wb") as errors:
            self._process = subprocess.Popen(
                python_command(f"bayeslab.sandbox.{module}", options),
                stdin=stdin,
                stdout=stdout,
                stderr=errors,
                cwd=self._home.path,
                env=_environment(self._home.path),
                start_new_session=True,  # Ctrl-C is for the judge, and must not look like a crash
            )

    @property
    def mode(self) -> str:
        if self._mode is None:
            self._mode, self.shortfall = self._reply()
            if self._mode == "user":
                self._root.chmod(0o711)
        return self._mode

    def _ask(self, *request: object, descriptors: Sequence[int] = ()) -> None:
        with suppress(ConnectionError):  # the reply will tell
            socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)

    def _reply(self) -> Any:
        with suppress(ConnectionError):
            if reply := self._control.recv(MOST_MESSAGE_BYTES):
                return json.loads(reply)
        raise _failure("stopped" if self._mode else "did not start", self._process, self._home)

    def preload(self, modules: Iterable[str]) -> None:
        """Import more libraries for all later processes. Any that is not installed is left out."""
        if new := [name for name in dict.fromkeys(modules) if name not in self._preloaded]:
            if self._forks:
                self._revive()
                started = time.monotonic()
                self._ask("preload", new)
                self._reply()
                self.preload_seconds += time.monotonic() - started
                self._preloaded += new
            else:
                self._preloaded += new
                self._stop()
                self._start()

    @contextmanager
    def process(self, memory_mb: int | None = None) -> Iterator[Link]:
        """Calls may be nested. Each process has a folder that the others can't read."""
        memory_bytes = memory_mb * 2**20 if memory_mb else limits.MEMORY_BYTES
        self._require_room()
        with (self._fork if self._forks else self._plain_child)(memory_bytes) as link:
            yield link
        self._require_room()  # or a write that failed would be held against the student

    def _require_room(self) -> None:
        if not has_room(self._root):
            raise SandboxFailure(
                f"The disk that holds {self._root.parent} is nearly full, so students' code could"
                " fail through no fault of theirs. Free some space, or point TMPDIR elsewhere."
            )

    @contextmanager
    def _fork(self, memory_bytes: int) -> Iterator[Link]:
        self._revive()
        folder = self._free.pop() if self._free else self._new_folder()
        name = str(folder.path)
        if self.mode == "user":
            folder.lend_to(SPARE_USERS[next(self._numbers) % len(SPARE_USERS)])

        def start(descriptors: list[int]) -> None:
            self._ask("fork", name, folder.owner, memory_bytes, descriptors=descriptors)

        def reap(going: bool) -> Any:
            self._ask("end", name, going)
            return self._reply()

        link = Fork(folder, start, reap)
        try:
            yield link
        finally:
            link.end()
            if folder.emptied():
                self._free.append(folder)

    @contextmanager
    def _plain_child(self, memory_bytes: int) -> Iterator[Link]:
        process, folder = self._process, self._home
        self._start()
        link = PlainChild(folder, process, memory_bytes)
        try:
            yield link
        finally:
            with process:
                link.end()
            if link.died_in_silence:
                raise _failure("did not start", process, folder)
            folder.remove()

    def _revive(self) -> None:
        """Wait for the template, and replace it if something has ended it."""
        mode = self.mode
        if self._process.poll() is not None:
            self._stop()
            self._start()
            if self._reply()[0] != mode:
                self._stop()
                raise SandboxFailure("The sandbox came back with less confinement than it had.")

    def _stop(self) -> None:
        with self._process:
            if self._forks:
                self._control.close()
                self._process.kill()
            else:
                kill_with_children(self._process)

    def close(self) -> None:
        self._stop()
        with suppress(RecursionError):
            shutil.rmtree(self._root, ignore_errors=True)


def _failure(what: str, process: "subprocess.Popen[bytes]", home: Scratch) -> SandboxFailure:
    status = process.wait()
    said = home.errors.read_text("utf-8", "replace").strip().splitlines()
    cause = said[-1] if said and status > 0 else f"it was ended from outside (status {status})"
    return SandboxFailure(f"The sandbox {what}: {cause}")


def _environment(home: Path) -> dict[str, str]:
    """Nothing else is inherited, so that no setting such as PYTHONOPTIMIZE changes a grade."""
    from platformdirs import user_cache_path

    threads = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
    return {
        **{name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        **dict.fromkeys((f"{name}_NUM_THREADS" for name in threads), "1"),
        "VECLIB_MAXIMUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
        "PYTENSOR_FLAGS": "cxx=,linker=py,numba__cache=False",
        "NUMBA_NUM_THREADS": "1",
        "NPROC": "1",  # XLA's threads
        "JAX_PLATFORMS": "cpu",
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        # Keeps the font cache between runs, and the user's own settings out of the grade.
        "MPLCONFIGDIR": str(user_cache_path("bayeslab") / "matplotlib"),
    }
