"""Putting one question to a person at a terminal."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from rich.text import Text

from bayeslab.answers import Kind, Unreadable
from bayeslab.markup import to_text
from bayeslab.terminal import console, printable

WIDEST = 88


class Stop(Exception):
    """The person has had enough. Everything answered so far is already saved."""


def say_wrapped(text: str = "", style: str = "", label: str = "") -> None:
    """Wrapped to a readable width, and hanging from the label. Text is never read as markup."""
    out = console()
    lines = Text(printable(text, lines=True), style).wrap(
        out, max(min(out.width, WIDEST) - len(label), 20)
    )
    for number, line in enumerate(lines):
        line.rstrip()
        margin = " " * len(label) if number else label
        out.print(Text.assemble((margin if line else "", "cyan"), line), soft_wrap=True)


def pose(heading: str, prompt: str, kind: Kind, options: Sequence[str]) -> None:
    say_wrapped()
    say_wrapped(heading, "bold")
    say_wrapped(to_text(prompt))
    say_wrapped()
    for letter, option in kind.choices(options) if options else []:
        say_wrapped(to_text(option), label=f"  {letter}  ")
    say_wrapped("\n" * bool(options) + f"Give {kind.rule()}. {kind.how_to_type()}".rstrip(), "dim")


def listen(kind: Kind, options: Sequence[str], commands: Collection[str]) -> str:
    """A readable answer or one of the commands. Anything else is asked for again, at no cost."""
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` its arrow keys; Windows has them anyway)
    while True:
        try:
            typed = input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            say_wrapped()
            raise Stop from None
        if typed.lower() in ("quit", "exit"):
            raise Stop
        if typed.lower() in commands:
            return typed.lower()
        if typed.lower() in ("", "help", "hint"):
            say_wrapped(f"Give {kind.rule()}, or type skip or quit.", "yellow")
            continue
        try:
            kind.read(typed, options)
        except Unreadable as problem:
            say_wrapped(f"{problem} Try again.", "yellow")
        else:
            return typed
