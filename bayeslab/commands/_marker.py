"""Marking a question in a terminal, and what the marking commands share."""

import re
import secrets
import tempfile
import textwrap
from pathlib import Path

import click

from bayeslab.commands._course import author, count
from bayeslab.course.answer_index import AnswerGroup, AnswerIndex
from bayeslab.course.answer_queue import AnswerGone, AnswerQueue
from bayeslab.course.folder import Course
from bayeslab.course.overrides import AlreadyMarked, named_part, told
from bayeslab.course.points import read_points
from bayeslab.course.rubrics import Rubric
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.errors import UserError
from bayeslab.markup import to_text
from bayeslab.terminal import points, say, warn

HOW = """\
Type rubric items (#1 #3), points (3, 3/4, 75%) or both, and then any comment.
"+ POINTS COMMENT" adds an item. Enter skips, b goes back and q stops."""
LINE = re.compile(
    r"(?P<marks>(?:(?:#\d{1,4}|[-+−]?[.,]?\d[\d.,]*(?: ?%| ?(?:/|of|out of) ?[\d.,]+)?)(?:\s+|$))+)"
    r"(?P<comment>.*)"
)
item_option = click.option(
    "--item", "items", type=int, multiple=True, metavar="N", help="Give item N of the rubric."
)


def show_rubric(rubric: Rubric) -> None:
    for line in rubric.lines():
        say(f"  #{line.number:<3}{line.worth(rubric.most):+5g}  {to_text(line.comment)}")
    if rubric.start:
        say(f"  These are taken from {points(rubric.start)}.")


def mark_question(course: Course, assignment: Assignment, part: str) -> None:
    exercise, blank = named_part(course, assignment, part)
    index, staff = AnswerIndex(course, assignment.name), Staff(author())
    queue = AnswerQueue(index, f"{exercise}.{blank.id}", staff, secrets.token_hex(8))
    with tempfile.TemporaryDirectory(prefix="bayeslab-") as folder:
        try:
            TerminalMarker(queue, Path(folder) / "answer.html").run()
        finally:
            queue.reservations.release()
    left = len(queue.waiting)
    say(f"{count(left, 'answer')} left to mark." if left else "Nothing is waiting for a mark.")


class TerminalMarker:
    def __init__(self, queue: AnswerQueue, page: Path) -> None:
        self.queue, self.page = queue, page
        self._asked = ("", "")

    def run(self) -> None:
        visited: list[str] = []
        answer = self.queue.next()
        if answer:
            say(HOW, dim=True)
        while answer:
            self._show(answer)
            typed = self._take_mark(answer)
            if typed == "q":
                return
            if typed == "b":
                known = {each.key: each for each in self.queue.answers}
                answer = known.get(visited.pop(), answer) if visited else answer
                self.queue.hold(answer)
            else:
                visited.append(answer.key)
                answer = self.queue.next(answer.key)

    def _show(self, answer: AnswerGroup) -> None:
        entry = answer.first
        if (asked := (entry.wording.question, entry.wording.model_answer)) != self._asked:
            self._asked = asked
            say(f"\n{entry.verdict.title} (out of {points(entry.verdict.max_points)})", bold=True)
            say(f"{to_text(asked[0])}\nModel answer: {to_text(asked[1])}".strip())
        same = f", the same from {len(answer.entries)} students" * (len(answer.senders) > 1)
        draft = ", an earlier draft" * entry.superseded
        say(f"\nAnswer {answer.key}{same}{draft} ({len(self.queue.waiting)} to mark)", bold=True)
        say(textwrap.indent(to_text(entry.verdict.answer or ""), "    "))
        outputs = self.queue.index.outputs(entry)
        if outputs or entry.sketch:
            from bayeslab.reports.answer_view import answer_page

            self.page.write_text(answer_page(entry.verdict, outputs, entry.sketch), "utf-8")
            say(f"With its figures and output: {self.page.as_uri()}")
        if answer.mark:
            changed = " Its figures or output have changed since." * entry.changed
            say(told(self.queue.course, answer.mark) + changed)
        elif entry.other_mark and len(answer.senders) == 1:
            say(f"On another draft, {told(self.queue.course, entry.other_mark)}")
        show_rubric(self.queue.rubric())

    def _take_mark(self, answer: AnswerGroup) -> str:
        version = answer.version
        while True:
            try:
                typed = click.prompt("Mark", default="", show_default=False).strip()
            except click.Abort:
                return "q"
            try:
                if typed.lower() in ("", "q", "b"):
                    return typed.lower()
                if typed.startswith("+ "):
                    rubric, (worth, _, comment) = self.queue.rubric(), typed[2:].partition(" ")
                    rubric.add(read_points(worth, rubric.most), comment, self.queue.staff)
                    show_rubric(rubric)
                else:
                    self._save(answer.key, version, typed)
                    return typed
            except AnswerGone as gone:
                warn(f"Not saved. {gone}")
                return ""
            except UserError as error:
                warn(f"Not saved. {error}")
                if isinstance(error, AlreadyMarked):
                    version = self.queue.answer(answer.key).version

    def _save(self, key: str, version: int, typed: str) -> None:
        if not (found := LINE.fullmatch(typed)):
            raise UserError(HOW)
        items = [int(number) for number in re.findall(r"#(\d+)", found["marks"])]
        own = re.sub(r"#\d+", "", found["marks"])
        saved = self.queue.save(key, version, own, found["comment"], items)
        most = saved.first.verdict.max_points
        say(f"Saved: {points(saved.mark.worth(most) if saved.mark else 0)} of {points(most)}.")
