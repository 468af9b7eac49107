"""Checks in a real kernel, where cells fail, are edited and are run again."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

SET_UP = "import bayeslab\nimport matplotlib.pyplot as plt\nbayeslab.start('shrinkage', 0)"
WEIGHT = "def data_weight(n, alpha, beta):\n    return n / (n + alpha + beta)\n"
FORMULA = "data_weight_formula = 'n / (n + alpha + beta)'\n"
MEAN = """def posterior_mean(k, n, alpha, beta):
    w = data_weight(n, alpha, beta)
    return w * k / n + (1 - w) * alpha / (alpha + beta)
"""
PLOT = "def plot_shrinkage(proportion, priors, n_max):\n    plt.plot([1, 2])\n"
# One kernel runs them in this order, and each is followed by the check of its part.
STEPS = [
    ("data_weight", "other = 1", "Run its cell"),
    ("data_weight", "def data_weight(n, alpha, beta):\n    raise NotImplementedError", "not att"),
    ("posterior_mean", "def data_weight(n, alpha, beta):\n    return 0.5\n" + MEAN, "failed"),
    ("posterior_mean", "from mine import *", "Right, given your data_weight"),
    ("data_weight", WEIGHT.replace("):", ")"), "ends in a colon"),
    ("data_weight", WEIGHT, "passed"),
    ("data_weight", WEIGHT.replace("beta)\n", "beta\n"), "never closed"),
    ("data_weight", WEIGHT + "1 / 0", "passed"),
    ("data_weight", "def fails():\n    1 / 0\nfails()\n" + WEIGHT, "ZeroDivisionError"),
    ("data_weight", "%matplotlib inline\n" + WEIGHT, "passed"),
    ("data_weight", "data_weight = misspelt", "passed"),
    ("data_weight", "%%time\n1 / 0\n" + WEIGHT, "ZeroDivisionError"),
    ("data_weight", "%%time\n" + WEIGHT + "1 / 0", "passed"),
    ("data_weight", "raise KeyboardInterrupt\n" + WEIGHT, "stopped at an error"),
    ("data_weight", f"exec({WEIGHT!r})", "passed"),
    ("data_weight_formula", FORMULA, "passed"),
    ("posterior_mean", WEIGHT.replace("n /", "1 /") + MEAN, "Right, given your data_weight"),
    ("data_weight_formula", "data_weight_formula = n / (n + alpha)", "needs quotes"),
    ("data_weight_formula", FORMULA, "passed"),
    ("data_weight_formula", FORMULA + "x = (1", "never closed"),
    ("data_weight_formula", "data_weight_formula = “n”", "curly quotes"),
    ("seeds_for_99", "seeds_for_99 = print(3)", "only shows a value"),
    ("seeds_for_99", "seeds_for_99 = ...\nseeds_for99 = 3", "Is `seeds_for99` meant"),
    ("plot_shrinkage", PLOT + "    plt.xlabel = 'n'", "Call it with brackets"),
    ("plot_shrinkage", PLOT + "    plt.xlabel('n')", "failed"),
    ("plot_shrinkage", PLOT + "    plt.show()\n    plt.xlabel('n')", "finishes the figure"),
    ("plot_shrinkage", PLOT + "    plt.xlable('n')", "misspelling"),
]


@pytest.fixture
def outputs_of_checks(here):
    (here / "mine.py").write_text(WEIGHT.replace("n /", "2 /"), "utf-8")
    pairs = [(code, f"bayeslab.check({part!r})") for part, code, _ in STEPS]
    book = new_notebook(cells=[new_code_cell(code) for pair in [[SET_UP], *pairs] for code in pair])
    NotebookClient(book, allow_errors=True, resources={"metadata": {"path": here}}).execute()
    return [cell.outputs for cell in book.cells[2::2]]


def test_a_check_speaks_of_the_cell_as_it_was_last_run(outputs_of_checks):
    for (_, code, words), outputs in zip(STEPS, outputs_of_checks, strict=True):
        assert len(outputs) == 1, code  # no stray figure or warning
        assert words in " ".join(outputs[0].data["text/plain"].split()), code
