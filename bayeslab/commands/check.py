import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from bayeslab.learner.checking import Checked, Saved, check_files, paths_meant
from bayeslab.learner.workspace import Workspace
from bayeslab.terminal import closer_look, points, print_json, result_text, say, show_result, warn

WATCH_FOOTER_LINES = 4


def show(checked: Checked) -> None:
    show_result(checked.result, checked.saved.path.name, checked.step)


def show_more(before: Checked, after: Checked) -> None:
    if text := closer_look(before.result, after.result):
        click.echo(text)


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
        shown = checked.result, checked.saved.path.name, checked.step
        height = result_text(*shown).count("\n") + WATCH_FOOTER_LINES
        scrolls = sys.stdout.isatty() and height >= shutil.get_terminal_size().lines
        click.echo(result_text(*shown, fix_last=scrolls))
    click.secho("Watching for saves. Ctrl-C stops.", dim=True)


def keep_watch(
    files: list[Path], display: Callable[[list[Checked]], None], in_browser: bool
) -> None:
    from bayeslab.learner.watching import watch

    if not in_browser:
        watch(files, display, warn)
        return
    import webbrowser

    from bayeslab.learner.live_page import live_page

    def display_both(found: list[Checked]) -> None:
        display(found)
        say(f"The page is at {page.address}", err=display is print_as_json)
        page.show(found)

    def warn_both(message: str) -> None:
        warn(message)
        page.warn(message)

    with live_page() as page:
        say(f"The page is at {page.address}", err=display is print_as_json)
        # Some browsers keep their caller waiting until they are closed.
        Thread(target=webbrowser.open, args=[page.address], daemon=True).start()
        watch(files, display_both, warn_both)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@click.option(
    "--open", "in_browser", is_flag=True, help="Watch, and keep the results on a typeset page."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--fresh", is_flag=True, help="Draw new practice cases first (not in a course).")
def command(
    paths: tuple[str, ...], watch: bool, in_browser: bool, as_json: bool, fresh: bool
) -> None:
    """Judge your work: files, folders or exercises by name, or else all that you fetched here.

    A part's name means its whole exercise. Exits with 0 if every part is passed or pending, 1 if
    one is not (even if it is only unattempted), and 2 on a bad call or file.
    """
    files: list[Path] = paths_meant(paths, by_part=True)
    if fresh:
        Workspace.find(files[0].parent).draw_new_cases()
    if watch or in_browser:
        with suppress(KeyboardInterrupt):
            keep_watch(files, print_as_json if as_json else show_afresh, in_browser)
        return
    work = [Saved.read(path) for path in files]
    if as_json:
        print_as_json(found := check_files(work))
    else:
        found = check_files(work, show_briefly_if_untouched if len(work) > 1 else show, show_more)
        if any(p.sketch and p.status == "failed" for each in found for p in each.result.parts):
            click.echo("To see your figures, run `bayeslab check --watch --open`.")
    sys.exit(0 if all(checked.result.faultless for checked in found) else 1)
