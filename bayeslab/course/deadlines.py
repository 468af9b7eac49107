"""Deadlines in the course's time zone."""

from datetime import UTC, datetime, time, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bayeslab.errors import UserError
from bayeslab.lms.times import read_time

END_OF_DAY = time(23, 59, 59, 999999)


@cache
def zone_named(name: str) -> tzinfo:
    # "EST" is a real zone, but one without summer time, which is never what a course means.
    if name == "UTC" or "/" in name:
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    near = get_close_matches(name, [zone for zone in available_timezones() if "/" in zone], n=1)
    example = near[0] if near else "America/New_York"
    raise UserError(f'{name!r} is not the name of a time zone. Write one such as "{example}".')


def deadline(text: str, zone: tzinfo, ends: bool = True) -> datetime:
    """Read a time that an instructor wrote. One that `ends` at 23:59 or on a day includes it."""
    moment = read_time(text, END_OF_DAY if ends else time())
    if ends and moment.time() == time(23, 59):
        moment = datetime.combine(moment.date(), END_OF_DAY, moment.tzinfo)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise UserError(
                f"the clocks change at {text} in {zone}, so it is not one moment. "
                "Choose another time, or add an offset such as -05:00."
            )
    return moment.astimezone(UTC)


def show_time(moment: datetime, zone: tzinfo) -> str:
    return moment.astimezone(zone).strftime("%Y-%m-%d %H:%M %Z")
