"""Imports libraries, and fits them to a process that may start no other and has no compiler."""

import logging
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bayeslab.sandbox.pools import run_pools_in_turn

LAPTOP_CORES = 4  # what PyMC's default number of chains follows from, whatever this machine has
FORMER_NAMES = {
    "numpy": "trapz=trapezoid product=prod cumproduct=cumprod in1d=isin row_stack=vstack"
    " round_=round NaN=nan Inf=inf infty=inf float_=float64 mat=asmatrix",
    "scipy.integrate": "trapz=trapezoid cumtrapz=cumulative_trapezoid simps=simpson",
}


def import_adapted(modules: Iterable[str]) -> None:
    for name in modules:
        with suppress(Exception):  # code that needs it will meet the error itself
            import_module(name)
    _keep_former_names()
    if "pymc" in sys.modules:
        _adapt_pymc()
    if "numpyro" in sys.modules:
        _adapt_numpyro()
    if "numba" in sys.modules:  # its cache needs the file that the code is in
        import_module("numba.core.dispatcher").Dispatcher.enable_caching = lambda _: None
    if "tqdm" in sys.modules:  # its bars for notebooks need widgets
        plain = sys.modules["tqdm.notebook"] = import_module("tqdm.std")
        for module in (plain, sys.modules["tqdm"]):
            vars(module).update(notebook=plain, tqdm_notebook=plain.tqdm, tnrange=plain.trange)
    if "multiprocessing" in sys.modules or "concurrent" in sys.modules:
        run_pools_in_turn()


def _keep_former_names() -> None:
    """They work on a student's machine that has an older version than this one."""
    for library, pairs in FORMER_NAMES.items():
        names = vars(sys.modules[library]) if library in sys.modules else {}
        for former, _, present in (pair.partition("=") for pair in pairs.split()):
            if present in names:
                names.setdefault(former, names[present])


@cache
def _adapt_pymc() -> None:
    """PyTensor runs graphs in Python, which is quick to start. Only samplers are worth Numba."""
    import pymc
    from pymc.step_methods.compound import BlockedStep

    sample = pymc.sample

    @wraps(sample)
    def sample_here(*arguments: Any, **options: Any) -> Any:
        options["chains"] = options.get("chains") or max(2, options.get("cores") or LAPTOP_CORES)
        # Other implementations of NUTS start processes or compilers, for the same posterior.
        if options.get("nuts_sampler") not in (None, "pymc"):
            for name in ("nuts_sampler_kwargs", "nuts", "compile_kwargs", "backend"):
                options.pop(name, None)
        here = {"cores": 1, "blas_cores": None, "nuts_sampler": "pymc", "progressbar": False}
        return sample(*arguments, **options | here)

    for module in (pymc, pymc.sampling, pymc.sampling.mcmc):
        module.sample = sample_here
    logging.getLogger("pymc").setLevel(logging.ERROR)
    if not find_spec("numba"):
        return
    with suppress(ImportError):  # it makes a folder as it is imported, which a fork may not
        import_module("pytensor.link.numba.cache")
    steps = [BlockedStep]
    for step in steps:
        steps += step.__subclasses__()
        if "__init__" in vars(step):
            step.__init__ = _compiled(step.__init__)
    pymc.Model.logp_dlogp_function = _compiled(pymc.Model.logp_dlogp_function)
    pymc.Inference.fit = _compiled(pymc.Inference.fit)


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    from pytensor import config

    @wraps(function)
    def with_numba(*arguments: Any, **options: Any) -> Any:
        with config.change_flags(mode="NUMBA"):
            return function(*arguments, **options)

    return with_numba


@cache
def _adapt_numpyro() -> None:
    """With a progress bar, every step goes through Python, which takes twice as long."""
    sampler = import_module("numpyro.infer").MCMC
    begin = sampler.__init__

    @wraps(begin)
    def begin_quietly(*arguments: Any, **options: Any) -> None:
        begin(*arguments, **options | {"progress_bar": False})

    sampler.__init__ = begin_quietly
