"""Which of a hand-in's other files a piece of work uses. They are told from its text alone."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from bayeslab.errors import UserError
from bayeslab.sandbox.magics import file_run_by
from bayeslab.work import read_work

MOST_HELPERS = 200
MOST_HELPER_BYTES = 20_000_000  # for one piece of work
TOO_MANY = (
    f"It is past the limit of {MOST_HELPERS} files or {MOST_HELPER_BYTES // 10**6} MB "
    "for the modules and data that one piece of work uses."
)
COPY_NUMBER = re.compile(r"(?:-(\d{1,3})| ?\((\d{1,3})\))(?=\.|$)")
IMPORT = re.compile(
    r"(?:(?:^|[;:])[ \t]*(?:from|import)[ \t]|\b(?:import_module|__import__)\()([^\n#;]*)",
    re.MULTILINE,
)
RUN = re.compile(r"%run[ \t]+([^\n#]*)|run_line_magic\('run', '([^\n']*)")
QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")
MODULES = (".py", ".ipynb")


def copy_number(name: str) -> int:
    """Both hw1-2.py and "hw1 (2).py" are what a browser or an LMS calls a later hw1.py."""
    return sum(int(dashed or bracketed) for dashed, bracketed in COPY_NUMBER.findall(name))


def helpers_of(name: str, code: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """The name in `files` of each helper, by the path at which the work looks for it."""
    nearby = _nearby(name, files)
    found: dict[str, str] = {}
    sources = [code] if nearby else []
    for source in sources:
        for path, helper in _used_by(source, nearby):
            if path not in found:
                found[path] = helper
                if path.endswith(MODULES) and len(sources) <= MOST_HELPERS:
                    with suppress(UserError):
                        sources.append(read_work(path, files[helper]).code)
    return found


def within_limits(helpers: Mapping[str, str], files: Mapping[str, bytes]) -> dict[str, str]:
    """The smallest go first, so that a heap of data can't crowd a module out."""
    ranked = sorted(helpers, key=lambda path: (len(files[helpers[path]]), path))[:MOST_HELPERS]
    totals = accumulate(len(files[helpers[path]]) for path in ranked)
    fitting = (
        path for path, total in zip(ranked, totals, strict=True) if total <= MOST_HELPER_BYTES
    )
    return {path: helpers[path] for path in fitting}


def _nearby(name: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """The other files by their path from the work's folder, as if each zip had been unpacked."""
    folder = posixpath.dirname(name)
    nearby = {}
    for other in sorted(files.keys() - {name}, key=lambda other: (copy_number(other), other)):
        path = posixpath.relpath(f"/{other}", f"/{folder}")
        nearby[re.sub(r"(?i)\.zip(?=/)", "", path)] = other
    # Canvas numbers a file that is sent again, and the code still asks for it by its own name.
    return {COPY_NUMBER.sub("", path): other for path, other in nearby.items()} | nearby


def _used_by(code: str, nearby: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    imported = set(re.findall(r"\w+", " ".join(IMPORT.findall(code))))
    texts = {posixpath.normpath(text.replace("\\", "/")) for text in QUOTED.findall(code)}
    texts |= {file_run_by("".join(line)) for line in RUN.findall(code)} - {""}
    named = {piece for text in texts for piece in text.split("/")}
    # As in f"run_{n}.csv" or "*.csv".
    patterns = {posixpath.splitext("_" + t)[1] for t in texts if re.search(r"[{*%]|^\.\w+$", t)}
    by_base: dict[str, str] = {}
    for path in sorted(nearby, key=lambda path: (path.count("/"), path), reverse=True):
        stem, suffix = posixpath.splitext(path)
        top, base = stem.partition("/")[0], posixpath.basename(path)
        wanted = top in imported if suffix in MODULES else suffix in patterns - {""}
        by_base[base] = nearby[path]
        folders = accumulate(path.split("/")[:-1], posixpath.join)
        if top != ".." and (wanted or base in named or not texts.isdisjoint(folders)):
            yield path, nearby[path]
    # An upload form has no folders, so what is asked for as data/x.csv may have come as x.csv.
    for path in sorted(texts):
        base = posixpath.basename(path)
        inside = not path.startswith(("/", "../")) and ":" not in path
        if inside and path not in nearby and base in by_base:
            yield path, by_base[base]
