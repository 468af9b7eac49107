"""The course as an LTI 1.3 tool. The modules that sign or call need the extra `lti`."""

from importlib.util import find_spec

from bayeslab.errors import UserError

MISSING_EXTRA = (
    "LTI needs two more libraries on the server. Install bayeslab with its `lti` extra, or run: "
    "pip install httpx joserfc"
)


def is_installed() -> bool:
    return all(map(find_spec, ("httpx", "joserfc")))


def require_extra() -> None:
    if not is_installed():
        raise UserError(MISSING_EXTRA)
