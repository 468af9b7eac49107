"""A student's figure as a little data, kept at grading, and drawn from that as SVG.

The data comes out of the sandbox, so nothing in it is trusted: every field is a bounded number, a
colour, path data or text that is escaped.
"""

import re
from html import escape
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

WIDTH, HEIGHT = 800, 500  # of a panel's axes, in the whole units that paths are written in
LEFT, TOP, RIGHT, BOTTOM = 130, 56, 36, 104
MOST_PANELS = 6
LONGEST_SKETCH = 120_000
LONGEST_LABEL = 80

Colour = Annotated[str, Meta(pattern=r"\A(none|#[0-9a-f]{6}([0-9a-f]{2})?)\Z")]
Label = Annotated[str, Meta(max_length=LONGEST_LABEL)]
Place = Annotated[int, Meta(ge=-5000, le=5000)]


class Stroke(Struct, array_like=True):
    path: Annotated[str, Meta(pattern=r"\A[MLZhv\d -]*\Z")]
    colour: Colour = "none"
    fill: Colour = "none"
    width: Annotated[int, Meta(ge=0, le=40)] = 3
    dashed: bool = False


class Panel(Struct, omit_defaults=True):
    strokes: list[Stroke] = []
    x_ticks: list[tuple[Place, Label]] = []
    y_ticks: list[tuple[Place, Label]] = []
    notes: list[tuple[Place, Place, Label]] = []
    legend: list[tuple[Colour, bool, Label]] = []  # and whether it is dashed
    title: Label = ""
    x_label: Label = ""
    y_label: Label = ""


def join_sketches(panels: list[Panel]) -> str:
    """As many of the panels as fit."""
    sketch = msgspec.json.encode(panels[:MOST_PANELS]).decode()
    return sketch if len(sketch) <= LONGEST_SKETCH else join_sketches(panels[:MOST_PANELS][:-1])


def checked(sketch: object) -> str | None:
    """The sketch, if it is one and shows something."""
    return sketch if isinstance(sketch, str) and _panels(sketch) else None


def as_svg(sketch: str, description: str = "A figure") -> str:
    """An <svg> element with no script, link or style sheet. Empty for what is not a sketch."""
    if not (panels := _panels(sketch)):
        return ""
    across = 1 if len(panels) == 1 else 2
    wide, high = LEFT + WIDTH + RIGHT, TOP + HEIGHT + BOTTOM
    placed = "".join(
        f'<g transform="translate({n % across * wide + LEFT} {n // across * high + TOP})">'
        f"{_panel(panel)}</g>"
        for n, panel in enumerate(panels)
    )
    box = f"0 0 {across * wide} {-(-len(panels) // across) * high}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="sketch across-{across}" viewBox="{box}"'
        f' role="img" aria-label="{escape(description)}" font-family="sans-serif" font-size="24"'
        ' fill="#222" stroke-linecap="round" stroke-linejoin="round">'
        f'<rect width="100%" height="100%" fill="#fff"/>{placed}</svg>'
    )


def _panels(sketch: str) -> list[Panel]:
    if len(sketch) > LONGEST_SKETCH:
        return []
    try:
        return msgspec.json.decode(sketch, type=list[Panel])[:MOST_PANELS]
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return []


def _panel(panel: Panel) -> str:
    frame = f"M0 0h{WIDTH}v{HEIGHT}h-{WIDTH}Z"
    frame += "".join(f"M{x} {HEIGHT}v8" for x, _ in panel.x_ticks)
    frame += "".join(f"M0 {y}h-8" for y, _ in panel.y_ticks)
    drawn = [
        # An inner <svg> clips, and needs no id that another sketch on the page might share.
        f'<svg width="{WIDTH}" height="{HEIGHT}">{"".join(map(_path, panel.strokes))}</svg>',
        _path(Stroke(frame, "#555555", width=2)),
        *(_text(x, HEIGHT + 36, label) for x, label in panel.x_ticks),
        *(_text(-14, y + 8, label, "end") for y, label in panel.y_ticks),
        *(_text(x, y, label, "start") for x, y, label in panel.notes),
        _text(WIDTH // 2, -18, panel.title),
        _text(WIDTH // 2, HEIGHT + 80, panel.x_label),
        f'<g transform="rotate(-90)">{_text(-HEIGHT // 2, 30 - LEFT, panel.y_label)}</g>',
    ]
    if panel.legend:
        wide, high = 72 + 13 * max(len(e[2]) for e in panel.legend), 32 * len(panel.legend) + 10
        left, top = _emptiest_corner(panel, wide, high)
        drawn.append(
            _path(Stroke(f"M{left} {top}h{wide}v{high}h-{wide}Z", "#cccccc", "#ffffffb0", 1))
        )
        for row, (colour, dashed, label) in enumerate(panel.legend):
            y = top + 21 + 32 * row
            drawn.append(_path(Stroke(f"M{left + 12} {y}h36", colour, width=4, dashed=dashed)))
            drawn.append(_text(left + 58, y + 8, label, "start"))
    return "".join(drawn)


def _emptiest_corner(panel: Panel, wide: int, high: int) -> tuple[int, int]:
    paths = "".join(stroke.path for stroke in panel.strokes)
    points = [(int(x), int(y)) for x, y in re.findall(r"[ML](\d{1,4}) (\d{1,4})", paths)]
    corners = [(x, y) for y in (10, HEIGHT - 10 - high) for x in (WIDTH - 10 - wide, 10)]
    return min(
        corners,
        key=lambda at: sum(0 <= x - at[0] <= wide and -9 <= y - at[1] <= high for x, y in points),
    )


def _path(stroke: Stroke) -> str:
    dashes = ' stroke-dasharray="10 10"' * stroke.dashed
    return (
        f'<path d="{stroke.path}" stroke="{stroke.colour}" fill="{stroke.fill}"'
        f' stroke-width="{stroke.width}"{dashes}/>'
    )


def _text(x: int, y: int, label: str, anchor: str = "middle") -> str:
    if "$" in label:
        from bayeslab.markup import to_text

        label = to_text(label)
    shown = escape("".join(letter if letter.isprintable() else " " for letter in label))
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{shown}</text>' if label else ""
