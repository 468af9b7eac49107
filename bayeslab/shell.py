"""Commands that are suggested to the user, quoted for the shell that they will be pasted into."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w@+=:./\\-]+")


def quoted(*words: str | os.PathLike[str]) -> str:
    """The words as a command line. cmd and PowerShell both read double quotes."""
    texts = [str(word) for word in words]
    return " ".join(map(_for_windows, texts)) if sys.platform == "win32" else shlex.join(texts)


def _for_windows(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are literal, unless a quote follows them.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def install_command(requirements: Iterable[str]) -> str:
    """What puts libraries where this bayeslab finds them. A container forgets what pip adds."""
    if (built_with := os.environ.get("BAYESLAB_IMAGE_REQUIRES")) is not None:
        wanted = " ".join([*built_with.split(), *(r.replace(" ", "") for r in requirements)])
        return f'docker build -t bayeslab --build-arg "REQUIRES={wanted}" .'
    return quoted(sys.executable, "-m", "pip", "install", *requirements)
