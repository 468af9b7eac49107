"""Filling in a starter file the way a student would: each answer where its stub was."""

import ast
import json
from collections import defaultdict
from collections.abc import Collection


class Answers:
    """A solution, cut into the code of each part and the imports and helpers that it needs."""

    def __init__(self, solution: str, parts: Collection[str]) -> None:
        self.parts: dict[str, str] = defaultdict(str)
        self._helpers = ""
        tree = ast.parse(solution)
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for node in tree.body:
            code = ast.get_source_segment(solution, node) or ""
            if part := _part_of(node, parts):
                # A mistake takes the right function's place, unless it calls that one.
                is_called = self.parts[part].endswith(f"= {part}") or code.endswith(f"= {part}")
                self.parts[part] = f"{self.parts[part]}\n\n\n" * is_called + code
            elif not isinstance(node, ast.FunctionDef):
                self._helpers += f"{code}\n"
            elif node.name in used:
                self._helpers += f"\n\n{code}\n"

    def fill_script(self, starter: bytes) -> bytes:
        return self._fill(starter.decode()).encode()

    def fill_notebook(self, starter: bytes, scratch: str = "") -> bytes:
        notebook = json.loads(starter)
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        for cell in code:
            cell["source"] = self._fill("".join(cell["source"]))
        if scratch:
            notebook["cells"].append(code[-1] | {"id": "scratch", "source": scratch})
        return json.dumps(notebook, indent=1).encode()

    def _fill(self, code: str) -> str:
        try:
            body = ast.parse(code).body
        except SyntaxError:  # a set-up cell with magics
            return code
        lines, pieces, done = code.split("\n"), [], 0
        for node in body:
            if part := _part_of(node, self.parts):
                pieces += lines[done : node.lineno - 1]
                pieces += [self._helpers] if self._helpers else []
                pieces.append(self.parts[part])
                self._helpers, done = "", node.end_lineno or node.lineno
        return "\n".join(pieces + lines[done:])


def _part_of(node: ast.stmt, parts: Collection[str]) -> str | None:
    match node:
        # The last form keeps a right function under another name, for a mistake to call.
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) if name in parts:
            return name
        case ast.Assign(value=ast.Name(name)) if name in parts:
            return name
    return None
