"""Proves the confinement before anyone else's code is run."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.session import Errand, Session
from bayeslab.sandbox.wire import Call, Job, Load

FILES_PER_PLACE = 8
WAYS_OUT = (
    "Grade on Linux 5.13 or later with libseccomp, in WSL2, in the container, or on Gradescope."
    " If you trust every submission, give --unconfined."
)
CANARY = """
import os, socket, numpy

def opens(path):
    try:
        open(path, "rb").close()
    except OSError:
        return False
    return True

def canary(paths):
    try:
        socket.socket().close()
        has_network = True
    except OSError:
        has_network = False
    libraries = opens(os.__file__) and opens(numpy.__file__)
    return [path for path in paths if opens(path)], has_network, libraries
"""


def prove_confinement(sandbox: Sandbox, hidden: Sequence[Path]) -> None:
    if sandbox.mode == "none":
        raise UserError(
            f"This machine can't confine other people's code: {sandbox.shortfall}. {WAYS_OUT}"
        )
    targets = [str(file) for place in hidden for file in islice(_files_in(place), FILES_PER_PLACE)]
    session = Session(sandbox, Load([(CANARY, 0)], {}, []))
    errand = Errand(Job("canary", [Call([targets], 0)]), seconds=10)
    found = session.run({"canary": [errand]}).outcomes["canary"][0].value
    readable, has_network, has_libraries = found or ([], False, False)
    if readable:
        raise UserError(
            f"Graded code could read {readable[0]}, so none was run. Without Landlock, file modes"
            f" are the only guard: `chmod go-rwx` the folder that holds it. {WAYS_OUT}"
        )
    if has_network:
        raise UserError(f"Graded code could open a socket, so none was run. {WAYS_OUT}")
    if not has_libraries:
        raise UserError(
            "Graded code could not read Python's libraries, so right work would fail. Install"
            f" Python and bayeslab where every user can read them. {WAYS_OUT}"
        )


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place.resolve()
    for folder, folders, names in os.walk(place.resolve()):
        if "pyvenv.cfg" in names:
            folders.clear()  # libraries are meant to be readable
        else:
            yield from (Path(folder, name) for name in names if Path(folder, name).is_file())
