"""The figures and output that a notebook has saved in and around a written answer."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from bayeslab.work.reading import read_work
from bayeslab.work.written import CLOSING, OPENING, answer_pieces

NEARBY_CELLS = 6
MOST_OUTPUTS = 30
LONGEST_TEXT = 4_000
LARGEST_FIGURE = 8_000_000  # characters of base64
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
PASTED = re.compile(r"data:(image/[a-z]+);base64,([A-Za-z0-9+/=]+)")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
OBJECT_NAME = re.compile(r"[\[(]?(<[A-Za-z]|Text\(|array\(\[+<)")  # as a plot's last line prints


class Output(NamedTuple):
    kind: Literal["figure", "text", "markdown", "note"]
    content: str  # a figure's is a data: address
    inside: bool = True  # or else from a cell next to the answer


def outputs_by_answer(file_name: str, data: bytes, parts: Sequence[str]) -> dict[str, list[Output]]:
    """Empty for a script, which saves no output."""
    try:
        cells = [_as_dict(cell) for cell in json.loads(data)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}
    work = read_work(file_name, data)
    pieces, found = answer_pieces(work), {}
    for part in parts:
        assigned = re.compile(rf"^{re.escape(part)} *=", re.MULTILINE)
        numbers = [piece.cell for piece in pieces.get(part, [])] or [
            cell.number for cell in work.cells if assigned.search(cell.source)
        ][-1:]
        if numbers:
            found[part] = _around(cells, part, numbers[0] - 1, numbers[-1])
    return found


def _around(cells: list[dict[str, Any]], part: str, first: int, end: int) -> list[Output]:
    before = list(_next_run(cells[:first][::-1], part))[:NEARBY_CELLS][::-1]
    after = list(_next_run(cells[end:], part, past_prose=False))[:NEARBY_CELLS]
    outputs = [
        *(out._replace(inside=False) for cell in before for out in _outputs(cell)),
        *(out for cell in cells[first:end] for out in _outputs(cell)),
        *(o._replace(inside=False) for cell in after for o in _outputs(cell) if o.kind == "figure"),
    ]
    if len(outputs) > MOST_OUTPUTS:
        kept = sorted(outputs, key=lambda out: (not out.inside, out.kind != "figure"))
        return [*kept[:MOST_OUTPUTS], Output("note", "There is more output in the file.")]
    return outputs


def _next_run(
    cells: list[dict[str, Any]], part: str, past_prose: bool = True
) -> Iterator[dict[str, Any]]:
    """The first code cells that stand together and have output, short of any other answer."""
    started = False
    for cell in cells:
        source = _joined(cell.get("source"))
        if cell.get("cell_type") == "code":
            if "bayeslab" not in source:  # its cells name the student, and answer nothing
                started = True
                if cell.get("outputs"):
                    yield cell
            continue
        edge = OPENING.search(source) or CLOSING.search(source)
        if started or (edge["part"] != part if edge else not past_prose):
            return


def _outputs(cell: dict[str, Any]) -> Iterator[Output]:
    for kind, data in PASTED.findall(_joined(cell.get("source"))):
        yield from _shown({kind: data})
    for bundle in _as_dict(cell.get("attachments")).values():
        yield from _shown(_as_dict(bundle))
    outputs = cell.get("outputs")
    for output in map(_as_dict, outputs if isinstance(outputs, list) else []):
        if output.get("name") == "stdout":
            yield from _text("text", output.get("text"))
        elif "ename" in output:
            yield from _text("text", f"{_joined(output['ename'])}: {_joined(output.get('evalue'))}")
        else:
            yield from _shown(_as_dict(output.get("data")))


def _shown(bundle: dict[str, Any]) -> Iterator[Output]:
    """One form of an output, and never its HTML or JavaScript."""
    images = {
        kind: "".join(_joined(bundle[kind]).split()) for kind in IMAGE_TYPES if kind in bundle
    }
    if "image/svg+xml" in bundle:  # in an <img>, its scripts and links do nothing
        images["image/svg+xml"] = b64encode(_joined(bundle["image/svg+xml"]).encode()).decode()
    for kind, data in images.items():
        if len(data) <= LARGEST_FIGURE and BASE64.fullmatch(data):
            yield Output("figure", f"data:{kind};base64,{data}")
        else:
            yield Output("note", "A figure is damaged or too large to show. It is in the file.")
        return
    text = _joined(bundle.get("text/plain"))
    if typeset := bundle.get("text/markdown") or bundle.get("text/latex"):
        yield from _text("markdown", typeset)
    elif text and not OBJECT_NAME.match(text):
        yield from _text("text", text)
    elif set(bundle) - {"text/plain"}:
        yield Output("note", "An interactive output is not shown. It is in the file.")


def _text(kind: Literal["text", "markdown"], content: Any) -> Iterator[Output]:
    if text := COLOUR_CODE.sub("", _joined(content)).rstrip():
        yield Output(kind, text[:LONGEST_TEXT] + "\n…" * (len(text) > LONGEST_TEXT))


def _joined(text: Any) -> str:
    lines = text if isinstance(text, list) else [text]
    return (
        "".join(line for line in lines if isinstance(line, str)).encode(errors="replace").decode()
    )


def _as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
