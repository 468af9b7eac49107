"""course.toml: the policy of a course, checked so that a mistake is reported with its key."""

import re
import tomllib
from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from bayeslab.course.deadlines import deadline, zone_named
from bayeslab.errors import UserError
from bayeslab.lms.table_reading import decode

HOW_TO_WRITE = {
    "array": 'a list in square brackets, such as ["name"]',
    "bool": "true or false, with no quotes",
    "float": "a plain number, with no quotes or % sign",
    "int": "a whole number, with no quotes",
    "str": "text in quotes",
}
SETTINGS_FILE = "course.toml"
Percent = Annotated[float, Meta(ge=0, le=100)]
Amount = Annotated[float, Meta(ge=0, le=1e6)]
Table = TypeVar("Table", bound=Struct)


class Policy(Struct, frozen=True, kw_only=True):
    """The keys of [policy]. An assignment may set any of them for itself."""

    attempt: Literal["best", "last"] = "best"
    grace_minutes: Amount = 0
    late_percent_per_day: Percent = 0
    late_percent_max: Percent = 100
    late_flag_percent: Percent = 0
    max_attempts: Annotated[int, Meta(ge=1)] | None = None
    feedback: Literal["at_once", "after_due"] = "at_once"
    allow_retries: bool = False
    slip_days: Annotated[int, Meta(ge=0, le=1000)] = 0
    category: str | None = None


class Dates(Struct, frozen=True):
    release: datetime | None = None
    due: datetime | None = None
    close: datetime | None = None


class Category(Struct, frozen=True):
    weight: Amount
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
    extra_credit: bool = False


class Assignment(Policy, frozen=True, kw_only=True):
    name: str
    title: str
    exercises: list[str] = []
    quizzes: list[str] = []
    weights: dict[str, Amount] = {}
    points: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    release: datetime | None = None
    due: datetime | None = None
    close: datetime | None = None
    sections: dict[str, Dates] = {}
    same_numbers_as: str | None = None
    extra_credit: bool = False

    @property
    def items(self) -> list[str]:
        """The names, in the library, of everything to hand in."""
        return [*self.exercises, *(f"quiz_{topic}" for topic in self.quizzes)]

    def weight(self, item: str) -> float:
        return self.weights.get(item, self.weights.get(item.removeprefix("quiz_"), 1.0))

    def part_weights(self, item: str) -> dict[str, float]:
        named = {key.partition(".")[::2]: weight for key, weight in self.weights.items()}
        return {
            part: weight
            for (owner, part), weight in named.items()
            if part and self.item_called(owner) == item
        }

    def item_called(self, name: str) -> str:
        """A quiz may go by its topic."""
        return name if name in self.items else f"quiz_{name}"

    def is_released(self, now: datetime) -> bool:
        return self.release is None or now >= self.release


class Document(Struct):
    title: str = "Bayesian inference"
    timezone: str | None = None
    packs: list[str] = []
    policy: dict[str, Any] = {}
    assignments: dict[str, Any] = {}
    categories: dict[str, dict[str, Any]] = {}


class Settings(Struct, frozen=True):
    title: str
    timezone: str | None
    packs: list[Path]
    assignments: dict[str, Assignment]
    categories: dict[str, Category] = {}
    slip_days: int = 0  # for the whole term

    @property
    def has_course_grade(self) -> bool:
        """Whether the instructor has said anything of how assignments add up."""
        extra = any(assignment.extra_credit for assignment in self.assignments.values())
        return bool(self.categories or self.slip_days or extra)

    @property
    def zone(self) -> tzinfo:
        """The course's zone. Without one there are no deadlines, and times are shown in UTC."""
        return zone_named(self.timezone) if self.timezone else UTC


def mistake(key: str, problem: object) -> UserError:
    return UserError(f"{SETTINGS_FILE}: {key}: {problem}")


