"""What draws and models share: a verdict in words that are safe to show for a hidden case."""

from bayeslab.answers.mismatch import Mismatch
from bayeslab.parts.called import CalledPart, Findings


class Shortfall(Mismatch):
    """The `headline` holds nothing from the case or of the student's own. The detail may."""

    def __init__(self, headline: str, detail: str = "") -> None:
        super().__init__(f"{headline} {detail}".strip())
        self.headline = headline


class HeadlinedPart(CalledPart):
    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        name, why = super().diagnosis(found, pretence)
        headline = getattr(found.mismatches[found.failing[0]], "headline", "")
        return name, f"{headline} {why}".strip()
