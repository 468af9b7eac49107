"""What draws and models share: a verdict in words that are safe to show for a hidden case."""

from typing import Any

from bayeslab.answers.mismatch import Mismatch
from bayeslab.parts.base import Caller, OpenMaterials
from bayeslab.parts.called import CalledPart, Findings
from bayeslab.sandbox.wire import Fault, Outcome


class Shortfall(Mismatch):
    """The headline and the advice hold nothing from the case, or of the student's own.

    The detail may, and is shown only beside a practice call. A known mistake's explanation takes
    the place of the advice.
    """

    def __init__(self, headline: str, detail: str = "", advice: str = "") -> None:
        super().__init__(detail or headline)
        self.headline, self.advice = headline, advice


class HeadlinedPart(CalledPart):
    def run(self, work: Caller, jobs: list[Any], materials: OpenMaterials) -> list[Outcome]:
        unwritten = Outcome(fault=Fault("unwritten", function=self.id))
        outcomes = super().run(work, jobs, materials)
        return [unwritten if each.value == {"unwritten": True} else each for each in outcomes]

    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        name, why = super().diagnosis(found, pretence)
        first = found.mismatches[found.failing[0]]
        if isinstance(first, Shortfall):
            why = f"{first.headline} {why or first.advice}".strip()
        return name, why
