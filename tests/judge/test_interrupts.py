import os
import signal
import sys

import pytest

from bayeslab.judge import pool


@pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux only")
def test_a_worker_outlives_a_ctrl_c_that_comes_while_it_is_importing(keyring, monkeypatch):
    start, handler = pool._Worker._start, signal.getsignal(signal.SIGINT)
    interrupted = []

    def start_and_interrupt(worker):
        start(worker)
        os.kill(worker.process.pid, signal.SIGINT)
        interrupted.append(worker.process)

    monkeypatch.setattr(pool._Worker, "_start", start_and_interrupt)
    with pool.JudgePool(keyring, [], jobs=1):
        assert [process.is_alive() for process in interrupted] == [True]
    assert signal.getsignal(signal.SIGINT) is handler
