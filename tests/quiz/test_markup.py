import subprocess
import sys

import pytest

from bayeslab.markup import to_html, to_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a + k}{a + b + n}", "(a + k)/(a + b + n)"),
        (r"\tfrac12 \theta", "(1/2)θ"),
        (r"\frac{1}{2\sigma^2}", "1/(2σ²)"),
        (r"\left(\frac{a}{b}\right)^2", "(a/b)²"),
        (r"\theta^k (1 - \theta)^{n - k}", "θᵏ(1 − θ)ⁿ⁻ᵏ"),
        (r"\theta^{a - 1} x", "θ^(a − 1) x"),
        (r"e^{-\lambda x}", "e^(−λx)"),
        (r"\sqrt{a + b}", "√(a + b)"),
        (r"\binom{n}{k} p", "C(n, k) p"),
        (r"P(\theta \mid y) \propto n \log \bar x", "P(θ | y) ∝ n log x̄"),
        (r"\sum_i x_i^2", "∑ᵢxᵢ²"),
        (r"\hat\theta_{\text{MAP}}", "θ̂_MAP"),
    ],
)
def test_terminal_maths_keeps_its_meaning(latex, text):
    assert to_text(f"So ${latex}$.") == f"So {text}."


@pytest.mark.parametrize("text", ["It costs $5 or $10.", "Type `$x$`.", "```\n$a_1$\n```"])
def test_money_and_code_are_not_maths(text):
    assert to_text(text) == text
    assert "<math" not in to_html(text)


def test_pages_get_mathml_and_tables():
    html = to_html("| a |\n|---|\n| $x^2$ |\n\n$$\n\\frac{1}{n}\n$$")
    assert "<td>" in html and "<msup>" in html
    assert 'display="block"' in html and "<mfrac>" in html


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>x</script>",
        r"$\text{<script>x</script>}$",
        r"$\text{&lt;script&gt;}$",
        r"$\href{javascript:x}{y}$",
        "[y](javascript:x)",
        r"$<script>\frac{$",
    ],
)
def test_text_stays_text(markdown):
    html = to_html(markdown)
    assert "<script" not in html and "href=" not in html


def test_malformed_maths_is_shown_as_written():
    assert to_text(r"$x^$") == "x^"
    assert "<code>x^</code>" in to_html(r"$x^$")


def test_text_needs_no_heavy_import():
    code = "from bayeslab.markup import to_text; import sys; to_text('$x$'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "latex2mathml" in loaded.split()
    assert not {"numpy", "markdown_it", "jinja2"} & set(loaded.split())
