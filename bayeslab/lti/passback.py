"""Keeping the LMS's gradebook equal to ours.

The outbox is no queue of events. It holds what each grade should be and what the LMS is known to
have, so a crash, a lost answer or a change in between can only cause a grade to be sent again.
"""

import time
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.lti_links import GradeColumn, Links
from bayeslab.course.lti_outbox import NOTHING, UNKNOWN, Delivery, Outbox
from bayeslab.course.scores import UNSETTLED, standing
from bayeslab.lti.calls import CallFailed
from bayeslab.lti.origins import ForeignAddress
from bayeslab.lti.services import Services

QUICK_TRIES = 6
LONGEST_BACKOFF = 900
REFUSED_SECONDS = 6 * 3600  # the cause, such as an unpublished assignment, may have gone by then
SAVED_TOGETHER = 200
# 401 is a token that ended early. Moodle gives 409 for a second score within one second.
PASSING_STATUSES = (0, 401, 408, 409, 425, 429)


def backoff(failures: int) -> float:
    return float(min(2 ** min(max(failures - QUICK_TRIES, 0), 20) - 1, LONGEST_BACKOFF))


class Passback:
    def __init__(self, course: Course) -> None:
        self.course, self.links, self.outbox = course, Links(course), Outbox(course)

    def review(self, students: Iterable[str]) -> None:
        """Work out anew what the LMS should have for these students."""
        columns, changed = self.links.columns().values(), []
        for student in students:
            for column in columns:
                before = self.outbox.get(column.id, student)
                if (after := self.reviewed(column, before)) != before:
                    changed.append(after)
            if len(changed) >= SAVED_TOGETHER:
                self.outbox.save(*changed)
                changed.clear()
        if changed:
            self.outbox.save(*changed)

    def reviewed(self, column: GradeColumn, before: Delivery) -> Delivery:
        course, now = self.course, datetime.now(UTC)
        idle = Delivery(column.id, before.student, delivered=before.delivered)
        student = course.roster.get(before.student)
        assignment = course.settings.assignments.get(column.assignment)
        if not (assignment and student and student.enrolled):
            return idle
        if not self.links.subject_of(column.lms_class, student.id):
            return idle
        found = standing(course, assignment, student)
        if found.state == "missing" and before.delivered == NOTHING:
            return idle
        if found.state in UNSETTLED:
            return replace(idle, state="unsettled")
        hidden_until = [found.terms.held_until, found.terms.assignment.release]
        if (until := max(filter(None, hidden_until), default=now)) > now:
            return replace(idle, state="held", due_at=until.timestamp())
        score = found.total if found.max_total else None
        after = replace(idle, score=score, maximum=found.max_total)
        if after.wanted == before.delivered:
            return idle if score is None else replace(after, state="sent")
        if before.state in ("waiting", "refused") and before.wanted == after.wanted:
            return before
        return replace(after, state="waiting", due_at=now.timestamp())

    def send(self, services: Services, column: GradeColumn, delivery: Delivery) -> bool:
        """The grade as it is at this moment. False if none is due. Raises if the LMS is failing."""
        delivery = self.reviewed(column, delivery)
        subject = self.links.subject_of(column.lms_class, delivery.student)
        if delivery.state not in ("waiting", "refused") or not subject:
            self.outbox.save(delivery)
            return False
        delivery = replace(delivery, delivered=UNKNOWN, attempts=delivery.attempts + 1)
        with self.course.db.transaction():
            self.outbox.save(delivery)
            if delivery.attempts == 1 and delivery.score is not None:
                self.course.gradebook.note_shown(column.assignment, delivery.student)
        try:
            services.send_score(column.url, subject, delivery.score, delivery.maximum)
        except (CallFailed, ForeignAddress) as failure:
            failed = replace(delivery, problem=str(failure))
            if isinstance(failure, CallFailed) and _may_pass(failure):
                again = time.time() + backoff(delivery.attempts)
                self.outbox.save(replace(failed, state="waiting", due_at=again))
                raise
            self.outbox.save(replace(failed, state="refused", due_at=time.time() + REFUSED_SECONDS))
            return False
        arrived = replace(delivery, delivered=delivery.wanted, attempts=0, due_at=None, problem="")
        self.outbox.save(replace(arrived, state="no_work" if delivery.score is None else "sent"))
        return True


def _may_pass(failure: CallFailed) -> bool:
    # Canvas gives 400 for a score that is dated before the last, as when our clock is behind.
    early = failure.status == 400 and "timestamp" in str(failure)
    passing = failure.status >= 500 or failure.status in PASSING_STATUSES
    return early or passing or failure.wait is not None
