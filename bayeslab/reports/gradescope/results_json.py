"""A student's standing as Gradescope's results.json."""

from collections.abc import Sequence
from typing import Any

from bayeslab.course.scores import UNSETTLED, Standing
from bayeslab.receipts import Unused
from bayeslab.reports.pages import lateness_note
from bayeslab.results import UNJUDGED, PartResult
from bayeslab.terminal import points

NOT_JUDGED = "Some of this work could not be judged, so it has no score yet."
OUT_OF_TIME = (
    "Gradescope's time ran out before all of this work was judged, so it has no score yet. Look for"
    " code that never ends and submit again, or ask your instructor to allow more time."
)


def no_result(message: str) -> dict[str, Any]:
    return {"output": message, "output_format": "text", "stdout_visibility": "hidden"}


def results(standing: Standing, unused: Sequence[Unused]) -> dict[str, Any]:
    """Work that could not be judged gets no score at all, which Gradescope shows to the staff."""
    parts = [(item, part) for item in standing.items if item.result for part in item.result.parts]
    lines = [f"{file.name} was not used: {file.reason}" for file in unused]
    for item in standing.items:
        if item.state == "missing":
            lines.append(f"{item.title}: no file holds this exercise.")
        lines += [f"{item.title}: {note}" for note in (item.result.notes if item.result else ())]
        if item.result and item.state == "needs_libraries":
            needed = ", ".join(item.result.missing_libraries)
            lines.append(f"{item.title}: the file imports {needed}, which the autograder lacks.")
        if item.after_feedback:
            lines.append(f"{item.title}: feedback had been shown, so your earlier work counts.")
    if standing.penalty:
        lines.append(f"{lateness_note(standing)}: {points(standing.penalty)} points off.")
    # Staff mark written answers in Gradescope's own rubric.
    held = standing.state in set(UNSETTLED) - {"pending"} or any(
        part.status in UNJUDGED and not part.written for _, part in parts
    )
    if held:
        lines.insert(0, OUT_OF_TIME if standing.state == "queued" else NOT_JUDGED)
    at_once = standing.terms.assignment.feedback == "at_once"
    return {
        **({} if held else {"score": standing.earned}),
        "output": "\n".join(lines),
        "output_format": "text",  # the default would render HTML in a file's name
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible" if at_once else "after_due_date",
        "stdout_visibility": "hidden",
        "tests": [_test(item.title, part, scored=not held) for item, part in parts],
    }


def _test(exercise: str, part: PartResult, scored: bool) -> dict[str, Any]:
    lines = [part.message]
    if example := part.example:
        lines += [f"Call: {example.call}", f"Gave: {example.got}", example.problem]
    if part.location:
        lines.append(f"At {part.location.where}: {part.location.code}")
    test: dict[str, Any] = {
        "name": f"{exercise}: {part.title} ({part.id})",
        "output": "\n".join(filter(None, lines)),
    }
    if part.status not in UNJUDGED:
        test["status"] = "passed" if part.status == "passed" else "failed"
        if scored:
            test |= {"score": part.points, "max_score": part.max_points}
    return test
