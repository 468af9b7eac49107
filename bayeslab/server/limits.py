"""What one visitor may ask of the server."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable

from bayeslab.errors import UserError

UPLOAD_BYTES = 25_000_000
STORED_BYTES = 250_000_000  # for one student and assignment
REQUESTS_A_MINUTE = 600
UPLOADS_A_MINUTE = 12
BAD_TOKENS_A_MINUTE = 30  # from one address; a good token is never held up by them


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
