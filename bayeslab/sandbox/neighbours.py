"""The files beside a student's own: the exercise's data and modules, and their other work."""

import builtins
import io
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from os import PathLike
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from bayeslab.sandbox.loading import load
from bayeslab.sandbox.runner import Runner
from bayeslab.sandbox.wire import Load
from bayeslab.work import read_work

OUTPUT_FOLDER = re.compile(r"""["']((?:[\w. -]{1,80}/){1,5})[^"'/\n]{0,200}["']""")
SAVES = re.compile(r"\.save|\.to_|\bopen\(")
MOST_FOLDERS = 20


def settle_among_files(runner: Runner, request: Load) -> None:
    code = "\n".join(source for source, _ in request.cells)
    sys.path.append(str(Path.cwd()))
    if request.files:
        sys.meta_path.insert(0, ForgivingImporter(runner, request, code))
        _find_by_name(request.files)
    # The folder that figures and results are saved in exists on the student's own machine.
    if SAVES.search(code) and not re.search("mkdir[(]|makedirs", code):
        for folder in OUTPUT_FOLDER.findall(code)[:MOST_FOLDERS]:
            with suppress(OSError):
                if ".." not in folder:
                    Path(folder).mkdir(parents=True, exist_ok=True)


def _find_by_name(files: Iterable[str]) -> None:
    """A path such as /content/trial.csv leads to trial.csv on the student's own machine."""
    here = {Path(path).name: str(Path.cwd() / path) for path in sorted(files, reverse=True)}

    def forgiving(
        opener: Callable[..., Any], file: Any, mode: str = "r", *more: Any, **options: Any
    ) -> Any:
        try:
            return opener(file, mode, *more, **options)
        except (FileNotFoundError, PermissionError):
            name = PureWindowsPath(file).name if isinstance(file, str | PathLike) else ""
            if name not in here or set(mode) - set("rbt"):
                raise
        return opener(here[name], mode, *more, **options)

    for module in (builtins, io, import_module("numpy.lib._datasource")):  # the last, for loadtxt
        vars(module)["open"] = wraps(module.open)(partial(forgiving, module.open))


class ForgivingImporter(MetaPathFinder, Loader):
    """Imports a script or notebook as graded work is loaded, without its scratch code."""

    def __init__(self, runner: Runner, request: Load, code: str) -> None:
        self._runner, self._request = runner, request
        self._words = {*re.findall(r"\w+", code), *(request.functions or ()), *request.variables}
        self._folder = Path.cwd()
        self._is_run = bool(re.search(r"%run\s|'run',", code))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for file in (f"{name}.py", f"{name}.ipynb"):
            if file in self._request.files and name not in sys.stdlib_module_names:
                spec = ModuleSpec(name, self, origin=str(self._folder / file))
                spec.has_location = True
                return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(module.__file__ or "")
        work = read_work(path.name, path.read_bytes())
        words = set(re.findall(r"\w+", work.code))
        wanted = dict.fromkeys(words & (self._words | {"__all__"}))
        self._words |= words
        cells = [(cell.source, cell.number) for cell in work.cells]
        graded = self._request.functions or {}
        stand_ins = [
            name
            for name in self._request.stand_ins
            if module.__name__ in self._request.homes.get(name, ())
            and re.search(rf"(?m)^def +{name}\b", work.code)
        ]
        request = Load(
            cells, {}, [], files=self._request.files, stand_ins=stand_ins, as_module=True
        )
        request.functions = wanted | {name: graded.get(name) for name in stand_ins}
        failed = load(self._runner.for_module(vars(module)), request, lambda _: None).failed
        self._runner.failed_elsewhere += [replace(step, file=path.name) for step in failed]
        if self._is_run:  # which, unlike `import *`, also takes names such as `_total`
            vars(module)["__all__"] = [name for name in vars(module) if not name.startswith("__")]
