"""How the answers of functions, plots and simulations are compared.

Building a key and judging a student both go through here, so a mistake that the key can tell
apart is one that the judge will name.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore
from bayeslab.answers.laws import statistics
from bayeslab.answers.plots import drawing_of
from bayeslab.answers.values import Array, Mismatch, agree, as_array, numeric
from bayeslab.keys.model import Alternative, Case, is_raised
from bayeslab.pack.parts import Part


def arguments_of(case: Case) -> SimpleNamespace:
    return SimpleNamespace(**{name: restore(value) for name, value in case.arguments.items()})


class Comparer:
    """For functions. A `got` is plain data; an `answer` is what a key stores."""

    def __init__(self, part: Part) -> None:
        self.part = part

    def mismatch(self, got: Any, want: Any, case: Case) -> Mismatch | None:
        """Run the grader's own test on one case."""
        takes = self.part.takes
        try:
            values = {"got": self.observed(got, case), "want": want}
            if "case" in takes:
                values["case"] = arguments_of(case)
            self.part.compare(*(values[name] for name in takes))
        except Mismatch as mismatch:
            return mismatch
        except AssertionError as failure:
            return Mismatch(str(failure).partition("\n")[0] or "It is not right.")
        except Exception:
            # The test passed on the reference. If it breaks on anything like that, it is at fault.
            if self.resembles(got, want):
                raise
            return Mismatch("It is not the kind of value that is asked for.")
        return None

    def observed(self, got: Any, case: Case) -> Any:
        return got

    def resembles(self, got: Any, want: Any) -> bool:
        return agree(got, want, rel=0.01)

    def as_got(self, answer: Any) -> Any:
        return answer

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        """How badly `got` fits a wrong answer: lower is closer, and None is no fit."""
        if is_raised(got) or is_raised(answer):
            return 0 if got == answer else None
        if agree(got, answer):
            return 0
        both_ways = ((got, answer), (answer, got))
        return None if any(self.mismatch(a, b, case) for a, b in both_ways) else 1

    def fit(
        self, gots: list[Any], wrong: list[bool], known: Alternative, cases: list[Case]
    ) -> float | None:
        """The same, over all the cases: no single case tells every mistake apart."""
        total = 0.0
        for got, is_wrong, answer, was_wrong, case in zip(
            gots, wrong, known.answers, known.wrong, cases, strict=True
        ):
            if answer is None and self.part.form == "simulation":
                continue
            if is_wrong or was_wrong or self.part.form == "simulation":
                if (distance := self.distance(got, answer, case)) is None:
                    return None
                total += distance
        return total


class PlotComparer(Comparer):
    def resembles(self, got: Any, want: Any) -> bool:
        return False

    def as_got(self, answer: Any) -> Any:
        return answer if is_raised(answer) else drawing_of(answer)

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer):
            return super().distance(got, answer, case)
        if (mismatch := self.mismatch(got, answer, case)) and not mismatch.minor:
            return None
        # A figure may hold more than is asked, so the answer that explains most of it fits best.
        return -len(answer.get("marks", [])) - sum(len(xs) for xs, _ in answer.get("curves", []))


class SimulationComparer(Comparer):
    def observed(self, got: Any, case: Case) -> Array:
        """A row for each independent sample."""
        sampling = self.part.sampling
        if not isinstance(got, list) or len(got) != case.times:
            raise Mismatch("The results are too large to judge.")
        if sampling.observe:
            arguments = arguments_of(case)
            got = [sampling.observe(result, arguments) for result in got]
        if (samples := numeric(got)) is None:
            raise Mismatch("It should be made of numbers, and have the same shape each time.")
        if sampling.draws:
            size = case.arguments[sampling.draws]
            as_array(samples[0], (size, *samples.shape[2:]))
            return samples.reshape(case.times * size, -1)
        return samples.reshape(case.times, -1)

    def resembles(self, got: Any, want: Any) -> bool:
        return False

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer):
            return super().distance(got, answer, case)
        if self.mismatch(got, answer, case):
            return None
        low, high = np.array(answer["low"]), np.array(answer["high"])
        spread = (high - low) / 12
        offset = (statistics(self.observed(got, case), answer) - (low + high) / 2) / spread
        return float(np.sum(offset**2 / 2 + np.log(spread)))  # minus a normal log-likelihood


def comparer_for(part: Part) -> Comparer:
    return {"plot": PlotComparer, "simulation": SimulationComparer}.get(part.form, Comparer)(part)
