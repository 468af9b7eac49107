"""The judge's end of one process: a fork of the template, or a plain child where none can be."""

import os
import queue
import select
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, Protocol

from bayeslab.errors import UserError
from bayeslab.sandbox import limits
from bayeslab.sandbox.scratch import Scratch

CHUNK = 1 << 18
SEND_SECONDS = 20

Limit = Literal["disk", "memory"]


class SandboxFailure(UserError):
    """The sandbox or the machine broke. No student is to blame."""


class Link(Protocol):
    @property
    def scratch(self) -> Path:
        """The process's own folder, which is also its working directory."""

    def files_placed(self) -> None:
        """Give the process what is in its folder now, without counting it against the limit."""

    def send(self, data: bytes) -> None: ...

    def receive(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and empty once the process has gone."""

    def oversteps(self) -> Limit | None:
        """The limit that the process is past, if any."""

    def end(self) -> int:
        """Kill the process, if it is still there, and return its exit code."""


class _InFolder:
    def __init__(self, folder: Scratch) -> None:
        self._folder = folder
        self.scratch = folder.path
        self.files_placed = folder.hand_over

    def oversteps(self) -> Limit | None:
        return "disk" if self._folder.overfull() else None


class Fork(_InFolder):
    """`start` is given the fork's descriptors. `reap` is told whether the fork is already going."""

    def __init__(
        self, folder: Scratch, start: Callable[[list[int]], None], reap: Callable[[bool], int]
    ) -> None:
        super().__init__(folder)
        self._reap = reap
        self._status: int | None = None
        self._hung_up = False
        self._poll = select.poll()
        pairs = [socket.socketpair()]
        if folder.owner is not None:
            pairs.append(socket.socketpair(type=socket.SOCK_SEQPACKET))
        self._sockets = [ours for ours, _ in pairs]
        try:
            start([theirs.fileno() for _, theirs in pairs])
        finally:
            for _, theirs in pairs:
                theirs.close()
        for ours in self._sockets:
            ours.settimeout(1)
            self._poll.register(ours, select.POLLIN)

    def send(self, data: bytes) -> None:
        # Counted in tries, so that a frozen machine uses up only one.
        remaining, tries = memoryview(data), SEND_SECONDS
        with suppress(ConnectionError):  # receiving will tell what became of it
            while remaining and tries:
                try:
                    remaining = remaining[self._sockets[0].send(remaining) :]
                except TimeoutError:
                    tries -= 1

    def receive(self, seconds: float) -> bytes | None:
        channel, until = self._sockets[0], time.monotonic() + seconds
        while seconds >= 0 and (ready := dict(self._poll.poll(seconds * 1000))):
            if channel.fileno() in ready:
                try:
                    chunk = channel.recv(CHUNK)
                except ConnectionError:
                    chunk = b""
                self._hung_up = not chunk
                return chunk
            from bayeslab.sandbox.writing import answer_request

            if not answer_request(self._sockets[1], self._folder):
                self._poll.unregister(self._sockets[1])
            seconds = until - time.monotonic()
        return None

    def end(self) -> int:
        if self._status is None:
            self._status = 0
            try:
                self._status = self._reap(self._hung_up)
            finally:
                for ours in self._sockets:
                    ours.close()
            # Graded code can send no signal, and we use this one only on a fork that is alive.
            if self._status == -signal.SIGKILL:
                raise SandboxFailure(
                    "A student's process was killed from outside. Is the machine out of memory?"
                )
        return self._status


class PlainChild(_InFolder):
    def __init__(
        self, folder: Scratch, process: "subprocess.Popen[bytes]", memory_bytes: int
    ) -> None:
        super().__init__(folder)
        self._process, self._memory_bytes = process, memory_bytes
        self._has_spoken = self.died_in_silence = False
        self._library_bytes: int | None = None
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
        if self._library_bytes is None:
            self._library_bytes = max(self._resident_bytes(), limits.LIBRARY_BYTES)
        with suppress(OSError):
            remaining = memoryview(data)
            while remaining:
                remaining = remaining[os.write(self._process.stdin.fileno(), remaining) :]

    def receive(self, seconds: float) -> bytes | None:
        try:
            chunk = self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None
        self._has_spoken |= bool(chunk)
        if not self._has_spoken:
            self.died_in_silence = True
            self._process.wait()  # for its last words
        return chunk

    def oversteps(self) -> Limit | None:
        allowed = (self._library_bytes or 0) + self._memory_bytes
        return "memory" if self._resident_bytes() > allowed else super().oversteps()

    def _resident_bytes(self) -> int:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            return sum(one.memory_info().rss for one in (process, *process.children()))
        return 0

    def end(self) -> int:
        status = kill_with_children(self._process)
        self._reader.join(1)
        return status


def kill_with_children(process: "subprocess.Popen[bytes]") -> int:
    """On Windows a venv's python.exe only starts the real one, which holds the folder and pipes."""
    import psutil

    children = []
    if process.poll() is None:
        with suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.kill()
    status = process.wait()
    psutil.wait_procs(children, timeout=2)
    return status
