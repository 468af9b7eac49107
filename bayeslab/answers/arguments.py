"""Arguments as data, so that keys can store them and the sandbox can receive them."""

import math
import re
import sys
from collections import namedtuple
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab.answers.distributions import as_frozen, distribution_data, distribution_text
from bayeslab.answers.expressions import parse

GENERATOR = {"generator": True}
SCALARS = frozenset({bool, int, float, str, type(None)})
CONTAINERS = (dict, list, set, tuple)
LONGEST_RANGE = 10**7
MOST_SHOWN = 70  # numbers of one array, in a call that a student reads
QUOTED_OR_NAME = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?<![\w.])(array|inf|nan)\b""")
Other = Callable[[Any], Any]
BY_PIECES: dict[type, Other] = {
    bytes: bytes.hex,
    complex: lambda number: [number.real, number.imag],
    date: date.isoformat,
    datetime: datetime.isoformat,
    Decimal: float,
    Fraction: lambda number: list(number.as_integer_ratio()),
    range: lambda span: [span.start, span.stop, span.step],
}


def _special(name: str) -> Callable[[Any], Any]:
    def apply(x: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return apply


ARRAY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(np, name)
    for name in ("sqrt", "exp", "log", "log1p", "abs", "sign", "floor", "ceil")
} | {
    "min": np.minimum,
    "max": np.maximum,
    "pow": np.power,
    "gamma": _special("gamma"),
    "lgamma": _special("gammaln"),
}


@lru_cache(maxsize=256)
def _parsed(text: str, symbols: tuple[str, ...]) -> Callable[[dict[str, Any]], Any]:
    return parse(text, symbols, ARRAY_FUNCTIONS)


class Expression:
    """A function argument written as data. It takes scalars or arrays."""

    def __init__(self, text: str, /, *variables: str, **constants: float) -> None:
        self.text = text
        self.variables = variables
        self.constants = {name: float(value) for name, value in constants.items()}
        self._evaluate = _parsed(text, (*variables, *constants))

    def __call__(self, *values: Any) -> Any:
        if len(values) != len(self.variables):
            raise TypeError(f"{self!r} takes {len(self.variables)} argument(s), not {len(values)}")
        arrays = [np.asarray(value, dtype=float)[()] for value in values]
        result = self._evaluate(self.constants | dict(zip(self.variables, arrays, strict=True)))
        if isinstance(result, np.ndarray):
            return result.copy()
        # A constant, such as a flat prior, still gives one value for each point.
        return result + np.zeros_like(arrays[0]) if arrays[0].ndim else np.float64(result)

    def __repr__(self) -> str:
        def filled(word: re.Match[str]) -> str:
            if word[0] in self.constants:
                number = repr(self.constants[word[0]]).removesuffix(".0")
                return f"({number})" if number.startswith("-") else number
            function = ARRAY_FUNCTIONS.get(word[0])
            return f"np.{function.__name__}" if isinstance(function, np.ufunc) else word[0]

        body = re.sub(r"\b[A-Za-z_]\w*", filled, self.text).replace("^", "**")
        return f"lambda {', '.join(self.variables)}: {body}"


def _refuse(value: Any) -> Any:
    raise TypeError(f"a {type(value).__name__} can't be an argument")


def store(value: Any, other: Other = _refuse) -> Any:
    """Data from which `restore` makes an equal value. `other` stores whatever has no such form."""
    if type(value) in SCALARS:
        return {"int": hex(value)} if type(value) is int and value.bit_length() > 63 else value
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return _stored_array(value)
    if isinstance(value, np.generic) and value.dtype.kind in "fiubU":
        return store(value.item(), other)
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "M":
        return {"moments": value.astype(str).tolist()}
    if isinstance(value, Expression):
        return {"text": value.text, "of": list(value.variables), "constants": value.constants}
    if isinstance(value, np.random.Generator):
        return {"seed": int(value.integers(2**63))}
    if isinstance(value, CONTAINERS) and type(value) not in CONTAINERS:
        with suppress(TypeError, NotImplementedError):  # a copy would lose its own methods
            return other(value)
    if isinstance(value, list):
        return [store(entry, other) for entry in value]
    if type(value) in BY_PIECES:
        return {type(value).__name__: store(BY_PIECES[type(value)](value))}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {"named": [list(value._fields), store(list(value), other)]}
    for kind in (tuple, set, frozenset):
        if isinstance(value, kind):
            return {"tuple" if kind is tuple else "set": store(list(value), other)}
    if isinstance(value, dict):
        return {"dict": [store(list(pair), other) for pair in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return {"objects": store(value.tolist(), other)}
    if distribution := distribution_data(value):
        # As it was written, since code may look in its `args` and `kwds`.
        written = {"written": store([value.args, value.kwds])} if hasattr(value, "kwds") else {}
        return distribution | written
    return _stored_pandas(value, other) or other(value)


def _stored_array(array: Any) -> dict[str, Any]:
    if array.dtype.kind == "f":
        return {"array": array.astype("<f8").tobytes(), "shape": list(array.shape)}
    kind = "integers" if array.dtype.kind in "iu" else "booleans"
    return {kind: array.astype("<i8").tobytes(), "shape": list(array.shape)}


def _stored_pandas(value: Any, other: Other) -> dict[str, Any] | None:
    pandas = sys.modules.get("pandas")
    if not pandas:
        return None
    if value is pandas.NA or value is pandas.NaT:
        return {"missing": True}
    if isinstance(value, pandas.Timestamp):
        return {"time": value.isoformat()}
    if isinstance(value, pandas.Interval):
        return {"interval": store([value.left, value.right, value.closed], other)}
    if isinstance(value, pandas.Period | pandas.Timedelta):
        return {"as_text": str(value)}
    if isinstance(value, pandas.Categorical):
        return {"categorical": store([value.codes, value.categories, value.ordered], other)}
    if isinstance(value, pandas.Index):
        return {"index": store(value.tolist(), other), "names": store(list(value.names))}
    if isinstance(value, pandas.Series):
        numbers = isinstance(value.dtype, np.dtype) and value.dtype.kind in "fiub"
        values = value.values if numbers or value.dtype.name == "category" else value.tolist()
        return {"series": store([values, value.index, value.name], other)}
    if isinstance(value, pandas.DataFrame):
        columns = [column.reset_index(drop=True) for _, column in value.items()]
        return {"table": store([columns, value.index, value.columns], other)}
    return None


def restore(stored: Any, rng: np.random.Generator | None = None, other: Other | None = None) -> Any:
    """A fresh copy of a stored value, which the callee is free to damage.

    It builds only the kinds of value that `store` knows, so the data need not be trusted.
    """
    if isinstance(stored, list):
        return [entry if type(entry) in SCALARS else restore(entry, rng, other) for entry in stored]
    if not isinstance(stored, dict):
        return stored
    for kind, (written, dtype) in ARRAYS.items():
        if kind in stored:
            if math.prod(max(length, 1) for length in stored["shape"]) > len(stored[kind]) + 1000:
                raise ValueError("an empty array with a huge shape")
            array = np.frombuffer(stored[kind], written).reshape(stored["shape"])
            return array.astype(dtype)
    if "text" in stored:
        return Expression(stored["text"], *stored["of"], **stored["constants"])
    if "distribution" in stored:
        return as_frozen(stored, restore(stored.get("written")))
    if "generator" in stored:
        return rng
    if "index" in stored:
        return _index(restore(stored["index"], rng, other), restore(stored["names"]))
    for kind, build in BUILDERS.items():
        if kind in stored:
            return build(restore(stored[kind], rng, other))
    return other(stored) if other else stored


def _index(labels: list[Any], names: list[Any]) -> Any:
    import pandas as pd

    if len(names) > 1:
        return pd.MultiIndex.from_tuples(labels, names=names)
    if labels == list(range(len(labels))):
        return pd.RangeIndex(len(labels), name=names[0])
    return pd.Index(labels, name=names[0], tupleize_cols=False)


def _series(pieces: list[Any]) -> Any:
    import pandas as pd

    values, index, name = pieces
    return pd.Series(values, index, name=name)


def _table(pieces: list[Any]) -> Any:
    import pandas as pd

    columns, index, names = pieces
    table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)))
    return table.set_axis(index).set_axis(names, axis=1)


def _categorical(pieces: list[Any]) -> Any:
    import pandas as pd

    return pd.Categorical.from_codes(*pieces)


def _interval(pieces: list[Any]) -> Any:
    import pandas as pd

    return pd.Interval(*pieces)


def _time(text: str) -> Any:
    import pandas as pd

    return pd.Timestamp(text)


ARRAYS = {"array": ("<f8", float), "integers": ("<i8", int), "booleans": ("<i8", bool)}
BUILDERS: Mapping[str, Other] = {
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "int": lambda text: int(text, 16),
    "bytes": bytes.fromhex,
    "complex": lambda pieces: complex(*pieces),
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "moments": lambda texts: np.array(texts, "datetime64")[()],
    "Decimal": float,
    "Fraction": lambda pieces: Fraction(*map(int, pieces)),
    "range": lambda pieces: range(*pieces)[:LONGEST_RANGE],
    "named": lambda pieces: namedtuple("Named", pieces[0], rename=True)(*pieces[1]),
    "seed": np.random.default_rng,
    "objects": lambda entries: np.array(entries, dtype=object),
    "missing": lambda _: math.nan,
    "time": _time,
    "interval": _interval,
    "categorical": _categorical,
    "as_text": str,
    "series": _series,
    "table": _table,
}


def was_changed(argument: Any, stored: Any) -> bool:
    """Whether a call left an argument different from what it was given."""
    if not isinstance(argument, list | dict | set) and not hasattr(argument, "shape"):
        return False
    try:
        if type(argument) is list and argument == stored:
            return False
        now = store(argument)
    except (TypeError, ValueError):
        return True
    return bool(now != stored and repr(now) != repr(store(restore(stored))))  # NaN equals itself


def as_code(stored: Any) -> str:
    """An argument as a student could paste it."""
    if stored == GENERATOR:
        return "np.random.default_rng()"
    if isinstance(stored, dict) and "distribution" in stored:
        return distribution_text(stored)
    value = restore(stored)
    if hasattr(value, "to_dict"):
        return _pandas_code(value)
    if not isinstance(value, np.ndarray):
        return _code(value)
    if value.ndim == 1 and value.size > 6 and value.dtype.kind == "f" and np.isfinite(value).all():
        even = np.linspace(value[0], value[-1], value.size)
        if np.allclose(value, even, rtol=1e-12, atol=1e-15):
            return f"np.linspace({float(value[0])!r}, {float(value[-1])!r}, {value.size})"
    if not value.size:
        return f"np.zeros({value.shape}, dtype={value.dtype.name.rstrip('3264')})"
    if value.size > MOST_SHOWN:
        return f"<an array of shape {value.shape}>"
    return f"np.array({_code(value.tolist())})"


def _pandas_code(value: Any) -> str:
    kind = type(value).__name__
    if value.size > MOST_SHOWN:
        return f"<a {kind} of shape {value.shape}>"
    data = value.to_dict("list") if value.ndim == 2 else value.tolist()
    labels = value.index.tolist()
    index = "" if labels == list(range(len(labels))) else f", index={_code(labels)}"
    return f"pd.{kind}({_code(data)}{index})"


def _code(value: Any) -> str:
    """Its repr, with the module before each name that Python alone doesn't know."""
    return QUOTED_OR_NAME.sub(lambda found: f"np.{found[1]}" if found[1] else found[0], repr(value))
