"""Commands that are suggested to the user, quoted for the shell that they will be pasted into."""

import re
import shlex
import sys
from os import PathLike

_PLAIN_ON_WINDOWS = re.compile(r"[\w@+=:./\\-]+")


def quoted(*words: str | PathLike[str]) -> str:
    """The words as a command line. cmd and PowerShell both read double quotes."""
    texts = [str(word) for word in words]
    return " ".join(map(_for_windows, texts)) if sys.platform == "win32" else shlex.join(texts)


def _for_windows(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are literal, unless a quote follows them.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
