import sys
from collections import Counter
from pathlib import Path

import click

from bayeslab.authoring.seeds import Tally
from bayeslab.authoring.verify import verify
from bayeslab.errors import UserError
from bayeslab.judge.pool import default_jobs
from bayeslab.pack import Library
from bayeslab.pack.library import MANIFEST
from bayeslab.resources import DATA


def _counted(tally: Tally) -> str:
    counts = tally.counts + Counter({"caught but misnamed": tally.misnamed.total()})
    return ", ".join(_so_many(count, what) for what, count in sorted(counts.items()))


def _so_many(count: int, things: str) -> str:
    return f"{count:,} {things.removesuffix('s') if count == 1 else things}"


@click.command()
@click.argument("pack", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="NAME", help="An exercise, or quiz_TOPIC.")
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True)
@click.option("--jobs", type=click.IntRange(1), help="Processes. By default, one for each core.")
def command(pack: Path | None, only: tuple[str, ...], seeds: int, jobs: int | None) -> None:
    """Prove a pack: by default the one in the current folder, or else the built-in one.

    Stubs must score 0 and references full marks. Every mistake must be caught and named as
    itself, and nothing that students get may hold an answer. Exits with 1 if not.
    """
    root = pack or (Path.cwd() if Path(MANIFEST).exists() else DATA)
    library = Library.open([root], builtin=False)
    items = [library.item(name) for name in only] or list(library.items.values())
    if not items:
        raise UserError(f"{root} has no exercises yet. Add one with `bayeslab new exercise`.")
    total = Tally()
    for item, tally in verify(items, seeds, jobs or default_jobs()):
        verdict = (
            click.style("FAIL", fg="red") if tally.problems else click.style("ok  ", fg="green")
        )
        click.echo(f"{verdict}  {item.name}: {_counted(tally)}".rstrip(": "))
        for problem, count in tally.problems.most_common(12):
            click.echo(f"        {problem}" + f" ({count} times)" * (count > 2))
        total.add(tally)
    found = f"{_so_many(len(total.problems), 'problems')} over {_so_many(seeds, 'seeds')}"
    click.echo(f"{found}: {_counted(total)}".rstrip(": "))
    sys.exit(1 if total.problems else 0)
