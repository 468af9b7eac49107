"""When a student could first see the verdict on what they handed in."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cached_property

from bayeslab.course.folder import Course
from bayeslab.course.gradebook import TEAM
from bayeslab.course.policy import NEVER, Terms, is_untouched
from bayeslab.course.records import StoredWork, Submission


class Showings:
    """Of one student and assignment. Nothing is read until a second hand-in makes it matter."""

    def __init__(self, course: Course, terms: Terms, student: str) -> None:
        self.course, self.terms, self.student = course, terms, student
        self._whose = terms.assignment.name, student

    def first_seen(self, submission: Submission) -> datetime:
        """NEVER if the verdict has not gone out, and no time is set for it to."""
        stored = submission.stored_at
        signed_up = stored if submission.source == "server" else self._first_link
        on_server = max(stored, signed_up, self._first_unheld or stored)
        return min([on_server, *(moment for moment in self._sent if moment > stored)])

    def counts_until(self, handed_in: Iterable[StoredWork]) -> datetime:
        """Once held feedback on any of the assignment has been shown, no later work counts."""
        held_until, policy = self.terms.held_until, self.terms.assignment
        if held_until is None or policy.allow_retries:
            return NEVER
        begun = (w for w in handed_in if w.exercise in policy.items and not is_untouched(w))
        seen = (max(self.first_seen(w.submission), w.submission.time) for w in begun)
        return max(held_until, min(seen, default=NEVER))

    def note_look(self, now: datetime) -> None:
        """They see their results now, which a later change of the due date can't undo."""
        if self.terms.held_until and self.terms.shows_feedback(now):
            book = self.course.gradebook
            newest = max((each.stored_at for each in book.submissions(*self._whose)), default=None)
            if newest and not any(moment > newest for moment in self._sent):
                book.note_shown(*self._whose, at=now)

    @cached_property
    def _sent(self) -> list[datetime]:
        """When feedback or grades were written out for them."""
        sql = f"""SELECT shown_at FROM showings
            WHERE assignment = ?1 AND (student IS NULL OR student IN ({TEAM}))"""
        return [datetime.fromisoformat(text) for (text,) in self.course.db.rows(sql, *self._whose)]

    @cached_property
    def _first_link(self) -> datetime:
        sql = f"SELECT min(issued_at) FROM tokens WHERE student IN ({TEAM})"
        issued = self.course.db.value(sql, *self._whose)
        return datetime.fromisoformat(f"{issued}Z") if issued else NEVER

    @cached_property
    def _first_unheld(self) -> datetime | None:
        """An extension that was granted after feedback appeared can't make it unseen."""
        policy, book = self.terms.assignment, self.course.gradebook
        if self.terms.held_until is None or policy.due is None:
            return None
        extensions = [
            extension
            for member in book.teammates(*self._whose)
            for extension in book.extensions(policy.name, member)
        ]
        grace, due = timedelta(minutes=policy.grace_minutes), policy.due
        for extension in sorted(extensions, key=lambda extension: extension.made_at):
            if extension.made_at <= due + grace:
                due = max(policy.due, extension.due or policy.due)
        return due + grace
