"""The libraries that are worth importing once, ahead of students' code."""

import re
import sys

# Every batch preloads these. Each of the others makes all later forks slower, so it waits for the
# first file that uses it.
SCIPY = ("scipy.stats", "scipy.special", "scipy.optimize", "scipy.integrate", "scipy.linalg")
PYPLOT = "matplotlib.pyplot"
LIBRARIES = (*SCIPY, PYPLOT)
ON_DEMAND = (
    "pandas", "seaborn", "sympy", "emcee", "arviz", "pymc", "jax", "numpyro",
    "numba", "tqdm", "multiprocessing", "concurrent",  # these are adapted as they are preloaded
)  # fmt: skip
SAMPLERS = frozenset({"pymc", "numpyro", "jax", "emcee"})
PYMC_SAMPLING = "pymc.sampling"  # warming this up takes seconds, which a model alone can skip
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:import|from) [^#\n]*", re.MULTILINE)
_STARTERS_PYPLOT = re.compile(r"^import matplotlib\.pyplot as plt\b", re.MULTILINE)
_DRAWS = re.compile(r"plt\b|plot|pylab|seaborn|\.hist\b")


def libraries_named_in(code: str) -> list[str]:
    """The heavy libraries that some code uses, and no others."""
    imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(code))))
    # `import scipy` is enough for `scipy.stats` further down.
    found = [name for name in SCIPY if "scipy" in imported and name[len("scipy.") :] in code]
    may_draw = imported & {"matplotlib", "pylab", "pandas", "seaborn", "arviz", "pymc"}
    if may_draw and _DRAWS.search(_STARTERS_PYPLOT.sub("", code)):
        found.append(PYPLOT)
    found += [name for name in ON_DEMAND if name in imported]
    return found + [PYMC_SAMPLING] * bool("pymc" in found and re.search(r"\bsample\(", code))


def is_preloaded(name: str) -> bool:
    """PyMC always imports its samplers, but only their first use imports this."""
    return ("pytensor.link.numba.dispatch" if name == PYMC_SAMPLING else name) in sys.modules
