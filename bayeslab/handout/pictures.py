"""The picture of an exercise's idea, which its grader draws from a student's own numbers."""

import inspect
import io
import mimetypes
from base64 import b64encode
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from bayeslab.keys import Key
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


def as_address(image: bytes, kind: str = "image/png") -> str:
    return f"data:{kind};base64,{b64encode(image).decode()}"


def images_in(files: Mapping[str, bytes]) -> dict[str, str]:
    """For each image among an exercise's files, an address that holds it."""
    kinds = {path: mimetypes.guess_type(path)[0] or "" for path in files}
    return {
        path: as_address(files[path], kind)
        for path, kind in kinds.items()
        if kind.startswith("image/")
    }


def picture_of(exercise: Exercise, key: Key, variant: int) -> Picture | None:
    if not (draw := exercise.grader.get("picture")):
        return None
    from matplotlib.figure import Figure

    figure = Figure(INCHES, DOTS_PER_INCH, layout="constrained")
    given = exercise.stub.as_given(key.variants[variant].numbers) | {"figure": figure}
    fault = f"The picture of {exercise.name} can't be drawn"
    with blamed_on(exercise.root, fault), exercise.at_home(key.variants[variant].files):
        draw(**{name: given[name] for name in inspect.signature(draw).parameters})
        return Picture(_as_png(figure), " ".join((draw.__doc__ or "").split()))


def _as_png(figure: "Figure") -> bytes:
    for axes in figure.axes:
        axes.spines[[side for side in ("top", "right") if side in axes.spines]].set_visible(False)
    stream = io.BytesIO()
    figure.savefig(stream, format="png", facecolor="white", metadata={"Software": None})
    return stream.getvalue()
