"""Putting one question to a person at a terminal."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from rich.text import Text

from bayeslab.answers import Kind, Unreadable
from bayeslab.markup import to_text
from bayeslab.terminal import console

WIDEST = 88


class Stop(Exception):
    """The person has had enough. Everything answered so far is already saved."""


def say(text: str = "", style: str = "", label: str = "") -> None:
    """Wrapped to a readable width, and hanging from the label. Text is never read as markup."""
    out = console()
    lines = Text(text, style).wrap(out, max(min(out.width, WIDEST) - len(label), 20))
    for number, line in enumerate(lines):
        line.rstrip()
        margin = " " * len(label) if number else label
        out.print(Text.assemble((margin if line else "", "cyan"), line), soft_wrap=True)


def pose(heading: str, prompt: str, kind: Kind, options: Sequence[str]) -> None:
    say()
    say(heading, "bold")
    say(to_text(prompt))
    say()
    for letter, option in kind.choices(options) if options else []:
        say(to_text(option), label=f"  {letter}  ")
    say("\n" * bool(options) + f"Give {kind.rule()}. {kind.how_to_type()}".rstrip(), "dim")


def listen(kind: Kind, options: Sequence[str], commands: Collection[str]) -> str:
    """A readable answer or one of the commands. Anything else is asked for again, at no cost."""
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` its arrow keys; Windows has them anyway)
    while True:
        try:
            typed = input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            say()
            raise Stop from None
        if typed.lower() in ("quit", "exit"):
            raise Stop
        if typed.lower() in commands:
            return typed.lower()
        if not typed:
            say(f"Give {kind.rule()}, or type skip or quit.", "yellow")
            continue
        try:
            kind.read(typed, options)
        except Unreadable as problem:
            say(f"{problem} Try again.", "yellow")
        else:
            return typed
