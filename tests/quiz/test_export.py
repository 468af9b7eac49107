"""Exports are read back, and marked as their LMS would mark them."""

import re
import zipfile
from xml.etree import ElementTree

import pytest

from bayeslab import Choice, Number, TrueFalse
from bayeslab.answers import judge_typed
from bayeslab.errors import UserError
from bayeslab.pack import Library
from bayeslab.quiz.export import FORMATS, export_quizzes
from bayeslab.quiz.export.banks import draw_bank, for_lms
from support_quiz import quiz_of

QUIZZES = list(Library.open().quizzes.values())
VARIANTS = 3


def drawn(quizzes):
    banks = [for_lms(draw_bank(quiz, VARIANTS, "seed/x")) for quiz in quizzes]
    return [p for bank in banks for variants in bank.questions.values() for p in variants]


def moodle(quizzes, folder):
    (path,) = export_quizzes(quizzes, "moodle-xml", VARIANTS, "seed", folder, "x")
    return [q for q in ElementTree.parse(path).getroot() if q.get("type") != "category"]


def canvas(quizzes, folder):
    (path,) = export_quizzes(quizzes, "canvas-qti", VARIANTS, "seed", folder, "x")
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        names = [file.get("href") for file in manifest.iterfind(".//{*}file")]
        trees = [ElementTree.fromstring(package.read(name)) for name in names]
    return [item for tree in trees for item in tree.iterfind(".//{*}item")]


def nearby(posed):
    right = posed.expected.right
    step = 1 if posed.kind.whole else posed.kind.tolerance(right) / 7
    return [float(posed.kind.spell(right))] + [right + step * i for i in range(-20, 21)]


def is_right(posed, typed):
    return judge_typed(posed.kind, typed, posed.expected, posed.options).right


def test_moodle_marks_as_the_judge_does(tmp_path):
    for posed, question in zip(drawn(QUIZZES), moodle(QUIZZES, tmp_path), strict=True):
        answers = question.findall("answer")
        credit = [float(answer.get("fraction")) for answer in answers]
        if isinstance(posed.kind, Number):
            for typed in nearby(posed):
                matches = (
                    percent
                    for percent, a in zip(credit, answers, strict=True)
                    if abs(typed - float(a.findtext("text"))) <= float(a.findtext("tolerance"))
                )
                assert (next(matches, 0) == 100) == is_right(posed, typed), (posed.prompt, typed)
            assert posed.kind.rule() in question.findtext("questiontext/text")
        elif isinstance(posed.kind, TrueFalse):
            assert is_right(posed, answers[credit.index(100)].findtext("text"))
        else:
            assert [i for i, percent in enumerate(credit) if percent > 0] == posed.expected.right
            assert sum(credit[i] for i in posed.expected.right) == pytest.approx(100)
            assert question.findtext("single") == ("false" if posed.kind.many else "true")
            assert not posed.kind.many or sum(credit) < 1  # ticking every box earns nothing


def test_canvas_marks_as_the_judge_does_within_four_decimals(tmp_path):
    for posed, item in zip(drawn(QUIZZES), canvas(QUIZZES, tmp_path), strict=True):
        (scoring,) = item.findall(".//{*}setvar/../{*}conditionvar")
        if isinstance(posed.kind, Number):
            stated = re.search(r"Multiply it by ([\d,]+)", item.findtext(".//{*}mattext"))
            scale = int(stated[1].replace(",", "")) if stated else 1
            low, high = (round(float(bound.text), 4) for bound in scoring)
            assert low <= posed.expected.right * scale <= high
            for typed in (round(value * scale, 4) for value in nearby(posed)):
                assert (low <= typed <= high) == is_right(posed, typed / scale), posed.prompt
        else:
            labels = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
            wanted = scoring.findall("{*}varequal") + scoring.findall("{*}and/{*}varequal")
            picked = [labels.index(condition.text) for condition in wanted]
            choice = isinstance(posed.kind, Choice)
            assert (picked if choice else picked == [0]) == posed.expected.right


def test_a_tiny_answer_survives_canvas(tmp_path):
    quiz = quiz_of(tmp_path, "Question('p?', Number(digits=3), Answer(1.2345e-6), 'So.')")
    item = canvas([quiz], tmp_path)[0]
    assert "Multiply it by 100,000" in item.findtext(".//{*}mattext")
    assert (item.findtext(".//{*}vargte"), item.findtext(".//{*}varlte")) == ("0.1225", "0.1239")


