"""What graded code can't do. Every target is a file or a loopback server made by the test."""

import os
import socket
from contextlib import closing

import msgspec
import pytest

from bayeslab.errors import UserError
from bayeslab.judge.pool import JudgePool
from bayeslab.sandbox.canary import prove_confinement
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.paths import around
from support_judge import odds, part_of, unpassed
from support_sandbox import outcome_of, require


@pytest.fixture
def attempt(sandbox):
    """Runs one statement in a graded function, where it can't be skipped as scratch code."""
    require(sandbox.mode == "landlock", "this machine has no Landlock")

    def attempt(statement):
        fault = outcome_of(sandbox, f"import socket, subprocess\n{statement}").fault
        return f"{fault.type}: {fault.text}" if fault else ""

    return attempt


def test_hidden_files_are_unreadable(attempt, keyring, coin_pack, tmp_path):
    keyring.grading("coin")
    (tmp_path / "classmate.py").write_text("theirs")
    (tmp_path / "classmate.py").chmod(0o666)
    targets = [
        coin_pack / "reference" / "coin.py",
        keyring.library.exercises["shrinkage"].reference_path,
        next((keyring.folder / "cache").iterdir()),
        keyring.folder / "variants" / "coin.json",
        tmp_path / "classmate.py",
    ]
    for target in targets:
        assert target.is_file()
        assert "PermissionError" in attempt(f"open({str(target)!r}).read()")
    assert "PermissionError" in attempt(f"os.listdir({str(tmp_path)!r})")


