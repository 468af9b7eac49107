"""Proves a pack: every exercise and quiz, over many seeds, on every core."""

import multiprocessing
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from bayeslab.authoring.as_files import try_as_files
from bayeslab.authoring.seeds import Tally, try_seed
from bayeslab.errors import UserError
from bayeslab.judge.interrupts import deaf_to_ctrl_c
from bayeslab.pack import Exercise, Item, Library
from bayeslab.quiz.audit import audit_quiz
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import LIBRARIES

SEEDS_PER_JOB = 25
# A simulated mistake is always to be caught. Its name rests on an estimate, and may rarely slip.
MISNAMED_SHARE = 0.01


def verify(items: Sequence[Item], seeds: int, jobs: int) -> Iterator[tuple[Item, Tally]]:
    with _workers(jobs) as pool:
        with deaf_to_ctrl_c():
            in_files = pool.submit(_as_files, [(item.root, item.name) for item in items])
            batches = {
                item.name: [
                    pool.submit(
                        _over_seeds, item.root, item.name, range(start, min(start + step, seeds))
                    )
                    for start in range(0, seeds, step)
                ]
                for item in items
                for step in [SEEDS_PER_JOB if isinstance(item, Exercise) else seeds]
            }
        for item in items:
            tally = Tally(problems=Counter(in_files.result()[item.name]))
            for batch in batches[item.name]:
                tally.add(batch.result())
            tally.problems.update(
                {
                    text: n
                    for text, n in tally.misnamed.items()
                    if n > max(1, MISNAMED_SHARE * seeds)
                }
            )
            yield item, tally


@contextmanager
def _workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Processes that leave Ctrl-C to this one, which ends them without waiting for their jobs."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context("spawn")) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@cache
def _item(root: Path, name: str) -> Item:
    return Library.open([root], builtin=False).item(name)


def _over_seeds(root: Path, name: str, seeds: range) -> Tally:
    item, tally = _item(root, name), Tally()
    if isinstance(item, Exercise):
        for seed in seeds:
            tally.add(try_seed(item, f"verify {seed}"))
    else:
        tally.counts["questions"] = len(item.part_ids) * len(seeds)
        tally.problems.update(audit_quiz(item, len(seeds)))
    return tally


def _as_files(names: list[tuple[Path, str]]) -> dict[str, list[str]]:
    problems: dict[str, list[str]] = {}
    with closing(Sandbox(LIBRARIES, [], own_code=True)) as sandbox:
        for root, name in names:
            try:
                problems[name] = list(try_as_files(_item(root, name), sandbox))
            except UserError as error:
                problems[name] = [str(error)]
    return problems
