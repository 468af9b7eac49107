"""Starts and stops a worker's process, and carries orders to it."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayeslab.errors import UserError
from bayeslab.judge.worker import Done, Order
from bayeslab.sandbox.host import python_command
from bayeslab.sandbox.links import kill_with_children

if TYPE_CHECKING:
    from bayeslab.keys import Keyring

DIED = "A grading process died. Is the machine out of memory?"


class WorkerProcess:
    """A new Python, not a fork: the caller may have threads, and an open gradebook."""

    def __init__(
        self,
        keyring: "Keyring",
        hidden: list[Path],
        unconfined: bool,
        preload: list[str],
        core: int | None,
    ) -> None:
        self._keyring = keyring
        self._options = {"hidden": list(map(str, hidden)), "unconfined": unconfined}
        self._options |= {"preload": preload, "core": core}
        self._stopped = False
        self._changing = threading.Lock()
        self._start()

    def _start(self) -> None:
        # Made and removed here, because Windows gives a stopped worker no time to tidy up.
        self._folder = tempfile.mkdtemp(prefix="bayeslab-")
        self.process = subprocess.Popen(
            python_command("bayeslab.judge.worker", self._options | {"folder": self._folder}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_environment(),
            start_new_session=True,  # the pool decides what a Ctrl-C stops
        )
        self._ready = False

    def wait_until_ready(self) -> None:
        if failure := self._exchange(self._keyring).failure:
            raise UserError(failure)
        self._ready = True

    def ask(self, order: Order) -> Done:
        if not self._ready:
            with self._changing:
                if self._stopped:
                    return Done(failure=DIED)
                self._end()
                self.close()
                try:
                    self._start()
                except OSError as error:
                    return Done(failure=f"A grading process could not be started: {error}")
            try:
                self.wait_until_ready()
            except UserError as error:
                return Done(failure=str(error))
        return self._exchange(order)

    def _exchange(self, message: Any) -> Done:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError, ValueError):  # it may have said why before it went
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()
        try:
            done: Done = pickle.load(self.process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._ready = False
            return Done(failure=DIED, worth_retrying=True)
        return done

    def stop(self) -> None:
        """From any thread. An `ask` that is under way then returns."""
        with self._changing:
            self._stopped = True
            self._end()

    def _end(self) -> None:
        if sys.platform == "win32":
            kill_with_children(self.process)
        else:
            self.process.terminate()

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        with suppress(OSError), self.process:
            self.process.kill()
        with suppress(RecursionError):
            shutil.rmtree(self._folder, ignore_errors=True)


def _environment() -> dict[str, str]:
    """Without the settings that change how graders run, such as PYTHONOPTIMIZE."""
    changing = ("PYTHON", "PYTEST", "NPY_", "SCIPY_", "PANDAS_", "MPL", "MATPLOTLIB")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(changing)}
    threads = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    return kept | threads | {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}
