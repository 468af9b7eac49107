"""The sandbox on machines that lack something, or that are in trouble."""

import os
import signal
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from bayeslab.errors import UserError
from bayeslab.sandbox import host, limits, watch
from bayeslab.sandbox.canary import prove_confinement
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.links import SandboxFailure
from bayeslab.sandbox.watch import Watch
from support_sandbox import error_of, outcome_of, require, value_of

NO_LANDLOCK = """
import ctypes, errno, platform, pyseccomp
platform.release = lambda: "6.1.85+"
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
"""
RULES_GRANT_NOTHING = "import landlock; landlock.Ruleset.allow = lambda *_, **__: None"


@pytest.fixture
def started_after(monkeypatch):
    """A sandbox whose Python has first run some code, which stands in for another machine."""

    def start(code, own_code):
        monkeypatch.setattr(host, "BOOT", f"{code}\n{host.BOOT}")
        return closing(Sandbox([], [], own_code=own_code))

    return start


@pytest.fixture(scope="module")
def spare_users():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BAYESLAB_CONFINEMENT", "user")
        with closing(Sandbox(["matplotlib.pyplot"], [], own_code=False)) as sandbox:
            patch.undo()
            require(sandbox.mode == "user", "only root can take a spare user id")
            yield sandbox


def test_a_python_without_memfd_is_confined(started_after):
    with started_after("import os; vars(os).pop('memfd_create', 0)", own_code=False) as sandbox:
        require(sandbox.mode != "none", "this machine can't confine")
        prove_confinement(sandbox, [])


@pytest.mark.parametrize("confinement", ["", "plain"])
def test_a_failure_to_start_shows_its_cause(started_after, confinement, monkeypatch):
    monkeypatch.setenv("BAYESLAB_CONFINEMENT", confinement)
    broken = started_after("import sys; sys.modules['numpy'] = None", own_code=True)
    with broken as sandbox, pytest.raises(SandboxFailure, match=r"did not start: .*numpy"):
        value_of(sandbox, "return 1")


def test_without_landlock_an_odd_kernel_release_gets_the_fallback(started_after):
    with started_after(NO_LANDLOCK, own_code=False) as sandbox:
        assert sandbox.mode == ("user" if os.geteuid() == 0 else "none")
        assert "no Landlock" in sandbox.shortfall


def test_where_rules_grant_nothing_own_code_runs_and_the_cause_is_named(started_after):
    with started_after(RULES_GRANT_NOTHING, own_code=True) as sandbox:
        assert value_of(sandbox, "import scipy.special; return 2") == 2
        with pytest.raises(UserError, match="no effect on the file system"):
            prove_confinement(sandbox, [])


@pytest.mark.parametrize("kind", ["sandbox", "spare_users"])
def test_processes_alive_together_cannot_read_each_other(kind, request):
    sandbox = request.getfixturevalue(kind)
    with sandbox.process() as first:
        Watch(first)
        (first.scratch / "data.csv").write_text("1")
        first.files_placed()
        for statement in ("open(folder + '/data.csv')", "os.listdir(folder)"):
            body = f"folder = {str(first.scratch)!r}\n{statement}"
            assert error_of(sandbox, body) == "PermissionError"
        assert first.receive(0) is None


@pytest.mark.parametrize(
    "statement",
    [
        "open(shared + '/cases', 'w')",
        "import _io; _io.FileIO(shared + '/cases', 'w')",
        "import posix; posix.open(shared + '/cases', os.O_RDONLY | os.O_CREAT)",
        "import posix; posix.mkdir(shared + '/cases')",
        "import posix; posix.open(shared + '/open', os.O_WRONLY)",
        "import posix; posix.rename(shared + '/open', shared + '/cases')",
        "os.mkdir(shared + '/cases')",
        "open(shared + '/open', 'a')",
        "os.remove(shared + '/open')",
        "open('../' * 9 + shared + '/cases', 'w')",
        "open('mine', 'w'); os.rename('mine', shared + '/cases')",
    ],
)
def test_without_landlock_nothing_is_left_where_everyone_may_write(spare_users, statement):
    with tempfile.TemporaryDirectory() as name:
        shared = Path(name)
        (shared / "open").touch()
        for path in (shared, shared / "open"):
            path.chmod(0o777)
        assert error_of(spare_users, f"shared = {name!r}\n{statement}") == "PermissionError"
        assert [(path.name, path.read_text()) for path in shared.iterdir()] == [("open", "")]


