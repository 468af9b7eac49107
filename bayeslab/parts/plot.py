"""A function that is judged on what it draws."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import plain
from bayeslab.answers.plots import CutShort, LabelFault, drawing_of
from bayeslab.answers.slips import SLIPS
from bayeslab.answers.tables import unlabelled
from bayeslab.parts.base import Grade
from bayeslab.parts.called import CalledPart, DrawCase, Findings, without_generator
from bayeslab.parts.cases import Alternative, Case, PartKey, is_raised
from bayeslab.parts.reference import Function
from bayeslab.sandbox.wire import Call, Job, Outcome
from bayeslab.sketches import checked

# A plot's mistakes are declared as data. This draws one.
DRAW = """
def {part}(*arguments):
    import matplotlib.pyplot as plt
    import numpy as np

    shown = {mistake}(*arguments)
    for xs, ys in shown.get("curves", []):
        plt.plot(xs, ys, label="curve")
    for x in shown.get("marks", []):
        plt.axvline(x, label="mark")
    if "surface" in shown:
        xs, ys, z = shown["surface"]
        plt.contour(xs, ys, np.transpose(z))
    plt.xlabel("x")
    plt.ylabel("y")
    plt.legend()
"""


class PlotPart(CalledPart):
    """`@plot(cases)`: a function that is judged on what it draws."""

    form = "plot"
    slow = declares_truth = True

    def __init__(
        self,
        cases: DrawCase,
        points: float = 1,
        count: int = 2,
        builds_on: Sequence[str] = (),
        seconds: float = 5,
    ) -> None:
        super().__init__(cases, points, None, count, builds_on, seconds)

    def guidance(self) -> list[str]:
        return [
            "A plot is judged on what it shows. The right data earn half if a label or the legend"
            " is missing, or if what should share its axes is drawn apart."
        ]

    def job(self, calls: list[Call]) -> Job:
        return Job(self.id, calls, "drawing")

    def probes(self, practice: PartKey) -> list[Case]:
        return practice.cases[:1]

    def probe_jobs(self, cases: Sequence[Case]) -> list[Any]:
        jobs = self.jobs(cases)
        for errand in jobs:
            errand.job.wanted = "sketch"
        return jobs

    def sketch(self, tried: list[tuple[Case, Outcome]]) -> str | None:
        drawing = tried[0][1].value
        return checked(drawing.get("sketch")) if isinstance(drawing, dict) else None

    def want(self, function: Function, case: Case) -> Any:
        shown = function(*without_generator(case))
        return {name: unlabelled(plain(value)) for name, value in shown.items()}

    def observed(self, got: Any, want: Any, case: Case) -> Any:
        return got

    def well_shaped(self, got: Any, want: Any) -> bool:
        return isinstance(got, dict) and "series" in got

    def as_got(self, answer: Any) -> Any:
        return answer if is_raised(answer) else drawing_of(answer)

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer):
            return super().distance(got, answer, case)
        if (mismatch := self.mismatch(got, answer, case)) and not mismatch.minor:
            return None
        # A figure may hold more than is asked, so the answer that explains most of it fits best.
        return -len(answer.get("marks", [])) - sum(len(xs) for xs, _ in answer.get("curves", []))

    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        name, why = super().diagnosis(found, pretence)
        grave = [mismatch for mismatch in found.mismatches if mismatch and not mismatch.minor]
        slips = [mismatch.slip for mismatch in grave if isinstance(mismatch, CutShort)]
        if not name and slips and len(slips) == len(grave):
            return slips[0], SLIPS[slips[0]]
        return name, why

    def grade_of_minor(self, mismatch: Mismatch | None) -> Grade:
        slip = mismatch.slip if isinstance(mismatch, LabelFault) else None
        return replace(super().grade_of_minor(mismatch), mistake=slip)

    def grade_of_carried(self, found: Findings, carried: Alternative) -> Grade:
        for got, answer, case in zip(found.gots, carried.answers, found.key.cases, strict=True):
            if (mismatch := self.mismatch(got, answer, case)) and mismatch.minor:
                return replace(self.grade_of_minor(mismatch), carried_from=carried.source)
        return super().grade_of_carried(found, carried)

    def signature(self, got: Any) -> str:
        series = got.get("series") if isinstance(got, dict) else None
        if not isinstance(series, list):
            return super().signature(got)
        return super().signature([s.get("points") for s in series if isinstance(s, dict)])

    def got_text(self, got: Any, case: Case) -> str:
        drawn = got if isinstance(got, dict) else {}
        series = drawn.get("series")
        contents = [f"{len(series)} series"] if series and isinstance(series, list) else []
        if drawn.get("images") or drawn.get("surfaces"):
            contents.append("an image" if drawn.get("images") else "contours or a mesh")
        otherwise = "nothing that can be read" if drawn.get("has_data") else "nothing on it"
        return f"a figure with {' and '.join(contents) or otherwise}"

    def problem(self, case: Case, outcome: Outcome) -> str | None:
        mismatch = self.mismatch(outcome.value, case.want, case)
        if isinstance(mismatch, LabelFault):
            return mismatch.in_full
        return super().problem(case, outcome)

    def mistake_code(self, name: str) -> str:
        return DRAW.format(part=self.id, mistake=name)


plot = PlotPart
