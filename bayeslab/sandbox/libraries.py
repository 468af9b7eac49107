"""The libraries that are worth importing once, ahead of students' code."""

import re

# Every batch preloads these.
LIBRARIES = (
    "scipy.stats", "scipy.special", "scipy.optimize", "scipy.integrate", "scipy.linalg",
    "matplotlib.pyplot",
)  # fmt: skip
# These are preloaded from the first file on that imports them.
ON_DEMAND = ("pandas", "seaborn", "sympy", "emcee", "arviz", "pymc", "jax", "numpyro")
SAMPLERS = frozenset({"pymc", "numpyro", "jax", "emcee"})
PYMC_SAMPLING = "pymc.sampling"  # warming this up takes seconds, which a model alone can skip
_IMPORT = re.compile(r"^[ \t]*(?:import|from) [^#\n]*", re.MULTILINE)


def libraries_named_in(code: str) -> list[str]:
    """The heavy libraries that some code imports, and no others."""
    imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(code))))
    # `import scipy` is enough for `scipy.stats` further down.
    named = (name.split(".") for name in LIBRARIES)
    usual = [f"{top}.{sub}" for top, sub in named if top in imported and sub in code]
    found = usual + [name for name in ON_DEMAND if name in imported]
    return found + [PYMC_SAMPLING] * bool("pymc" in found and re.search(r"\bsample\(", code))
