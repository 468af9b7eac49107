"""A feedback page in the form of the file that the student handed in."""

import io
import json
import re
import zipfile
from html.parser import HTMLParser

BLOCKS = frozenset({"h1", "h2", "h3", "p", "div", "li", "dt", "pre", "summary", "nav", "tr", "br"})
UNSEEN = frozenset({"head", "style", "annotation"})


def feedback_like(suffix: str, page: str) -> bytes | None:
    """None for a kind of file, such as a PDF, that a page can't be made into."""
    if suffix == ".html":
        return page.encode()
    if suffix == ".zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", page)
        return packed.getvalue()
    if suffix == ".ipynb":
        return _notebook(page)
    if suffix == ".py":
        return "".join(f"# {line}".rstrip() + "\n" for line in _text(page).splitlines()).encode()
    return _text(page).encode() if suffix in ("", ".txt", ".md") else None


def _notebook(page: str) -> bytes:
    body = re.sub(r"(?s)\A.*?<body>|</body>.*", "", page)
    shown = {"text/html": body, "text/plain": _text(page)}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is below. Running this cell would clear it.",
        "outputs": [{"output_type": "display_data", "data": shown, "metadata": {}}],
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook, indent=1).encode()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in UNSEEN or tag == "pre":
            self._open.append(tag)
        self.pieces.append("\n\f" if tag in ("h2", "li") else "\n" if tag in BLOCKS else " ")

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1:] == [tag]:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._open == ["pre"]:
            self.pieces.append("\n".join(f"\t{line}" for line in data.splitlines()))
        elif not self._open:
            self.pieces.append(re.sub(r"\s+", " ", data))


def _text(page: str) -> str:
    reader = _Reader()
    reader.feed(page)
    lines = []
    for line in "".join(reader.pieces).split("\n"):
        if line.startswith("\f"):
            lines.append("")
        if line.strip():
            lines.append(line.expandtabs(4) if line[0] == "\t" else " ".join(line.split()))
    return "\n".join(lines).strip() + "\n"
