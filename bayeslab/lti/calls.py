"""Every request that the server makes goes through `call`."""

import time
from collections.abc import Collection
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec

from bayeslab.errors import UserError
from bayeslab.lti.origins import origin_of, require_within

Shape = TypeVar("Shape")
CALL_SECONDS = 20
MAX_REPLY_BYTES = 20_000_000
LONGEST_WAIT = 24 * 3600
USUAL_WAIT = 30  # after a rate limit that names no time


class CallFailed(UserError):
    def __init__(self, message: str, status: int = 0, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status  # 0 if there was no usable answer
        self.wait = wait  # seconds for which the LMS wants no calls


class LmsReply(NamedTuple):
    url: str
    body: bytes
    next_page: str | None

    def read(self, shape: type[Shape]) -> Shape:
        try:
            return msgspec.json.decode(self.body, type=shape, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            raise CallFailed(
                f"{origin_of(self.url)} gave an unreadable answer ({error})."
            ) from None


@cache
def _client() -> httpx.Client:
    headers = {"User-Agent": "bayeslab", "Accept-Encoding": "identity"}
    return httpx.Client(follow_redirects=False, timeout=CALL_SECONDS, headers=headers)


def call(method: str, url: str, origins: Collection[str], **request: Any) -> LmsReply:
    """It goes to one of `origins` or nowhere, and no redirect is followed."""
    origin, body = origin_of(require_within(url, origins)), bytearray()
    give_up = time.monotonic() + CALL_SECONDS
    try:
        with _client().stream(method, url, **request) as response:
            for piece in response.iter_bytes():
                body += piece
                if len(body) > MAX_REPLY_BYTES or time.monotonic() > give_up:
                    raise CallFailed(f"The answer from {origin} was too large or too slow.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise CallFailed(f"{origin} can't be reached ({error or type(error).__name__}).") from None
    if response.is_success:
        following = response.links.get("next", {}).get("url")
        return LmsReply(url, bytes(body), following)
    is_page = "html" in response.headers.get("Content-Type", "") and b"<" in body
    said = "" if is_page else " ".join(body[:300].decode(errors="replace").split())
    if response.is_redirect:
        said = "(a redirect, which is never followed)"
    status = response.status_code
    # Canvas has long answered 403 in place of 429.
    limited = status == 429 or (status == 403 and b"rate limit" in body.lower())
    wait = _seconds(response.headers.get("Retry-After", ""))
    raise CallFailed(
        f"{origin} answered {status} {response.reason_phrase} {said}".strip(),
        status,
        USUAL_WAIT if limited and wait is None else wait,
    )


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        if retry_after.isdigit():
            return min(int(retry_after), LONGEST_WAIT)
        until = parsedate_to_datetime(retry_after).timestamp()
        return min(max(until - time.time(), 0), LONGEST_WAIT)
    return None