def require_known(key: str, name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        near = get_close_matches(name.lower(), known, n=1)
        advice = f"Did you mean {near[0]}?" if near else f"Choose from: {', '.join(known)}."
        raise mistake(key, f"there is no {what} {name!r}. {advice}")


def read_settings(folder: Path) -> Settings:
    try:
        raw = tomllib.loads(decode((folder / SETTINGS_FILE).read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{SETTINGS_FILE} is not valid TOML: {error}. "
            'Text and times go in straight quotes, as in due = "2027-02-01 23:59".'
            ' So does a name with a dot in it, as in weights = { "shrinkage.data_weight" = 0 }.'
        ) from error
    document = _convert(raw, Document, "")
    try:
        zone = zone_named(document.timezone) if document.timezone else None
    except UserError as error:
        raise mistake("timezone", error) from error
    policy = _convert(document.policy, Policy, "policy.")
    assignments = {
        name: _assignment(name, table, document.policy, zone)
        for name, table in document.assignments.items()
    }
    packs = [(folder / Path(pack).expanduser()).resolve() for pack in document.packs]
    for pack in packs:
        if not pack.is_dir():
            raise mistake("packs", f"{pack} is not a folder. Paths start at the course folder.")
    categories = {
        name: _convert(table, Category, f"categories.{name}.")
        for name, table in document.categories.items()
    }
    for name, assignment in assignments.items():
        counted_in = categories.get(assignment.category or "")
        if counted_in and not counted_in.weight and "slip_days" not in document.assignments[name]:
            # Or late practice would take slip days from work that counts.
            assignments[name] = msgspec.structs.replace(assignment, slip_days=0)
    settings = Settings(
        document.title, document.timezone, packs, assignments, categories, policy.slip_days
    )
    for assignment in assignments.values():
        _check_links(assignment, settings)
    for name, category in categories.items():
        extra = [each.extra_credit for each in assignments.values() if each.category == name]
        if extra and all(extra) and category.weight and not category.extra_credit:
            raise mistake(
                f"categories.{name}",
                "all of its assignments are extra credit, so they have nothing to add to. Set "
                "extra_credit = true on the category, or put them in another.",
            )
    if categories and not any(c.weight and not c.extra_credit for c in categories.values()):
        raise mistake("categories", "give a weight to at least one that is not extra credit.")
    return settings


def _check_links(assignment: Assignment, settings: Settings) -> None:
    """The keys that refer to another table."""
    key, categories = f"assignments.{assignment.name}", settings.categories
    if assignment.category and not categories:
        raise mistake(f"{key}.category", f"add [categories.{assignment.category}], with a weight.")
    if categories and assignment.category is None:
        raise mistake(key, f'add category = "...", with one of: {", ".join(categories)}.')
    if assignment.category is not None:
        require_known(f"{key}.category", assignment.category, categories, "category")
    if assignment.slip_days > settings.slip_days:
        raise mistake(
            f"{key}.slip_days",
            f"it limits how many of the term's may be spent here, and the term has "
            f"{settings.slip_days}. Set the term's under [policy].",
        )
    if (model := assignment.same_numbers_as) is not None:
        require_known(f"{key}.same_numbers_as", model, settings.assignments, "assignment")
        if settings.assignments[model].same_numbers_as:
            raise mistake(f"{key}.same_numbers_as", "name an assignment that has its own numbers.")


def _convert(table: dict[str, Any], shape: type[Table], prefix: str) -> Table:
    for key in table:
        if prefix and key in ("timezone", "packs"):
            raise mistake(prefix + key, "move it to the top of the file, above every [table].")
        require_known(prefix + key, key, shape.__struct_fields__, "setting")
    try:
        return msgspec.convert(table, shape, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        key = key.rstrip("`")
        advice = {"attempt": '"best" or "last"', "feedback": '"at_once" or "after_due"'}.get(key)
        if not advice and (wanted := re.match(r"Expected `(\w+)[^`]*`, got", problem)):
            advice = HOW_TO_WRITE.get(wanted[1])
        raise mistake(prefix + key, f"write {advice}." if advice else f"{problem}.") from error


def _assignment(name: str, table: Any, policy: dict[str, Any], zone: tzinfo | None) -> Assignment:
    key = f"assignments.{name}"
    if not isinstance(table, dict):
        raise mistake(key, f"an assignment is a table. Start it with the line [{key}].")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise mistake(key, "the name becomes a file name, so use letters, digits, - and _.")
    read = _dates(key, table, zone)
    if isinstance(sections := table.get("sections"), dict):
        read["sections"] = {
            section: _section(f"{key}.sections.{section}", dates, zone)
            for section, dates in sections.items()
        }
    if isinstance(weights := table.get("weights"), dict):
        read["weights"] = dict(_flattened(weights))
    assignment = _convert(
        {"title": name, **policy, **table, **read, "name": name}, Assignment, f"{key}."
    )
    if not assignment.items:
        raise mistake(f"{key}.exercises", "name at least one exercise or quiz.")
    if len(set(assignment.items)) < len(assignment.items):
        raise mistake(f"{key}.exercises", "an exercise or quiz is named twice.")
    if assignment.feedback == "after_due" and assignment.due is None:
        raise mistake(f"{key}.due", 'feedback = "after_due" needs a due date.')
    for weighted in assignment.weights:
        item, known = weighted.partition(".")[0], [*assignment.items, *assignment.quizzes]
        require_known(f"{key}.weights", item, known, "exercise or quiz in it called")
    return assignment


def _flattened(weights: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads exercise.part = 0 as a table inside a table."""
    for name, weight in weights.items():
        if isinstance(weight, dict):
            yield from ((f"{name}.{part}", each) for part, each in weight.items())
        else:
            yield name, weight


def _section(key: str, table: Any, zone: tzinfo | None) -> Dates:
    if not isinstance(table, dict):
        raise mistake(key, 'write its dates as a table, such as { due = "2027-02-01 23:59" }.')
    return _convert(table | _dates(key, table, zone), Dates, f"{key}.")


def _dates(key: str, table: dict[str, Any], zone: tzinfo | None) -> dict[str, Any]:
    times = {
        field: _time(f"{key}.{field}", table[field], zone, ends=field != "release")
        for field in Dates.__struct_fields__
        if field in table
    }
    if list(times.values()) != sorted(times.values()):
        raise mistake(key, f"{', '.join(times)} must come in that order in time.")
    return times


def _time(key: str, value: object, zone: tzinfo | None, ends: bool) -> datetime:
    if zone is None:
        raise mistake(
            "timezone", f'{key} needs one. Add timezone = "America/New_York", or yours, at the top.'
        )
    try:
        return deadline(value.isoformat() if isinstance(value, date) else str(value), zone, ends)
    except UserError as error:
        raise mistake(key, error) from error
