"""Mathematics as people write it, turned into Python's notation.

Text that has two reasonable readings is sent back, since reading it both ways would be two guesses.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from bayeslab.errors import UserError

SPELLINGS = str.maketrans(
    {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∕": "/"}
    | {"[": "(", "]": ")", "{": "(", "}": ")", "√": " sqrt ", "Γ": " Gamma", "µ": "μ"}
)
FRACTIONS = "¼-¾⅐-⅞"
RAISED = "⁰¹²³⁴-ⁿⁱªºʰ-ʸˠ-ˤᴬ-ᵡᶛ-ᶿ"
LOWERED = "₀-₎ₐ-ₜᵢ-ᵪⱼ"
SUPERSCRIPT = re.compile(rf"⁻[{FRACTIONS}]|[{RAISED}]+(?:[/⁄ᐟ.·˙][{RAISED}]+)*")
IN_SUPERSCRIPT = str.maketrans("ᐟ·˙", "/..")
# The slash ⁄, unlike /, joins the digits on its two sides into one fraction.
TOKEN = re.compile(
    rf"(?P<gap>\s*)(?:(?P<fraction>(?:\d+\s*)?[{FRACTIONS}]|(?:\d+\s+)?\d+⁄\d+(?![\d.]))"
    r"|(?P<number>(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    rf"|(?P<name>[^\W\d][^\W{FRACTIONS}]*)|(?P<sign>\*\*|\S))"
)
# Without an r before its quotes, Python turns the start of \frac or \theta into a control
# character. A tab or a line break may be meant, so those count only in maths or in a known command.
SWALLOWED = re.compile(
    r"[\a\b\f\v](?=[a-z])|\t(?=(?:heta|au|imes|ext|frac|ilde)(?![a-z]))|\r(?=[a-z])"
)
SWALLOWED_IN_MATHS = re.compile(r"\t(?=[a-z])|\n(?=(?:u|eq?|eg|abla|ot|otin|mid)(?![a-z]))")
MIXED_NUMBER = re.compile(r"\d\s*\\[dt]?frac\s*(\{\d+\}|\d)\s*(\{\d+\}|\d)")
VALUES = ("number", "fraction", "name")
LONGEST_PRODUCT = 40  # letters that run together
ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))
LATEX_SIGNS = {"cdot": "*", "times": "*", "ast": "*", "div": "/", "%": "%", "{": "(", "}": ")"}
LATEX_SIGNS |= {"lvert": "|", "rvert": "|", "_": "_", "lceil": " ceil(", "lfloor": " floor("}
LATEX_SIGNS |= {"rceil": ")", "rfloor": ")"}
LATEX_LAYOUT = re.compile(r"left|right|[bB]igg?[lr]?|displaystyle|q?quad|[ ,;:!()\[\]]")
LATEX_FONTS = {"mathrm", "mathit", "text", "operatorname", "boxed"}
LATEX_ACCENTS = {"bar": "bar", "overline": "bar", "hat": "hat", "widehat": "hat"}
MODULES = re.compile(r"\b(?:np|numpy|math|sp|sympy|scipy|special)\.")
# These names are also letters of a formula, so they are functions only before a pair of values.
PAIR_FUNCTIONS = dict.fromkeys(["B", "beta", "Beta"], "beta_function")
PAIR_FUNCTIONS |= {"betaln": "log_beta", "C": "comb"}
INDEX = re.compile(r"(?<=[\w)]) ?_([ij])\b")
# What may stand before a list's brackets. A Normal may not: its second number has two meanings.
LIST_HEADING = re.compile(
    r"(?:[^=~\d]*(?:=|~|\\sim))?\s*"
    r"(?:(?:np\.|numpy\.)?array|(?:\\[a-z]+\{|\\)?(?:beta|gamma|dirichlet)\}?)?\s*(?=[(\[])",
    re.IGNORECASE,
)


class Unreadable(UserError):
    """A typed answer that can't be understood. That is not the same as a wrong one."""


class Token(NamedTuple):
    sort: str  # "number", "fraction", "name", "function" or "sign"
    text: str
    spaced: bool


@dataclass
class Bracket:
    """Where the reading stands inside one pair of brackets."""

    start: int = 0
    in_denominator: bool = False
    in_exponent: bool = False