def test_what_an_lms_cannot_mark_goes_to_a_person(tmp_path):
    quiz = quiz_of(
        tmp_path,
        "Question('Say.', Written(), Answer('Words.'), 'So.')",
        "Question('Say.', Formula({'n': (1, 2)}), Answer('n + 1'), 'So.')",
        "Question('Say.', Number(size=2), Answer([1, 2]), 'So.')",
    )
    assert {question.get("type") for question in moodle([quiz], tmp_path)} == {"essay"}
    forms = {item.findtext(".//{*}fieldentry") for item in canvas([quiz], tmp_path)}
    assert forms == {"essay_question"}


def test_moodle_is_told_to_draw_no_emoticons(tmp_path):
    question = (
        "Question('Is `sqrt(n)` $f(y)$?', Choice(), Answer('(y)', x=('No', 'log(n)')), ':-)')"
    )
    for text in moodle([quiz_of(tmp_path, question)], tmp_path)[0].iter("text"):
        assert not set(re.sub('<span class="nolink">[^<]*</span>', "", text.text or "")) & set("()")


def test_text_stays_text(tmp_path):
    question = "Question('<b> & $a<b$', Choice(), Answer('<i>', x=('<u>', '<s>')), ']]>')"
    quiz = quiz_of(tmp_path, question, title='<q> & "so"')
    for element in (moodle([quiz], tmp_path)[0], canvas([quiz], tmp_path)[0]):
        html = "".join(element.itertext())
        assert "&lt;b&gt; &amp;" in html and "a&lt;b" in html and "&lt;s&gt;" in html
        assert not re.search("<[bius]>", html)
    for path in export_quizzes([quiz], "exam", 1, "seed", tmp_path):
        assert not re.search("<[bqus]>", path.read_text("utf-8"))


def test_the_key_is_apart_from_the_papers_and_matches_them(tmp_path):
    question = "Question(f'Double {(n := rng.randint(1000, 4000))}.', Number(whole=True), Answer(2 * n), 'MARKER')"  # noqa: E501
    files = export_quizzes([quiz_of(tmp_path, question)], "exam", 4, "seed", tmp_path)
    *papers, key = (path.read_text("utf-8") for path in files)
    asked = [int(re.search(r"Double (\d+)", paper)[1]) for paper in papers]
    assert len(set(asked)) == 4
    assert re.findall(r"<strong>(\d+)", key) == [str(2 * n) for n in asked]
    for paper, n in zip(papers, asked, strict=True):
        assert "MARKER" not in paper and str(2 * n) not in paper


@pytest.mark.parametrize("format", FORMATS)
def test_a_name_repeats_its_questions_and_nothing_else_does(tmp_path, format):
    def export(name="", secret="seed"):
        paths = export_quizzes(QUIZZES[:1], format, 2, secret, tmp_path, name)
        return {path: path.read_bytes() for path in paths}

    first = export("Midterm")
    assert export("Midterm") == first and export(" midterm").keys() == first.keys()
    others = [export("Final"), export("Midterm", "another course"), export(), export()]
    assert len({path for files in [first, *others] for path in files}) == 5 * len(first)


def test_a_paper_has_its_title_date_and_total_and_a_key_names_its_version(tmp_path):
    files = export_quizzes(QUIZZES[:1], "exam", 2, "seed", tmp_path, "Midterm <1>", "3 May")
    paper, _, key = (path.read_text("utf-8") for path in files)
    assert all(text in paper for text in ("<h1>Midterm &lt;1&gt;", "3 May", "Total: 6 points"))
    assert re.search(r"<thead>.*?Version 2", key, re.DOTALL) and "Answer: <strong>" in key


@pytest.mark.parametrize(
    ("quizzes", "format", "variants", "message"),
    [
        (QUIZZES, "pdf", 1, "Use moodle-xml"),
        (QUIZZES, "exam", 0, "1 to 1000"),
        (QUIZZES, "exam", 10**9, "1 to 1000"),
        ([], "exam", 1, "no quiz"),
    ],
)
def test_bad_requests_are_refused(tmp_path, quizzes, format, variants, message):
    with pytest.raises(UserError, match=message):
        export_quizzes(quizzes, format, variants, "seed", tmp_path)
    assert not list(tmp_path.iterdir())
