"""Finding answers in what students are given."""

import ast
import codecs
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from bayeslab.errors import PackError
from bayeslab.handout.archives import Unsearchable, unpacked
from bayeslab.pack import Exercise, Item, Library
from bayeslab.resources import DATA

# Shorter code than this turns up by chance.
TELLING_LENGTH = 40
SHORTEST_LINE = 8
PIECE = 2_000_000
BACKUP = re.compile(r"#.*#|.*(~|\.(bak|orig|old|swp))", re.IGNORECASE)


def without_backups(exercise: Exercise) -> dict[str, bytes]:
    """Its files, less what editors left among them, which may hold anything that was deleted."""
    return {
        name: data
        for name, data in exercise.files.items()
        if not BACKUP.fullmatch(base := name.rpartition("/")[2]) or base in exercise.stub.source
    }


def refuse_leaks(exercise: Exercise, library: Library) -> None:
    if leak := _first_leak(exercise, library):
        raise PackError(f"{exercise.name} can't be handed out. {leak}. Take it out of there.")


@lru_cache(maxsize=256)  # a server asks for every page
def _first_leak(exercise: Exercise, library: Library) -> str | None:
    return next(leaks_of(exercise, library), None)


def leaks_of(exercise: Exercise, library: Library | None = None) -> Iterator[str]:
    """Of the answers in `library`, or else in the exercise's own pack.

    Backups are searched too, since students' code is run beside them.
    """
    files = {exercise.files_path / name: data for name, data in exercise.files.items()}
    files |= {path: path.read_bytes() for path in exercise.public_paths if path not in files}
    # A grader's own tests may well be much like the hidden ones, and a stub may give an earlier
    # exercise's answer to build on.
    written = {str(p): _text(files.pop(p)) for p in (exercise.stub_path, exercise.grader_path)}
    yield from reference_code_in(exercise, written)
    if not files:
        return
    if library is None or exercise.root == DATA:  # whose files no instructor can change
        library = Library.open([exercise.root], builtin=False)
    items = dict.fromkeys([exercise, *library.items.values()])
    given = _squeezed(exercise.stub.source)
    lines = {name: own for item in items for name, own in _private_lines(item, given)}
    statements = list(_statements(exercise))
    for item in items:
        # A line of a built-in answer is public, and is how anyone would write that step.
        if isinstance(item, Exercise) and item != exercise and item.root != DATA:
            with suppress(OSError, PackError, SyntaxError, ValueError):  # it may be unfinished
                statements += _statements(item, given + _squeezed(item.starter_code))
    wanted = set[str]().union(*lines.values())
    try:
        for place, text in _passages(files):
            held = wanted.intersection(map(_squeezed, text.splitlines()))
            for name, own in lines.items():
                if 2 * len(own & held) > len(own):
                    yield f"{place} holds a copy of {name}"
            yield from _statements_in(statements, place, text)
    except Unsearchable as error:
        yield str(error)


def reference_code_in(exercise: Exercise, public: Mapping[str, str]) -> Iterator[str]:
    """`public` has each text by where it is."""
    statements = list(_statements(exercise))
    for place, text in public.items():
        yield from _statements_in(statements, place, text)


def _passages(files: Mapping[Path, bytes]) -> Iterator[tuple[str, str]]:
    """In overlapping pieces, since splitting a large table takes many times its size."""
    for path, packed in files.items():
        for place, data in unpacked(str(path), packed):
            text = _text(data)
            for start in range(0, len(text), PIECE):
                yield place, text[start : start + PIECE + PIECE // 10]


def _statements_in(statements: list[tuple[str, str]], place: str, text: str) -> Iterator[str]:
    text = _squeezed(text)
    return (f"{where} is public, in {place}" for code, where in statements if code in text)


def _statements(exercise: Exercise, given: str | None = None) -> Iterator[tuple[str, str]]:
    """The telling code of its answers, and where each piece is.

    `given` is for an exercise that is not being handed out, whose grader need not be run.
    """
    source, starter = exercise.reference_text, _squeezed(exercise.starter_code)
    name = "the reference" if given is None else f"reference/{exercise.reference_path.name}"
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name in exercise.function_ids:
            public = given or starter * exercise.parts[node.name].has_scaffolding
            for statement in node.body:
                code = _squeezed(ast.get_source_segment(source, statement) or "")
                telling = len(code) >= TELLING_LENGTH and code not in public
                if telling and not _is_docstring(statement, starter):
                    yield code, f"{node.name}: line {statement.lineno} of {name}"


def _private_lines(item: Item, given: str) -> Iterator[tuple[str, set[str]]]:
    """Each of its files that students never get, by its name in the pack."""
    if isinstance(item, Exercise):
        paths = [item.reference_path, *item.hidden_test_paths]
        given += _squeezed(_text(item.stub_path.read_bytes()))
    else:
        paths = [item.path]
    for path in filter(Path.is_file, paths):
        yield path.relative_to(item.root).as_posix(), _own_lines(_text(path.read_bytes()), given)


def _is_docstring(statement: ast.stmt, starter: str) -> bool:
    """The stub's own, which a reference may well repeat."""
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return _squeezed(text) in starter
    return False


def _own_lines(source: str, given: str) -> set[str]:
    """Those that the stub doesn't give, and that any other module would be unlikely to have."""
    code = (line for line in source.splitlines() if not re.match(r"\s*(#|import |from )", line))
    return {
        line for line in map(_squeezed, code) if len(line) >= SHORTEST_LINE and line not in given
    }


def _text(data: bytes) -> str:
    """Of a notebook, its cells."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    with suppress(ValueError, LookupError, TypeError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("**", "^")