def restore_backslashes(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        return "\\" + ESCAPES[found[0]]

    text = SWALLOWED.sub(escaped, text)
    return re.sub(r"\$[^$]+\$", lambda maths: SWALLOWED_IN_MATHS.sub(escaped, maths[0]), text)


def as_python(text: str, symbols: Collection[str], functions: Collection[str]) -> str:
    typed = restore_backslashes(text)
    if re.search(rf"(?:\^|\*\*|/)[-−\s]*\d+\s+[{FRACTIONS}]", typed):
        raise _ambiguous(typed, "Put brackets around a mixed number, or a sign inside it.")
    text = _on_one_level(_from_latex(typed.replace("$", "")), typed)
    text = re.sub("[\N{COMBINING MACRON}\N{COMBINING OVERLINE}]", "bar", text)
    text = re.sub("[α-ω]", lambda letter: _greek_name(letter[0]), text.translate(SPELLINGS))
    text = re.sub(r"^[^=≈]*[=≈](?!=)", "", text)  # "w = n / (n + s)"
    text = _with_pair_functions(_without_index(MODULES.sub("", text), symbols), symbols, typed)
    text = re.sub(r"\|([^|]+)\|", r" abs(\1)", text)
    text = re.sub(r"(?<![A-Za-z_])lamb?da(?![A-Za-z])", "lam", text)
    tokens = _squares_as_symbols(list(_tokens(text, symbols, functions)), symbols)
    return _with_every_sign(list(_with_call_brackets(tokens, typed)), typed, bool(symbols))


def split_list(text: str, size: int) -> list[str]:
    """The entries of a typed list, by whichever separator gives `size` of them."""
    text = re.sub(r"\$|\\left|\\right", "", restore_backslashes(text))
    text = " ".join(text.split())
    if (heading := LIST_HEADING.match(text)) and _is_bracketed(text[heading.end() :]):
        text = text[heading.end() :]
    for _ in range(2):  # as in array([...])
        if _is_bracketed(text):
            text = text[1:-1].strip()
    if size == 2:  # an interval
        text = re.sub(r"(?i)^(from|between) ", "", text).replace(" to ", ", ")
    text = re.sub(r",? and ", ", ", text).rstrip(",; ")
    depths = _depths(text)
    splits = []
    for separator in (";", r",\s+", ",", r"\s+"):
        cuts = [cut for cut in re.finditer(separator, text) if not depths[cut.start()]]
        starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), None]
        splits.append([text[start:end] for start, end in zip(starts, ends, strict=True)])
    # Spaces separate only where nothing else does: "0.1, 0.2 + 0.3" is never four numbers.
    usable = splits[:3] if len(splits[0]) > 1 or len(splits[1]) > 1 else splits
    return next((split for split in usable if len(split) == size), max(usable, key=len))


def _is_bracketed(text: str) -> bool:
    return text[:1] in ("(", "[", "{") and text[-1] in ")]}" and 0 not in _depths(text)[:-1]


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([{") - (character in ")]}"))
    return depths[1:]


def _on_one_level(text: str, typed: str) -> str:
    """Without superscripts and subscripts, which Python would take for ordinary letters."""
    if re.search(f"[∛∜]|(?<![{RAISED}])[³⁴-⁹ⁿ]√", text):
        raise Unreadable(
            f"{typed!r} seems to have a root that is not a square root. Write that as a power, as"
            " in x^(1/3), or else put * before the √."
        )
    text = re.sub("[⁰¹²³⁴-⁹]+[/⁄][₀-₉]+", lambda f: f" {_plain(f[0]).replace('/', '⁄')}", text)
    if re.search(rf"[{RAISED}](?:\s*(?:\^|\*\*)|\s+[{RAISED}])", text):
        raise _ambiguous(typed, "Use brackets to show which power comes first: (x^2)^3.")
    if re.search(rf"(?<![{RAISED}])¹[/⁄]\d|[{RAISED}][{FRACTIONS}](?<!⁻.)", text):
        raise _ambiguous(typed, "Use brackets to show where the power ends: x^(1/2).")
    text = SUPERSCRIPT.sub(lambda power: f"^({_plain(power[0].translate(IN_SUPERSCRIPT))})", text)
    text = re.sub(r"(?<=\d)(?=[₀-₉])", " ", text)  # to Python, 10_2 is 102
    return re.sub(f"[{LOWERED}]+", lambda index: f"_{_plain(index[0])}", text)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _fraction(text: str) -> str:
    """½ or 2½ as one value, which no sign beside it can pull apart."""
    *whole, part = _plain(re.sub(f"(?=[{FRACTIONS}])", " ", text)).replace("⁄", "/").split()
    return re.sub(r"\b0+(?=\d)", "", f"({'+'.join([*whole, part])})")


def _greek_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].lower()


