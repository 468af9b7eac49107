"""Times as people, spreadsheets and learning management systems write them."""

import re
import warnings
from contextlib import suppress
from datetime import datetime, time

from bayeslab.errors import UserError


def read_time(text: str, time_of_day: time | None = None) -> datetime:
    """A time, with a zone only if the text has one. A bare date needs `time_of_day`."""
    text = " ".join(text.split())
    if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:", text):
        with suppress(ValueError):
            return _in_range(datetime.fromisoformat(text))
    advice = "Write it like 2027-02-01 23:59."
    try:
        # Whatever the text leaves out comes from the default, so two defaults expose it.
        first = _parse(text, datetime(2001, 1, 1, 0), dayfirst=False)
        second = _parse(text, datetime(2002, 3, 3, 1), dayfirst=not re.match(r"\d{4}", text))
    except (ValueError, ArithmeticError, Warning) as error:
        raise UserError(f"{text!r} can't be read as a time. {advice}") from error
    if first.date() != second.date():
        raise UserError(f"{text!r} could be more than one date. {advice}")
    if first.hour == second.hour:
        return first
    if time_of_day is None:
        raise UserError(f"{text!r} has no time of day. {advice}")
    return datetime.combine(first.date(), time_of_day)


def _parse(text: str, default: datetime, dayfirst: bool) -> datetime:
    from dateutil import parser

    with warnings.catch_warnings():
        warnings.simplefilter("error")  # an unknown zone is otherwise dropped
        return _in_range(parser.parse(text, default=default, dayfirst=dayfirst))


def _in_range(moment: datetime) -> datetime:
    moment.utcoffset()  # raises on an impossible offset
    if not 1971 <= moment.year <= 2999:
        raise ValueError(moment)
    return moment
