"""Numbers, formulas and choices as people type them."""

import math

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import (
    Answer,
    Choice,
    Formula,
    Kind,
    Number,
    TrueFalse,
    Unreadable,
    Written,
    judge_typed,
)
from bayeslab.answers.expressions import parse, value_at
from bayeslab.answers.kinds.number import read_number
from bayeslab.answers.plain import plain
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
        "About 0.25.",
        "~1/4",
        "0.250...",
        "25 per cent",
        "np.float64(0.25)",
        "2.5×10⁻¹",
        "€0.25",
        "0.25 seeds.",
        "0.25x",
        "0.25 ×",
        "3!/4!",
        "B(1, 4)",
    ],
)
def test_a_quarter_in_every_spelling(typed):
    assert read_number(typed) == pytest.approx(0.25)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "abc",
        "1,234",
        "1/0",
        "9**9**9**9",
        True,
        math.nan,
        [1, 2],
        "1 2",
        "1 1/2",
        "3 million",
        "2 thirds",
        "5 Thousands",
        "0.3...",
        "0.25!",
        "0.25 (25%)",
        r"2\frac12",
    ],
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
        "x + 1",
        "n" * 499,
        "_{" * 160 + "}" * 160,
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


SHRINKING = Formula({"n": (1, 9), "alpha": (1, 9), "beta": (1, 9), "sigma2": (1, 9), "x_0": (1, 9)})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("99(alpha + beta)", "99 * (alpha + beta)"),
        ("2n(n+1)(n+2)", "2 * n * (n + 1) * (n + 2)"),
        ("αβ/((α+β)²(α+β+1))", "alpha * beta / ((alpha + beta)**2 * (alpha + beta + 1))"),
        ("n^2(9-n)^(beta-1)2", "n**2 * (9 - n)**(beta - 1) * 2"),
        ("n log alpha - nlog(beta)", "n * log(alpha / beta)"),
        ("1/√n + x0 + x₀", "n**-0.5 + 2 * x_0"),
        ("(1/2)n + 3/4*n", "1.25 * n"),
        ("Abs(n - alpha) + Max(n, E)", "abs(n - alpha) + max(n, e)"),
        (r"\frac{n}{n + \alpha}", "n / (n + alpha)"),
        ("\frac{n}{n + \alpha + \beta}", "n / (n + alpha + beta)"),
        (
            r"$w = \dfrac12 n\,\sigma^{2} \cdot \left(1 + x_{0}\right)$",
            "n * sigma2 * (1 + x_0) / 2",
        ),
        (r"\sqrt{\frac{\sigma^2}{n}} + \sqrt[3]{n}", "sqrt(sigma2 / n) + n**(1/3)"),
        ("n!/(alpha!(n-alpha)!) + 2n!^2", "comb(n, alpha) + 2 * gamma(n + 1)**2"),
        (r"\binom{n}{2} + C(n, 1) + binom(n, 0)", "n * (n + 1) / 2 + 1"),
        ("n B(n, alpha + 1)", "factorial(n) * gamma(alpha + 1) / gamma(n + alpha + 1)"),
        ("special.gamma(n) + scipy.special.gammaln(n)", "gamma(n) + lgamma(n)"),
        (r"\sigma_j^2 + \sigma^{2}_{j} + σⱼ²", "3 * sigma2"),
        ("N(1 - Alpha) + X_0", "n * (1 - alpha) + x_0"),
        (r"e^{-2n}\Gamma(\alpha)\left|\ln\beta\right|", "exp(-2*n) * gamma(alpha) * log(beta)"),
    ],
)
def test_formulas_are_read_as_they_are_written_on_paper(typed, meant):
    assert verdict(SHRINKING, meant, typed).right


@pytest.mark.parametrize(
    "typed", ["1/2n", "1/2 n", "n/alpha(1+n)", "1/n^2 beta", "1/αβ", "e^-2n", "log 2n", "100/3%"]
)
def test_a_formula_with_two_readings_is_sent_back(typed):
    with pytest.raises(Unreadable, match="two ways"):
        verdict(SHRINKING, "n", typed)


@pytest.mark.parametrize(
    "typed", ["2^n!", "2^(n-1)!", "n!!", "beta(n, 2)", "n_i - n_j", "alpha_0", "N - n", "B(n)"]
)
def test_a_loose_spelling_is_not_guessed_at(typed):
    with pytest.raises(Unreadable):
        SHRINKING.read(typed)


def test_letter_case_counts_where_it_tells_symbols_apart():
    kind = Formula({"n": (1, 9), "N": (10, 20), "b": (1, 2)})
    assert not verdict(kind, "n", "N").right
    assert verdict(kind, "b * beta(n, b)", "b B(b, n)").right


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1 - 53.8%", 0.462),
        ("100% - 53.8 %", 0.462),
        ("(100 - 53.8)%", 0.462),
        ("5%/20%", 0.25),
        (r"$46.2\%$", 0.462),
        ("\frac{6}{31}", 6 / 31),
        (r"2.5 \times 10^{-1}", 0.25),
        ("2(1/8)", 0.25),
        ("¼", 0.25),
        ("≈ 0.25", 0.25),
    ],
)
def test_arithmetic_in_a_number(typed, meant):
    assert read_number(typed) == pytest.approx(meant)


@pytest.mark.parametrize(
    "typed",
    [
        "(1/3), (2/3)",
        "((1/3), (2/3))",
        "[1/3 2/3]",
        "np.array([1/3, 2/3])",
        "min(1/3, 1), 1 - 1/3,",
        "0,3333; 0,6667",
        "Beta(1/3, 2/3)",
        r"$\theta \sim \text{Beta}(1/3,2/3)$",
        "a = 1/3, b = 2/3",
        "a = (1/3), b = (2/3)",
        "(a, b) = (1/3, 2/3)",
        "33.33% and 66.67%",
        r"$\left(\frac{1}{3}, \frac{2}{3}\right)$",
    ],
)
def test_a_list_in_every_spelling(typed):
    assert verdict(Number(size=2), [1 / 3, 2 / 3], typed).right