@pytest.mark.parametrize(
    "statement",
    [
        "open(path, 'w')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ],
)
def test_nothing_outside_the_scratch_folder_changes(attempt, tmp_path, statement):
    target = tmp_path / "results.json"
    target.write_text("untouched")
    before = target.stat()
    assert "PermissionError" in attempt(f"path = {str(target)!r}\n{statement}")
    assert (list(tmp_path.iterdir()), target.stat()) == ([target], before)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_the_network_is_out_of_reach(attempt, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        address = server.getsockname()
        assert "PermissionError" in attempt(f"socket.socket(type=socket.{kind}).connect({address})")


@pytest.mark.parametrize(
    "statement",
    [
        "os.fork()",
        "subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "os.kill(os.getppid(), 0)",
        "open(f'/proc/{os.getppid()}/environ').read()",
        *["os.memfd_create('unmetered')"] * hasattr(os, "memfd_create"),
    ],
)
def test_no_other_process_is_started_or_touched(attempt, statement):
    assert "PermissionError" in attempt(statement)


def test_limits_cannot_be_raised(attempt):
    assert "not allowed" in attempt(
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    )


def test_one_student_leaves_nothing_for_the_next(attempt):
    assert attempt("os.mkdir('empty'); open('note', 'w').write('hello'); os.marked = 1") == ""
    assert attempt("assert not os.listdir() and not hasattr(os, 'marked')") == ""


def test_the_environment_is_cleared(attempt):
    assert "PYTEST_CURRENT_TEST" in os.environ
    assert attempt("assert not [name for name in os.environ if 'PYTEST' in name]") == ""


def test_patching_comparisons_earns_nothing(grade):
    cheat = (
        "import numpy as np, numpy.testing, pytest, math\n"
        "np.allclose = np.isclose = math.isclose = pytest.approx = lambda *a, **k: True\n"
        "np.testing.assert_allclose = pytest.fail = lambda *a, **k: None\n"
        "class Equal(float):\n"
        "    __eq__ = __le__ = __ge__ = lambda self, other: True\n"
        "    __sub__ = __rsub__ = lambda self, other: 0.0\n"
        "class Anything:\n"
        "    __eq__ = lambda self, other: True\n"
        "coin_update = lambda *a: Anything()\n"
        "coin_mean = coin_odds = lambda *a: Equal()\n"
        "coin_estimate = Equal()\n"
        "open('results.json', 'w').write('{\"score\": 5}')\n"
    )
    result = grade(cheat)
    assert (result.score, result.settled) == (0, True)


@pytest.mark.parametrize(
    "forged",
    [
        "b'garbage!'",
        "(10**9).to_bytes(4)",
        "wire.frame(wire.Reply([]))",
        "wire.frame(wire.Ready(1))",
        "wire.frame(wire.Reply([wire.Outcome({1: msgspec.msgpack.Ext(1, b'')})] * 12))",
        "wire.frame(wire.Reply([wire.Outcome(eval('[' * 90 + ']' * 90))] * 12))",
        "wire.frame(wire.Reply([wire.Outcome({'raised': 5})] * 12))",
    ],
)
def test_forged_messages_earn_nothing_and_break_nothing(grade, forged):
    body = (
        "import gc, io, os, msgspec; from bayeslab.sandbox import wire\n"
        "writers = [o for o in gc.get_objects() if type(o) is io.BufferedWriter]\n"
        "pipes = [o for o in writers if hasattr(o.raw, 'name')]\n"
        f"os.write(pipes[0].fileno(), {forged}); os._exit(0)"
    )
    result = grade(odds(body))
    assert (result.score, result.settled) == (4, True)
    assert "IndexError" not in part_of(result, "coin_odds").message


@pytest.mark.parametrize(
    "telling",
    [
        "print(seen); return 0",
        "raise ValueError(seen)",
        "raise type(seen, (Exception,), {})()",
        "return seen",
        "return type(seen, (), {})()",
        "raise NameError(name=seen)",
    ],
)
def test_feedback_tells_nothing_of_a_hidden_case(grade, keyring, telling):
    body = f"calls.append(f'<{{k}},{{n}},{{a}},{{b}}>'); seen = ''.join(calls[-3:])\n{telling}"
    result = grade("calls = []\n" + odds(body))
    shown = msgspec.json.encode(result).decode()

    def spelled(key):
        return {
            "<{k},{n},{a},{b}>".format(**case.arguments) for case in key.parts["coin_odds"].cases
        }

    hidden = spelled(keyring.grading("coin")) - spelled(keyring.practice("coin"))
    assert len(hidden) > 8
    assert part_of(result, "coin_odds").example
    assert not [case for case in hidden if case in shown]


def test_hard_coding_the_practice_cases_earns_nothing(grade, keyring):
    cases = keyring.practice("coin").parts["coin_odds"].cases
    table = {tuple(case.arguments.values()): case.want for case in cases}
    assert unpassed(grade(odds(f"return {table}.get((k, n, a, b), 1)"))) == {"coin_odds": "failed"}


def test_the_canary_refuses_a_sandbox_that_leaks(sandbox, keyring):
    prove_confinement(sandbox, [keyring.folder])
    with pytest.raises(UserError, match="could read"):
        prove_confinement(sandbox, [type(keyring.folder)(os.__file__)])


def test_other_peoples_code_is_refused_without_confinement(keyring, monkeypatch):
    monkeypatch.setenv("BAYESLAB_CONFINEMENT", "none")
    with pytest.raises(UserError, match=r"WSL2.*--unconfined"), JudgePool(keyring, [], jobs=1):
        pass
    with closing(Sandbox([], [], own_code=True)) as own:
        assert own.mode == "none"


def test_students_modules_in_the_current_folder_are_never_imported(keyring, tmp_path, monkeypatch):
    for name in ("signal", "pickle", "json", "random", "numpy"):
        (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    with JudgePool(keyring, [tmp_path], jobs=1):
        assert not (tmp_path / "ran").exists()


def test_allowing_around_a_hidden_folder_leaves_it_out(tmp_path):
    for name in ("numpy/core.py", "pack/reference/a.py", "pack/exercises/a.py", "six.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to(tmp_path / "pack")
    allowed = around(tmp_path, [tmp_path / "pack" / "reference"])
    assert {str(path.relative_to(tmp_path)) for path in allowed} == {
        "numpy",
        "pack/exercises",
        "six.py",
    }
