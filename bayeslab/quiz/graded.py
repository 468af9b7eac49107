"""A quiz that a course set: the student's own questions, no verdicts, answers into the sheet."""

from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.handout.passages import ONE_GUESS
from bayeslab.keys import Key
from bayeslab.quiz.dialogue import Stop, listen, pose, say_wrapped
from bayeslab.quiz.sheet import read_answers, write_answer
from bayeslab.work import read_work

PASS = ("", "skip")


def fill_in(sheet: Path, key: Key, variant: int) -> None:
    header = read_work(sheet.name, sheet.read_bytes()).headers.get(key.exercise)
    if header and header.variant != variant:
        raise UserError(
            f"{sheet.name} was fetched for {header.student or 'another id'}, whose questions are"
            " not yours. Move it out of this folder, and fetch again with your own id."
        )
    given, dealt = read_answers(sheet), key.variants[variant]
    say_wrapped(key.title, "bold")
    say_wrapped(f"This quiz is graded, so it shows no verdicts. Your answers go into {sheet.name}.")
    if any(part.guessable for part in key.outline):
        say_wrapped(ONE_GUESS)
    say_wrapped("Press Enter to leave a question as it is, or type quit to stop.", "dim")
    try:
        for number, part in enumerate(key.outline, 1):
            kind = key.kind_of(variant, part.id)
            assert kind, "every part of a quiz is typed"
            options = dealt.options.get(part.id, [])
            heading = f"Question {number} of {len(key.outline)}"
            pose(heading, dealt.prompts[part.id], kind, options)
            if part.id in given:
                say_wrapped(f"Your answer so far: {given[part.id]}")
            typed = listen(kind, options, PASS)
            if typed not in PASS:
                write_answer(sheet, part.id, typed)
                say_wrapped("Saved.", "dim")
    except (Stop, KeyboardInterrupt):
        say_wrapped("Stopped.")
    given = read_answers(sheet)
    answered = sum(part.id in given for part in key.outline)
    say_wrapped()
    say_wrapped(
        f"{answered} of {len(key.outline)} questions have an answer in {sheet.name}.", "bold"
    )
    say_wrapped(
        "Run this again to change any. They are not handed in until you run `bayeslab submit`."
    )
