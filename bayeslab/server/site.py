"""A course as it is served: its settings kept current, its handouts and its uploads."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from copy import copy
from datetime import datetime
from functools import lru_cache

from msgspec.structs import replace

from bayeslab.course.draws import Draws
from bayeslab.course.explanations import needs_explaining
from bayeslab.course.folder import Course
from bayeslab.course.handouts import class_handout
from bayeslab.course.intake import receive
from bayeslab.course.policy import terms_for
from bayeslab.course.records import Student, Submission
from bayeslab.course.scores import Standing
from bayeslab.course.server_uploads import upload_token
from bayeslab.course.settings import SETTINGS_FILE, Assignment, Settings, read_settings
from bayeslab.errors import PackError, UserError
from bayeslab.handout import build_wheel
from bayeslab.handout.pictures import Picture, picture_of
from bayeslab.keys import Key
from bayeslab.pack import Exercise, Quiz
from bayeslab.receipts import Receipt
from bayeslab.server import quotas
from bayeslab.server.progress import receipt
from bayeslab.server.queue import GradingQueue

Files = Sequence[tuple[str, bytes]]


def build_keys(course: Course) -> None:
    """Ahead of any request for them, because two threads must not run one reference at once."""
    for assignment in [course.assignment(name) for name in course.settings.assignments]:
        for name in assignment.items:
            with suppress(PackError):  # such work gets a grader error, and instructors the reason
                course.blank(name)
                course.keyring_for(assignment).grading(name)
                course.keyring_for(assignment).practice(name)


@lru_cache(maxsize=1)
def _edition(requires: tuple[str, ...]) -> tuple[str, bytes]:
    return build_wheel(full=False, requires=requires)


class Site:
    def __init__(self, course: Course, queue: GradingQueue, address: str) -> None:
        self.course, self.queue, self.address = course, queue, address
        self.settings_problem = ""
        self.requests = quotas.RateLimit(quotas.REQUESTS_A_MINUTE, "requests")
        self.uploads = quotas.RateLimit(quotas.UPLOADS_A_MINUTE, "uploads")
        self.bad_tokens = quotas.RateLimit(quotas.BAD_TOKENS_A_MINUTE, "wrong links")
        self.large_files = threading.Lock()  # one is read at a time, which bounds the memory
        self._settings_stamp: tuple[int, int] | None = None
        self._reloading = threading.Lock()
        self.drawing = threading.Lock()  # Matplotlib draws for one thread at a time
        self._pictures: dict[tuple[str, str], Picture | None] = {}
        self._packing = threading.Lock()
        self._handouts: dict[str, tuple[object, bytes]] = {}

    def follow_settings(self) -> None:
        """Apply an edit of course.toml. One with a mistake leaves the old settings in force."""
        if not self._reloading.acquire(blocking=False):
            return
        try:
            stat = (self.course.folder / SETTINGS_FILE).stat()
            if (stamp := (stat.st_mtime_ns, stat.st_size)) != self._settings_stamp:
                self._settings_stamp = stamp
                self._adopt(read_settings(self.course.folder))
                self.settings_problem = ""
        except (UserError, OSError) as error:
            self.settings_problem = str(error)
        finally:
            self._reloading.release()

    def _adopt(self, settings: Settings) -> None:
        if settings.packs != self.course.settings.packs:
            raise UserError("The packs have changed. Restart the server to use them.")
        edited = copy(self.course)  # so that visitors meet the new settings only once they work
        edited.settings, edited.draws = settings, Draws(edited)
        build_keys(edited)
        self.course.settings, self.course.gradebook.zone = settings, settings.zone

    def released(self, student: Student, now: datetime) -> dict[str, Assignment]:
        return {
            name: assignment
            for name, assignment in self.course.settings.assignments.items()
            if terms_for(self.course, assignment, student.id).is_released(now)
        }

    def practice_quizzes(self, student: Student, now: datetime) -> dict[str, Quiz]:
        """Those on a released exercise. Never one that is set, since practice shows the answers."""
        graded = {t for a in self.course.settings.assignments.values() for t in a.quizzes}
        taught = {name for a in self.released(student, now).values() for name in a.exercises}
        return {t: quiz for t, quiz in self.course.library.quizzes.items() if t in taught - graded}

    @property
    def edition(self) -> tuple[str, bytes]:
        """Installing it brings the libraries that the course's exercises need."""
        names = {
            name for each in self.course.settings.assignments.values() for name in each.exercises
        }
        exercises = self.course.library.exercises
        return _edition(
            tuple(sorted({need for name in names for need in exercises[name].requires}))
        )

    def handout(self, assignment: Assignment) -> bytes:
        groups = self.course.gradebook.groups(assignment.name)
        made_from = assignment, list(self.course.roster), groups
        with self._packing:
            kept = self._handouts.get(assignment.name)
            if not kept or kept[0] != made_from:
                kept = made_from, class_handout(self.course, assignment)
                self._handouts[assignment.name] = kept
        return kept[1]

    def picture(self, exercise: Exercise, key: Key, variant: int) -> Picture | None:
        """A picture that can't be drawn must not keep anyone from the statement."""
        name = exercise.name, repr(key.variants[variant].numbers)
        if name not in self._pictures:
            with self.drawing, suppress(PackError):
                self._pictures[name] = picture_of(exercise, key, variant)
        return self._pictures.get(name)

    def has_more_to_tell(self, standing: Standing) -> bool:
        """Whether feedback will still change. Asking starts the search for lines at fault."""
        explaining = self.queue.explain(item.work for item in standing.items)
        return explaining or any(item.state == "queued" for item in standing.items)

    @property
    def poll_seconds(self) -> float:
        """How long to wait before asking for feedback again: longer in a rush."""
        return min(0.1 + self.queue.backlog / 100, 10)

    def explained_receipt(
        self, submission: Submission, now: datetime, *, for_staff: bool = False
    ) -> Receipt:
        """Starts the search for any lines at fault that it still lacks."""
        works = self.course.gradebook.work_in(submission.id)
        # Asked first, so that a search which ends meanwhile is not missed.
        lacking = {work.id: work for work in works if needs_explaining(self.course, work)}
        found = receipt(self.course, submission, now, for_staff=for_staff, explained=True)
        wanted = [lacking[each.id] for each in found.pieces if each.result and each.id in lacking]
        self.queue.explain(wanted)
        return replace(found, explaining=bool(wanted))

    def hand_in(
        self, assignment: Assignment, student: str, files: Files, now: datetime
    ) -> Submission:
        """It is on disk when this returns."""
        self.uploads.charge(student)
        token = upload_token(self.course, assignment, student, files, now)
        with self.large_files if quotas.is_large(files) else nullcontext():
            submission = receive(self.course, assignment, student, files, token=token, now=now)
        self.queue.wake()
        return submission
