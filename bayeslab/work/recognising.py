"""Which exercises a file holds, by its header or else by the names that it defines.

It goes by patterns, not by parsing, so that a file with a syntax error is still recognised.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from bayeslab.errors import UserError
from bayeslab.work.reading import Work, read_work
from bayeslab.work.written import written_answers

FUNCTION = re.compile(
    r"^[ \t]*def[ \t]+(\w+)[ \t]*\(?((?:[^():]|:(?![ \t]*\n)|\([^()]{0,200}\)){0,1000})"
    r"|^(\w+)[ \t]*=[ \t]*lambda\b([^:\n]{0,1000})",
    re.MULTILINE,
)
VARIABLE = re.compile(r"^(?:class[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]{0,80})?=(?!=))", re.MULTILINE)
BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|#.*")
PLACEHOLDER = re.compile(r"\w+ ?= ?\.\.\.|def \w+\([^()]*\)[^:]*: raise NotImplementedError(\(\))?")
REMARKS = re.compile(r'r?"""[\s\S]*?(?:"""|\Z)|' r"r?'''[\s\S]*?(?:'''|\Z)|#.*")


class Recognisable(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def part_ids(self) -> Sequence[str]: ...
    @property
    def signatures(self) -> Mapping[str, Sequence[str]]:
        """The parameters of each part that is a function."""


def recognise(file_name: str, data: bytes, items: Iterable[Recognisable]) -> list[str]:
    """The names of the items that the file holds. Raises UserError, saying why, if none."""
    work, items = read_work(file_name, data), list(items)
    if held := held_in(work, items):
        return held
    if work.headers:
        raise UserError(
            f"{file_name} holds {', '.join(work.headers)[:200]}, which is not set here."
        )
    defined = _definitions(work.code)
    if shared := [name for item in items for name in item.signatures if name in defined]:
        raise UserError(
            f"{file_name} has a function called {shared[0]}, but with other parameters than the"
            " one that is asked for, and nothing else of the exercise."
        )
    raise UserError(f"{file_name} defines none of the functions or answers that are asked for.")


def held_in(work: Work, items: Iterable[Recognisable]) -> list[str]:
    items, code = list(items), work.code
    if all(item.name in work.headers for item in items):
        return [item.name for item in items]
    defined = _definitions(code)
    variables = {a or b for a, b in VARIABLE.findall(code)} | written_answers(work).keys()
    # Exercises may share a name such as q1, which then speaks only for one that has its header.
    taken = {part for item in items if item.name in work.headers for part in item.part_ids}
    found: dict[str, set[str]] = {}
    for item in items:
        written = defined.keys() & set(item.signatures) - taken
        answered = variables.intersection(item.part_ids).difference(item.signatures, taken)
        if work.headers:
            # A helper borrowed from another exercise is not an attempt at that one.
            most = len(written) > 1 and 2 * len(written) >= len(item.signatures)
            foreign = work.headers.keys() - {other.name for other in items}
            attempted = most or any(not (foreign and _is_generic(name)) for name in answered)
        else:
            fitting = [name for name in written if _fits(defined[name], item.signatures.get(name))]
            attempted = bool(answered or fitting) or len(written) > 1
        if attempted or item.name in work.headers:
            found[item.name] = written | answered
    return [
        name
        for name, parts in found.items()
        if name in work.headers or not any(parts < others for others in found.values())
    ]


def is_untouched(work: Work, item: Recognisable, only: Sequence[str] = ()) -> bool:
    """Whether no part, or none of `only`, has been begun. Scratch code doesn't count as work."""
    if written_answers(work).keys() & set(only or item.part_ids):
        return False
    blank = set(_blocks(getattr(item, "starter_code", "")))
    parts = "|".join(map(re.escape, only or item.part_ids))
    binds = re.compile(
        rf"\b(def|class|import|as|global)\b[\w ,(]{{0,200}}\b({parts})\b"
        rf"|\b({parts})\b[\w ,:\[\])]{{0,200}}=(?!=)"
        r"|\bexec\(|\bglobals\(|^%run|^from\s+(?!numpy|math|scipy|pylab)\S+\s+import\s+\*"
    )
    return not any(
        binds.search(block) and block not in blank and not PLACEHOLDER.fullmatch(block)
        for cell in work.cells
        for block in _blocks(cell.source)
    )


def _blocks(code: str) -> list[str]:
    """Top-level statements, without comments, docstrings and layout."""

    def dropped(remark: re.Match[str]) -> str:
        is_value = code[max(remark.start() - 80, 0) : remark.start()].rstrip().endswith(("=", "("))
        return "''" if is_value and not remark[0].startswith("#") else ""

    blocks = re.split(r"\n(?=[^\s)])", REMARKS.sub(dropped, code))
    return [" ".join(block.split()) for block in blocks]


def _definitions(code: str) -> dict[str, list[str]]:
    """For each function's name, the text of the parameters of each definition."""
    found: dict[str, list[str]] = {}
    for name, parameters, assigned, lambda_parameters in FUNCTION.findall(code):
        found.setdefault(name or assigned, []).append(parameters or lambda_parameters)
    return found


def _fits(definitions: list[str], wanted: Sequence[str] | None) -> bool:
    """Students shorten and rename parameters, but seldom all of them beyond recognition."""
    if wanted is None:
        return True
    for text in definitions:
        bare = BRACKETED.sub("", BRACKETED.sub("", text))
        listed = [word.strip() for word in bare.split(",") if word.strip() not in ("", "/", "*")]
        least = sum("=" not in word and not word.startswith("*") for word in listed)
        alike = sum(a[0].lower() == b[0].lower() for a, b in zip(listed, wanted, strict=False))
        if least <= len(wanted) and ("*" in bare or len(wanted) <= min(len(listed), 2 * alike)):
            return True
    return False


def _is_generic(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]+_?\d+_?[a-z\d]?", name))
