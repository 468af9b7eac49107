"""Which addresses belong to a registered LMS."""

import re
from collections.abc import Collection

from bayeslab.errors import UserError

# Strict, so that no other parser can find another host in it than we do.
URL = re.compile(
    r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?(?:[/?][\x21-\x5b\x5d-\x7e]*)?",
    re.IGNORECASE | re.ASCII,
)
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
USUAL_PORTS = {"http": 80, "https": 443}


class ForeignAddress(UserError):
    pass


def origin_of(url: str) -> str:
    """The scheme, host and port. Plain http will do only on this machine."""
    found = URL.fullmatch(url)
    if not found or int(found[3] or 0) > 65535:
        raise ForeignAddress(
            f"{url[:200]!r} is not a web address. Write one such as https://lms.example.edu."
        )
    scheme, host = found[1].lower(), found[2].lower()
    if scheme == "http" and host not in LOOPBACK:
        raise ForeignAddress(f"LTI needs https, and {url[:200]} doesn't use it.")
    port = int(found[3] or USUAL_PORTS[scheme])
    return f"{scheme}://{host}" + f":{port}" * (port != USUAL_PORTS[scheme])


def require_within(url: str, origins: Collection[str]) -> str:
    if (origin := origin_of(url)) not in origins:
        raise ForeignAddress(
            f"The LMS gave an address at {origin}, but is registered at {', '.join(origins)}, so "
            f"it was not used. If that is your LMS too: bayeslab lti allow --address {origin}"
        )
    return url
