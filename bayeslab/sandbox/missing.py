"""Traces a failure back to a library that isn't installed, or a file that wasn't handed in."""

import re
import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from importlib.util import find_spec

from bayeslab.sandbox.wire import Fault, Load, Step

# Names that students give to their own modules, and no well-known library has.
HOME_MADE = re.compile(
    r"(my_\w+|my[a-z]*(lib|utils?|funcs?|functions|tools|stats|code|module|helpers?)"
    r"|\w*(helpers?|_utils?|_funcs?|_functions|_tools|solutions?|answers?)\w*"
    r"|utils?|utilities|common|functions|funcs|tools|lib|src|main|config|constants|shared|untitled\d*"
    r"|(hw|homework|ex|exercise|lab|week|assignment|task|part|problem|sheet|q|ps|pset)_?\d\w*)",
    re.IGNORECASE,
)
EVERYDAY = ("math", "matplotlib", "numpy", "pandas", "random", "scipy")
MOST_PATH = 200


class Shortages:
    """A name is believed only if the file spells it out, and only one for each part.

    A file could list many names and pick one by a hidden case. One tells no more than a line does.
    """

    def __init__(self, request: Load) -> None:
        self._request = request
        self.libraries: list[str] = []
        self._lacked: dict[str, tuple[str, str]] = {}  # by each graded name: a library, or a file

    def classify(self, fault: Fault) -> None:
        """Replaces the far side's word, in `absent`, with the judge's own."""
        absent, fault.absent = fault.absent[-MOST_PATH:], ""
        fault.missing_library = fault.missing_file = ""
        if not absent:
            return
        if fault.type != "ModuleNotFoundError":
            name = re.split(r"[/\\]", absent)[-1]
            spelt = absent if self._spells(absent) else name
            fault.missing_file = spelt if name and self._spells(spelt) else ""
        elif absent.isidentifier() and absent not in sys.stdlib_module_names:
            if self._is_home_made(absent):
                fault.missing_file = f"{absent}.py" * self._spells(absent)
            elif re.search(rf"\b(from|import)\b.*\b{absent}\b", self._code()):
                fault.missing_library = (
                    "" if _is_installed(absent) or _is_misspelt(absent) else absent
                )

    def charge(self, fault: Fault, name: str, failed: Sequence[Step]) -> None:
        """Notes what the graded `name` lacked, if that is why it has this fault."""
        chain = [fault]
        wanted = [name] if fault.cause in ("missing", "unwritten") else []
        seen: set[int] = set()
        for link in chain:
            if link.missing_library or link.missing_file:
                lacked = self._lacked.setdefault(name, (link.missing_library, link.missing_file))
                fault.missing_library, fault.missing_file = lacked
                self.libraries += {fault.missing_library} - {"", *self.libraries}
                return
            for step in _failures_binding([*wanted, link.name], failed):
                if step.fault and id(step) not in seen:
                    seen.add(id(step))
                    chain.append(step.fault)

    def _is_home_made(self, module: str) -> bool:
        graded = "|".join(self._request.functions or ()) or "$^"
        taken = re.search(rf"from\s+{module}\s+import\b.*\b({graded})\b", self._code())
        return bool(taken or HOME_MADE.fullmatch(module)) or module in self._request.exercises

    def _spells(self, text: str) -> bool:
        return text in self._code()

    def _code(self) -> str:
        modules = (
            data for path, data in self._request.files.items() if path.endswith((".py", ".ipynb"))
        )
        texts = [data.decode(errors="replace") for data in modules]
        return "\n".join([*(source for source, _ in self._request.cells), *texts])


def _failures_binding(names: Iterable[str], failed: Sequence[Step]) -> list[Step]:
    sought = set(filter(None, names))
    found = [step for step in reversed(failed) if sought.intersection(step.names)]
    return found or [step for step in failed if sought and "*" in step.names]


def _is_misspelt(module: str) -> bool:
    """No installing would help, so the fault stays the student's."""
    swapped = any(sorted(module.lower()) == sorted(name) for name in EVERYDAY)
    return swapped or bool(get_close_matches(module.lower(), EVERYDAY, cutoff=0.88))


def _is_installed(module: str) -> bool:
    return module in sys.modules or find_spec(module) is not None
