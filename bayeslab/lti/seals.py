"""Values that leave the server and must come back unchanged, and the code that connects a class."""

import hmac
import re
import time
from typing import Any, Literal

from itsdangerous import BadData, URLSafeTimedSerializer

from bayeslab.course.folder import Course

DAY = 24 * 3600
Purpose = Literal["state", "launch", "invitation"]
LIFETIMES: dict[Purpose, int] = {"state": 600, "launch": 1800, "invitation": 14 * DAY}
CODE_DAYS = 7


def _serializer(course: Course, purpose: Purpose) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(hmac.digest(course.secret, f"lti {purpose}".encode(), "sha256"))


def seal(course: Course, purpose: Purpose, value: object) -> str:
    return _serializer(course, purpose).dumps(value)


def unseal(course: Course, purpose: Purpose, sealed: str) -> Any:
    """None if it is not ours, or too old."""
    try:
        return _serializer(course, purpose).loads(sealed, LIFETIMES[purpose])
    except BadData:
        return None


def connection_code(course: Course, days_ago: int = 0) -> str:
    """Anyone may be a teacher somewhere in an LMS, so a class is connected only with this."""
    day = int(time.time() // DAY) - days_ago
    digits = hmac.digest(course.secret, f"lti code {day}".encode(), "sha256").hex()[:16]
    return "-".join(re.findall("....", digits))


def is_connection_code(course: Course, typed: str) -> bool:
    digits = re.sub(r"[\s-]", "", typed.lower()).encode()
    valid = (connection_code(course, days).replace("-", "") for days in range(CODE_DAYS + 1))
    return any(hmac.compare_digest(digits, code.encode()) for code in valid)
