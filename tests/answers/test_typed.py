"""Numbers, formulas and choices as people type them."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import Answer, Choice, Formula, Number, TrueFalse, Unreadable, judge_typed
from bayeslab.answers.expressions import parse, value_at
from bayeslab.answers.kinds import read_number
from bayeslab.answers.typed import confusion, deal_options, expect

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
ERROR = Formula({"s": (0.5, 5), "n": (1, 50)})


def verdict(kind, right, typed, **wrong):
    return judge_typed(kind, typed, expect(kind, Answer(right, **wrong), []), [])


@pytest.mark.parametrize(
    "typed",
    [
        0.25,
        ".25",
        "0,25",
        "1/4",
        " 1 / 4 ",
        "25%",
        "25,0 %",
        "2.5e-1",
        "2.5E-01",
        "2.5×10^-1",
        "2.5 x 10**-1",
        "00.25",
        "p = 0.25",
        "2.5×10⁻¹",
    ],
)
def test_a_quarter_in_every_spelling(typed):
    assert read_number(typed) == pytest.approx(0.25)


@pytest.mark.parametrize(
    "typed", ["", "abc", "1,234", "1/0", "9**9**9**9", True, math.nan, [1, 2], "1 2"]
)
def test_unreadable_numbers_are_not_wrong_numbers(typed):
    with pytest.raises(Unreadable):
        read_number(typed)


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        (0.123, True),
        (0.1226, True),
        (0.1234, True),
        (0.1238, True),
        (0.124, False),
        (0.1224, False),
    ],
)
def test_three_significant_figures_means_just_that(typed, right):
    assert verdict(Number(digits=3), 0.1234, typed).right is right


@seeded
@given(st.floats(1e-12, 1e12), st.sampled_from([1, -1]), st.integers(1, 8), st.integers(0, 4))
def test_the_stated_precision_always_passes_and_two_units_off_never(size, sign, digits, more):
    kind, truth = Number(digits=digits), sign * size
    assert verdict(kind, truth, f"{truth:.{digits + more}g}").right
    assert not verdict(kind, truth, truth + 4.1 * kind.tolerance(truth)).right


@pytest.mark.parametrize(
    ("kind", "right", "typed", "slip"),
    [
        (Number(), 0.1234, 12.34, "per_cent"),
        (Number(), 0.1234, math.log(0.1234), "log_for_value"),
        (Number(), 0.1234, 0.12, "rounded"),
        (Number(size=2), [0.1, 0.7], "(0.7, 0.1)", "swapped_pair"),
        (Number(whole=True), 396, 395, None),
    ],
)
def test_slips_are_named_without_telling_the_answer(kind, right, typed, slip):
    found = verdict(kind, right, typed)
    assert (found.right, found.mistake) == (False, slip)
    assert "1234" not in found.message


@pytest.mark.parametrize(
    "typed",
    ["sqrt(s**2/n)", "s/n^0.5", "se = s * n**(-1/2)", "np.sqrt(s²/n)", "exp(ln(s) - log(n)/2)"],
)
def test_formulas_are_compared_on_their_domain(typed):
    assert verdict(ERROR, "s / sqrt(n)", typed).right


@pytest.mark.parametrize(
    "typed", ["s/n", "9**9**9**9", "sqrt(-s)", "s/sqrt(n) + 1e-4", "1" * 400, 0]
)
def test_wrong_formulas_are_wrong_at_once(typed):
    assert not verdict(ERROR, "s / sqrt(n)", typed).right


@pytest.mark.parametrize(
    "typed",
    [
        "2n",
        "s(n)",
        "x + 1",
        "__import__('os')",
        "s.real",
        "[s for s in n]",
        "-" * 400 + "s",
        "s+" * 300 + "s",
    ],
)
def test_anything_but_arithmetic_is_refused(typed):
    with pytest.raises(Unreadable):
        verdict(ERROR, "s", typed)


def test_a_list_may_hold_an_optimizers_arrays():
    assert verdict(Number(size=2), [0.1, 0.7], [[0.1], [0.7]]).right


def test_greek_letters_and_squares_stand_for_their_symbols():
    kind = Formula({"sigma2": (1, 2), "tau2": (1, 2), "lam": (1, 2)})
    assert verdict(Formula({"xbar": (1, 2)}), "xbar**12", "x̄¹²").right
    assert verdict(kind, "lam * sigma2 / tau2", "λ·σ²/tau^2").right


terms = st.recursive(
    st.sampled_from(["x", "y", "2.0", "0.5"]),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(lambda t: f"({''.join(t)})"),
    max_leaves=12,
)


@seeded
@given(terms)
def test_the_reader_agrees_with_python(text):
    values = {"x": 1.7, "y": -0.3}
    try:
        expected = eval(text, dict(values))
    except ZeroDivisionError:
        expected = math.nan
    assert value_at(parse(text, values), values) == pytest.approx(expected, nan_ok=True)


@seeded
@given(st.text("0123456789.,e%+-*/^()[] sn=θ²√\0\n", max_size=30) | st.text(max_size=10))
def test_any_text_gets_a_verdict_or_is_unreadable(text):
    for kind, right in (
        (ERROR, "s"),
        (Number(), 0.3),
        (Number(size=2), [1, 2]),
        (TrueFalse(), True),
    ):
        try:
            assert verdict(kind, right, text).right in (True, False)
        except Unreadable as error:
            assert str(error)


def test_options_are_shuffled_and_judged_by_letter():
    kind, answer = Choice(), Answer("yes", no=("no", "Why not."), maybe=("maybe", "Decide."))
    places = set()
    for seed in map(str, range(30)):
        options = deal_options(kind, answer, seed)
        expected, letter = expect(kind, answer, options), "abc"[options.index("yes")]
        places.add(letter)
        assert judge_typed(kind, f"({letter.upper()})", expected, options).right
        assert judge_typed(kind, "abc"[options.index("no")], expected, options).mistake == "no"
    assert places == set("abc")


def test_choosing_everything_earns_nothing():
    answer, options = Answer(["p", "q"], r=("r", "No.")), ["p", "r", "q"]
    many = expect(Choice(many=True), answer, options)
    assert judge_typed(Choice(many=True), "c and a", many, options).right
    assert not judge_typed(Choice(many=True), "abc", many, options).right
    assert not judge_typed(Choice(many=True), "a", many, options).right
    with pytest.raises(Unreadable):
        judge_typed(Choice(), "abc", many, options)


def test_a_wrong_number_near_the_right_one_is_a_confusion():
    assert confusion(Number(), expect(Number(), Answer(0.5, near=(0.5004, "")), []), [])
    assert not confusion(Number(), expect(Number(), Answer(0.5, far=(0.52, "")), []), [])
