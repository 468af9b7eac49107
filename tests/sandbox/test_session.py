"""Live conversations, stand-ins, files and limits, as the judge uses them."""

import math
import sys

import numpy as np
import pytest

from bayeslab.sandbox.kernel import KernelSource
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.session import Errand, Session
from bayeslab.sandbox.wire import Call, Job, Load, Result

CHAINED = """
def inner(x, y): return -1
def outer(x): return inner(x, y=2) + inner(object(), 0)
answer = outer(1)
"""
FUNCTIONS = {"inner": ["a", "b"], "outer": ["x"]}


def errand(name, *arguments, seconds=5):
    return Errand(Job(name, [Call(list(arguments), 0)]), seconds)


def session_of(sandbox, code, variables=(), **more):
    return Session(sandbox, Load([(code, 0)], {}, list(variables), **more))


def test_a_conversation_keeps_its_state_until_the_process_dies(sandbox):
    code = "import os\nseen = []\ndef f(x):\n    seen.append(x or os._exit(0))\n    return seen"
    with session_of(sandbox, code, functions={"f": ["x"]}).live() as process:
        outcomes = [process.run(errand("f", x))[0] for x in (1, 2, 0, 3)]
    assert [outcome.value for outcome in outcomes] == [[1], [1, 2], None, [3]]
    assert outcomes[2].fault.cause == "exit"


def test_a_stand_in_answers_at_load_and_in_jobs(sandbox):
    session = session_of(sandbox, CHAINED, ["answer"], functions=FUNCTIONS)
    mended = session.standing_in(["inner"], lambda call, _: Result(10 * sum(call.arguments or [])))
    evidence = mended.run({"outer": [errand("outer", 5)]})
    assert (evidence.variables["answer"].value, evidence.outcomes["outer"][0].value) == (29, 69)
    assert evidence.reaches == {"inner": [], "outer": ["inner"], "answer": ["inner", "outer"]}
    refusing = session.standing_in(["inner"], lambda *_: Result(error="ValueError"))
    assert refusing.run({}).failed[0].fault.type == "ValueError"
    failing = session.standing_in(["inner"], lambda *_: Result(error="ZeroDivisionError"))
    assert failing.run({}).variables["answer"].value == -2


def test_a_kernel_gets_its_own_function_back_after_a_stand_in():
    names = {}
    exec(CHAINED, names)
    kernel = KernelSource(names, Load([], {}, [], functions=FUNCTIONS))
    evidence = kernel.standing_in(["inner"], lambda *_: Result(7)).run(
        {"outer": [errand("outer", 5)]}
    )
    assert (evidence.outcomes["outer"][0].value, names["outer"](5)) == (6, -2)
    assert evidence.reaches == {"inner": [], "outer": ["inner"]}


def test_a_kernel_follows_and_replaces_calls_inside_a_module_beside_it(tmp_path, monkeypatch):
    (tmp_path / "beside.py").write_text(CHAINED)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    exec("from beside import inner, outer", names)
    kernel = KernelSource(names, Load([], {}, [], functions=FUNCTIONS))
    mended = kernel.standing_in(["inner"], lambda *_: Result(7))
    evidence = mended.run({"outer": [errand("outer", 5)]})
    del sys.modules["beside"]
    assert (evidence.outcomes["outer"][0].value, names["outer"](5)) == (6, -2)
    assert evidence.reaches == {"inner": [], "outer": ["inner"]}


def test_lent_functions_are_called_where_they_live_in_either_direction():
    ours, theirs = Loans(), Loans()
    ours.ask, theirs.ask = theirs.honour, ours.honour
    twice = theirs.restore(ours.store(lambda f, by=0: lambda x: f(f(x)) + by))
    assert twice(lambda x: 3 * x, by=1)(2) == 19
    with pytest.raises(ZeroDivisionError):
        twice(lambda x: 1 / x)(0)


def test_a_lent_function_of_one_number_is_called_on_each_entry_of_an_array():
    ours, theirs = Loans(), Loans()
    theirs.ask = ours.honour
    assert theirs.restore(ours.store(math.sqrt))(np.array([1.0, 4.0])).tolist() == [1, 2]


def test_a_notebooks_progress_bar_needs_no_widgets(sandbox):
    code = "from tqdm.notebook import tqdm, trange\ntotal = sum(tqdm([1, 2])) + sum(trange(3))"
    assert session_of(sandbox, code, ["total"], functions={}).run({}).variables["total"].value == 6


def test_a_heavy_library_is_preloaded_only_if_graded_code_uses_it(sandbox, monkeypatch):
    asked = []
    monkeypatch.setattr(sandbox, "preload", asked.extend)
    monkeypatch.setattr("bayeslab.sandbox.libraries.ON_DEMAND", ("wave", "cmd"))
    code = "import cmd, wave\ncmd.Cmd()\nused = wave.WAVE_FORMAT_PCM"
    evidence = session_of(sandbox, code, ["used"], functions={}).run({})
    assert (asked, evidence.variables["used"].value) == (["wave"], 1)


def test_files_are_placed_only_inside_the_folder(sandbox):
    names = ["data/a.csv", "../out", "/abs", "C:\\x", "data/a.csv/under", "data", "b\\c.txt", ""]
    code = "import glob\nfound = sorted(glob.glob('**/*.*', recursive=True))"
    evidence = session_of(sandbox, code, ["found"], files=dict.fromkeys(names, b"1")).run({})
    assert evidence.variables["found"].value == ["b/c.txt", "data/a.csv"]


def test_an_authors_limits_replace_the_usual_ones(sandbox):
    code = "import time\nslow = time.sleep(5)\nbig = len(bytearray(200 * 2**20))"
    evidence = session_of(sandbox, code, ["slow", "big"], seconds=0.3, memory_mb=100).run({})
    assert [step.fault.cause for step in evidence.failed] == ["timeout", "memory"]


@pytest.mark.parametrize("raising", ["open(f'case{x}')", "__import__(f'case{x}')"])
def test_a_case_cannot_leak_in_the_name_of_something_missing(sandbox, raising):
    session = session_of(sandbox, f"def f(x): {raising}", functions={"f": ["x"]})
    evidence = session.run({"f": [errand("f", 12345)]})
    fault = evidence.outcomes["f"][0].fault
    assert fault.type.endswith("NotFoundError")
    assert not (fault.missing_file or evidence.missing_libraries or fault.absent)


@pytest.mark.parametrize(
    "text",
    [
        r"$\theta \approx \frac12$",
        r"$\nu \neq \beta \times \rho$, so \textbf{no}",
        r"$\underbrace{\xi}_{\Upsilon} \\ \bar{x}$",
    ],
)
@pytest.mark.parametrize("form", ['essay = "{}"', "part = '''{}'''\nessay = part", 'essay = r"{}"'])
def test_latex_arrives_as_it_was_typed(sandbox, text, form):
    evidence = session_of(sandbox, form.replace("{}", text), ["essay"]).run({})
    assert evidence.variables["essay"].value == text


def test_a_new_line_and_an_escaped_command_keep_their_meaning(sandbox):
    evidence = session_of(sandbox, r'essay = "$\\mu$ is\nnot $\theta$.\nnever"', ["essay"]).run({})
    assert evidence.variables["essay"].value == "$\\mu$ is\nnot $\\theta$.\nnever"
