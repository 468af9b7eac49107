"""Times commands from outside, start-up included."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

Command = tuple[Sequence[object], Path]  # and its working folder
CORES = len(os.sched_getaffinity(0))


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the whole machine, since not every descendant is waited for
    megabytes: float  # the peak of the process tree's summed resident memory
    output: str


def timed(commands: Sequence[Command], path: str = "") -> Timing:
    """Run the commands, one for each core at a time."""
    environment = {**os.environ, "PATH": path + os.pathsep + os.environ["PATH"]}
    environment |= {"MPLBACKEND": "agg", "OMP_NUM_THREADS": "1"}  # in the peers' favour
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(command: Command) -> tuple[str, float]:
        with tempfile.TemporaryFile("w+") as output:
            subprocess.run(
                [str(word) for word in command[0]], cwd=command[1], env=environment, stdout=output,
                stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            )  # fmt: skip
            ended = time.perf_counter()
            output.seek(0)
            return output.read(), ended

    started, cpu_before, peak = time.perf_counter(), _busy_seconds(), 0
    with ThreadPoolExecutor(CORES) as pool:
        runs = [pool.submit(run, command) for command in commands]
        while wait(runs, timeout=0.5).not_done:
            peak = max(peak, _tree_memory())
    outputs, ends = zip(*(run.result() for run in runs), strict=True)
    return Timing(max(ends) - started, _busy_seconds() - cpu_before, peak / 1e6, "".join(outputs))


def _busy_seconds() -> float:
    """Less this script's own."""
    machine, own = psutil.cpu_times(), resource.getrusage(resource.RUSAGE_SELF)
    return machine.user + machine.nice + machine.system - own.ru_utime - own.ru_stime


def _tree_memory() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def median_seconds(command: Command, path: str = "", runs: int = 7) -> float:
    return sorted(timed([command], path).seconds for _ in range(runs))[runs // 2]


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)
