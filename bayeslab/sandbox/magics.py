"""IPython's additions to Python, as notebooks and their exports spell them."""

import ast
import re
import textwrap

# These run their body as Python. The rest (%%bash, %%writefile, %pip) don't.
RUNS_PYTHON = "time|timeit|capture|prun|debug"
TIMED_LINE = re.compile(r"(?P<lead>\s*(?:\w[\w, ]*=\s*)?)%time\s+(?P<code>.+)")
MAGIC_LINE = re.compile(r"(?P<lead>\s*)(?:(?:\w[\w, ]*=\s*)?[%!][^=].*|\?.*|[\w.]+\?\??\s*|pip .*)")
COLAB_EXPORT = re.compile(
    rf"^(# Commented out IPython magic.*\n# %%(?:{RUNS_PYTHON})\b.*\n)((?:#.*\n?)*)", re.MULTILINE
)


def python_of(source: str, is_notebook_cell: bool) -> str:
    """The code that a cell or an exported script would run, on the same line numbers."""
    if source.lstrip().startswith("%%"):
        runs = re.match(rf"%%({RUNS_PYTHON})\b", source.lstrip())
        source = re.sub("%%.*", "", source, count=1) if runs else ""
    if not is_notebook_cell:
        return COLAB_EXPORT.sub(lambda cell: cell[1] + re.sub("(?m)^# ?", "", cell[2]), source)
    source = textwrap.dedent(source)
    if source.lstrip().startswith(">>> "):
        source = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", source)
    return source


def without_magic(line: str) -> str:
    if timed := TIMED_LINE.fullmatch(line):
        return timed["lead"] + timed["code"]
    if magic := MAGIC_LINE.fullmatch(line):
        return magic["lead"] + "pass"
    return line


def exported_code(node: ast.stmt) -> str | None:
    """The Python inside `get_ipython().run_cell_magic("time", "", "…")`, as nbconvert writes."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(ast.Call(ast.Name("get_ipython")), method),
                [first, *rest],
            )
        ):
            texts = [str(a.value) for a in (first, *rest) if isinstance(a, ast.Constant)]
            runs = method.endswith("_magic") and texts and re.fullmatch(RUNS_PYTHON, texts[0])
            return texts[-1] if runs else ""
    return None
