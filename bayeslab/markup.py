"""Markdown with `$maths$`, for a page or for a terminal.

Both read LaTeX through one MathML tree. The LaTeX-to-text libraries drop grouping, and so turn
`\\frac{a + k}{n}` into the different formula `a + k/n`.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from html import escape, unescape
from itertools import accumulate
from posixpath import normpath
from typing import TYPE_CHECKING
from urllib.parse import unquote
from xml.etree.ElementTree import Element, tostring

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markupsafe import Markup

MathWriter = Callable[[str, bool], str]  # LaTeX, and whether it is displayed, to HTML

CODE_OR_MATHS = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\(?P<dollar>\$)"
    r"|\$\$(?P<display>.+?)\$\$|\$(?!\s)(?P<inline>(?:\\.|[^$\\`])+)(?<!\s)\$",
    re.DOTALL,
)
CODE_OR_BRACKETED_MATHS = re.compile(
    r"(?P<ticks>`{1,3})[^`]*(?P=ticks)|\$\$[^$]*\$\$"
    r"|\\{1,2}\((?P<inline>(?:(?!\\\().){1,500}?)\\{1,2}\)"
    r"|\\{1,2}\[(?!\d+\w\w\])(?P<display>(?:(?!\\\[).){1,2000}?)\\{1,2}\]",
    re.DOTALL,
)
# The converter lays out none of these, but align* does the same job.
ALIGNED = re.compile(
    r"\\(begin|end)\{(?:aligned|(?:alignedat|alignat\*?)(?:\}\{\d)?|eqnarray\*?|flalign\*?)\}"
)
STACKED = re.compile(r"\\(begin|end)\{(?:gathered|gather\*?|multline\*?)\}")
HIGHLIGHTED = ("python", "py", "python3", "pycon", "r", "stan", "console", "toml", "json")
MAX_HIGHLIGHTED = 100_000  # characters; past these limits, code and maths are shown as typed
MAX_LATEX = 4_000
MAX_LATEX_DEPTH = 30
MAX_MATHML_DEPTH = 150
ATOM = re.compile(
    r"[\d.]+|\w!|[^\W\d_]+\([^()]*\)|\([^()]*\)|.[\u0300-\u036f²³¹\u1d62\u2070-\u209c]*"
)
RAISED = dict(zip("0123456789+−()nkimdT⊤′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏⁱᵐᵈᵀᵀ′*", strict=True))
LOWERED = dict(zip("0123456789+−=ijknmt", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₙₘₜ", strict=True))
ACCENTS = {"¯": "\u0304", "―": "\u0304", "^": "\u0302", "~": "\u0303", "˙": "\u0307"}
RELATIONS = set("=<>≤≥≠≈∼~∝∣→←⇒⇔⟹⟺↦∈≡≪≫×·⋅")
SIGNS = set("+−±")
LOOKALIKES = str.maketrans({"∣": "|", "∼": "~", "⋅": "·", "\xa0": " ", "\u2009": " ", "\u2061": ""})


def to_html(
    markdown: str,
    maths: MathWriter | None = None,
    *,
    inert: bool = False,
    addresses: Mapping[str, str] | None = None,
) -> "Markup":
    """Safe HTML: raw HTML stays text. Maths becomes MathML, unless `maths` writes it.

    `inert` is for students' words, in which nothing may link or load. `addresses` says where the
    files are that images and links name by a relative path.
    """
    from markupsafe import Markup

    if inert:
        markdown = CODE_OR_BRACKETED_MATHS.sub(_with_dollars, markdown)
    parser = _parser(maths or _mathml, inert)
    blocks = parser.parse(markdown)
    for token in (child for block in blocks if addresses for child in block.children or ()):
        for name in token.attrs.keys() & {"src", "href"}:
            path = normpath(unquote(str(token.attrs[name])))
            token.attrs[name] = (addresses or {}).get(path, token.attrs[name])
    return Markup(parser.renderer.render(blocks, parser.options, {}))


def highlighted(code: str, language: str = "python") -> "Markup":
    """The code in spans with Pygments's classes, which server/prose.css colours. Lines stay."""
    from markupsafe import Markup
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    if language not in HIGHLIGHTED or len(code) > MAX_HIGHLIGHTED:
        return Markup.escape(code)
    lexer = get_lexer_by_name(language, stripnl=False, ensurenl=False)
    return Markup(highlight(code, lexer, HtmlFormatter(nowrap=True)))


