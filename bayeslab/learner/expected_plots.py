"""What a plot should have shown, drawn from a practice case to stand beside the learner's."""

from typing import Any

from bayeslab.keys import Key
from bayeslab.sketches import join_sketches


def expected_sketch(key: Key, part: str) -> str | None:
    """For the first practice case, which is the one that the learner's own sketch is of."""
    cases = key.parts[part].cases if part in key.parts else []
    if not cases or not isinstance(want := cases[0].want, dict):
        return None
    # In a course, a plot whose cases never vary is graded on this very picture.
    if not key.answers and all(case.want == want for case in cases):
        return None
    return _sketch(want) if want.keys() & {"curves", "marks", "surface"} else None


def _sketch(want: dict[str, Any]) -> str:
    import numpy as np
    from matplotlib.figure import Figure

    from bayeslab.sandbox.sketching import sketch_of

    figure = Figure()
    axes = figure.subplots()
    for xs, ys in want.get("curves", []):
        axes.plot(xs, ys, marker="." if len(xs) < 40 else "")
    for x in want.get("marks", []):
        axes.axvline(x, color="grey", linestyle="--")
    if "surface" in want:
        xs, ys, z = want["surface"]
        axes.contour(xs, ys, np.transpose(z))
    if want.keys() == {"marks"}:
        axes.set_yticks([])
    return join_sketches(sketch_of(figure))
