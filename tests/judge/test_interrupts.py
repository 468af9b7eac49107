import os
import signal
import subprocess
import sys

import pytest

from bayeslab.judge import pool
from bayeslab.judge.interrupts import deaf_to_ctrl_c


@pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux only")
def test_a_worker_outlives_a_ctrl_c_that_comes_while_it_is_importing(keyring, monkeypatch):
    start = pool._Worker._start
    interrupted = []

    def start_and_interrupt(worker):
        start(worker)
        os.kill(worker.process.pid, signal.SIGINT)
        interrupted.append(worker.process)

    monkeypatch.setattr(pool._Worker, "_start", start_and_interrupt)
    with pool.JudgePool(keyring, [], jobs=1):
        assert [process.is_alive() for process in interrupted] == [True]


@pytest.mark.skipif(sys.platform == "win32", reason="has no signal masks")
def test_a_ctrl_c_that_comes_while_a_worker_is_started_is_not_lost():
    with pytest.raises(KeyboardInterrupt), deaf_to_ctrl_c():
        signal.raise_signal(signal.SIGINT)


def test_a_worker_that_is_stopped_as_its_sandbox_starts_ends_quietly():
    script = (
        "import signal\n"
        "from bayeslab.judge import worker\n"
        "worker.Sandbox = lambda *_, **__: signal.raise_signal(signal.SIGTERM)\n"
        "worker.serve(None, None, [], False, None)\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
