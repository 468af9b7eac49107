"""The page that `check --watch --open` keeps up to date, served to this computer alone."""

import json
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from bayeslab.handout import own_files, statement
from bayeslab.handout.pictures import images_in
from bayeslab.learner.cards import card
from bayeslab.learner.checking import Checked
from bayeslab.markup import to_html
from bayeslab.resources import templates
from bayeslab.terminal import total_of

LOOPBACK = "127.0.0.1"


class View(NamedTuple):
    statement: str = ""
    verdicts: str = "Checking…"


class LivePage(ThreadingHTTPServer):
    """Its address holds a secret, since other users and other sites can reach loopback too."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.path = f"/{secrets.token_urlsafe(16)}/"
        self.view, self.changed = View(), threading.Condition()
        self._statements: dict[tuple[str, str, int], str] = {}

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}{self.path}"

    def show(self, found: Sequence[Checked]) -> None:
        verdicts = "".join(
            card(each.result, each.key, each.step, total=total_of(each.result)) for each in found
        )
        self._publish(self.view._replace(verdicts=verdicts))  # a new picture takes a moment
        self._publish(View("".join(map(self._statement, found)), verdicts))

    def warn(self, message: str) -> None:
        self._publish(self.view._replace(verdicts=f'<p role="alert">{escape(message)}</p>'))

    def _statement(self, checked: Checked) -> str:
        exercise, key, variant = checked.topic.exercise, checked.key, checked.variant
        name = key.exercise, key.version, variant
        if name not in self._statements:
            text = statement(exercise, key, variant, illustrated=True)
            images = images_in(own_files(exercise, key, variant))
            self._statements[name] = to_html(text, addresses=images)
        return self._statements[name]

    def _publish(self, view: View) -> None:
        with self.changed:
            self.view = view
            self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: LivePage

    def do_GET(self) -> None:
        page = self.server
        if self.path == page.path:
            nonce = secrets.token_urlsafe(16)
            policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline';"
            self._begin("text/html", f"{policy} connect-src 'self'; script-src 'nonce-{nonce}'")
            html = templates().get_template("learner/page.html").render(view=page.view, nonce=nonce)
            self.wfile.write(html.encode(errors="replace"))
        elif self.path == f"{page.path}events":
            self._begin("text/event-stream", "default-src 'none'")
            with suppress(OSError):  # the tab was closed
                self._send_each_view()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_each_view(self) -> None:
        page, sent = self.server, None
        while True:
            with page.changed:
                while page.view is sent:
                    page.changed.wait()
                sent = page.view
            self.wfile.write(f"data: {json.dumps(sent._asdict())}\n\n".encode())

    def _begin(self, kind: str, policy: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Security-Policy", policy)
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for verdicts."""


@contextmanager
def live_page() -> Iterator[LivePage]:
    with LivePage() as page:
        threading.Thread(target=page.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield page
        finally:
            page.shutdown()
