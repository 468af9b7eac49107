"""Values keep their meaning across the wire."""

from collections import namedtuple
from fractions import Fraction

import msgspec
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayeslab.answers.arguments import restore, store, was_changed
from bayeslab.answers.plain import plain
from bayeslab.answers.slips import find_slip
from bayeslab.answers.values import Mismatch, assert_close, show

TABLE = pd.DataFrame({"n": [1, 2], "name": ["a", None], "x": [0.5, np.nan]}, index=["p", "q"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers() | st.text(max_size=3), inner, max_size=3)
    ),
)


def sent(value):
    return restore(msgspec.msgpack.decode(msgspec.msgpack.encode(store(value))))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(VALUES)
def test_any_nesting_arrives_as_it_was_sent(value):
    assert repr(sent(value)) == repr(value)


@pytest.mark.parametrize("value", [Fraction(1, 3), 2j, b"\0", range(1, 9, 2), 10**30, {1, 2}])
def test_other_built_in_values_arrive_as_they_are(value):
    assert repr(sent(value)) == repr(value)


def test_counts_in_bins_keep_their_bins():
    counts = pd.cut(pd.Series([1, 2, 5]), [0, 3, 6]).value_counts()
    assert sent(counts).to_dict() == counts.to_dict()
    assert_close(sent(counts), counts)


def test_a_distribution_arrives_as_it_was_written():
    assert sent(stats.gamma(2, scale=3)).kwds == {"scale": 3}


def test_a_named_tuple_keeps_its_names():
    assert sent(namedtuple("Interval", "low high")(1, 2)).high == 2


@pytest.mark.parametrize("array", [np.arange(3), np.array([[0.5]]), np.array([True, False])])
def test_an_array_keeps_its_kind(array):
    np.testing.assert_array_equal(sent(array), array, strict=True)


@pytest.mark.parametrize("table", [TABLE, TABLE.set_index(["n", "x"]), TABLE.iloc[:0, :1]])
def test_a_table_keeps_its_labels(table):
    pd.testing.assert_frame_equal(sent(table), table, check_index_type=False)
    assert not was_changed(sent(table), store(table))
    assert was_changed(table.assign(more=1), store(table))


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (sympy.Rational(6, 7), 6 / 7),
        (sympy.Matrix([sympy.Rational(1, 2), sympy.sqrt(4)]), [0.5, 2.0]),
        ({"a": Fraction(1, 2), "b": 1}.values(), [0.5, 1.0]),
        (np.matrix([[1.0], [2.0]]), [1.0, 2.0]),
        (pd.Series([1.0, 2.0], index=["x", "y"]), [1.0, 2.0]),
        (pd.Series({"b": 2.0, "a": 1.0}), {"a": 1.0, "b": 2.0}),
        ({0.1 + 0.2: 1.0}, {0.3: 1.0}),
        ((TABLE.iloc[::-1], 3), (TABLE, 3)),
        (TABLE.set_axis([4, 9]), TABLE.reset_index(drop=True)),
        (pd.Series([2.0, 1.0]).sort_values(), pd.Series([1.0, 2.0])),
        (stats.expon(scale=2), stats.gamma(1, scale=2)),
        (stats.bernoulli(0.3), stats.binom(1, 0.3)),
        ({"a-b": 1}, {"a - b": 1}),
        (np.array([[1.0], [2.0]]), [1.0, 2.0]),
        (
            pd.DataFrame({"arm": ["a", "a"], "day": [2, 1], "n": [4, 3]}),
            pd.Series({("a", 1): 3, ("a", 2): 4}),
        ),
    ],
)
def test_the_same_value_in_another_form_is_right(got, want):
    assert_close(got, want)
    assert_close(plain(got), plain(want))


@pytest.mark.parametrize(
    ("got", "want", "told"),
    [
        (pd.Series({"a": 2.0, "b": 1.0}), pd.Series({"b": 2.0, "a": 1.0}), "Entry 'b'"),
        ({"a": 1.0}, {"a": 1.0, "b": 2.0}, "no entry 'b'"),
        (({99}, 1.0), ({3}, 1.0), "should be 3"),
        ({object(): 1.0}, {"a": 1.0}, "no entry 'a'"),
        (["x" * 20_000] + [0] * 150_000, [1.0, 2.0], "should be 2 numbers"),
        (stats.norm(np.ones((10**4, 1)), np.ones(10**4)), stats.norm(1), "should be stats.norm"),
        ([1.0], {"a": 1.0}, "should be a dict"),
        (TABLE.fillna({"x": 0}), TABLE, "Row 'q', column 'x'"),
        (stats.gamma(2, 3), stats.gamma(2, scale=3), r"stats.gamma\(2, 3, 1\)"),
        (stats.norm(3, 1), stats.poisson(3), "stats.poisson"),
    ],
)
def test_a_difference_is_named(got, want, told):
    with pytest.raises(Mismatch, match=told):
        assert_close(got, want)


def test_an_author_may_ask_for_an_order():
    with pytest.raises(Mismatch, match="in the order 'p', 'q'"):
        assert_close(TABLE.iloc[::-1], TABLE, ordered=True)
    assert_close(pd.Series([2.0, 1.0]).sort_values(), pd.Series([1.0, 2.0]), ordered=True)


@pytest.mark.parametrize("forged", [{"labels": 1}, {"distribution": 1}, {"labels": [], "type": 2}])
def test_a_forged_form_is_just_an_object(forged):
    assert show(forged) == "an object"


def test_a_sympy_expression_is_read_as_its_text():
    assert plain(sympy.Symbol("n") / (sympy.Symbol("n") + 1)) == "n/(n + 1)"


def test_a_slip_is_not_named_by_coincidence():
    assert find_slip([(1, 0), (1, 0)], printed=False) is None
    assert find_slip([([1, 2], 5), (313, 185)], printed=False) is None
