"""A practice quiz: fresh numbers, a verdict at once, and a record of each answer."""

import time
from pathlib import Path

from bayeslab.answers import Posed, Verdict, judge_typed
from bayeslab.markup import to_text
from bayeslab.pack import Quiz
from bayeslab.quiz.dialogue import Stop, listen, pose, say_wrapped
from bayeslab.quiz.history import PastAnswer, read_history, record
from bayeslab.quiz.mastery import LEVEL, asking_order, masteries
from bayeslab.terminal import sign

SKIP, SHOW = "skip", "?"


def practise(quiz: Quiz, state: Path, seed: str, reason: str = "") -> None:
    names = asking_order(read_history(state), quiz.topic, quiz.part_ids)
    say_wrapped(quiz.title, "bold")
    if reason:
        say_wrapped(reason)
    say_wrapped("Type ? to give up and see the answer, skip to pass, or quit to stop.", "dim")
    results = []
    try:
        for number, name in enumerate(names, 1):
            posed = quiz.draw(name, seed)
            pose(f"Question {number} of {len(names)}", posed.prompt, posed.kind, posed.options)
            typed, verdict = _answer(posed)
            if typed == SKIP:
                continue
            if posed.kind.marked_by_hand:
                say_wrapped(f"Compare yours with a model answer: {to_text(posed.expected.right)}")
            else:
                right = _give_verdict(posed, verdict)
                record(state, PastAnswer(quiz.topic, name, right, time.time()))
                results.append(right)
            say_wrapped(to_text(posed.explanation), label="  ")
    except (Stop, KeyboardInterrupt):
        say_wrapped(
            "Stopped. Your answers are saved, and the questions left will come first next time."
        )
    _sum_up(quiz, state, results)


def _answer(posed: Posed) -> tuple[str, Verdict | None]:
    """What was typed, with its verdict. A right answer with too few figures is asked for again."""
    while True:
        typed = listen(posed.kind, posed.options, [SKIP, SHOW])
        if typed in (SKIP, SHOW):
            return typed, None
        verdict = judge_typed(posed.kind, typed, posed.expected, posed.options)
        if not verdict.ask_again:
            return typed, verdict
        say_wrapped(f"{verdict.message} Try again.", "yellow")


def _give_verdict(posed: Posed, verdict: Verdict | None) -> bool:
    answer = f"The answer is {posed.kind.spell(posed.expected.right)}."
    if verdict is None:
        say_wrapped(answer, "bold")
        return False
    if verdict.right:
        say_wrapped(f"{sign('passed')} Right.", "bold green")
        return True
    say_wrapped(f"{sign('failed')} Not quite. {answer}", "bold red")
    for reason in [f"Not {letter}: {why}" for letter, why in verdict.ticks] or [verdict.message]:
        if reason != posed.explanation:
            say_wrapped(reason, "yellow", label="  ")
    return False


def _sum_up(quiz: Quiz, state: Path, results: list[bool]) -> None:
    if not results:
        return
    known = masteries(state, [quiz.topic])[quiz.topic]
    say_wrapped()
    say_wrapped(f"{sum(results)} of {len(results)} right.", "bold")
    say_wrapped(
        f"Your mastery of {quiz.topic} is {known.mean:.0%}"
        f" ({LEVEL:.0%} interval: {known.lower:.0%} to {known.upper:.0%})."
    )
