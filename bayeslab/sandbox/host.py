"""Starts and ends the processes that hold students' code. Light, so that it can start first."""

import json
import os
import queue
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Protocol

from bayeslab.errors import UserError
from bayeslab.resources import PACKAGE

LIBRARIES = (
    "scipy.stats", "scipy.special", "scipy.optimize", "scipy.integrate", "scipy.linalg",
    "matplotlib.pyplot",
)  # fmt: skip
COMMON = ("decimal", "fractions", "statistics", "numpy.ma")
INHERITED = re.compile("OPENBLAS_(CORETYPE|L2_SIZE)|LD_LIBRARY_PATH|SYSTEMROOT|WINDIR")
BOOT = (
    "import gc, importlib, json, sys; gc.set_threshold(50_000);"
    " sys.path[:], module, options = json.loads(sys.argv[1]);"
    " importlib.import_module(module).main(**options)"
)
CHUNK = 1 << 18
SEND_SECONDS = 20


class SandboxFailure(UserError):
    """The sandbox itself broke. No student is to blame."""


class Link(Protocol):
    """The judge's end of one process's channel."""

    def send(self, data: bytes) -> None: ...

    def receive(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and empty once the process has gone."""

    def end(self) -> int:
        """Kill the process, if it is still there, and return its exit code."""


def libraries_named_in(code: str) -> list[str]:
    """The heavy libraries that some code imports, and no others."""
    imports = " ".join(re.findall(r"^[ \t]*(?:import|from) .*", code, re.MULTILINE))
    # `import scipy` is enough for `scipy.stats` further down.
    named = (name.split(".") for name in LIBRARIES)
    return [
        f"{top}.{sub}" for top, sub in named if top in imports and re.search(rf"\b{sub}\b", code)
    ]


def can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get("BAYESLAB_CONFINEMENT") != "plain"


class Sandbox:
    """Gives one fresh process at a time. Creating it returns at once, and the imports go on.

    `mode` is "landlock", "user" (root without Landlock) or "none".
    """

    def __init__(self, preload: Sequence[str], hidden: Sequence[Path], own_code: bool) -> None:
        forced = os.environ.get("BAYESLAB_CONFINEMENT")
        modes = ["landlock"] if own_code else ["landlock", "user"]
        self._forks = can_fork()
        self._options: dict[str, Any] = {"preload": [*COMMON, *preload]}
        if self._forks:
            self._options["hidden"] = [str(path.resolve()) for path in hidden]
            self._options["reused"] = tuple(preload) == LIBRARIES
            self._options["modes"] = [mode for mode in modes if not forced or mode == forced]
        self._start()

    def _start(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="bayeslab-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self._mode = None if self._forks else "none"
        if self._forks:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._process = self._launch("template", theirs, subprocess.DEVNULL)
        else:
            self._process = self._launch("child", subprocess.PIPE, subprocess.PIPE)

    def _launch(self, module: str, stdin: Any, stdout: Any) -> "subprocess.Popen[bytes]":
        path = [entry for entry in sys.path if entry not in ("", str(Path.cwd()))]
        setup = [[*path, str(PACKAGE.parent)], f"bayeslab.sandbox.{module}", self._options]
        return subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-c", BOOT, json.dumps(setup)],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            cwd=self.scratch,
            env=_environment(self.scratch),
            start_new_session=True,  # Ctrl-C is for the judge, and must not look like a crash
        )

    @property
    def mode(self) -> str:
        if self._mode is None:
            self._mode = self._control.recv(16).decode()
        if not self._mode:
            raise SandboxFailure(
                'The sandbox did not start. Check that `python -c "import numpy, scipy.stats,'
                ' matplotlib.pyplot"` works, or reinstall bayeslab.'
            )
        return self._mode

    @contextmanager
    def process(self) -> Iterator[Link]:
        if self._forks and self._process.poll() is not None and self._mode:
            self._restart()
        _ = self.mode
        link = _Fork(self._control) if self._forks else _PlainChild(self._process)
        try:
            yield link
        finally:
            link.end()
            # What one student leaves behind must not reach the next.
            if not (self._forks and _emptied(self.scratch)):
                self._restart()

    def _restart(self) -> None:
        mode = self._mode
        self.close()
        self._start()
        if self.mode != mode:
            self._mode = ""
            raise SandboxFailure("The sandbox came back with less confinement than it had.")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        if self._forks:
            self._control.close()
        with suppress(RecursionError):
            self._folder.cleanup()


def _environment(scratch: Path) -> dict[str, str]:
    from platformdirs import user_cache_path

    threads = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
    return {
        **{name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch)),
        **dict.fromkeys((f"{name}_NUM_THREADS" for name in threads), "1"),
        "VECLIB_MAXIMUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        # Keeps the font cache between runs, and the user's own settings out of the grade.
        "MPLCONFIGDIR": str(user_cache_path("bayeslab") / "matplotlib"),
    }


def _emptied(folder: Path) -> bool:
    try:
        for entry in folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    except (OSError, RecursionError):
        return False
    return folder.is_dir()


class _Fork:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._status: int | None = None
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(SEND_SECONDS)
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        with theirs:
            socket.send_fds(control, [b"F"], [theirs.fileno()])

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # receiving will tell what became of it
            self._socket.sendall(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._socket.recv(CHUNK) if self._poll.poll(seconds * 1000) else None
        except ConnectionError:
            return b""

    def end(self) -> int:
        if self._status is None:
            self._status = 0
            with self._socket:
                try:
                    self._control.sendall(b"K")
                    status = self._control.recv(2)
                except ConnectionError:
                    status = b""
            if not status:
                raise SandboxFailure("The sandbox was stopped from outside.")
            self._status = int.from_bytes(status, signed=True)
        return self._status


class _PlainChild:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Windows can't wait on a pipe with a time-out.
        self._reader = threading.Thread(target=self._read, args=[process.stdout], daemon=True)
        self._reader.start()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            while chunk := os.read(pipe.fileno(), CHUNK):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def send(self, data: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):
            remaining = memoryview(data)
            while remaining:
                remaining = remaining[os.write(self._process.stdin.fileno(), remaining) :]

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def end(self) -> int:
        self._process.kill()
        status = self._process.wait()
        self._reader.join(1)
        return status
