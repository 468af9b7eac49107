"""A practice quiz: fresh numbers, a verdict at once, and a record of each answer."""

import time
from pathlib import Path

from bayeslab.answers import Choice, Posed, Written, judge_typed
from bayeslab.markup import to_text
from bayeslab.pack import Quiz
from bayeslab.quiz.dialogue import Stop, listen, pose, say
from bayeslab.quiz.history import Attempt, read_history, record
from bayeslab.quiz.mastery import LEVEL, asking_order, masteries
from bayeslab.quiz.spelling import spell

SKIP, SHOW = "skip", "?"


def practise(quiz: Quiz, state: Path, seed: str, reason: str = "") -> None:
    names = asking_order(read_history(state), quiz.topic, quiz.part_ids)
    say(quiz.title, "bold")
    if reason:
        say(reason)
    say("Type ? to give up and see the answer, skip to pass, or quit to stop.", "dim")
    results = []
    try:
        for number, name in enumerate(names, 1):
            posed = quiz.draw(name, seed)
            pose(f"Question {number} of {len(names)}", posed.prompt, posed.kind, posed.options)
            typed = listen(posed.kind, posed.options, [SKIP, SHOW])
            if typed == SKIP:
                continue
            if isinstance(posed.kind, Written):
                say(f"Compare yours with a model answer: {to_text(posed.expected.right)}")
            else:
                right = _give_verdict(posed, typed)
                record(state, Attempt(quiz.topic, name, right, time.time()))
                results.append(right)
            say(to_text(posed.explanation), label="  ")
    except (Stop, KeyboardInterrupt):
        say("Stopped. Your answers are saved, and the questions left will come first next time.")
    _sum_up(quiz, state, results)


def _give_verdict(posed: Posed, typed: str) -> bool:
    kind, expected = posed.kind, posed.expected
    answer = f"The answer is {spell(kind, expected.right)}."
    if typed == SHOW:
        say(answer, "bold")
        return False
    verdict = judge_typed(kind, typed, expected, posed.options)
    if verdict.right:
        say("✓ Right.", "bold green")
        return True
    say(f"✗ Not quite. {answer}", "bold red")
    if isinstance(kind, Choice) and verdict.mistake:
        chosen = kind.read(typed, posed.options)
        for option, why in sorted((w.value, w.why) for w in expected.wrong):
            if option[0] in chosen:
                say(f"Not {spell(kind, option)}: {why}", "yellow", label="  ")
    elif (verdict.mistake or isinstance(kind, Choice)) and verdict.message != posed.explanation:
        say(verdict.message, "yellow", label="  ")
    return False


def _sum_up(quiz: Quiz, state: Path, results: list[bool]) -> None:
    if not results:
        return
    known = masteries(state, [quiz.topic])[quiz.topic]
    say()
    say(f"{sum(results)} of {len(results)} right.", "bold")
    say(
        f"Your mastery of {quiz.topic} is {known.mean:.0%}"
        f" ({LEVEL:.0%} interval: {known.lower:.0%} to {known.upper:.0%})."
    )