def _with_dollars(found: re.Match[str]) -> str:
    if found["inline"]:
        return f"${found['inline'].strip()}$"
    return f"$${found['display']}$$" if found["display"] else found[0]


def to_text(markdown: str) -> str:
    """The same Markdown with its maths in Unicode, so that it reads well as plain text."""

    def replace(found: re.Match[str]) -> str:
        latex = found["display"] or found["inline"]
        if latex is None:
            return found["dollar"] or found[0]
        tree = _tree(latex, display=False)
        return latex if tree is None else " ".join(_linear(tree).translate(LOOKALIKES).split())

    return CODE_OR_MATHS.sub(replace, markdown)


@cache
def _parser(maths: MathWriter, inert: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    options: dict[str, object] = {"html": False}
    if maths is _mathml:  # other writers are for an LMS, which has none of our styles
        options["highlight"] = lambda code, language, _: str(highlighted(code, language))
    return (
        MarkdownIt("commonmark", options)
        .enable("table")
        .disable(["link", "image", "autolink", "reference"] if inert else [])
        .use(amsmath_plugin, renderer=lambda latex: maths(latex.strip(), True))
        .use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,  # so that "$5 or $10" is money
            double_inline=True,
            renderer=lambda latex, options: maths(latex, options["display_mode"]),
        )
    )


def _tree(latex: str, display: bool) -> Element | None:
    """The MathML of some LaTeX, or None if it is malformed."""
    from latex2mathml.converter import convert_to_element

    depths = accumulate((letter == "{") - (letter == "}") for letter in latex)
    if len(latex) > MAX_LATEX or max(depths, default=0) > MAX_LATEX_DEPTH:
        return None
    latex = STACKED.sub(r"\\\1{matrix}", ALIGNED.sub(r"\\\1{align*}", latex))
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # which the converter lacks
    try:
        tree: Element = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # the converter's errors share no base class
        return None
    for node in tree.iter():
        node.text = unescape(node.text or "")
        for active in ("href", "style", "class", "id"):
            node.attrib.pop(active, None)
    return tree


def _mathml(latex: str, display: bool) -> str:
    tree = _tree(latex, display)
    # Commands can nest without braces, and the serializer recurses.
    if tree is None or _depth(tree) > MAX_MATHML_DEPTH:
        return f"<code>{escape(latex)}</code>"
    for node in tree.iter("mi"):
        if node.text == "~":  # the converter takes \sim for a letter
            node.tag, node.text = "mo", "∼"
    for row in [*tree.iter("mrow"), *tree.iter("mtd")]:
        # Browsers would set "log x" as "logx".
        for place in range(len(row) - 1, 0, -1):
            if _needs_gap(row[place - 1], row[place]):
                row.insert(place, Element("mspace", width="0.17em"))
            elif row[place].text in SIGNS and row[place - 1].text in {*RELATIONS, *"([,"}:
                row[place].set("form", "prefix")
    for node in tree.iter("mo"):
        if _is_word(node) or node.text in ("/", "|", "‖"):
            node.attrib |= {"lspace": "0", "rspace": "0"}
    for table in tree.iter("mtable"):
        for cell in table.iterfind("mtr/mtd[@columnalign]"):  # an attribute that Chromium ignores
            if (side := cell.get("columnalign")) in ("left", "right"):
                tight = f"; padding-{'left' if side == 'right' else 'right'}: 0.5em"
                tight = f"; padding: 0.2em 0{tight}" if table.get("columnspacing") else ""
                cell.set("style", f"text-align: -webkit-{side}{tight}")
    # The converter's own serializer leaves `\text{<b>}` unescaped.
    return tostring(tree, encoding="unicode", short_empty_elements=False)


