"""Which student an LMS means. Every answer lists all who fit, so that nobody is guessed."""

from collections import defaultdict
from functools import cached_property

from bayeslab.course.enrolment import canvas_number, identify
from bayeslab.course.participants import Participants
from bayeslab.course.roster import Roster
from bayeslab.lms.downloads import Sender
from bayeslab.lms.people import joined_name
from bayeslab.lms.rosters import read_roster


class Senders:
    def __init__(self, roster: Roster, participants: Participants) -> None:
        self.roster = roster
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
        if lms == "moodle" and self.participants.has_number(sender.number):
            return set()
        return named

    def canvas_group(self, sender: Sender) -> set[str]:
        """Canvas files a group's work under the group's name and one member's number."""
        if self.directory.by_name(sender.name):
            return set()
        member = self.canvas.get(sender.number)
        groups = self._roster_groups.get(joined_name(sender.name), {})
        fits = [members for members in groups.values() if member in members or not self.canvas]
        return fits[0] if len(fits) == 1 else set()

    @cached_property
    def _roster_groups(self) -> dict[str, dict[str, set[str]]]:
        """Those of the newest class list, by their names as Canvas would write them."""
        groups: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        if file := self.roster.export():
            listed = read_roster(file.file_name, file.data, file.lms)
            for person, student in zip(listed.people, identify(self.roster, listed), strict=True):
                if person.group and student:
                    groups[joined_name(person.group)][person.group].add(student)
        return groups
