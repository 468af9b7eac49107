"""Keeps LaTeX as it was typed, where Python would read `\\theta` as a tab and "heta"."""

import re
from collections.abc import Collection

TOKEN = re.compile(
    r"""^(?P<target>\w+)(?![\w'"])|\#.*|(?<!\w)(?P<prefix>[A-Za-z]{0,2})
    (?P<text>"{3}(?:\\[\s\S]|[^\\])*?(?:"{3}|\Z)|'{3}(?:\\[\s\S]|[^\\])*?(?:'{3}|\Z)
    |"(?:\\[\s\S]|[^\\"\n])*"?|'(?:\\[\s\S]|[^\\'\n])*'?)""",
    re.MULTILINE | re.VERBOSE,
)
# A new line or a tab is often meant, so after n, r and t only LaTeX's own commands count.
COMMAND = (
    r"[abfv]|x(?![0-9a-fA-F]{2})|u(?![0-9a-fA-F]{4})|U(?![0-9a-fA-F]{8})|N(?!\{)|t[a-z]|r[a-z]"
    r"|n(?:abla|eq?|eg|i|u|ot|otin|mid|leq|geq|orm|ewline|onumber|oindent|earrow)(?![A-Za-z])"
)
WORDS = r"n(?:ot|e|i|orm)\b"  # these are commands only inside maths
ESCAPE = re.compile(rf"\\\\(?![A-Za-z])|(\\\\)|\\(?={COMMAND})")


def with_latex_kept(source: str, answers: Collection[str]) -> str:
    """Escapes the commands in the strings that hold maths, or that are given as `answers`."""
    if "\\" not in source:
        return source
    target = ""

    def mend(token: re.Match[str]) -> str:
        nonlocal target
        target = token["target"] or target
        text = token["text"] or ""
        if "\\" not in text or "r" in token["prefix"].lower() or "b" in token["prefix"].lower():
            return token[0]
        if not ("$" in text or target in answers):
            return token[0]
        return token["prefix"] + _escaped(text)

    return TOKEN.sub(mend, source)


def _escaped(text: str) -> str:
    def is_command(escape: re.Match[str]) -> bool:
        in_maths = len(re.findall(r"\$+", text[: escape.start()][-2000:])) % 2
        return escape[0] == "\\" and bool(in_maths or not re.match(WORDS, text[escape.end() :][:9]))

    def escaped(escape: re.Match[str]) -> str:
        kept = escape[1] or (escape[0] == "\\" and not is_command(escape))
        return escape[0] if kept else escape[0] * 2

    return ESCAPE.sub(escaped, text) if any(map(is_command, ESCAPE.finditer(text))) else text