def _depth(tree: Element) -> int:
    depth, level = 0, [tree]
    while level := [child for node in level for child in node]:
        depth += 1
    return depth


def _is_word(node: Element) -> bool:
    """Whether this is a name such as log or max, with or without a subscript."""
    if node.tag in ("msub", "msup", "msubsup", "munder") and len(node):
        return _is_word(node[0])
    text = (node.text or "").replace("\u2009", "")
    return node.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()


def _is_fraction(node: Element) -> bool:
    if node.tag in ("mstyle", "mrow") and len(node) == 1:
        return _is_fraction(node[0])
    return node.tag == "mfrac" and node.get("linethickness") != "0"


def _needs_gap(left: Element, right: Element) -> bool:
    before, after = "".join(left.itertext())[-1:], "".join(right.itertext())[:1]
    return (_is_word(left) and after.isalnum()) or (
        _is_word(right) and (before.isalnum() or before == ")")
    )


def _grouped(text: str) -> str:
    return text if ATOM.fullmatch(text) else f"({text})"


def _script(node: Element, small: dict[str, str], mark: str) -> str:
    text = _linear(node).strip()
    tight = text.replace(" ", "")
    if all(letter in small for letter in tight):
        return "".join(small[letter] for letter in tight)
    # The space keeps whatever follows out of the script.
    return f"{mark}{text if text.isalpha() and mark == '_' else _grouped(text)}\0"


def _row(nodes: list[Element]) -> str:
    text = ""
    for place, node in enumerate(nodes):
        piece = _linear(node)
        before = text.rstrip()[-1:]
        if piece in RELATIONS or (piece in SIGNS and before and before not in {*RELATIONS, *"([,"}):
            piece = f" {piece} "
        elif piece in (",", ";") and node.tag == "mo" and len(nodes) > 1:  # not 1{,}000
            piece += " "
        elif place and _needs_gap(nodes[place - 1], node):
            piece = f" {piece}"
        elif _is_fraction(node):
            following = "".join(nodes[place + 1].itertext())[:1] if place + 1 < len(nodes) else ""
            alone = {"", *RELATIONS, *SIGNS, *",.;"}
            if before not in alone | set("([") or following not in alone | set(")]"):
                piece = f"({piece})"
        text += piece
    text = re.sub(r"\((C\([^()]*\))\)", r"\1 ", text)  # \binom brings brackets of its own
    return re.sub(r"\0(?=[)\],.;/^]|$)", "", text).replace("\0", " ")


def _linear(node: Element) -> str:
    """One line of Unicode, bracketed wherever the layout did the grouping."""
    match node.tag, list(node):
        case "mspace", _:
            return "" if node.get("width", "").startswith(("-", "negative")) else " "
        case _, []:
            return node.text or ""
        case "mfrac", [top, bottom]:
            above, below = _row([top]).strip(), _row([bottom]).strip()
            if node.get("linethickness") == "0":
                return f"C({above}, {below})"
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", inside:
            return f"√{_grouped(_row(inside))}\0"
        case "mroot", [base, degree]:
            return f"{_grouped(_linear(base))}^(1/{_grouped(_linear(degree))})"
        case "mover", [base, accent] if accent.text in ACCENTS:
            return _grouped(_linear(base)) + ACCENTS[accent.text]
        case "msub" | "munder", [base, low]:
            return _linear(base) + _script(low, LOWERED, "_")
        case "msup" | "mover", [base, high]:
            text = _linear(base)
            return (_grouped(text) if _is_fraction(base) else text) + _script(high, RAISED, "^")
        case "msubsup" | "munderover", [base, low, high]:
            scripts = _script(low, LOWERED, "_").rstrip("\0") + _script(high, RAISED, "^")
            return _linear(base) + scripts + ("\0" if base.tag == "mo" else "")
        case "mtable", rows:
            return "; ".join(" ".join(_linear(cell) for cell in row).strip() for row in rows)
        case _, inside:
            return _row(inside)
