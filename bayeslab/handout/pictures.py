"""The picture of an exercise's idea, which its grader draws from a student's own numbers."""

import inspect
import io
from base64 import b64encode
from typing import TYPE_CHECKING, NamedTuple

from bayeslab.keys import Key
from bayeslab.keys.variants import as_given
from bayeslab.pack import Exercise
from bayeslab.pack.modules import blamed_on

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INCHES, DOTS_PER_INCH = (7.2, 2.8), 90


class Picture(NamedTuple):
    png: bytes
    caption: str  # Markdown

    def markdown(self) -> str:
        """The image is inside the text, which is the one form that every notebook editor shows."""
        return f"![A picture of the idea]({as_address(self.png)})\n\n*{self.caption}*"


def as_address(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def picture_of(exercise: Exercise, key: Key, variant: int) -> Picture | None:
    if not (draw := exercise.grader.get("picture")):
        return None
    from matplotlib.figure import Figure

    figure = Figure(INCHES, DOTS_PER_INCH, layout="constrained")
    given = as_given(exercise, key.variants[variant].numbers) | {"figure": figure}
    with blamed_on(exercise.root, f"The picture of {exercise.name} can't be drawn"):
        draw(**{name: given[name] for name in inspect.signature(draw).parameters})
        return Picture(_as_png(figure), " ".join((draw.__doc__ or "").split()))


def _as_png(figure: "Figure") -> bytes:
    for axes in figure.axes:
        axes.spines[[side for side in ("top", "right") if side in axes.spines]].set_visible(False)
    stream = io.BytesIO()
    figure.savefig(stream, format="png", facecolor="white", metadata={"Software": None})
    return stream.getvalue()
