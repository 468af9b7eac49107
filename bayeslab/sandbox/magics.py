"""IPython's additions to Python, as notebooks and their exports spell them.

Each is turned into the plain Python that has its effect on the notebook's names and files.
IPython's own transformer would do only half of that, and takes a third of a second to import.
"""

import ast
import re
import shlex
import textwrap
from contextlib import suppress
from posixpath import normpath, splitext
from typing import Any

# These run their body in the notebook's namespace. %timeit runs it apart, and keeps nothing.
RUNS_PYTHON = "time|capture|prun|debug"
MAGIC_LINE = re.compile(r"(?P<lead>\s*(?:\w[\w, ]*=\s*)?)%(?P<name>\w+)\s*(?P<rest>.*)")
SHELL_LINE = re.compile(
    r"(?P<lead>\s*)(?:(?:\w[\w, ]*=\s*)?[%!][^=].*|\?.*|[\w.]+\?\??\s*|(?:pip|conda) .*)"
)
COLAB_CELL = re.compile(
    rf"^(# Commented out IPython magic.*\n# %%(?:{RUNS_PYTHON})\b.*\n)((?:#.*\n?)*)", re.MULTILINE
)
COLAB_LINE = re.compile(r"^# (?=(?:\w[\w, ]*=\s*)?%(?:time|pylab|run) )", re.MULTILINE)
PYLAB = "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt; from pylab import *"


def python_of(source: str, is_notebook_cell: bool) -> str:
    """The code that a cell or an exported script would run, on the same line numbers."""
    if magic := re.match(r"\s*%%(\w*)(.*)\n?", source):
        if re.fullmatch(RUNS_PYTHON, magic[1]):
            source = re.sub("%%.*", "", source, count=1)
        else:
            return f"get_ipython().run_cell_magic{(*magic.groups(), source[magic.end() :])!r}"
    if not is_notebook_cell:
        if "# Commented out IPython magic" in source or "jupytext" in source[:2000]:
            source = COLAB_CELL.sub(lambda cell: cell[1] + re.sub("(?m)^# ?", "", cell[2]), source)
            source = COLAB_LINE.sub("", source)
        return source
    if source[:1].isspace():
        source = textwrap.dedent(source)
    if source.lstrip().startswith(">>> "):
        source = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", source)
    return source


def without_magic(line: str) -> str:
    """A line as nbconvert would export it."""
    if magic := MAGIC_LINE.fullmatch(line):
        if magic["name"] == "time":
            return magic["lead"] + (magic["rest"] or "pass")
        return f"{magic['lead']}get_ipython().run_line_magic({magic['name']!r}, {magic['rest']!r})"
    if shell := SHELL_LINE.fullmatch(line):
        return shell["lead"] + "pass"
    return line


def magic_called(node: ast.AST) -> tuple[str, str, str] | None:
    """The name, line and cell body in `get_ipython().run_line_magic(…)` and its like."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [str(a.value) for a in arguments if isinstance(a, ast.Constant)]
            if method == "magic" and texts:
                texts = texts[0].lstrip("%").split(" ", 1)
            name, line, body = [*texts, "", "", ""][:3]
            return (name, line, body) if method.endswith("magic") else ("", "", "")
    return None


def code_run_by(name: str, line: str, body: str) -> str:
    """Empty for a magic that has no effect on the answers."""
    if re.fullmatch(RUNS_PYTHON, name):
        return body or line
    if name == "pylab":
        return PYLAB
    words = _words(line)
    if name in ("writefile", "file") and words:
        mode = "a" if {"-a", "--append"} & set(words) else "w"
        return f"with open({words[-1]!r}, {mode!r}, encoding='utf-8') as _: _.write({body!r})"
    if name == "env" and (setting := re.fullmatch(r"\s*(\w+)\s*[= ]\s*(.*?)\s*", line)):
        return f"import os\nos.environ[{setting[1]!r}] = {setting[2]!r}"
    if name == "cd" and words:
        return f"__import__('os').chdir({words[-1]!r})"
    return ""


def _words(line: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(line)
    return []


def file_run_by(line: str) -> str:
    """The path in the line of a `%run`."""
    files = [word for word in _words(line.replace("\\", "/")) if not word.startswith("-")]
    return normpath(files[0]) + ".py" * (not splitext(files[0])[1]) if files else ""


class RunAmongNames(ast.ImportFrom):
    """`%run` of a notebook, or with `-i`: the file shares the names of the one that runs it."""


class MagicExpander(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> Any:
        if not (magic := magic_called(node.value)):
            return self.generic_visit(node)
        if magic[0] == "run" and (path := file_run_by(magic[1])):
            shares_names = "-i" in _words(magic[1]) or not path.endswith(".py")
            kind = RunAmongNames if shares_names else ast.ImportFrom
            return placed_at(node, kind(splitext(path)[0], [ast.alias("*")], 0))
        with suppress(SyntaxError, ValueError):
            if body := ast.parse(code_run_by(*magic)).body:
                return [placed_at(node, inner) for inner in body]
        return placed_at(node, ast.Pass())

    def visit_Call(self, node: ast.Call) -> Any:
        if not (magic := magic_called(node)):
            return self.generic_visit(node)
        with suppress(SyntaxError, ValueError):
            return placed_at(node, ast.parse(code_run_by(*magic).strip(), mode="eval").body)
        return placed_at(node, ast.Constant(None))


def placed_at(outer: ast.AST, inner: Any) -> Any:
    for node in ast.walk(inner) if isinstance(inner, ast.AST) else ():
        ast.copy_location(node, outer)
    return inner
