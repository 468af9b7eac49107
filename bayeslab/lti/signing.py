"""The tool's own key, which the LMS knows it by."""

import secrets
import time
from typing import Any

from joserfc import jwt
from joserfc.jwk import RSAKey

from bayeslab.course.lti_links import Links

ALGORITHM = "RS256"
VALID_SECONDS = 300


class ToolKey:
    def __init__(self, links: Links) -> None:
        pem = links.private_key(lambda: RSAKey.generate_key(2048).as_pem(private=True).decode())
        self._key = RSAKey.import_key(pem)
        self._id = self._key.thumbprint()

    def public_set(self) -> dict[str, Any]:
        return {"keys": [self._key.as_dict(private=False, kid=self._id, alg=ALGORITHM, use="sig")]}

    def sign(self, claims: dict[str, Any]) -> str:
        now, once = int(time.time()), secrets.token_hex(16)
        # A little early, since an LMS whose clock is behind refuses what seems to be to come.
        dated = {"iat": now - 5, "exp": now + VALID_SECONDS, "jti": once, "nonce": once}
        return jwt.encode({"alg": ALGORITHM, "kid": self._id}, claims | dated, self._key)
