"""Starts the judge, the queue and waitress, and stops them again."""

import ipaddress
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil
import waitress

from bayeslab.course.folder import Course
from bayeslab.errors import UserError
from bayeslab.judge.pool import JudgePool
from bayeslab.server.app import create_app
from bayeslab.server.lti_status import syncing_with_lms
from bayeslab.server.queue import GradingQueue
from bayeslab.server.quotas import UPLOAD_BYTES
from bayeslab.server.site import Site, build_keys

THREADS = 8
CONNECTIONS = 400  # each may hold a temporary file too, and 1,024 descriptors is a common limit
IDLE_SECONDS = 30
GRADING_NICENESS = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # the first is Windows's
# The last address in the header is the proxy's own word; a client can only add others before it.
BEHIND_A_PROXY = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise UserError(
            f"Can't listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from None


def serve(
    course: Course,
    listener: socket.socket,
    address: str,
    *,
    jobs: int | None,
    unconfined: bool,
    on_ready: Callable[[], None],
) -> None:
    """Until Ctrl-C or SIGTERM."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    build_keys(course)
    pool = JudgePool(course.keyring, [course.folder], jobs, unconfined, interactive=True)
    with suppress(KeyboardInterrupt), pool, GradingQueue(course, pool) as queue:
        _put_receipts_first()
        public = urlsplit(address)
        served = Site(course, queue, address)
        server = waitress.create_server(
            create_app(served),
            sockets=[listener],
            url_scheme=public.scheme,
            url_prefix=public.path,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            channel_timeout=IDLE_SECONDS,
            cleanup_interval=IDLE_SECONDS // 3,
            max_request_body_size=UPLOAD_BYTES,
            asyncore_use_poll=True,
            ident="bayeslab",
            **(BEHIND_A_PROXY if public.scheme == "https" or is_loopback(listener) else {}),
        )
        # Not `server.close()`: it waits for a lock that the interrupt may have left taken.
        with closing(listener), syncing_with_lms(served):
            on_ready()
            server.run()


def _put_receipts_first() -> None:
    """Only a little: time limits count CPU, but have a backstop on the wall clock."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.nice(GRADING_NICENESS)
