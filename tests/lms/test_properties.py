"""Whatever is written down in an LMS's way is read back, and nothing else gives a traceback."""

import csv
import io
from contextlib import suppress
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.errors import UserError
from bayeslab.lms.downloads import Download
from bayeslab.lms.rosters import SYSTEMS, distinct_people, read_roster
from bayeslab.lms.times import read_time
from bayeslab.lms.worksheets import Worksheet
from support_reports import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, TRANSLATED

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)
words = st.text("abzéİŁжß漢", min_size=2, max_size=6)
names = st.lists(words, min_size=1, max_size=3).map(" ".join)
numbers = st.integers(1, 10**9).map(str)
ids = st.builds(
    str.format, st.sampled_from(["0{:03}", "student_{:03}", "ab{}"]), st.integers(0, 999)
)
moments = st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0, fold=0)
)
# A student may name a file after any system's pattern.
own_names = st.lists(
    st.sampled_from(
        [
            *("hw", "_", "1", "_7_8_", "_LATE", " - ", "é", "_3_assignsubmission_file_"),
            *("_attempt_2020-01-01-00-00-00_", "1-2 - X - Mar 2, 2020 115 AM - "),
        ]
    ),
    max_size=4,
).map(lambda pieces: "".join(pieces) + "x.py")


@seeded
@given(
    st.dictionaries(ids, names, min_size=1, max_size=5),
    st.permutations(range(10)),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.lists(st.sampled_from([[], ["Spring term"], ["", ""]]), max_size=3),
)
def test_a_roster_is_read_back(people, order, delimiter, encoding, case, above):
    header = map(case, ["id", "name", "email", *(f"note {n}" for n in range(7))])
    rows = [[who, name, f"{who}@x.edu", *["100"] * 7] for who, name in people.items()]
    table = [[row[column] for column in order] for row in [list(header), *rows]]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([*above, *table, []])
    listed = read_roster("f", text.getvalue().encode(encoding))
    assert listed.lms == "plain"
    assert {person.id: person.name for person in distinct_people("f", listed)} == people


@settings(seeded, max_examples=150)
@given(
    st.sampled_from([CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, *TRANSLATED.values()]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.text(',"\n\t-@1a\0', max_size=3))),
    st.sampled_from([None, *SYSTEMS]),
)
def test_a_damaged_export_is_read_or_refused(text, edits, lms):
    for place, length, inserted in edits:
        start = int(place * len(text))
        text = text[:start] + inserted + text[start + length :]
    with suppress(UserError):
        listed = read_roster("f", text.encode(), lms)
        if listed.layout:
            assert Worksheet(listed.table, listed.layout).participants
        assert all(person.id for person in distinct_people("f", listed))


@seeded
@given(
    moments,
    st.sampled_from(
        [
            *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %I:%M %p", "%d %b %Y %H:%M"),
            *("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p"),
        ]
    ),
)
def test_a_time_is_read_back(moment, form):
    assert read_time(moment.strftime(form)) == moment


@seeded
@given(moments, st.sampled_from(["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M", "%d.%m.%Y %H:%M"]))
def test_day_and_month_are_never_swapped(moment, form):
    try:
        assert read_time(moment.strftime(form)) == moment
    except UserError:
        assert 12 >= moment.day != moment.month


@settings(seeded, max_examples=150)
@given(st.text("0123456789-:/., TZ+APMarch", max_size=30))
def test_any_text_is_a_time_or_a_refusal(text):
    with suppress(UserError):
        assert 1971 <= read_time(text).year <= 2999


def outermost(name):
    return min(Download().origins((name,)), key=lambda origin: origin.length)


@seeded
@given(names, st.booleans(), numbers, numbers, own_names)
def test_a_canvas_name_is_read_back(who, late, user, file, own):
    prefix = f"{who.replace(' ', '').lower()}{'_LATE' * late}_{user}_{file}_"
    origin = outermost(prefix + own)
    assert (origin.lms, origin.senders[0].number) == ("canvas", user)
    assert (origin.late_flag, origin.length) == (late, len(prefix))


@seeded
@given(names, numbers, own_names)
def test_a_moodle_name_is_read_back(who, number, own):
    prefix = f"{who}_{number}_assignsubmission_file_"
    origin = outermost(prefix + own)
    assert (origin.lms, origin.label, origin.length) == ("moodle", f"{who}_{number}", len(prefix))


@seeded
@given(names, words, moments, own_names)
def test_a_blackboard_name_is_read_back(title, login, moment, own):
    origin = outermost(f"{title}_{login}_attempt_{moment:%Y-%m-%d-%H-%M-%S}_{own}")
    assert (origin.lms, origin.arrived_at) == ("blackboard", moment)
    assert login in origin.senders[0].ids


@seeded
@given(names, numbers, moments, own_names)
def test_a_brightspace_name_is_read_back(who, number, moment, own):
    stamp = f"{moment:%b} {moment.day}, {moment.year} {int(f'{moment:%I%M}')} {moment:%p}"
    origin = outermost(f"{number}-88 - {who} - {stamp} - {own}")
    assert (origin.lms, origin.senders[0].name, origin.arrived_at) == ("brightspace", who, moment)
