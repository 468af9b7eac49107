"""How often the diagnosis traces a one-line slip to its line, and the CPU time that it takes."""

import hashlib
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import psutil

from bayeslab.diagnosis.examining import WRONG
from bayeslab.diagnosis.explaining import explain_file
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import grade_file
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from bayeslab.results import PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import LIBRARIES
from bayeslab.work import read_work
from timing import row

VARIANT = 0
OWN_LINE, OTHER_LINE, NO_LINE = OUTCOMES = "to their line", "to another line", "to none"


class Slip(msgspec.Struct):
    """`new` takes the place of a line of a right file, whose stem names its exercise."""

    file: str
    part: str
    line: int
    new: str
    why: str = ""

    @property
    def half(self) -> int:
        return hashlib.sha256(f"{self.part} {self.line} {self.new}".encode()).digest()[0] % 2


class Traced(NamedTuple):
    slip: Slip
    old: str
    part: PartResult
    cpu_seconds: float

    @property
    def outcome(self) -> str:
        if not (place := self.part.location):
            return NO_LINE
        return OWN_LINE if place.where == f"line {self.slip.line}" else OTHER_LINE


class Bench(NamedTuple):
    keyring: Keyring
    sandbox: Sandbox

    def trace(self, slip: Slip, folder: Path) -> Traced | None:
        """None if the slip does no harm."""
        path = folder / slip.file
        lines = path.read_text().split("\n")
        old, lines[slip.line - 1] = lines[slip.line - 1], slip.new
        work = read_work(path.name, "\n".join(lines).encode())
        grader = Grader(self.keyring.library.exercises[path.stem], self.keyring.practice(path.stem))
        verdict = grade_file(self.sandbox, grader, work, VARIANT)
        if not any(part.id == slip.part and part.status in WRONG for part in verdict.parts):
            return None
        before = cpu_seconds()
        result = explain_file(self.sandbox, grader, work, VARIANT, {}, verdict)
        [part] = [part for part in result.parts if part.id == slip.part]
        return Traced(slip, old, part, cpu_seconds() - before)


@contextmanager
def warm_bench() -> Iterator[Bench]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Sandbox([*LIBRARIES, "bayeslab.diagnosis.probing"], [], own_code=True)) as sandbox,
    ):
        yield Bench(Keyring(Library.open([]), b"slips", Path(folder), [VARIANT]), sandbox)


def cpu_seconds() -> float:
    """Of this process and its descendants, those that have ended too."""
    total = 0.0
    for process in (own := psutil.Process(), *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def print_miss(miss: Traced) -> None:
    slip, part = miss.slip, miss.part
    print(f"{slip.file}:{slip.line}, {slip.part}, {part.status}: {slip.why}")
    print(f"  - {miss.old.strip()}\n  + {slip.new.strip()}")
    where = f"{part.location.where}, `{part.location.code}`" if part.location else "no line"
    print(f"  {where}, after {miss.cpu_seconds:.2f} s. {part.message}\n", flush=True)


def print_figures(traced: list[Traced]) -> None:
    counts, times = Counter(t.outcome for t in traced), [t.cpu_seconds for t in traced]
    row("Slips that fail", str(len(traced)))
    for outcome in OUTCOMES:
        row(f"Traced {outcome}", f"{counts[outcome] / len(traced):.0%} ({counts[outcome]})")
    row(
        "CPU time of a diagnosis, with loading the file",
        f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s",
    )


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--half", type=click.IntRange(0, 1), help="Only this half, chosen by a hash.")
@click.option("--misses", is_flag=True, help="List the slips that are not traced to their line.")
def main(path: Path, half: int | None, misses: bool) -> None:
    """PATH is a JSON list of slips. Their files may be named relative to its folder."""
    slips, traced = msgspec.json.decode(path.read_bytes(), type=list[Slip]), []
    with warm_bench() as bench:
        for slip in slips:
            if half in (None, slip.half) and (found := bench.trace(slip, path.parent)):
                traced.append(found)
                if misses and found.outcome != OWN_LINE:
                    print_miss(found)
    if not traced:
        raise click.ClickException("no slip made its part fail")
    print_figures(traced)


if __name__ == "__main__":
    main()