@pytest.mark.parametrize("typed", ["(0.25, 0.758", "(" * 9000 + ")" * 9000, "1, 2, 3", "1 + 2"])
def test_a_broken_list_is_not_guessed_at(typed):
    with pytest.raises(Unreadable):
        Number(size=2).read(typed)


def test_a_dict_is_told_to_be_a_list():
    with pytest.raises(Unreadable, match=r"Give a list of 2.*this is a dict"):
        Number(size=2).read({"type": "dict", "labels": ["a", "b"], "values": [3, 4]})


def test_latex_in_a_written_answer_survives_a_plain_string():
    typed = "$\theta \approx \frac12 \neq \nu \to \rho$\nup\tand away"
    assert Written().read(typed) == r"$\theta \approx \frac12 \neq \nu \to \rho$" + "\nup\tand away"


def test_a_wrong_number_is_echoed_and_its_wrong_entry_named():
    right = [0.02914, 0.46981, 0.50105]
    assert verdict(Number(), 0.2, "31%").message == "0.31 is not the right number."
    message = verdict(Number(size=3), right, [0.0291, 0.35, 0.501]).message
    assert "the 2nd (0.35) is off" in message and "0.47" not in message
    assert verdict(Number(size=3), right, [0.029, 0.470, 0.501]).ask_again
    assert Number().echo(Number().read("19.4%")) == "0.194"
    assert "1 decimal place " in Number(places=1).rule()


def test_a_wrong_sign_and_an_uncalled_method_are_named():
    assert verdict(Number(), 0.189, -0.189).message == "-0.189 has the wrong sign."
    for method in (np.ones(2).mean, pd.Series([1]).mean, np.mean):
        with pytest.raises(Unreadable, match="call it"):
            Number().read(plain(method))


@pytest.mark.parametrize("typed", ["0.1 to 0.2", "From 10% to 20%", "between 0.1 and 0.2"])
def test_an_interval_may_be_typed_in_words(typed):
    assert Number(size=2).read(typed) == [0.1, 0.2]


def test_kinds_are_stored_as_they_were_in_the_first_release():
    stored = (
        b'[{"type":"Number","digits":3,"places":2,"within":null,"whole":false,"size":1},'
        b'{"type":"Formula","domain":{"n":[1.0,2.0]}},{"type":"Choice","many":true},'
        b'{"type":"TrueFalse"},{"type":"Written"}]'
    )
    kinds = [Number(places=2), Formula({"n": (1.0, 2.0)}), Choice(True), TrueFalse(), Written()]
    assert msgspec.json.decode(stored, type=list[Kind]) == kinds
    assert msgspec.json.encode(kinds) == stored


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
@given(st.text("0123456789.,e%+-*/^()[] sn=θ²√\0\n\\{}_|frac", max_size=30) | st.text(max_size=10))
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


@pytest.mark.parametrize(
    ("value", "told"),
    [
        ((0, 821), "Decimals follow a point"),
        ((0.5, 6e-15), "`quad`"),
        (verdict, "call it"),
        (None, "is None"),
    ],
)
def test_a_value_that_is_no_number_is_told_what_it_is(value, told):
    with pytest.raises(Unreadable, match=told):
        Number().read(plain(value))


@pytest.mark.parametrize(
    ("meaning", "spellings"),
    [
        ("sqrt(n)", ["n^½", "n**½", "n^1⁄2", "n¹/²", "n⁰·⁵", "1/n⁻½", "n*n^-½"]),
        ("n/2", ["½n", "½(n)", "¹⁄₂n", "n*√¼", "2n*½²"]),
        ("2*n", ["n/½", "5n/2½", "n*√2¼/¾"]),
        ("(1+s)^(n-1)", ["(1+s)ⁿ⁻¹", "(1+s)⁽ⁿ⁻¹⁾"]),
        ("2^n * exp(s)", ["2ⁿeˢ"]),
    ],
)
def test_a_fraction_is_one_value_and_a_superscript_is_a_power(meaning, spellings):
    assert [typed for typed in spellings if not verdict(ERROR, meaning, typed).right] == []


@pytest.mark.parametrize("typed", ["2½", "2 ½", "2 1⁄2", "5-2½", "2½ seeds", "100*2½%", "1¼/½"])
def test_a_mixed_number_is_a_sum(typed):
    assert read_number(typed) == pytest.approx(2.5)


@pytest.mark.parametrize(
    ("cause", "spellings"),
    [
        ("before the fraction", ["n½", "(n+s)½", "2.5½"]),
        ("where the power ends", ["n^½s", "n¹/2", "(n+s)²½"]),
        ("mixed number", ["n^2 ½", "n/2 ½"]),
        ("which power", ["n²^3", "n² ³"]),
        ("not a square root", ["∛n", "2³√n"]),
        ("applies to", ["√½n", "√-n", "log²(n)"]),
        ("no meaning", ["s_n", "sₙ", "(s)ₙ", "10₂"]),
    ],
)
def test_a_sign_with_no_one_reading_is_sent_back_with_the_cause(cause, spellings):
    for typed in spellings:
        with pytest.raises(Unreadable, match=cause):
            ERROR.read(typed)


def test_a_choice_may_be_copied_with_the_start_of_its_own_option():
    options = ["It falls towards 0, since it spreads.", "It rises."]
    assert Choice().read("a) It falls towards 0", options) == [0]
    with pytest.raises(Unreadable):
        Choice().read("b) It falls towards 0", options)
