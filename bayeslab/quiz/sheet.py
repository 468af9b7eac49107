"""The answers in a graded quiz's sheet, which is a script or a notebook."""

import ast
import json
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.handout.editing import fill_answers
from bayeslab.work import Cell, read_work


def read_answers(path: Path) -> dict[str, str]:
    """The code of each answer that has been given."""
    cells = read_work(path.name, path.read_bytes()).cells
    given = {name: code for cell in cells for name, code in _assignments(path, cell).items()}
    return {name: code for name, code in given.items() if code != "..."}


def write_answer(path: Path, name: str, typed: str) -> None:
    """Reads the file afresh, so that edits made meanwhile are kept."""
    data = path.read_bytes()
    cells = read_work(path.name, data).cells
    holders = [cell for cell in cells if name in _assignments(path, cell)]
    if cells and not cells[0].number:
        text = fill_answers(cells[0].source, {name: typed})
    elif holders:
        notebook = json.loads(data)
        cell = holders[-1]
        notebook["cells"][cell.number - 1]["source"] = fill_answers(cell.source, {name: typed})
        text = json.dumps(notebook, indent=1)
    else:
        raise UserError(f"{path.name} has no cell with `{name} = ...`. Put that cell back.")
    write_atomically(path.resolve(), text.encode())


def _assignments(path: Path, cell: Cell) -> dict[str, str]:
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError as error:
        if cell.number:
            return {}  # a notebook's cell may hold magics
        raise UserError(
            f"{path.name}, line {error.lineno}: {error.msg}. Fix that line, then run this again."
        ) from None
    found = {}
    for node in statements:
        match node:
            case ast.Assign([ast.Name(id=name)], value):
                found[name] = ast.unparse(value)
    return found
