"""One round of keeping step with the LMS: read the lists that are due, then send the grades."""

import time
from collections import Counter
from collections.abc import Callable

from bayeslab.course.changes import changed_since
from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links, LmsClass, Platform
from bayeslab.errors import UserError
from bayeslab.lti.calls import CallFailed
from bayeslab.lti.joining import follow_class_list
from bayeslab.lti.passback import Passback, backoff
from bayeslab.lti.services import Services
from bayeslab.lti.signing import ToolKey

READ_EVERY = 3600
LONGEST_PAUSE = 60  # short, since what fails in a row may be a few grades and not the LMS
ROUND_SECONDS = 10  # after which changes and other platforms get their turn


class Sync:
    """Only one may run for a course, so that its grades arrive in order."""

    def __init__(self, course: Course) -> None:
        self.course, self.links, self.passback = course, Links(course), Passback(course)
        self._key = ToolKey(self.links)
        self._stamp = ""  # so that a new start looks at everyone
        self._services: dict[int, Services] = {}
        self._failed_calls: Counter[int] = Counter()  # in a row, by platform
        self._failed_readings: Counter[int] = Counter()  # by class

    def run_round(self, stopping: Callable[[], bool] = lambda: False) -> None:
        for lms_class in self.links.classes().values():
            platform = self.links.platforms().get(lms_class.platform)
            if platform and max(lms_class.read_again_at, platform.paused_until) <= time.time():
                self._read(platform, lms_class)
        stamp, students = changed_since(self.course, self._stamp)
        self.passback.review(students)
        self._stamp = stamp
        self._send_due(stopping)

    def _services_of(self, platform: Platform) -> Services:
        known = self._services.get(platform.id)
        if not known or known.registration != platform.registration:
            known = self._services[platform.id] = Services(platform.registration, self._key)
        return known

    def _read(self, platform: Platform, lms_class: LmsClass) -> None:
        services, problems = self._services_of(platform), []
        # Set first, so that a request for a reading that comes in meanwhile is not lost.
        self.links.read_at(lms_class.id, time.time() + READ_EVERY)
        for url, read in (
            (lms_class.members_url, self._read_students),
            (lms_class.columns_url, self._read_columns),
        ):
            try:
                if url:
                    read(services, lms_class)
            except UserError as error:
                problems.append(str(error))
                if isinstance(error, CallFailed) and error.wait is not None:
                    self.links.pause(platform.id, time.time() + error.wait, str(error))
                    break
        self.links.note_reading(lms_class.id, " ".join(dict.fromkeys(problems)))
        if problems:
            self._failed_readings[lms_class.id] += 1
            wait = backoff(self._failed_readings[lms_class.id])
            self.links.read_at(lms_class.id, time.time() + wait)
        else:
            del self._failed_readings[lms_class.id]

    def _read_students(self, services: Services, lms_class: LmsClass) -> None:
        follow_class_list(self.course, lms_class, services.students(lms_class))

    def _read_columns(self, services: Services, lms_class: LmsClass) -> None:
        """So that grades go to a link that nobody has opened yet, and not to a deleted one."""
        listed = {item.id: item.resource_id for item in services.line_items(lms_class)}
        counts = self.passback.outbox.counts()
        known = [c for c in self.links.columns().values() if c.lms_class == lms_class.id]
        for column in known:
            if column.url not in listed and counts[column.id]["refused"]:
                self.links.remove_column(column.id)
        for url in listed.keys() - {column.url for column in known}:
            if (name := listed[url]) and name in self.course.settings.assignments:
                self.links.set_column(lms_class.id, name, url)

    def _send_due(self, stopping: Callable[[], bool]) -> None:
        due = self.passback.outbox.due(time.time())
        if not due:
            return
        platforms, classes, columns = (
            self.links.platforms(),
            self.links.classes(),
            self.links.columns(),
        )
        until = time.monotonic() + ROUND_SECONDS
        for delivery in due:
            if stopping() or time.monotonic() > until:
                return
            column = columns.get(delivery.column)
            lms_class = classes.get(column.lms_class) if column else None
            platform = platforms.get(lms_class.platform) if lms_class else None
            if not column or not platform or platform.paused_until > time.time():
                continue
            try:
                if self.passback.send(self._services_of(platform), column, delivery):
                    del self._failed_calls[platform.id]
                    if platform.problem:
                        self.links.pause(platform.id, 0, "")
                        platforms = self.links.platforms()
            except CallFailed as failure:
                self._failed_calls[platform.id] += 1
                outage = min(backoff(self._failed_calls[platform.id]), LONGEST_PAUSE)
                if wait := max(failure.wait or 0, outage):
                    self.links.pause(platform.id, time.time() + wait, str(failure))
                    platforms = self.links.platforms()
