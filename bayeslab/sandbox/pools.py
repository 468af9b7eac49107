"""Pools of processes for code that may start none. Their tasks run in turn, in this process."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import starmap
from types import SimpleNamespace
from typing import Any, Self

Task = Callable[..., Any]


def run_pools_in_turn() -> None:
    futures = import_module("concurrent.futures")

    def executor(*_: object, initializer: Any = None, initargs: Any = (), **__: object) -> Any:
        return futures.ThreadPoolExecutor(1, "", initializer, initargs)

    vars(futures)["ProcessPoolExecutor"] = executor
    vars(import_module("multiprocessing"))["Pool"] = PoolOfOne
    import_module("multiprocessing.context").BaseContext.Pool = staticmethod(PoolOfOne)


def _finished(method: Task) -> Task:
    def begin(*arguments: Any, callback: Task | None = None, **options: Any) -> Any:
        value = method(*arguments, **options)
        if callback:
            callback(value)
        return SimpleNamespace(get=lambda *_, **__: value, wait=_nothing, ready=lambda: True)

    return begin


def _nothing(*_: object, **__: object) -> None:
    pass


class PoolOfOne:
    """In place of `multiprocessing.Pool`."""

    def __init__(
        self, processes: object = 1, initializer: Task = _nothing, initargs: Any = (), **_: object
    ) -> None:
        initializer(*initargs)

    def __enter__(self) -> Self:
        return self

    def apply(self, func: Task, args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **kwds or {})

    def imap(self, func: Task, iterable: Iterable[Any], chunksize: object = 1) -> Iterator[Any]:
        return map(func, iterable)

    def map(self, func: Task, iterable: Iterable[Any], chunksize: object = 1) -> list[Any]:
        return list(map(func, iterable))

    def starmap(self, func: Task, iterable: Iterable[Any], chunksize: object = 1) -> list[Any]:
        return list(starmap(func, iterable))

    imap_unordered = imap
    apply_async, map_async, starmap_async = _finished(apply), _finished(map), _finished(starmap)
    close = join = terminate = __exit__ = _nothing
