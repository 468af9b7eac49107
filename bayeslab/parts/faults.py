"""Puts a fault into words, and finds the student's line."""

import builtins
from collections.abc import Collection

from bayeslab import terminal
from bayeslab.results import Location, Status
from bayeslab.sandbox import limits
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

# On a hidden case any other type's name is withheld: code could spell the case out in it.
KNOWN_TYPES = {name for name in dir(builtins) if name.endswith(("Error", "Warning", "Iteration"))}
KNOWN_TYPES |= {"LinAlgError", "AxisError", "UFuncTypeError"}
PLAIN_WORDS = {
    "exit": "ends the program, with sys.exit(), exit() or os._exit(). Remove that call.",
    "input": "calls input(), and nobody is there to type. Use the arguments or your own numbers.",
    "memory": f"uses more memory than its limit, which is {limits.MEMORY_BYTES >> 20} MB unless"
    " the starter says otherwise.",
    "crash": "crashes the Python process.",
    "disk": f"writes more than the limit of {limits.SCRATCH_BYTES >> 20} MB"
    f" or {limits.SCRATCH_FILES} files to disk.",
    "oversize": "returns more data than can be judged.",
    "not_a_function": "is gone: its name was later given to something that is no function.",
    "signature": "does not take the arguments of the starter code. Restore its def line.",
    "missing": "is not defined.",
    "stopped": "stopped at an error when it was last run. Mend that, and run it again.",
}
CONFINED = " Graded code can't read other files, use the network or start programs."


def clipped(text: str, length: int = 400) -> str:
    """The start of a student's text, unable to steer a terminal."""
    return terminal.printable(text[:length], lines=True)


def status_of(fault: Fault) -> Status:
    return "timeout" if fault.cause == "timeout" else "error"


def describe(fault: Fault, parts: Collection[str], hidden: bool, seconds: float = 0) -> str:
    """What follows "The function" or "Line 3". If `hidden`, none of it is the code's own text."""
    if fault.missing_library:
        return (
            f"needs the library {fault.missing_library}, which is not installed here. If it is"
            " a file of your own, hand that in too."
        )
    if fault.missing_file:
        return (
            f"needs the file {fault.missing_file}, which was not found. Check its name, and if it"
            " is a file of your own, hand that in too."
        )
    if fault.cause in PLAIN_WORDS:
        return PLAIN_WORDS[fault.cause]
    if fault.cause == "timeout":
        limit = f"its limit of {seconds:g} s" if seconds else "the time limit for top-level code"
        return f"runs past {limit}. Look for a loop that never ends, or work that NumPy can do."
    if fault.cause == "unwritten":
        if fault.function in parts:
            return f"needs {fault.function}, which is not written yet."
        return "reaches `raise NotImplementedError`."
    kind = fault.type if fault.type in KNOWN_TYPES or not hidden else "an exception"
    text = "" if hidden or not fault.text else f": {fault.text.rstrip('.')}"
    said = clipped(
        f"has a syntax error{text}" if fault.cause == "syntax" else f"raises {kind}{text}"
    )
    return said + "." * (said[-1] != "?") + CONFINED * (kind == "PermissionError")


def locate(fault: Fault, work: Work | None) -> Location | None:
    """From the judge's own copy of the file, where there is one."""
    if work is None:
        code = clipped(fault.code.strip())
        return Location(f"line {fault.line} of its cell", code) if code else None
    lines = next((c.source.split("\n") for c in work.cells if c.number == fault.cell), [])
    if not 0 < fault.line <= len(lines):
        return None
    where = f"cell {fault.cell}, line {fault.line}" if fault.cell else f"line {fault.line}"
    return Location(where, clipped(lines[fault.line - 1].strip(), 200))
