"""The client of a course server. It follows no redirect, so a token goes nowhere else."""

import ipaddress
import json
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException
from typing import TypeVar
from urllib import request
from urllib.error import URLError
from urllib.parse import quote, urlsplit

import msgspec

from bayeslab.errors import UserError
from bayeslab.handout.bundle import MAX_BYTES
from bayeslab.receipts import Overview, Receipt

T = TypeVar("T")
TIMEOUT_SECONDS = 60
EXPLAINING_SECONDS = 10
# Waits between tries. An upload's are long enough to outlast a restart.
SHORT_WAITS = (0.5, 1.0)
LONG_WAITS = (0.5, 1.0, 1.0, 2.0, 2.0, 3.0, 5.0, 5.0, 10.0, 15.0)
PROXY_FAULTS = (502, 503, 504)


class Unreachable(UserError):
    """No answer came, so it is unknown whether the request took effect."""


def split_link(link: str) -> tuple[str, str]:
    """A private link's address and its token, which is empty for a bare address."""
    address, _, token = link.strip().partition("#")
    return address.rstrip("/").removesuffix("/join"), token


def require_private(address: str) -> None:
    try:
        parts = urlsplit(address)
        host = parts.hostname or ""
        if not host or parts.port == 0 or not (address.isascii() and address.isprintable()):
            raise ValueError(address)
    except ValueError:
        raise UserError(f"{address!r} is not a web address. Copy your link again.") from None
    if parts.scheme != "https" and not (parts.scheme == "http" and _is_this_machine(host)):
        raise UserError(
            f"Your token would go to {host} unencrypted, so it was not sent. "
            "Use the https:// address, or ask your instructor for one."
        )


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Remote:
    def __init__(
        self, address: str, token: str, on_retry: Callable[[str], None] = lambda _: None
    ) -> None:
        require_private(address)
        if not (token.isascii() and token.isalnum()):
            raise UserError("That is not a token. Copy the whole of your private link again.")
        self.address, self.token, self._on_retry = address, token.lower(), on_retry
        # With no handler for redirects or errors, every status comes back as a response.
        self._opener = request.OpenerDirector()
        if urlsplit(address).scheme == "https":
            self._opener.add_handler(request.ProxyHandler())
            self._opener.add_handler(request.HTTPSHandler())
        else:  # a proxy would take the token off this machine
            self._opener.add_handler(request.HTTPHandler())

    def status(self, patiently: bool = False) -> Overview:
        return self._decode(
            self._ask("status", waits=LONG_WAITS if patiently else SHORT_WAITS), Overview
        )

    def handout(self, assignment: str) -> bytes:
        return self._ask(f"assignments/{quote(assignment)}/handout")

    def submit(self, assignment: str, file_name: str, data: bytes) -> Receipt:
        """Safe to repeat: the server answers the same files with the same receipt."""
        path = f"assignments/{quote(assignment)}/submissions?file={quote(file_name)}"
        return self._decode(self._ask(path, data, LONG_WAITS), Receipt)

    def follow(self, receipt: Receipt) -> Iterator[Receipt]:
        """The receipt, again and again, until it has all the feedback that it will get."""
        yield receipt
        started = time.monotonic()
        while receipt.waiting:
            waited = time.monotonic() - started
            time.sleep(min(max(receipt.ask_again_in, waited / 10, 0.1), 10))
            answer = self._ask(f"submissions/{receipt.id}", waits=LONG_WAITS)
            receipt = self._decode(answer, Receipt)
            yield receipt

    def explained(self, receipt: Receipt) -> Receipt:
        """With as many of the lines at fault as the server finds while a person would wait."""
        until = time.monotonic() + EXPLAINING_SECONDS
        while True:
            receipt = self._decode(self._ask(f"submissions/{receipt.id}?explain"), Receipt)
            wait = max(receipt.ask_again_in, 0.1)
            if not receipt.explaining or time.monotonic() + wait > until:
                return receipt
            time.sleep(wait)

    def _ask(
        self, path: str, data: bytes | None = None, waits: tuple[float, ...] = SHORT_WAITS
    ) -> bytes:
        for number, wait in enumerate(waits):
            try:
                return self._ask_once(path, data)
            except Unreachable as error:
                if not number:
                    self._on_retry(f"{error} Trying again…")
                time.sleep(wait)
        return self._ask_once(path, data)

    def _ask_once(self, path: str, data: bytes | None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}"}
        if data is not None:
            headers["Content-Type"] = "application/octet-stream"
        asked = request.Request(f"{self.address}/api/{path}", data, headers)
        try:
            with self._opener.open(asked, timeout=TIMEOUT_SECONDS) as response:
                body: bytes = response.read(MAX_BYTES)
                if response.length:
                    raise ConnectionError("its answer was cut short")
        except (OSError, HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            kind = UserError if isinstance(reason, ssl.SSLCertVerificationError) else Unreachable
            raise kind(f"{self.address} can't be reached ({reason}).") from None
        if response.status != 200:
            raise self._refusal(response.status, body)
        return body

    def _refusal(self, status: int, body: bytes) -> UserError:
        if status in PROXY_FAULTS:
            return Unreachable(f"{self.address} is not answering (status {status}).")
        if 300 <= status < 400:
            return UserError(
                f"{self.address} redirects elsewhere, and your token was not sent on. "
                "Ask your instructor for the right link."
            )
        if status == 413:
            return UserError("That is more than the server takes. Clear your notebooks' outputs.")
        with suppress(ValueError, KeyError, TypeError):
            return UserError(str(json.loads(body)["error"]))
        return UserError(f"{self.address} answered with status {status}. Is it the course server?")

    def _decode(self, body: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(body, type=shape)
        except msgspec.DecodeError:
            raise UserError(
                f"{self.address} is not a course server that this bayeslab understands. "
                "Check the link, or install the student edition from your course's page."
            ) from None
