"""Students' plots, drawn once in the sandbox and kept in the course's folder."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from pathlib import Path

import msgspec

from bayeslab.course.folder import Course
from bayeslab.course.records import Work
from bayeslab.course.scores import Standing
from bayeslab.errors import PackError
from bayeslab.files import write_atomically

Figures = dict[str, bytes]  # a PNG for each part
IN_FLIGHT = 64


def cached_figures(course: Course, work: Work) -> Figures:
    try:
        return msgspec.msgpack.decode(_path(course, work).read_bytes(), type=Figures)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}


def keep_figures(course: Course, work: Work, figures: Figures) -> None:
    write_atomically(_path(course, work), msgspec.msgpack.encode(figures))


def undrawn(course: Course, standings: Iterable[Standing]) -> list[Work]:
    """The counted work with a plot that ran, whose figures aren't kept yet. One of each file."""

    @cache
    def plots_in(exercise: str) -> set[str]:
        try:
            return {p.id for p in course.keyring.grading(exercise).outline if p.form == "plot"}
        except PackError:
            return set()

    found = {}
    for work in (item.work for standing in standings for item in standing.items):
        if work and work.result:
            ran = (part.id for part in work.result.parts if part.status in ("passed", "failed"))
            plots = plots_in(work.exercise)
            if plots and not plots.isdisjoint(ran) and not (path := _path(course, work)).exists():
                found[path] = msgspec.structs.replace(work, result=None)
    return list(found.values())


def draw(course: Course, work: Sequence[Work], *, unconfined: bool = False) -> Iterator[Work]:
    """Run the plots and keep them, yielding each work as it is done."""
    if not work:
        return
    from bayeslab.judge.pool import JudgePool

    waiting: deque[tuple[Work, Future[Figures]]] = deque()

    def finish() -> Work:
        oldest, future = waiting.popleft()
        keep_figures(course, oldest, future.result())
        return oldest

    with JudgePool(course.keyring, hidden=[course.folder], unconfined=unconfined) as pool:
        for one in work:
            waiting.append((one, pool.figures(course.task(one))))
            if len(waiting) >= IN_FLIGHT:
                yield finish()
        while waiting:
            yield finish()


def _path(course: Course, work: Work) -> Path:
    version = course.library.item(work.exercise).version
    name = hashlib.sha256(f"{work.digest} {work.exercise} {version}".encode()).hexdigest()
    return course.private / f"cache/figures/{name}"
