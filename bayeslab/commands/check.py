import sys
from contextlib import suppress
from pathlib import Path

import click

from bayeslab.learner.checking import Checked, check_files, paths_meant
from bayeslab.learner.workspace import Workspace
from bayeslab.terminal import points, print_json, show_result


def show(checked: Checked) -> None:
    show_result(checked.result, checked.saved.path.name)


def show_briefly_if_untouched(checked: Checked) -> None:
    result = checked.result
    if all(part.status == "not_attempted" and not part.message for part in result.parts):
        click.echo(
            f"{checked.saved.path.name}: not started, 0 of {points(result.max_score)} points\n"
        )
    else:
        show(checked)


def print_as_json(found: list[Checked]) -> None:
    print_json([c.result.as_json(c.student) | {"file": str(c.saved.path)} for c in found])
    sys.stdout.flush()


def show_afresh(found: list[Checked]) -> None:
    click.clear()
    for checked in found:
        show(checked)
    click.secho("Watching for saves. Ctrl-C stops.", dim=True)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--fresh", is_flag=True, help="Draw new practice cases first (not in a course).")
def command(paths: tuple[str, ...], watch: bool, as_json: bool, fresh: bool) -> None:
    """Judge your work: files, folders or exercises by name, or else all that you fetched here.

    Exits with 0 if everything passed, 1 if something didn't, and 2 on a bad call or file.
    """
    files: list[Path] = paths_meant(paths)
    if fresh:
        Workspace.find(files[0].parent).draw_new_cases()
    if watch:
        from bayeslab.learner import watching

        with suppress(KeyboardInterrupt):
            display = print_as_json if as_json else show_afresh
            watching.watch(files, display, lambda message: click.echo(message, err=True))
        return
    each = show_briefly_if_untouched if len(files) > 1 else show
    found = check_files(files, (lambda _: None) if as_json else each)
    if as_json:
        print_as_json(found)
    sys.exit(0 if all(checked.result.faultless for checked in found) else 1)