def test_without_landlock_the_scratch_folder_can_still_be_used(spare_users):
    body = """
        import pathlib, tempfile, numpy as np, matplotlib.pyplot as plt
        os.makedirs("figures/a", exist_ok=True)
        plt.savefig("figures/a/x.png")
        np.savetxt("x.txt", [1, 2]); np.save("x.npy", np.loadtxt("x.txt"))
        pathlib.Path("x.npy").rename("y.npy"); os.remove("x.txt")
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "note").write_text("a")
        print(1, file=open(os.devnull, "w"))
        return [sorted(os.listdir()), float(np.load("y.npy").sum())]
    """
    assert value_of(spare_users, body) == [["figures", "y.npy"], 3]
    assert value_of(spare_users, "return len(os.listdir())") == 0


def test_no_setting_of_the_environment_reaches_graded_code(monkeypatch):
    for name in (
        "PYTHONOPTIMIZE",
        "PYTHONINTMAXSTRDIGITS",
        "PYTHONWARNINGS",
        "NPY_PROMOTION_STATE",
    ):
        monkeypatch.setenv(name, "2")
    with closing(Sandbox([], [], own_code=True)) as sandbox:
        assert error_of(sandbox, "assert False") == "AssertionError"


def test_an_authors_memory_limit_holds(sandbox):
    def room(**limit):
        with sandbox.process(**limit) as link:
            process = psutil.Process(Watch(link)._pid)
            return (process.rlimit(psutil.RLIMIT_AS)[0] - process.memory_info().vms) / 2**20

    assert room() == pytest.approx(512, abs=8)
    assert room(memory_mb=2000) == pytest.approx(2000, abs=8)


def test_a_nearly_full_disk_is_not_the_students_fault(sandbox, monkeypatch):
    with pytest.raises(SandboxFailure, match="nearly full"), sandbox.process():
        monkeypatch.setattr(limits, "SCRATCH_BYTES", sys.maxsize)


def test_a_process_that_the_machine_kills_is_not_the_students_fault(sandbox):
    with pytest.raises(SandboxFailure, match="killed from outside"), sandbox.process() as link:
        watching = Watch(link)
        os.kill(watching._pid, signal.SIGKILL)
        watching.next(5)


def test_time_during_which_the_machine_was_frozen_is_free(sandbox, monkeypatch):
    """Each reading of the watch's clock after a look comes 95 s late."""
    late = [0]
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + late[0])
    look = Watch._look

    def look_then_freeze(self, now):
        look(self, now)
        late[0] += 95

    monkeypatch.setattr(watch, "time", clock)
    monkeypatch.setattr(Watch, "_look", look_then_freeze)
    assert outcome_of(sandbox, "import time; time.sleep(0.3); return 1", seconds=3).value == 1
    assert late[0]


def test_a_process_that_gets_no_time_is_not_the_students_fault(sandbox, monkeypatch):
    with pytest.raises(SandboxFailure, match="overloaded"), sandbox.process() as link:
        watching = Watch(link)
        os.kill(watching._pid, signal.SIGSTOP)
        monkeypatch.setattr(watch, "START_SECONDS", 0.2)
        monkeypatch.setattr(limits, "WALL_FACTOR", 0)
        watching.next(5)


def test_plain_children_leave_no_folder_and_no_process(monkeypatch):
    monkeypatch.setenv("BAYESLAB_CONFINEMENT", "plain")
    before = psutil.Process().children()
    with closing(Sandbox([], [], own_code=True)) as sandbox, sandbox.process() as first:
        assert value_of(sandbox, "open('x', 'w'); return os.getcwd()") != str(first.scratch)
    assert not first.scratch.parent.exists()
    assert psutil.Process().children() == before
