"""Which student an LMS means. Every answer lists all who fit, so that nobody is guessed."""

from bayeslab.course.enrolment import canvas_number
from bayeslab.course.roster import Roster
from bayeslab.lms.downloads import Sender


class Senders:
    def __init__(self, roster: Roster, participants: dict[str, str | None]) -> None:
        """`participants` gives the student, if any, for each number in Moodle's worksheets."""
        self.directory = roster.directory()
        self.participants = participants
        self.canvas = {
            number: student.id
            for student in roster.students(dropped_too=True)
            if (number := canvas_number(student))
        }
        self._on_canvas = set(self.canvas.values())

    def by_id(self, lms: str, sender: Sender) -> set[str]:
        if lms == "canvas":
            if sender.number in self.canvas:
                return {self.canvas[sender.number]}
            # Canvas's number may be someone else's roster id, so the name must not disagree.
            named = self.directory.by_name(sender.name)
            found = self.directory.by_id(sender.number) - self._on_canvas
            return {one for one in found if one in named or not self.directory.names[one]}
        if lms == "moodle":
            student = self.participants.get(sender.number)
            return {student} if student else set()
        if lms == "brightspace":  # some sites put the username before the name
            login, _, name = sender.name.partition(" ")
            return self.directory.by_id(login) & self.directory.by_name(name)
        fits = [found for text in sender.ids if (found := self.directory.by_id(text))]
        return (set.intersection(*fits) or set.union(*fits)) if fits else set()

    def by_name(self, lms: str, sender: Sender) -> set[str]:
        """Those of that name, unless the LMS is known to mean someone else."""
        named = self.directory.by_name(sender.name)
        if lms == "canvas":
            return named - self._on_canvas
        if lms == "moodle" and sender.number in self.participants:
            return set()
        return named
