"""Written answers in Markdown cells, found by their text because no cell metadata is read.

A starter gives two cells for each: one to write in, and one that closes it. Either is enough to
find the answer, and so is the title above them. Prose of the starter's that follows them begins
with a rule, which tells it from cells that a student adds below.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from bayeslab.work.reading import Work

INVITATION = (
    "Write it here",
    "You can use Markdown and maths, and add cells with code and figures",
)
RESUMING = "_ _ _"  # a rule across the page
MOST_CELLS = 200  # looked at below a title
_DRESS = r"[ \t#>*_`]{0,12}"  # whatever emphasis is left around the words
_PART = r"[`*]{0,3}(?P<part>[^\W\d_][\w\\]{0,200}?)"
OPENING = re.compile(
    rf"^{_DRESS}your answer to {_PART}"
    r"`?(?:[*_]{0,2}:|[*_ ]*$)(?:[*_]{1,2}(?!\S))?",
    re.IGNORECASE | re.MULTILINE,
)
CLOSING = re.compile(
    rf"^{_DRESS}end of your answer to {_PART}(?:`|[*_]{{0,2}}(?!\w))[.*_]{{0,3}}",
    re.IGNORECASE | re.MULTILINE,
)
UNFILLED = re.compile("|".join(rf"[*_]?{sentence}\.?[*_]?" for sentence in INVITATION))
SCRIPT_CELL = re.compile(r"^#[ \t]*(%%.*|In ?\[[ \d]*\]:[ \t]*)$\n?", re.MULTILINE)
TITLE = re.compile(r"\([\d.]+ points?\)\.\*\*(?: `(?P<part>\w+)`)?")  # above an answer's cell
HEADING = re.compile(r"\s*#{1,6} ")


class CellPiece(NamedTuple):
    """A cell, or the stretch of one that lies between two of the lines that mark answers."""

    kind: Literal["prose", "code", "opening", "closing"]
    text: str  # for the last two kinds, the part's name
    cell: int


def answer_cell(part: str) -> str:
    """The Markdown cell in which a student writes."""
    return f"**Your answer to `{part}`:**\n\n*{'. '.join(INVITATION)}.*"


def closing_cell(part: str) -> str:
    """The Markdown cell that follows it."""
    return f"*End of your answer to `{part}`.*"


def resumed(above: str, prose: str) -> str:
    """A starter's Markdown cell, given the cell above it."""
    return f"{RESUMING}\n\n{prose}" if CLOSING.match(above) else prose


def written_answers(work: Work) -> dict[str, str]:
    """Each part's answer as Markdown, with any code cells in it fenced. Empty ones are left out."""
    return {part: _as_markdown(pieces) for part, pieces in answer_pieces(work).items()}


def answer_pieces(work: Work) -> dict[str, list[CellPiece]]:
    """What each answer is made of. Of two copies of one, the last that was filled in counts."""
    sources = (cell.source.lower() for cell in (*work.prose, *work.cells))
    if not any("answer to" in source or ").** `" in source for source in sources):
        return {}
    pieces = [piece for cell in _cells(work) for piece in _split(cell)]
    found = (*_titled_only(pieces), *_stretches(pieces))
    return {part: stretch for part, stretch in found if stretch}


def _titled_only(pieces: list[CellPiece]) -> Iterator[tuple[str, list[CellPiece]]]:
    """Answers that have lost both their lines."""
    named = {piece.text for piece in pieces if piece.kind in ("opening", "closing")}
    for n, piece in enumerate(pieces):
        title = TITLE.search(piece.text) if piece.kind == "prose" else None
        if title and title["part"] and title["part"] not in named:
            yield title["part"], _filled(_added_below(pieces[n + 1 : n + MOST_CELLS], piece.cell))


