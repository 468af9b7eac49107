"""Markdown as pages show it."""

import pytest

from bayeslab.markup import highlighted, to_html, to_text


@pytest.mark.parametrize("name", ["aligned", "align*", "eqnarray*", "split"])
def test_aligned_equations_are_laid_out(name):
    latex = rf"\begin{{{name}}} a &= b \\ &= c \end{{{name}}}"
    html = to_html(f"$$\n{latex}\n$$")
    assert html.count("<mtr>") == 2 and "&amp;" not in html
    assert to_text(f"$${latex}$$") == "a = b; = c"


@pytest.mark.parametrize(
    "text", [r"\(x^2\)", r"\\( x^2 \\)", r"\[x^2\]", "\\begin{align}\nx^2 &= 1\n\\end{align}"]
)
def test_a_student_may_write_maths_as_notebooks_do(text):
    assert "<msup>" in to_html(text, inert=True)
    assert "<math" not in to_html(f"```\n{text}\n```", inert=True)


def test_nothing_in_a_students_words_links_or_loads():
    text = "[a](https://a.example) ![b](b.png) <https://c.example> [d]\n\n[d]: https://d.example"
    assert "<a" not in to_html(text, inert=True) and "<img" not in to_html(text, inert=True)


@pytest.mark.parametrize("latex", ["{" * 500 + "x" + "}" * 500, "x+" * 5000, r"\sqrt" * 200 + "2"])
def test_vast_maths_is_shown_as_typed(latex):
    assert "<code>" in to_html(f"${latex}$")


def test_code_is_highlighted_and_stays_text():
    html = to_html("```python\ndef f(): return '<b>'\n```")
    assert '<span class="k">def</span>' in html and "<b>" not in html
    assert highlighted("\n\nx = 1\n\ny").rstrip("\n").count("\n") == 4


def test_relative_images_and_links_go_where_the_files_are():
    addresses = {"my plot.png": "data:x", "data/a.csv": "/files/a"}
    html = to_html("![p](my%20plot.png) [d](./data/a.csv)", addresses=addresses)
    assert 'src="data:x"' in html and 'href="/files/a"' in html


def test_is_distributed_as_is_spaced_like_any_relation():
    assert "<mo>∼</mo>" in to_html(r"$y \sim N(0, 1)$")
