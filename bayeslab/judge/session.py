from collections.abc import Callable, Collection
from typing import Any, TypeVar

from bayeslab.judge.grading import grade
from bayeslab.judge.grading import sandboxed as sandboxed
from bayeslab.judge.verdicts import GradingRun
from bayeslab.results import ExerciseResult

T = TypeVar("T")


class Judge:
    def judge(
        self, paper: Any, source: Any, work: Any, variant: int, later: Collection[str] = ()
    ) -> ExerciseResult:
        return grade(GradingRun(paper, work, variant, later), source)


def with_judge(body: Callable[[Judge], T]) -> T:
    return body(Judge())
