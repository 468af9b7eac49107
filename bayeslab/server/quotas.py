"""What one visitor may ask of the server."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from bayeslab.errors import UserError
from bayeslab.lms.archives import in_zip, is_zip

UPLOAD_BYTES = 25_000_000
LARGE_BYTES = 5_000_000
REQUESTS_A_MINUTE = 600
UPLOADS_A_MINUTE = 12
BAD_TOKENS_A_MINUTE = 30  # from one address; a good token is never held up by them


def is_large(files: Iterable[tuple[str, bytes]]) -> bool:
    """Whether an upload may be large once unpacked. It reads little to find out."""
    size = 0
    try:
        for name, data in files:
            members = in_zip(data) if is_zip(name, data) else []
            size += len(data) + sum(member.size for member in members)
            if size > LARGE_BYTES or any(is_zip(each.name, each.read()) for each in members):
                return True
    except UserError:  # damaged, which taking it in will explain
        return True
    return False


class TooOften(UserError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(f"{message} Try again in {seconds} s.")
        self.seconds = seconds


class RateLimit:
    """Counts start afresh each minute, so they never take more memory than a minute's visitors."""

    def __init__(self, most: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._what, self._clock = most, what, clock
        self._counts: Counter[Hashable] = Counter()
        self._ends = clock() + 60
        self._lock = threading.Lock()

    def charge(self, who: Hashable) -> None:
        with self._lock:
            now = self._clock()
            if now >= self._ends:
                self._counts, self._ends = Counter(), now + 60
            self._counts[who] += 1
            if self._counts[who] > self._most:
                message = f"The limit is {self._most} {self._what} a minute."
                raise TooOften(message, math.ceil(self._ends - now))
