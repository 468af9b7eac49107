"""The libraries that an exercise declares or imports."""

import ast
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from bayeslab.shell import install_command

ALWAYS_THERE = {"bayeslab", "IPython", "matplotlib", "mpl_toolkits", "numpy", "pandas", "scipy"}
IMPORT = re.compile(r"^(?:import (\w+)|from (\w+)[\w.]* import )", re.MULTILINE)


def imported_by(code: str, known: Collection[str]) -> list[str]:
    """The installed libraries that some code imports, apart from the `known` modules."""
    modules = set(map("".join, IMPORT.findall(code)))
    if not (modules := modules - ALWAYS_THERE - sys.stdlib_module_names - set(known)):
        return []
    from importlib import metadata

    installed = metadata.packages_distributions()
    return sorted({installed[module][0] for module in modules if module in installed})


def is_installed(text: str) -> bool:
    from importlib import metadata

    from packaging.requirements import Requirement

    requirement = Requirement(text)
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


@cache
def module_of(text: str) -> str:
    """What one imports after installing it: sklearn, for scikit-learn."""
    from importlib import metadata, util

    from packaging.requirements import Requirement

    name = Requirement(text).name
    likely = name.lower().replace("-", "_")
    if util.find_spec(likely.partition(".")[0]) or not is_installed(text):
        return likely
    files = metadata.files(name) or []
    packages = (file.parts[0] for file in files if file.parts[1:] == ("__init__.py",))
    return next(packages, likely)


def advice(exercise: str, missing: list[str]) -> str:
    return f"{exercise} needs {', '.join(missing)}. Install with: {install_command(missing)}"


def imports_by_name(code: str) -> dict[str, str]:
    """For each name that a plain import at the margin binds, a statement that binds it alone."""
    found = {}
    for line in re.findall(r"(?m)^(?:import|from) .*", code):
        with suppress(SyntaxError):
            match statement := ast.parse(line).body[0]:
                case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                    for alias in aliases:
                        statement.names = [alias]
                        found[alias.asname or alias.name.partition(".")[0]] = ast.unparse(statement)
    return found
