"""What the commands that talk to a course server share."""

import click


def warn(message: str) -> None:
    click.secho(message, fg="yellow", err=True)


def tell(text: str = "", style: str = "") -> None:
    """Print a line that holds the server's text, which must not be able to drive the terminal."""
    from rich.text import Text

    from bayeslab.terminal import console

    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    console().print(Text(printable, style), soft_wrap=True)
