"""The pool's processes: what reaches them, what happens when they die, and what they leave."""

import os
import shutil
import signal
import sys
import tempfile

import psutil
import pytest

from bayeslab.judge.interrupts import deaf_to_ctrl_c
from bayeslab.judge.pool import JudgePool, Task
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from support_judge import RIGHT, unpassed

CHECKED_BY_ASSERT = """
import os
import sys, tempfile
print("chatter")
if "judge.worker" in str(sys.argv):
    tempfile.mkdtemp()
if not __debug__ or [name for name in os.environ if name in ("PYTHONWARNINGS", "PYTHONOPTIMIZE")]:
    raise RuntimeError("a setting reached the grader")
"""


def task(code=RIGHT):
    return Task("coin", "a.py", code.encode(), 1)


@pytest.fixture(scope="module")
def pool(keyring):
    with JudgePool(keyring, [], jobs=1) as pool:
        yield pool


def test_a_ctrl_c_at_the_terminal_does_not_reach_a_worker(pool):
    assert os.getpgid(pool._workers[0].process.pid) != os.getpgid(0)


@pytest.mark.parametrize("victim", ["template", "worker"])
def test_work_is_judged_although_a_process_was_killed(pool, victim):
    worker = psutil.Process(pool._workers[0].process.pid)
    (worker if victim == "worker" else worker.children()[0]).kill()
    assert unpassed(pool.submit(task()).result()) == {}


def test_no_setting_reaches_a_grader_and_nothing_is_left(coin_pack, tmp_path, monkeypatch):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    with (pack / "graders" / "test_coin.py").open("a") as grader:
        grader.write(CHECKED_BY_ASSERT)
    keyring = Keyring(Library.open([pack]), b"secret", tmp_path / "private", range(2))
    keyring.grading("coin"), keyring.practice("coin")
    for name, value in {"PYTHONOPTIMIZE": "1", "PYTHONWARNINGS": "error"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("BAYESLAB_CONFINEMENT", "plain")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setenv("TMPDIR", str(temporary))
    with JudgePool(keyring, [], jobs=1, unconfined=True) as pool:
        assert unpassed(pool.submit(task()).result()) == {}
        family = psutil.Process(pool._workers[0].process.pid).children(recursive=True)
        monkeypatch.setattr(sys, "platform", "win32")  # where a worker is stopped without warning
    monkeypatch.undo()
    assert family and not [p for p in family if p.is_running() and p.status() != "zombie"]
    assert not list(temporary.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="has no signal masks")
def test_a_ctrl_c_that_comes_while_a_process_is_started_is_not_lost():
    with pytest.raises(KeyboardInterrupt), deaf_to_ctrl_c():
        signal.raise_signal(signal.SIGINT)


def test_honest_work_does_not_wait_behind_slow_work(pool, monkeypatch):
    """The slow file's patience is cut to nothing, so that no clock decides the order."""
    slow = RIGHT + "import time\ncoin_estimate = time.sleep(0.5) or coin_estimate\n"
    ask = pool._workers[0].ask

    def ask_with_set_patience(order):
        patience = 1e-9 if order.task.data == slow.encode() else 1e9
        return ask(order._replace(patience=order.patience and patience))

    monkeypatch.setattr(pool._workers[0], "ask", ask_with_set_patience)
    tasks = [task(code)._replace(ticket=n) for n, code in enumerate([slow, RIGHT, RIGHT])]
    finished = [(done.ticket, result.score) for done, result in pool.run(tasks)]
    assert finished == [(1, 5), (2, 5), (0, 5)]
