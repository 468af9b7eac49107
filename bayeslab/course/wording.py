"""What a student was asked, and the model answer, for the person who marks."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.rubrics import Rubric
from bayeslab.course.settings import Assignment
from bayeslab.errors import PackError
from bayeslab.handout import own_files
from bayeslab.handout.pictures import images_in
from bayeslab.results import PartResult


class AskedQuestion(NamedTuple):
    question: str = ""
    model_answer: str = ""
    numbers: tuple[tuple[str, str], ...] = ()  # the student's own
    options: tuple[str, ...] = ()
    images: Callable[[], Mapping[str, str]] = dict  # their addresses, which only a page needs


class AskedQuestions:
    """Of one assignment. Many students share each."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._keyring = course, course.keyring_for(assignment)
        self._known: dict[tuple[str, str, int], AskedQuestion] = {}

    def of(self, work: StoredWork, part: str) -> AskedQuestion:
        if work.draw is not None:  # done on another assignment's questions
            return AskedQuestion()
        variant = work.variant
        if variant is None:
            variant = self._keyring.variant_of(work.submission.student)
        if (key := (work.exercise, part, variant)) not in self._known:
            try:
                self._known[key] = self._read(*key)
            except (PackError, KeyError):  # a broken or edited pack must not stop the marking
                self._known[key] = AskedQuestion()
        return self._known[key]

    def _read(self, name: str, part: str, variant: int) -> AskedQuestion:
        key, exercise = self._keyring.grading(name), self._course.library.exercises.get(name)
        dealt, expected = key.variants[variant], key.answers[variant].get(part)
        numbers = {number: _listed(value) for number, value in dealt.numbers.items()}
        asked = exercise.question_of(part) if exercise else dealt.prompts[part]
        options = tuple(dealt.options.get(part, ()))
        shows = any("![" in text for text in (asked, *options))
        return AskedQuestion(
            re.sub(r"\{\{ (\w+) \}\}", lambda found: numbers.get(found[1], found[0]), asked),
            _listed(expected.right) if expected else "",
            tuple(numbers.items()),
            options,
            lambda: images_in(own_files(exercise, key, variant) if exercise and shows else {}),
        )


def rubric_of(course: Course, assignment: Assignment, exercise: str, part: PartResult) -> Rubric:
    """With the author's items in it, if it has not been used yet."""
    rubric = Rubric(course, assignment, f"{exercise}.{part.id}", part.max_points)
    if source := course.library.exercises.get(exercise):
        try:
            authored = source.rubric(part.id)
        except PackError:
            return rubric
        rubric.follow(authored)
    return rubric


def _listed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_listed, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