def _without_index(text: str, symbols: Collection[str]) -> str:
    """sigma_j is sigma, unless the index tells things apart or may end a symbol."""
    indexes = set(INDEX.findall(text))
    is_idle = len(indexes) == 1 and not any(name[-1] in indexes for name in symbols)
    return INDEX.sub(" ", text) if is_idle and symbols else text


def _with_pair_functions(text: str, symbols: Collection[str], typed: str) -> str:
    def renamed(found: re.Match[str]) -> str:
        rest = text[found.end() :]
        inside = takewhile(lambda place: place[1], zip(rest, _depths(rest), strict=True))
        if found[1] not in PAIR_FUNCTIONS or (",", 1) not in inside:
            return found[0]
        function = PAIR_FUNCTIONS[found[1]]
        if found[1] in symbols:
            raise _ambiguous(typed, f"{found[1]} is a symbol here, so call it {function}.")
        return f" {function}"

    return re.sub(r"([A-Za-z]\w*)\s*(?=\()", renamed, text)


def _from_latex(text: str) -> str:
    done = ""
    while found := re.search(r"\\([A-Za-z]+|.)|_(?=\{)", text):
        done, command, text = done + text[: found.start()], found[1], text[found.end() :]
        if command is None:
            index, text = _latex_argument(text)
            done += f"_{index.strip()} "
        elif command in ("frac", "dfrac", "tfrac"):
            top, text = _latex_argument(text)
            bottom, text = _latex_argument(text)
            done += f"(({top})/({bottom}))"
        elif command in ("binom", "dbinom", "tbinom"):
            top, text = _latex_argument(text)
            bottom, text = _latex_argument(text)
            done += f" comb({top}, {bottom})"
        elif command == "sqrt" and (root := re.match(r"\[([^\]]+)\]", text)):
            inside, text = _latex_argument(text[root.end() :])
            done += f"(({inside})^(1/({root[1]})))"
        elif command in LATEX_FONTS or command in LATEX_ACCENTS:
            inside, text = _latex_argument(text)
            done += f" {inside.strip()}{LATEX_ACCENTS.get(command, '')}"
        elif command in LATEX_SIGNS:
            done += LATEX_SIGNS[command]
        else:
            done += " " if LATEX_LAYOUT.fullmatch(command) else f" {command}"
    return done + text


def _latex_argument(text: str) -> tuple[str, str]:
    """The next group in braces, command or character, and the text after it."""
    text = text.lstrip()
    if text.startswith("{") and 0 in (depths := _depths(text)):
        end = depths.index(0)
        return _from_latex(text[1:end]), text[end + 1 :]
    if not (single := re.match(r"\\[A-Za-z]+|\w", text)):
        raise Unreadable("That LaTeX lacks an argument. Check its braces.")
    return _from_latex(single[0]), text[single.end() :]


def _tokens(text: str, symbols: Collection[str], functions: Collection[str]) -> Iterator[Token]:
    # A symbol may be typed with or without its underscore, and sigma2 as the square of sigma.
    known = {name[:-1]: name[:-1] for name in symbols if name.endswith("2")} | {"pi": "pi"}
    known |= {name.replace("_", ""): name for name in symbols}

    @cache
    def products(rest: str) -> list[list[str]]:
        """Up to two ways to read letters that run together as symbols, and perhaps a function."""
        if rest in known or rest.lower() in functions:
            return [[known.get(rest, rest)]]
        heads = [head for head in known if head and rest.startswith(head)]
        return [[known[head], *tail] for head in heads for tail in products(rest[len(head) :])][:2]

    spellings = {found["name"] for found in TOKEN.finditer(text) if found["name"]}

    def in_its_own_case(name: str) -> str:
        """N is n, unless another symbol fits too or the formula uses both."""
        folded = name.replace("_", "").lower()
        fits = {symbol for spelt, symbol in known.items() if spelt.lower() == folded}
        alone = sum(other.lower() == name.lower() for other in spellings) == 1
        return fits.pop() if len(fits) == 1 and alone and folded != "e" else name

    for found in TOKEN.finditer(text):
        sort, spaced = found.lastgroup or "", bool(found["gap"])
        if sort == "fraction":
            yield Token(sort, _fraction(found[sort]), spaced)
            continue
        if sort != "name":
            plain = re.sub(r"^0+(?=\d)", "", found[sort]).replace("⁄", "/")
            yield Token(sort, plain, spaced)
            continue
        name = found[sort]
        readings = (
            []
            if name in symbols or len(name) > LONGEST_PRODUCT
            else products(name.replace("_", ""))
        )
        readings = [pieces for pieces in readings if not _parts_at_index(name, pieces)]
        if not readings and name not in symbols and name[0] != "_":
            name = in_its_own_case(name)
        for place, piece in enumerate(readings[0] if len(readings) == 1 else [name]):
            is_function = piece.lower() in functions and piece not in symbols
            yield Token("function" if is_function else "name", piece, spaced and not place)


