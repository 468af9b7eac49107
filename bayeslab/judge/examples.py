"""The one failing call that a student is shown. It is always a practice case."""

from typing import Any, NamedTuple

from bayeslab.answers.arguments import as_code
from bayeslab.answers.values import show
from bayeslab.judge.faults import describe, printable
from bayeslab.judge.marking import Mark
from bayeslab.judge.paper import Paper
from bayeslab.keys.model import Case, PartKey
from bayeslab.results import Example
from bayeslab.sandbox.wire import Outcome


class Replayed(NamedTuple):
    """One hidden case, for the instructor."""

    part: str
    kind: str
    call: str
    got: str
    want: str
    right: bool


def call_text(part: str, case: Case) -> str:
    return f"{part}({', '.join(as_code(value) for value in case.arguments.values())})"


def likely_to_fail(key: PartKey, mark: Mark) -> list[int]:
    """Indexes of the practice cases worth trying, smallest first."""
    indexes = key.smallest_first(mark.kind)
    known = next((known for known in key.mistakes if known.name == mark.mistake), None)
    return ([i for i in indexes if known.wrong[i]][:1] if known else []) or indexes


def example_of(paper: Paper, part: str, case: Case, outcome: Outcome) -> Example | None:
    """None if the call went right."""
    if outcome.fault:
        got = "nothing"
        seconds = paper.info[part].seconds
        problem = "It " + describe(outcome.fault, paper.info, hidden=False, seconds=seconds)
    else:
        got = got_text(paper, part, case, outcome.value)
        mismatch = paper.comparers[part].mismatch(outcome.value, case.want, case)
        if not mismatch and not outcome.changed_input:
            return None
        problem = str(mismatch or "An argument is different after the call.")
    return Example(call_text(part, case), printable(got), problem, printable(outcome.printed))


def got_text(paper: Paper, part: str, case: Case, value: Any) -> str:
    if paper.info[part].form == "plot":
        series = value.get("series") if isinstance(value, dict) else None
        return f"a figure with {len(series) if isinstance(series, list) else 0} series"
    if case.times and isinstance(value, list) and value:
        return show(value[0]) + (f" on the first of {case.times} calls" if case.times > 1 else "")
    return show(value)


def replayed(paper: Paper, part: str, case: Case, outcome: Outcome) -> Replayed:
    example = example_of(paper, part, case, outcome)
    got = (
        example.problem if example and outcome.fault else got_text(paper, part, case, outcome.value)
    )
    if paper.info[part].form == "function":
        want = show(case.want)
    else:
        want = example.problem if example else "as it is"
    kind = case.kind or "ordinary"
    return Replayed(part, kind, call_text(part, case), printable(got), want, example is None)
