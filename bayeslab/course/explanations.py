"""Where and why code is wrong. It is found after grading, and kept beside the verdict."""

import msgspec
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.files import digest_of
from bayeslab.results import WRONG, ExerciseResult, Location, PartResult

Explanation = dict[str, tuple[str, Location | None]]  # each part's fuller message, and its line


def needs_explaining(course: Course, work: StoredWork) -> bool:
    """Only wrong work that no known mistake or earlier part explains is worth the search."""
    return bool(_puzzles(work)) and explanation_of(course, work) is None


def keep_explanation(course: Course, work: StoredWork, explained: ExerciseResult) -> None:
    found = {part.id: (part.message, part.location) for part in explained.parts}
    with course.db.transaction():
        course.db.execute(
            "INSERT OR REPLACE INTO explanations SELECT id, ?, ? FROM work WHERE id = ?",
            *(_verdict_digest(work), msgspec.json.encode(found), work.id),
        )


def explanation_of(course: Course, work: StoredWork) -> Explanation | None:
    """None if there is none, or the work has been judged otherwise since."""
    if not _puzzles(work):
        return None
    sql = "SELECT parts FROM explanations WHERE work = ? AND verdict = ?"
    kept = course.db.value(sql, work.id, _verdict_digest(work))
    return msgspec.json.decode(kept, type=Explanation) if kept else None


def with_explanation(course: Course, work: StoredWork, result: ExerciseResult) -> ExerciseResult:
    """`result` is the work's own, or that with marks and comments, whose words are kept."""
    if not (found := explanation_of(course, work)) or not work.result:
        return result
    said = {part.id: part.message for part in work.result.parts}

    def explained(part: PartResult) -> PartResult:
        if part.status == "passed" or part.id not in found or part.guessable:
            return part
        message, location = found[part.id]
        if part.message.startswith(said[part.id]):
            part = replace(part, message=message + part.message.removeprefix(said[part.id]))
        return replace(part, location=location)

    return replace(result, parts=list(map(explained, result.parts)))


def _puzzles(work: StoredWork) -> list[PartResult]:
    return [
        part
        for part in (work.result.parts if work.result else [])
        if part.status in (*WRONG, "not_attempted") and not part.guessable
        if not part.mistake and not part.carried_from
    ]


def _verdict_digest(work: StoredWork) -> str:
    return digest_of(msgspec.json.encode(work.result))
