"""The instructor's page on the LMS, and the thread that keeps the LMS up to date."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab import lti
from bayeslab.course.lti_links import Links
from bayeslab.errors import UserError
from bayeslab.lti.joining import settle
from bayeslab.lti.overview import PROGRESS_LABELS, overview, try_again
from bayeslab.lti.seals import connection_code
from bayeslab.server.context import announce, page, site
from bayeslab.server.roles import open_to
from bayeslab.server.site import Site

views = Blueprint("lms", __name__, url_prefix="/lms")
ROUND_EVERY = 1  # seconds
AFTER_A_FAULT = 30


@views.route("", methods=["GET", "POST"])
@open_to("instructor", unsaved="Nothing was changed.")
def status() -> ResponseReturnValue:
    course = site().course
    if request.method == "POST":
        try:
            announce(_act())
        except UserError as error:
            announce(f"Nothing was changed. {error}", good=False)
        return redirect(url_for("lms.status"), 303)
    return page(
        "lti_status",
        overview=overview(course),
        labels=PROGRESS_LABELS,
        code=connection_code(course),
        problem="" if lti.is_installed() else lti.MISSING_EXTRA,
    )


def _act() -> str:
    course, form = site().course, request.form
    if "subject" in form:
        student = None if "new" in form else course.roster.find(form.get("student", "").strip())
        return f"That account now signs in as {settle(course, form['subject'], student)}."
    try_again(course, sent_too="everything" in form)
    return "The server is reading the class list and sending the grades."


@contextmanager
def syncing_with_lms(served: Site) -> Iterator[None]:
    stop = threading.Event()
    # A daemon, so that an LMS that doesn't answer can't hold up the server's stopping.
    thread = threading.Thread(target=_keep_syncing, args=(served, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(2)


def _keep_syncing(served: Site, stop: threading.Event) -> None:
    sync, pause = None, 0
    while not stop.wait(pause):
        pause = ROUND_EVERY
        try:
            if not Links(served.course).classes():
                continue
            if sync is None:
                lti.require_extra()
                from bayeslab.lti.syncing import Sync

                sync = Sync(served.course)
            served.follow_settings()
            sync.run_round(stop.is_set)
        except Exception as error:  # whatever it was, the grades must still go once it has passed
            unforeseen = not isinstance(error, UserError)
            logging.error("The LMS can't be kept up to date: %s", error, exc_info=unforeseen)
            pause = AFTER_A_FAULT
