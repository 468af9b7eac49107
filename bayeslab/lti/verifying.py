"""Checking that a launch comes from the registered LMS, is meant for us, and is fresh."""

import threading
import time
from typing import Any

import msgspec
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from bayeslab.course.lti_links import Registration
from bayeslab.errors import UserError
from bayeslab.lti.calls import call
from bayeslab.lti.messages import OPENING, PICKING, VERSION, Launch
from bayeslab.lti.origins import origin_of
from bayeslab.lti.signing import ALGORITHM

KEEP_KEYS_SECONDS = 3600
REFETCH_SECONDS = 10  # so that forged launches can't make us flood the LMS
EXPIRED_FOR = 5  # seconds by which clocks may differ
ISSUED_AHEAD = 300


class BadLaunch(UserError):
    pass


class Verifier:
    """Threads may share one."""

    def __init__(self) -> None:
        self._keys: dict[str, tuple[KeySet, float]] = {}
        self._missed_at: dict[str, float] = {}
        self._fetching = threading.Lock()

    def launch(self, registration: Registration, token: str, nonce: str) -> Launch:
        claims = self._signed_claims(registration.keys_url, token)
        _check(claims, registration, nonce)
        try:
            launch = msgspec.convert(claims, Launch, strict=False)
        except msgspec.ValidationError as error:
            raise BadLaunch(f"It is not a complete LTI 1.3 message ({error}).") from None
        known = launch.message_type == OPENING or (
            launch.message_type == PICKING and launch.picking
        )
        if launch.version != VERSION or not known or launch.sub == "":
            raise BadLaunch("It is not an LTI 1.3 message that opens or picks an assignment.")
        if registration.deployments and str(launch.deployment) not in registration.deployments:
            raise BadLaunch(
                f"Its deployment, {launch.deployment}, is not registered. The instructor can add "
                "it with `bayeslab lti allow --deployment`."
            )
        return launch

    def _signed_claims(self, url: str, token: str) -> dict[str, Any]:
        known = self._keys.get(url)
        if known and time.time() < known[1] and (claims := _decoded(token, known[0])):
            return claims
        # The LMS may have changed its keys.
        with self._fetching:
            lately = time.time() < self._missed_at.get(url, 0) + REFETCH_SECONDS
            if self._keys.get(url) is known and not (known and lately):
                self._keys[url] = _fetch(url), time.time() + KEEP_KEYS_SECONDS
            if claims := _decoded(token, self._keys[url][0]):
                return claims
            if not lately:
                self._missed_at[url] = time.time()
        raise BadLaunch("Its signature is not that of the registered LMS.")


def _fetch(url: str) -> KeySet:
    listed = call("GET", url, [origin_of(url)]).read(dict[str, Any])
    try:
        return KeySet.import_key_set({"keys": [k for k in listed["keys"] if k["kty"] == "RSA"]})
    except (JoseError, ValueError, KeyError, TypeError) as error:
        raise BadLaunch(f"{url} holds no keys to check its signature with ({error}).") from None


def _decoded(token: str, keys: KeySet) -> dict[str, Any] | None:
    try:
        return jwt.decode(token, keys, algorithms=[ALGORITHM]).claims
    except (JoseError, ValueError, TypeError, RecursionError):
        return None


def _check(claims: dict[str, Any], registration: Registration, nonce: str) -> None:
    if claims.get("iss") != registration.issuer:
        raise BadLaunch("Its issuer is not the registered LMS.")
    audience, ours = claims.get("aud"), registration.client_id
    audiences = audience if isinstance(audience, list) else [audience]
    if audiences != [ours] or claims.get("azp", ours) != ours:
        raise BadLaunch("Its audience is another tool.")
    expiry, issued = claims.get("exp"), claims.get("iat")
    if not (isinstance(expiry, int | float) and isinstance(issued, int | float)):
        raise BadLaunch("It has no time of issue or of expiry.")
    if not issued - ISSUED_AHEAD < time.time() < expiry + EXPIRED_FOR:
        raise BadLaunch("It has expired, or the clock of the server or of the LMS is wrong.")
    if claims.get("nonce") != nonce:
        raise BadLaunch("Its nonce is not the one that this sign-in began with.")