def _parts_at_index(name: str, pieces: list[str]) -> bool:
    """x_n is no product of x and n."""
    starts = accumulate((len(piece.replace("_", "")) for piece in pieces[:-1]), initial=0)
    return not set(starts).isdisjoint(accumulate(map(len, name.split("_")[:-1])))


def _squares_as_symbols(tokens: list[Token], symbols: Collection[str]) -> list[Token]:
    """sigma^2 stands for sigma2, where sigma itself is not a symbol."""
    tokens = list(tokens)
    for place in reversed(range(len(tokens))):
        name = tokens[place].text
        if f"{name}2" in symbols and name not in symbols:
            for square in (["**", "2"], ["**", "(", "2", ")"]):
                end = place + 1 + len(square)
                if [token.text for token in tokens[place + 1 : end]] == square:
                    tokens[place:end] = [tokens[place]._replace(text=f"{name}2")]
    return tokens


def _with_call_brackets(tokens: list[Token], typed: str) -> Iterator[Token]:
    """log n becomes log(n), where nothing after the n could belong to it."""
    for place, token in enumerate(tokens):
        function = tokens[place - 1] if place else token
        if function.sort != "function" or token.sort not in VALUES:
            yield token
            continue
        after = tokens[place + 1].text if place + 1 < len(tokens) else ")"
        if after not in ("+", "-", "*", ")", ",") and (after, function.text) != ("/", "sqrt"):
            raise _ambiguous(typed, f"Put brackets around all that {function.text} applies to.")
        yield from (Token("sign", "(", False), token, Token("sign", ")", False))


def _with_every_sign(tokens: list[Token], typed: str, has_symbols: bool) -> str:
    """Write out each product, per cent and factorial."""
    written: list[str] = []
    brackets, before, operand = [Bracket()], Token("sign", "(", False), 0
    for token in tokens:
        here = brackets[-1]
        after_value = before.sort in VALUES or before.text in (")", "%", "!")
        if after_value and (token.sort != "sign" or token.text == "("):
            _require_one_reading(before, token, here, typed, has_symbols)
            written.append("*")
            here.in_exponent = False
        if token.text == "%" and after_value:
            if here.in_exponent or (here.in_denominator and typed.count("%") == 1):
                raise _ambiguous(typed, "Put brackets around all that is in per cent.")
            written[operand:] = ["(", *written[operand:], "/", "100", ")"]
        elif token.text == "!" and after_value:
            in_exponent = here.in_exponent or written[operand - 1 : operand] == ["**"]
            if in_exponent or before.text in ("!", "%") or "." in before.text:
                raise _ambiguous(typed, "Write it with factorial(...), or leave the ! out.")
            written[operand:] = ["factorial", "(", *written[operand:], ")"]
        else:
            operand = len(written)
            written.append(token.text)
        if token.text == "(":
            is_call = before.sort == "function"
            brackets.append(Bracket(len(written) - 1 - is_call))
        elif token.text == ")" and len(brackets) > 1:
            closed = brackets.pop()
            operand = closed.start
            brackets[-1].in_exponent = False
        elif token.text == "**":
            here.in_exponent = True
        elif token.text in ("+", "-", "*", "/", ",") and after_value:
            here.in_denominator, here.in_exponent = token.text == "/", False
        before = token
    return " ".join(written)


def _require_one_reading(
    before: Token, token: Token, here: Bracket, typed: str, has_symbols: bool
) -> None:
    """Of two values side by side."""
    if token.sort == "fraction":
        raise _ambiguous(typed, "Put a sign before the fraction: x^½ or x*½.")
    remark = not has_symbols and token.spaced and token.text == "("  # "0.25 (25%)"
    mixed = before.sort == "number" and MIXED_NUMBER.search(typed)
    if (token.sort == "number" and before.text != ")") or before.text == "%" or remark or mixed:
        raise Unreadable(f"{typed!r} has two values side by side. Put a sign between them.")
    if here.in_denominator:
        raise _ambiguous(typed, "Use brackets to show what is divided by: 1/(2*n) or (1/2)*n.")
    if here.in_exponent and token.text != "(" and not token.spaced:
        raise _ambiguous(typed, "Use brackets to show where the power ends: x^(2*n) or (x^2)*n.")


def _ambiguous(typed: str, advice: str) -> Unreadable:
    return Unreadable(f"{typed!r} can be read in two ways. {advice}")
