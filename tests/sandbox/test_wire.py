"""Seeded properties of the wire format, and of what is put on it."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from bayeslab.answers.arguments import Expression, as_code, restore, store
from bayeslab.answers.plain import plain
from bayeslab.sandbox import wire
from bayeslab.sandbox.statements import statements_in

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**62), 2**62)
    | st.floats(allow_nan=False)
    | st.text()
)
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4), max_leaves=10)


@seeded
@given(st.lists(values, min_size=1, max_size=4), st.integers(1, 50))
def test_replies_arrive_whole_however_the_bytes_are_cut(sent, step):
    replies = [wire.Reply([wire.Outcome(value)]) for value in sent]
    data, received, arrived = b"".join(map(wire.frame, replies)), bytearray(), []
    for start in range(0, len(data), step):
        received += data[start : start + step]
        while report := wire.take_report(received):
            arrived.append(report)
    assert (arrived, received) == (replies, b"")


@seeded
@given(st.data(), values)
def test_a_damaged_frame_is_a_report_or_garbled_or_incomplete(data, value):
    damaged = bytearray(wire.frame(wire.Reply([wire.Outcome(value)])))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        report = wire.take_report(damaged)
    except wire.Garbled:
        report = None
    assert report is None or isinstance(report, wire.Report)


@seeded
@given(arrays(float, array_shapes(max_dims=2, max_side=4), elements=st.floats(allow_nan=False)))
def test_an_array_survives_the_wire_and_the_page(array):
    job = wire.Job("f", [wire.Call([store(array)], 0)])
    stored = wire.decode_request(wire.frame(job)[wire.PREFIX :]).calls[0].arguments[0]
    assert np.array_equal(restore(stored), array)
    with np.errstate(all="ignore"):
        assert np.allclose(eval(as_code(stored)), array)


@seeded
@given(st.lists(st.sampled_from([*"()[]:=\"'#@%!\\x1 ", "\n", "\n    ", "def f", '"""', "else"])))
def test_any_text_splits_into_statements_and_spares_what_came_before(pieces):
    found = list(statements_in("first = 1\nsecond = 2\n" + "".join(pieces), 0))
    assert (found[0].names, found[0].line) == (["first"], 1)
    assert not isinstance(found[0].node, SyntaxError)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.True_, True),
        (np.float64(0.5), 0.5),
        (np.float32(0.5), 0.5),
        (np.longdouble(0.5), 0.5),
        (np.int8(3), 3),
        (np.array(0.5), 0.5),
        (np.str_("ok"), "ok"),
        (Fraction(1, 2), 0.5),
        (Decimal("0.5"), 0.5),
        (0.5 + 0j, 0.5),
        (10**30, 1e30),
        ((np.array([1, 2]), range(2)), [[1, 2], [0, 1]]),
        (np.array([Fraction(1, 4)]), [0.25]),
    ],
)
def test_every_usual_container_becomes_plain_data(value, expected):
    assert plain(value) == expected
    assert type(plain(value)) is type(expected)


def test_a_function_argument_takes_scalars_and_arrays():
    log_prior = restore(store(Expression("max(a * log(t), -t^2)", "t", a=-2.0)))
    assert log_prior(0.5) == pytest.approx(2 * math.log(2))
    assert log_prior([0.5, 1]).tolist() == eval(repr(log_prior))(np.array([0.5, 1])).tolist()
    assert Expression("0", "t")(np.ones(3)).tolist() == [0, 0, 0]
