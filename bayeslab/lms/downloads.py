"""What the names in an LMS's bulk download say about whose work a file is, and when it came."""

import re
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from bayeslab.errors import UserError
from bayeslab.lms.archives import Entry
from bayeslab.lms.table_reading import decode
from bayeslab.lms.times import read_time

# The students who are in no group share a folder that has no number.
MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_|$)")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_|(\.txt)$)")
BLACKBOARD_NAME = re.compile(r"^[^:\n]+: (.*) \((\S+)\)\s*$", re.MULTILINE)
BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4},?) (\d{1,2})[:_]?(\d\d)\s?([AaPp][Mm])?(?: - |$)"
)
CANVAS = re.compile(r"(?=(_LATE|_late)?_(\d+)_(\d+_|(?=(?:text|link)\.html$)))")
# Canvas keeps Ruby's word characters, which unlike Python's include combining marks.
CANVAS_NAME = re.compile(r"[\w\x80-\U0010ffff]*")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]+)_\d+_")
GRADESCOPE_METADATA = "submission_metadata.yml"


class Sender(Struct, frozen=True):
    name: str = ""
    ids: tuple[str, ...] = ()  # that a roster might hold, the surest first
    number: str = ""  # the LMS's own


class Origin(Struct, frozen=True):
    """One reading of a file's or a folder's name."""

    lms: str
    label: str  # the same for all of one person's files
    senders: tuple[Sender, ...]  # several for a group
    length: int  # of the LMS's prefix within the name
    arrived_at: datetime | None = None
    late_flag: bool | None = None


class Download:
    """Reads names, with the help of the notes that an LMS puts beside the files."""

    def __init__(self) -> None:
        self._gradescope: dict[tuple[str, ...], Origin] = {}
        self._blackboard: dict[str, Sender] = {}

    def take_note(self, entry: Entry) -> bool:
        """Learn from the entry if the LMS wrote it, and say whether it did."""
        name = entry.parts[-1]
        if name == GRADESCOPE_METADATA:
            for key, origin in _gradescope(entry):
                self._gradescope[(*entry.parts[:-1], key)] = origin
            return True
        if (attempt := BLACKBOARD.match(name)) and attempt[3]:
            if who := BLACKBOARD_NAME.search(decode(entry.read()[:2000])):
                self._blackboard[attempt[1]] = Sender(who[1], (who[2],))
            return True
        return name == "index.html"  # Brightspace's list of comments

    def origins(self, parts: tuple[str, ...]) -> list[Origin]:
        """The ways to read the last part, if an LMS might have named it."""
        name = parts[-1]
        if parts in self._gradescope:
            return [self._gradescope[parts]]
        if len(name) > 1000:
            return []
        # A student chooses the end of a flat name, so the pattern that ends first is the LMS's.
        found = [*_moodle(name), *self._blackboard_origin(name), *_brightspace(name)]
        first = min(found, key=lambda origin: origin.length, default=None)
        canvas = [origin for origin in _canvas(name) if not first or origin.length < first.length]
        if first and first.lms == "blackboard":
            canvas = [origin for origin in canvas if origin.length <= name.find("_attempt_")]
        return [*canvas, first] if first else canvas

    def _blackboard_origin(self, name: str) -> Iterator[Origin]:
        if not (match := BLACKBOARD.match(name)):
            return
        head, stamp = match[1], _time(f"{match[2][:10]} {match[2][11:].replace('-', ':')}")
        if sender := self._blackboard.get(head):
            yield Origin("blackboard", sender.ids[0], (sender,), match.end(), stamp)
        else:
            # Titles and usernames may both hold underscores, so any tail could be the username.
            tails = tuple(head[gap.end() :] for gap in re.finditer("_", head))
            yield Origin("blackboard", head, (Sender(ids=tails),), match.end(), stamp)


def _time(text: object) -> datetime | None:
    try:
        return read_time(str(text))
    except UserError:
        return None  # unknown, which is never counted as late


def moodle_sender(prefix: str) -> Sender | None:
    return next((origin.senders[0] for origin in _moodle(prefix.rstrip("/"))), None)


def canvas_file_number(prefix: str) -> int:
    """0 for typed text or a link, which has none."""
    found = re.search(r"_\d+_(\d{1,30})_$", prefix)
    return int(found[1]) if found else 0


def _moodle(name: str) -> Iterator[Origin]:
    if match := MOODLE.match(name):
        sender = Sender(match[1], number=match[2] or "")
        yield Origin("moodle", "_".join(filter(None, match.groups())), (sender,), match.end())


def _brightspace(name: str) -> Iterator[Origin]:
    if match := BRIGHTSPACE.match(name):
        number, who, day, hour, minute, half = match.groups()
        stamp = _time(f"{day} {hour}:{minute} {half or ''}")
        sender = Sender(who, number=number)
        yield Origin("brightspace", f"{number} {who}", (sender,), match.end(), stamp)


def _canvas(name: str) -> Iterator[Origin]:
    if anonymous := CANVAS_ANONYMOUS.match(name):
        yield Origin("canvas", anonymous[2], (Sender(),), anonymous.end(), None, bool(anonymous[1]))
        return
    for match in CANVAS.finditer(name):
        who = name[: match.start()]
        if CANVAS_NAME.fullmatch(who) and who == who.lower() and not who.endswith("_late"):
            sender = Sender(who, number=match[2])
            yield Origin(
                "canvas", f"{who}_{match[2]}", (sender,), match.end(3), None, bool(match[1])
            )


def _gradescope(entry: Entry) -> Iterator[tuple[str, Origin]]:
    import yaml

    try:
        # The base loader keeps every value as text, so ids keep their zeros and no tag is run.
        listing = yaml.load(entry.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for key, fields in listing.items():
            people = fields.get(":submitters")
            senders = tuple(
                Sender(str(p.get(":name", "")), (str(p.get(":sid", "")), str(p.get(":email", ""))))
                for p in (people if isinstance(people, list) else [])
            )
            stamp = _time(fields.get(":created_at"))
            length = 0 if "." in key else len(key)
            yield key, Origin("gradescope", key, senders or (Sender(),), length, stamp)
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError) as error:
        raise UserError("It is not as Gradescope writes it. Export the work again.") from error
