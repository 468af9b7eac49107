"""A student's standing as Gradescope's results.json."""

from collections.abc import Sequence
from typing import Any

from bayeslab.course.scores import Standing
from bayeslab.receipts import Unused
from bayeslab.reports.pages import lateness_note
from bayeslab.results import UNJUDGED, PartResult
from bayeslab.terminal import points


def results(standing: Standing, unused: Sequence[Unused]) -> dict[str, Any]:
    """Work that could not be judged gets no score at all, which Gradescope shows to the staff."""
    parts = [(item, part) for item in standing.items if item.result for part in item.result.parts]
    lines = [f"{file.name} was not used: {file.reason}" for file in unused]
    for item in standing.items:
        if item.state == "missing":
            lines.append(f"{item.title}: no file holds this exercise.")
        lines += [f"{item.title}: {note}" for note in (item.result.notes if item.result else ())]
    if standing.penalty:
        lines.append(f"{lateness_note(standing)}: {points(standing.penalty)} points off.")
    # Staff mark written answers in Gradescope's own rubric.
    held = standing.state in ("grader_error", "queued") or any(
        part.status in UNJUDGED and not part.written for _, part in parts
    )
    if held:
        lines.insert(0, "Some of this work could not be judged, so it has no score yet.")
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
