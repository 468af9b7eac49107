"""Finding the reference in what students are given."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from bayeslab.errors import PackError
from bayeslab.pack import Exercise

# Shorter code than this turns up by chance.
TELLING_LENGTH = 40
SHORTEST_LINE = 8
BACKUP = re.compile(r"#.*#|.*(~|\.(bak|orig|old|swp))", re.IGNORECASE)


def without_backups(exercise: Exercise) -> dict[str, bytes]:
    """Its files, less what editors left among them, which may hold anything that was deleted."""
    return {
        name: data
        for name, data in exercise.files.items()
        if not BACKUP.fullmatch(base := name.rpartition("/")[2]) or base in exercise.stub.source
    }


def refuse_leaks(exercise: Exercise) -> None:
    if leak := _first_leak(exercise, exercise.version):
        raise PackError(f"{exercise.name} can't be handed out. {leak}. Take it out of there.")


@lru_cache(maxsize=256)  # a server asks for every page
def _first_leak(exercise: Exercise, version: str) -> str | None:
    return next(leaks_of(exercise), None)


def leaks_of(exercise: Exercise) -> Iterator[str]:
    """Backups are searched too, since students' code is run beside them."""
    files = {exercise.files_path / name: _text(data) for name, data in exercise.files.items()}
    code = {path: _text(path.read_bytes()) for path in exercise.public_paths if path not in files}
    public, given = code | files, _squeezed(exercise.stub.source)
    # A grader's own tests may well be much like the hidden ones.
    others = {
        p: t for p, t in public.items() if p not in (exercise.stub_path, exercise.grader_path)
    }
    for private in dict.fromkeys([exercise.reference_path, *exercise.hidden_test_paths]):
        lines = _own_lines(_text(private.read_bytes()), given) if private.is_file() else set()
        for path, text in others.items():
            if 2 * len(lines.intersection(map(_squeezed, text.splitlines()))) > len(lines):
                yield f"{path} holds a copy of {private.relative_to(exercise.root).as_posix()}"
    yield from reference_code_in(exercise, {str(p): text for p, text in public.items()})


def reference_code_in(exercise: Exercise, public: Mapping[str, str]) -> Iterator[str]:
    """`public` has each text by where it is."""
    texts = {place: _squeezed(text) for place, text in public.items()}
    source, starter = exercise.reference_text, _squeezed(exercise.starter_code)
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name in exercise.function_ids:
            for statement in node.body:
                code = _squeezed(ast.get_source_segment(source, statement) or "")
                given = exercise.parts[node.name].has_scaffolding and code in starter
                if len(code) < TELLING_LENGTH or given or _is_docstring(statement, starter):
                    continue
                for place in (place for place, text in texts.items() if code in text):
                    where = f"line {statement.lineno} of the reference"
                    yield f"{node.name}: {where} is public, in {place}"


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
    text = data.decode("utf-8-sig", errors="replace")
    with suppress(ValueError, LookupError, TypeError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("**", "^")
