"""Earlier verdicts, which the rule of one guess needs and a new container lacks.

Each result carries its verdicts in `extra_data`, and Gradescope hands them to later runs.
"""

import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork, Submission, WorkFile
from bayeslab.course.scores import Standing
from bayeslab.results import PartResult, Status

FIELD = "bayeslab_verdicts"
FILE_NAME = "an earlier submission"


class KeptVerdict(msgspec.Struct, array_like=True):
    status: Status
    share: float  # of the part's points, which may have changed since
    answer: str | None


class EarlierSubmission(msgspec.Struct):
    submission_time: datetime
    results: Any = None


def verdicts_to_keep(standing: Standing) -> dict[str, Any]:
    def kept(part: PartResult) -> KeptVerdict:
        share = part.points / (part.max_points or 1)
        return KeptVerdict(part.status, share, part.answer if part.guessable else None)

    verdicts = {
        item.name: {part.id: kept(part) for part in item.result.parts}
        for item in standing.items
        if item.result and item.state in ("graded", "pending")
    }
    return {FIELD: msgspec.to_builtins(verdicts)}


def restore_earlier(
    course: Course,
    submission: Submission,
    work: Sequence[StoredWork],
    earlier: list[EarlierSubmission],
) -> list[StoredWork]:
    """Store them as work that was judged on arrival, for the exercises that are in `work`."""
    book, restored = course.gradebook, []
    now = {(w.exercise, p.id, p.answer): p for w in work if w.result for p in w.result.parts}
    for one in earlier:
        kept = _verdicts_in(one) if one.submission_time < submission.time else {}
        for name in kept.keys() & {each.exercise for each in work}:
            if not (blank := course.blank(name)):
                continue
            parts = []
            for part in blank.parts:
                if old := kept[name].get(part.id):
                    points = old.share * part.max_points
                    part = replace(part, status=old.status, points=points, answer=old.answer)
                # The same answer gets today's verdict, in case the key has been corrected.
                parts.append(now.get((name, part.id, part.answer), part) if part.answer else part)
            token, time = uuid.uuid4().hex, one.submission_time
            stored = book.store(
                *(submission.student, submission.assignment),
                [WorkFile(FILE_NAME, token.encode(), [name])],
                token=token,
                source="server",
                arrived_at=time,
                stored_at=time,
            )
            book.record((w.id, replace(blank, parts=parts)) for w in book.work_in(stored.id))
            restored += book.work_in(stored.id)
    return restored


def _verdicts_in(earlier: EarlierSubmission) -> dict[str, dict[str, KeptVerdict]]:
    """Empty for a run that failed, or that another autograder made."""
    try:
        kept = earlier.results["extra_data"][FIELD]
        return msgspec.convert(kept, dict[str, dict[str, KeptVerdict]])
    except (KeyError, TypeError, msgspec.ValidationError):
        return {}
