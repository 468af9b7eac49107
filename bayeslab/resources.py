"""Where the data that ships with bayeslab lives, in a checkout and in a wheel."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

PACKAGE = Path(__file__).resolve().parent
DATA = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
TEMPLATES = DATA / "templates"


@cache
def project() -> dict[str, Any]:
    """The name, version and dependencies of bayeslab itself."""
    import tomllib

    return dict(tomllib.loads((DATA / "pyproject.toml").read_text("utf-8"))["project"])


@cache
def templates() -> "Environment":
    """The Jinja2 environment. Templates that end in .html or .xml escape their values."""
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html", "xml"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
