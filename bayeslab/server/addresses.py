"""Where the server is, as students see it."""

from urllib.parse import urlsplit

from bayeslab.course.folder import Course
from bayeslab.errors import UserError
from bayeslab.files import write_atomically

DEFAULT_PORT = 8000
ADDRESS_FILE = "address"


def link(address: str, token: str) -> str:
    """Browsers never send what follows the #, so the token is in nobody's access log."""
    return f"{address}/join#{token}"


def checked_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
    except ValueError:
        pass
    raise UserError(f"{url!r} is not a web address. Write one such as https://bayes.example.edu.")


def remember_address(course: Course, address: str) -> None:
    write_atomically(course.private / ADDRESS_FILE, address.encode())


def last_address(course: Course) -> str:
    """Where the course was last served."""
    path = course.private / ADDRESS_FILE
    return path.read_text("utf-8") if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
