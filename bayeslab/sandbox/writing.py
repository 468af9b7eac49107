"""Writing files where there is no Landlock.

seccomp can't see paths, so there it forbids every call that makes or changes a file. Nothing can
then be left in /tmp for a later submission. So that `plt.savefig("x.png")` still works, Python's
own functions ask the judge's process, which obliges inside the scratch folder only.
"""

import errno
import gc
import io
import json
import os
import socket
import threading
from pathlib import Path
from typing import Any

from bayeslab.sandbox.scratch import Scratch

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
MOST_BYTES = 1 << 15

_judge: socket.socket | None = None
_one_at_a_time = threading.Lock()
_open, _os_open = io.open, os.open


def answer_request(asker: socket.socket, folder: Scratch) -> bool:
    """In the judge's process. False once the asker has gone."""
    try:
        request = asker.recv(MOST_BYTES)
    except OSError:
        return False
    descriptors, code = [], 0
    try:
        action, flags, *names = json.loads(request)
        descriptors = _carry_out(action, flags, [_inside(folder, name) for name in names], folder)
    except OSError as error:
        code = error.errno or errno.EIO
    except (ValueError, TypeError, IndexError, RecursionError):
        code = errno.EINVAL
    try:
        socket.send_fds(asker, [bytes([code])], descriptors)
    except OSError:
        return False
    finally:
        for descriptor in descriptors:
            os.close(descriptor)
    return bool(request)


def _inside(folder: Scratch, name: str) -> Path:
    """The folder can hold no links, so a path leads where it says."""
    path = Path(os.path.normpath(name))
    if path == Path(os.devnull) or folder.path in path.parents:
        return path
    raise OSError(errno.EEXIST if path == folder.path else errno.EACCES, "")


def _carry_out(action: str, flags: int, paths: list[Path], folder: Scratch) -> list[int]:
    assert folder.owner is not None
    path, owner = paths[0], folder.owner
    if Path(os.devnull) in paths:
        return [os.open(os.devnull, os.O_RDWR)] if action == "open" else []
    if action == "open":
        descriptor = os.open(path, flags & (WRITING | os.O_APPEND | os.O_EXCL), 0o600)
        os.fchown(descriptor, owner, owner)
        return [descriptor]
    if action == "mkdir":
        path.mkdir(mode=0o700)
        os.chown(path, owner, owner)
    elif action == "rename":
        path.replace(paths[1])
    elif action == "rmdir":
        path.rmdir()
    else:
        path.unlink()
    return []


def _ask(action: str, *paths: Any, flags: int = 0, dir_fd: int | None = None) -> int:
    assert _judge
    base = Path.cwd() if dir_fd is None else Path(f"/proc/self/fd/{dir_fd}").readlink()
    names = [str(base / os.fsdecode(path)) for path in paths]
    with _one_at_a_time:
        os.write(_judge.fileno(), json.dumps([action, flags, *names]).encode())
        (code,), descriptors, _, _ = socket.recv_fds(_judge, 1, 1)
    if code:
        raise OSError(code, os.strerror(code), os.fspath(paths[0]))
    return descriptors[0] if descriptors else -1


def _asking_os_open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    if _judge and flags & WRITING:
        return _ask("open", path, flags=flags, dir_fd=dir_fd)
    return _os_open(path, flags, mode, dir_fd=dir_fd)


class _AskingOpen:
    """An object, since a function would become a method in a class that holds `open`."""

    def __call__(self, file: Any, *arguments: Any, **options: Any) -> Any:
        if _judge and len(arguments) < 7 and not options.get("opener"):
            options["opener"] = _asking_os_open
        return _open(file, *arguments, **options)


def replace_open() -> None:
    """In the template. Libraries keep `open` under names of their own, so every one is changed."""
    asking = _AskingOpen()
    for holder in gc.get_referrers(_open):
        if isinstance(holder, dict) and holder is not globals():
            holder.update({name: asking for name, value in holder.items() if value is _open})


def ask_for_writes(descriptor: int) -> None:
    """In a fork, before its filter is installed."""
    global _judge
    _judge = socket.socket(fileno=descriptor)

    def asking(action: str, count: int) -> Any:
        def change(*arguments: Any, dir_fd: int | None = None, **_: Any) -> None:
            _ask(action, *arguments[:count], dir_fd=dir_fd)

        return change

    rename, unlink = asking("rename", 2), asking("unlink", 1)
    vars(os).update(open=_asking_os_open, mkdir=asking("mkdir", 1), rmdir=asking("rmdir", 1))
    vars(os).update(rename=rename, replace=rename, unlink=unlink, remove=unlink)
