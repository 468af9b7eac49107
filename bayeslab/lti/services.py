"""An LMS's services: its class lists, its gradebook's columns, and scores."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Any
from urllib.parse import urlencode, urljoin

import msgspec
from msgspec import Struct

from bayeslab.course.lti_links import LmsClass, Member, Registration
from bayeslab.course.tokens import Role
from bayeslab.lti.calls import CallFailed, LmsReply, call
from bayeslab.lti.messages import (
    MEMBERS,
    MEMBERSHIP,
    SCORES,
    LineItem,
    Membership,
    MembershipPage,
    role_among,
)
from bayeslab.lti.origins import origin_of
from bayeslab.lti.signing import ToolKey

PAGE_SIZE = 100
MAX_PAGES = 2_000
TRIES_FOR_A_PAGE = 4
MEMBERS_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"


class _Grant(Struct):
    access_token: str
    expires_in: float = 3600


class Services:
    def __init__(self, registration: Registration, key: ToolKey) -> None:
        self.registration, self._key = registration, key
        self._tokens: dict[str, tuple[str, float]] = {}

    def students(self, lms_class: LmsClass) -> list[Member]:
        """All of them or an error: a part of the list would drop the rest."""
        listed = self._members(lms_class.members_url)
        return list({m.member.subject: m.member for m in listed if m.is_student}.values())

    def listed_role(self, members_url: str, subject: str) -> Role | None:
        """The teachers are read first, so that one of them never waits for a large class."""
        listed = chain(
            self._members(members_url, role=f"{MEMBERSHIP}#Instructor"), self._members(members_url)
        )
        return next((role_among(m.roles) for m in listed if str(m.user_id) == subject), None)

    def line_items(self, lms_class: LmsClass) -> list[LineItem]:
        pages = self._pages(lms_class.columns_url, lms_class.columns_scope, COLUMNS_TYPE)
        return [item for page in pages for item in page.read(list[LineItem])]

    def send_score(self, column: str, subject: str, score: float | None, maximum: float) -> None:
        """A score of None clears the student's grade."""
        body: dict[str, Any] = {
            "userId": subject,
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "activityProgress": "Initialized" if score is None else "Completed",
            "gradingProgress": "NotReady" if score is None else "FullyGraded",
            # Or Canvas would count each score as an attempt made now, and so perhaps as late.
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        if score is not None:
            body |= {"scoreGiven": score, "scoreMaximum": maximum}
        path, mark, query = column.partition("?")
        url = f"{path.rstrip('/')}/scores{mark}{query}"
        self._call("POST", url, SCORES, {"Content-Type": SCORE_TYPE}, msgspec.json.encode(body))

    def _members(self, url: str, **query: str) -> Iterator[Membership]:
        first = f"{url}{'&' if '?' in url else '?'}{urlencode({'limit': PAGE_SIZE, **query})}"
        for page in self._pages(first, MEMBERS, MEMBERS_TYPE):
            yield from page.read(MembershipPage).members

    def _pages(self, first: str, scope: str, kind: str) -> Iterator[LmsReply]:
        url, seen = first, set[str]()
        while url not in seen and len(seen) < MAX_PAGES:
            seen.add(url)
            page = self._page(url, scope, kind)
            yield page
            if not page.next_page:
                return
            url = urljoin(url, page.next_page)
        raise CallFailed("The LMS's pages of a list never end.")

    def _page(self, url: str, scope: str, kind: str) -> LmsReply:
        """Tried again here, or a long list would seldom get through an unsteady LMS."""
        for _ in range(TRIES_FOR_A_PAGE - 1):
            try:
                return self._call("GET", url, scope, {"Accept": kind})
            except CallFailed as failure:
                if failure.wait or (failure.status < 500 and failure.status != 401):
                    raise
        return self._call("GET", url, scope, {"Accept": kind})

    def _call(
        self, method: str, url: str, scope: str, headers: dict[str, str], body: bytes | None = None
    ) -> LmsReply:
        headers = headers | {"Authorization": f"Bearer {self._token(scope)}"}
        try:
            return call(method, url, self.registration.origins, headers=headers, content=body)
        except CallFailed as failure:
            if failure.status == 401:
                del self._tokens[scope]
            raise

    def _token(self, scope: str) -> str:
        token, until = self._tokens.get(scope, ("", 0))
        if time.time() < until:
            return token
        ours, url = self.registration, self.registration.token_url
        claims = {"iss": ours.client_id, "sub": ours.client_id, "aud": ours.audience or url}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._key.sign(claims),
            "scope": scope,
        }
        try:
            grant = call("POST", url, [origin_of(url)], data=form).read(_Grant)
        except CallFailed as failure:
            # Whatever its status, this says nothing against the grade that was to be sent.
            status = failure.status if failure.status >= 500 else 0
            raise CallFailed(f"No access token: {failure}", status, failure.wait) from None
        self._tokens[scope] = grant.access_token, time.time() + 0.9 * grant.expires_in
        return grant.access_token