def _stretches(pieces: list[CellPiece]) -> Iterator[tuple[str, list[CellPiece]]]:
    edges = [n for n, piece in enumerate(pieces) if piece.kind in ("opening", "closing")]
    inside: list[CellPiece] = []
    for before, at, after in zip([-1, *edges], edges, [*edges[1:], len(pieces)], strict=False):
        kind, part, cell = pieces[at]
        above, below = pieces[before + 1 : at], pieces[at + 1 : after]
        if kind == "opening":
            closed = after < len(pieces) and pieces[after][:2] == ("closing", part)
            inside = _filled(
                [*_under_title(above), *(below if closed else _added_below(below, cell))]
            )
            yield part, inside
            continue
        if before < 0 or pieces[before][:2] != ("opening", part):
            inside = _filled(_unopened(above))
        # A new cell holds code unless its type is changed, so code may be all the answer there is.
        added = [
            piece
            for piece in _added_below(below, cell)
            if piece.kind == "prose" or not (inside or part in piece.text)
        ]
        yield part, inside + added


def _filled(pieces: list[CellPiece]) -> list[CellPiece]:
    cleared = (piece._replace(text=UNFILLED.sub("", piece.text)) for piece in pieces)
    return [piece for piece in cleared if piece.text.strip()]


def _added_below(pieces: list[CellPiece], cell: int) -> list[CellPiece]:
    """Up to the starter's rule. Without one, up to any heading or code, which may be a task's."""
    found: list[CellPiece] = []
    for piece in pieces:
        if piece.kind == "prose" and piece.text.startswith(RESUMING):
            return [each for each in found if each.kind == "prose" or "bayeslab." not in each.text]
        if piece.kind in ("opening", "closing") or TITLE.search(piece.text):
            break
        found.append(piece)
    for n, piece in enumerate(found):
        if piece.cell != cell and (piece.kind == "code" or HEADING.match(piece.text)):
            return found[:n]
    return found


def _under_title(pieces: list[CellPiece]) -> list[CellPiece]:
    titles = [
        n for n, each in enumerate(pieces) if each.kind == "prose" and TITLE.search(each.text)
    ]
    return pieces[titles[-1] + 1 :] if titles else []


def _unopened(pieces: list[CellPiece]) -> list[CellPiece]:
    """What follows the part's title, or failing that the last prose and any code after it."""
    prose = [n for n, piece in enumerate(pieces) if piece.kind == "prose"]
    if not prose or any(TITLE.search(pieces[n].text) for n in prose):
        return _under_title(pieces)
    return pieces[prose[-1] :]


def _cells(work: Work) -> Iterator[CellPiece]:
    if [cell.number for cell in work.cells] == [0]:
        yield from _script_cells(work.cells[0].source)
        return
    prose = [CellPiece("prose", cell.source, cell.number) for cell in work.prose]
    code = [_code_or_prose(cell.source, cell.number) for cell in work.cells]
    yield from sorted(prose + code, key=lambda piece: piece.cell)


def _script_cells(script: str) -> Iterator[CellPiece]:
    lead, *rest = SCRIPT_CELL.split(script)
    for number, (mark, text) in enumerate([("", lead), *zip(rest[::2], rest[1::2], strict=True)]):
        if "[markdown]" in mark or "[md]" in mark:
            yield CellPiece("prose", _uncommented(text), -number)
        else:
            yield _code_or_prose(text, -number)


def _code_or_prose(text: str, cell: int) -> CellPiece:
    """An answer's cell is still prose after its type is changed, or it is exported as comments."""
    if OPENING.search(text) or CLOSING.search(text):
        return CellPiece("prose", _uncommented(text), cell)
    return CellPiece("code", text, cell)


def _uncommented(text: str) -> str:
    return re.sub(r"^# ?|^r?(\"\"\"|''')|(\"\"\"|''')[ \t]*$", "", text, flags=re.MULTILINE)


def _split(cell: CellPiece) -> Iterator[CellPiece]:
    start = 0
    if cell.kind == "prose":
        edges = [*OPENING.finditer(cell.text), *CLOSING.finditer(cell.text)]
        for edge in sorted(edges, key=re.Match.start):
            if text := cell.text[start : edge.start()].strip():
                yield cell._replace(text=text)
            part = edge["part"].replace("\\", "")  # some editors escape underscores
            yield CellPiece("opening" if edge.re is OPENING else "closing", part, cell.cell)
            start = edge.end()
    if text := cell.text[start:].strip():
        yield cell._replace(text=text)


def _as_markdown(pieces: Iterable[CellPiece]) -> str:
    return "\n\n".join(
        f"~~~~python\n{piece.text}\n~~~~" if piece.kind == "code" else piece.text.strip()
        for piece in pieces
    )
