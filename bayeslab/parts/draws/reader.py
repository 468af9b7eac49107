"""Reads a sampler's draws where the student's code runs, whatever container they come in.

The judge sends this module's source there, so it imports nothing of bayeslab's.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

MOST_VALUES = 1_000_000
SHORTEST_CHAIN = 8


class UnreadableDraws(Exception):
    pass


def read(subject: Any, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    """The bytes of an array of shape (columns, chains, draws), or what is wrong."""
    result = subject(*arguments) if options["call"] else subject
    if result is ...:
        return {"unwritten": True}
    try:
        columns = columns_in(result, options["shapes"])
    except UnreadableDraws as problem:
        return {"problem": str(problem)}
    kept = columns[:, :, :: -(-columns.size // MOST_VALUES)].astype("<f8")
    return {"values": kept.tobytes(), "shape": list(kept.shape), "draws": columns[0].size}


def columns_in(result: Any, shapes: dict[str, list[int]]) -> Any:
    named = by_name(result, list(shapes))
    arrays = [_chains(name, _quantity(named, name, shape), shape) for name, shape in shapes.items()]
    if len({array.shape[:2] for array in arrays}) > 1:
        counts = zip(shapes, (array.shape[0] * array.shape[1] for array in arrays), strict=True)
        listed = ", ".join(f"{count} of {name}" for name, count in counts)
        raise UnreadableDraws(
            f"Each quantity needs the same chains and draws, and there are {listed}."
        )
    return np.concatenate([np.moveaxis(a.reshape(*a.shape[:2], -1), 2, 0) for a in arrays])


def by_name(result: Any, names: list[str]) -> Mapping[str, Any]:
    if hasattr(result, "columns") and hasattr(result, "reset_index"):
        return _from_table(result)
    if hasattr(result, "posterior"):  # ArviZ's InferenceData, or the DataTree that succeeds it
        result = result.posterior
    if hasattr(result, "data_vars"):
        return {name: _from_xarray(result[name]) for name in result.data_vars}
    if hasattr(result, "get_samples"):  # NumPyro's MCMC
        return dict(result.get_samples(group_by_chain=True))
    if isinstance(result, Mapping):
        return result
    if fields := getattr(getattr(result, "dtype", None), "names", None):
        return {name: result[name] for name in fields}
    if hasattr(result, "_asdict"):
        return dict(result._asdict())
    if isinstance(result, list | tuple) and result and hasattr(result[0], "keys"):
        pieces = [by_name(piece, names) for piece in result]  # chains, or single draws
        return {name: [piece.get(name) for piece in pieces] for name in pieces[0]}
    if len(names) == 1 and result is not None:
        return {names[0]: result}
    example = ", ".join(f'"{name}": ...' for name in names)
    found = "None" if result is None else f"of type {type(result).__name__[:60]}"
    raise UnreadableDraws(f"It is {found}. Give the draws by name, as in {{{example}}}.")


def _from_table(table: Any) -> dict[str, Any]:
    if "chain" in table.index.names and "chain" not in table.columns:
        table = table.reset_index("chain")
    if "chain" not in table.columns:
        return {str(name): table[name].to_numpy() for name in table.columns}
    chains = [rows for _, rows in table.reset_index(drop=True).groupby("chain")]
    return {str(name): [rows[name].to_numpy() for rows in chains] for name in table.columns}


def _from_xarray(values: Any) -> Any:
    leading = [name for name in ("chain", "draw", "sample") if name in values.dims]
    return values.transpose(*leading, ...).to_numpy()


def _quantity(named: Mapping[str, Any], name: str, shape: list[int]) -> Any:
    if name in named:
        return _numbers(name, named[name])
    # A table has a column for each entry, such as theta[0] or theta_1, in order.
    entries = [key for key in named if re.match(rf"{re.escape(name)}(\[|[_.]?\d)", str(key))]
    if shape and len(entries) == np.prod(shape):
        stacked = _numbers(name, [_numbers(name, named[key]) for key in entries])
        return np.moveaxis(stacked, 0, -1).reshape(*stacked.shape[1:], *shape)
    found = ", ".join(str(key)[:30] for key in list(named)[:8]) or "nothing"
    raise UnreadableDraws(f"It has no draws named {name}. It has {found}.")


def _numbers(name: str, values: Any) -> Any:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise UnreadableDraws(
            f"The draws of {name} must be numbers, as many in each chain."
        ) from None


def _chains(name: str, array: Any, shape: list[int]) -> Any:
    """With the shape (chains, draws, *shape)."""
    given, leading = array.shape, array.ndim - len(shape)
    if shape and list(given[leading:]) != shape and list(given[: len(shape)]) == shape:
        array = np.moveaxis(array, range(len(shape)), range(-len(shape), 0))
    if leading not in (1, 2) or list(array.shape[leading:]) != shape:
        one, several = (", ".join(map(str, [*s, *shape])) for s in (["draws"], ["chains", "draws"]))
        raise UnreadableDraws(
            f"{name} has the shape {given}, and should have ({one}) or ({several})."
        )
    array = array[None] if leading == 1 else array
    if array.shape[0] > array.shape[1]:  # as emcee has it, with a column for each walker
        array = array.swapaxes(0, 1)
    if array.shape[1] < SHORTEST_CHAIN or not array.size:
        raise UnreadableDraws(f"There are only {array.shape[0] * array.shape[1]} draws of {name}.")
    return array
