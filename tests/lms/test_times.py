from datetime import UTC, datetime

import pytest

from bayeslab.errors import UserError
from bayeslab.lms.times import read_time


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-22 21:15",
        "2027-03-22T21:15:00",
        "2027/03/22 9:15 pm",
        "3/22/2027 21:15",
        "22.03.2027 21:15",
        "Monday, 22 March 2027, 9:15\u202fPM",
        "Mar 22, 2027 9:15 PM",
    ],
)
def test_spellings_of_one_time(text):
    assert read_time(text) == datetime(2027, 3, 22, 21, 15)


def test_an_offset_is_kept():
    assert read_time("2027-03-22 21:15:00.000000000 Z") == datetime(2027, 3, 22, 21, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("02/03/2027 10:00", "more than one date"),
        ("March 2, 10:00", "more than one date"),
        ("2027-03-22", "no time of day"),
        ("2027-03-22 10:00 XST", "can't be read"),
        ("0001-01-01 00:00", "can't be read"),
        ("soon", "can't be read"),
    ],
)
def test_nothing_is_guessed(text, cause):
    with pytest.raises(UserError, match=cause):
        read_time(text)
