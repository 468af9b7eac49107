"""Puts the built-in pack and the templates inside the wheel's one package."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("exercises", "files", "graders", "reference", "quizzes", "templates")


class BundleData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout; a copy would go stale and shadow it.
        if version == "editable":
            return
        root = Path(self.root)
        files = [root / "pack.toml", root / "pyproject.toml"]
        files += [path for folder in FOLDERS for path in (root / folder).rglob("*")]
        for path in files:
            if path.is_file() and "__pycache__" not in path.parts:
                target = f"bayeslab/bundled/{path.relative_to(root).as_posix()}"
                build_data["force_include"][str(path)] = target
