"""bayeslab itself as an installable zip, made from the running copy with no build tools."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from bayeslab.resources import DATA, PACKAGE, project, templates

PACK_FILES = (
    "pack.toml",
    "exercises/*.py",
    "graders/*.py",
    "reference/*.py",
    "quizzes/*.py",
    "files/**/*",
)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _read(root: Path, pattern: str, prefix: str) -> dict[str, bytes]:
    found = {path.relative_to(root): path for path in sorted(root.glob(pattern)) if path.is_file()}
    return {
        f"{prefix}/{name.as_posix()}": path.read_bytes()
        for name, path in found.items()
        if not {"bundled", "__pycache__"} & set(name.parts)
    }


def build_wheel(full: bool, requires: Sequence[str] = ()) -> tuple[str, bytes]:
    """The student edition is the engine and its templates. Only `full` adds the built-in pack."""
    about = project()
    version = about["version"] if full else f"{about['version']}+student"
    files = _read(PACKAGE, "**/*.py", "bayeslab")
    for pattern in ("pyproject.toml", "templates/**/*", *(PACK_FILES if full else ())):
        files |= _read(DATA, pattern, "bayeslab/bundled")
    info = f"bayeslab-{version}.dist-info"
    lines = {
        "METADATA": [
            "Metadata-Version: 2.1",
            "Name: bayeslab",
            f"Version: {version}",
            f"Requires-Python: {about['requires-python']}",
            *(
                f"Requires-Dist: {requirement}"
                for requirement in [*about["dependencies"], *requires]
            ),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: bayeslab",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": ["[console_scripts]", f"bayeslab = {about['scripts']['bayeslab']}"],
    }
    files |= {f"{info}/{name}": "\n".join([*text, ""]).encode() for name, text in lines.items()}
    record = [f"{name},sha256={_hash(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return f"bayeslab-{version}-py3-none-any.whl", zipped(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def installer_files(full: bool, requires: Sequence[str] = ()) -> dict[str, bytes]:
    """What makes `pip install` accept a zip that holds them, and install `requires` too."""
    name, wheel = build_wheel(full, requires)
    return {name: wheel} | {
        file: templates().get_template(f"handout/{Path(file).stem}.txt").render(wheel=name).encode()
        for file in ("installer.py", "pyproject.toml")
    }
