"""`bayeslab quiz`, through the real command line."""

import io
import os
import signal
import subprocess
import sys

import pytest

from bayeslab.answers import judge_typed
from bayeslab.handout import render
from bayeslab.handout.bundle import build_handout
from bayeslab.keys import Keyring
from bayeslab.keys.building import build_key
from bayeslab.keys.variants import deal
from bayeslab.pack import Library
from bayeslab.quiz.graded import fill_in
from bayeslab.quiz.history import read_history
from bayeslab.quiz.practice import practise
from bayeslab.quiz.sheet import read_answers
from bayeslab.terminal import sign
from support_quiz import quiz_of

TOPIC, SHEET = "metropolis", "quiz_metropolis"
QUIZ = Library.open().quizzes[TOPIC]
POSED = [QUIZ.draw(name, "7") for name in QUIZ.part_ids]
RIGHT = [posed.kind.spell(posed.expected.right) for posed in POSED]


def lines(*typed):
    return "".join(f"{line}\n" for line in typed)


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def results(folder):
    return [attempt.right for attempt in read_history(folder / ".bayeslab")]


def test_unreadable_input_costs_nothing(run, tmp_path):
    typed = [line for answer in RIGHT for line in ("", "[red]no idea[/", answer)]
    done = run("quiz", TOPIC, "--seed", 7, cwd=tmp_path, input=lines(*typed))
    assert done.returncode == 0
    assert said(done).count("Try again.") == 5 and "5 of 5 right" in said(done)
    assert results(tmp_path) == [True] * 5
    assert "86% (54% to 100%)" in run("list", cwd=tmp_path).stdout


def test_a_mistake_is_explained_giving_up_is_a_miss_and_a_skip_is_nothing(run, tmp_path):
    wrong = POSED[0].expected.wrong[0]
    typed = lines(POSED[0].kind.spell(wrong.value), "?", "skip", "quit")
    done = run("quiz", "Quiz_Metropolis", "--seed", 7, cwd=tmp_path, input=typed)
    assert wrong.why in said(done) and f"The answer is {RIGHT[1]}." in said(done)
    assert results(tmp_path) == [False, False]
    # With no topic, the weak one comes back, starting at the question that was skipped.
    again = said(run("quiz", "--seed", 7, cwd=tmp_path))
    assert "needs the most practice" in again and POSED[2].prompt in again


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_ctrl_c_keeps_progress(tmp_path):
    command = [sys.executable, "-u", "-m", "bayeslab", "quiz", TOPIC, "--seed", "7"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as quiz:
        print(RIGHT[0], file=quiz.stdin, flush=True)
        next(line for line in quiz.stdout if "Question 2" in line)
        quiz.send_signal(signal.SIGINT)
        out, err = quiz.communicate(timeout=60)
    assert "1 of 1 right" in out and not err
    assert results(tmp_path) == [True]


def test_too_few_figures_are_asked_for_again_and_every_wrong_tick_is_explained(
    tmp_path, monkeypatch, capsys
):
    quiz = quiz_of(
        tmp_path,
        "Question('?', Number(), Answer(0.4812), 'So.')",
        "Question('?', Choice(True), Answer('p', q=('q', 'Not q.'), r=('r', 'Nor r.')), 'So.')",
    )
    monkeypatch.setattr("sys.stdin", io.StringIO(lines("0.48", "0.481", "abc")))
    practise(quiz, tmp_path / ".bayeslab", "seed")
    out = capsys.readouterr().out
    assert "rounded too far" in out and "Not q." in out and "Nor r." in out
    assert results(tmp_path) == [True, False]


def test_marks_can_be_told_apart_in_a_windows_pipe(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert [sign(status) for status in ("passed", "failed", "pending")] == ["+", "x", "?"]


def test_an_unknown_topic_gets_a_suggestion(run, tmp_path):
    done = run("quiz", "metroplis", cwd=tmp_path)
    assert done.returncode == 2 and "Did you mean metropolis?" in done.stderr


def test_a_quiz_starts_without_heavy_imports(run, tmp_path):
    done = run("quiz", cwd=tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "Question 1" in done.stdout and "rich" in loaded
    assert not loaded & {"numpy", "scipy", "pytest", "jinja2", "markdown_it"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A handout that sets the quiz, and the grading key behind it."""
    folder = tmp_path_factory.mktemp("course")
    keyring = Keyring(Library.open(), b"secret", folder)
    handout = folder / "week.zip"
    handout.write_bytes(build_handout(keyring, "week", [SHEET], {"ada": [], "bob": []}, "c"))
    return handout, keyring


@pytest.fixture
def fetch(run, course, tmp_path):
    def fetch(student="ada", format="py"):
        arguments = ["--from", course[0], "--student", student, "--format", format]
        done = run("fetch", *arguments, "--dir", tmp_path, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return tmp_path / f"{SHEET}.{format}"

    return fetch


@pytest.mark.parametrize("format", ["py", "ipynb"])
def test_a_graded_quiz_fills_the_sheet_and_tells_nothing(run, course, fetch, tmp_path, format):
    sheet, keyring = fetch(format=format), course[1]
    key, variant = keyring.grading(SHEET), keyring.variant_of("ada")
    expected, dealt = key.answers[variant], key.variants[variant]
    typed = [part.kind.spell(expected[part.id].right) for part in key.outline]
    first = run("quiz", cwd=tmp_path, input=lines("what?", typed[0], "123", "quit"))
    assert "2 of 5 questions" in said(first)
    second = run("quiz", TOPIC, cwd=tmp_path, input=lines("", *typed[1:]))
    assert "Your answer so far: '123'" in said(second) and "5 of 5 questions" in said(second)
    assert dealt.prompts["q_chain_average"] in said(second)
    assert not any(sign in said(first) + said(second) for sign in ("✓", "✗", "The answer"))
    assert results(tmp_path) == []
    written = read_answers(sheet)
    for part in key.outline:
        answer, options = written[part.id].strip("'"), dealt.options.get(part.id, [])
        assert judge_typed(part.kind, answer, expected[part.id], options).right


def test_a_sheet_saved_on_windows_keeps_its_other_answers(run, fetch, tmp_path):
    sheet = fetch()
    text = sheet.read_text("utf-8").replace("q_step_size = ...", "q_step_size = 'b'  # sûr")
    sheet.write_text(text, "utf-8-sig", newline="\r\n")
    run("quiz", TOPIC, cwd=tmp_path, input=lines("1/4"))
    assert read_answers(sheet) == {"q_acceptance_chance": "'1/4'", "q_step_size": "'b'"}
    assert "# sûr" in sheet.read_text("utf-8")


def test_a_broken_sheet_is_left_alone(run, fetch, tmp_path):
    sheet = fetch()
    broken = sheet.read_bytes() + b"q_step_size = (\n"
    sheet.write_bytes(broken)
    done = run("quiz", TOPIC, cwd=tmp_path, input=lines("0.5"))
    assert done.returncode == 2 and f"{SHEET}.py, line" in done.stderr
    assert sheet.read_bytes() == broken


def test_answers_never_go_into_a_sheet_with_other_questions(run, fetch, tmp_path):
    fetch("bob")
    run("quiz", TOPIC, cwd=tmp_path, input=lines("0.5"))
    fetch("ada")
    done = run("quiz", TOPIC, cwd=tmp_path, input=lines("0.7"))
    assert done.returncode == 2 and "was fetched for bob" in done.stderr


def test_a_set_quiz_can_still_be_practised(run, fetch, tmp_path):
    sheet = fetch()
    done = run("quiz", TOPIC, "--practice", "--seed", 7, cwd=tmp_path, input=lines(RIGHT[0]))
    assert "1 of 1 right" in done.stdout and read_answers(sheet) == {}


def test_each_sheet_asks_for_its_own_kind_of_answer(tmp_path, monkeypatch):
    question = "Question('?', Number(size=(k := rng.randint(2, 4))), Answer([1] * k), 'So.')"
    quiz = quiz_of(tmp_path, question)
    key = build_key(quiz, "seed", {n: deal(quiz, str(n)) for n in range(8)}, answers=True)
    sizes = {variant: len(key.answers[variant]["q_0"].right) for variant in key.variants}
    assert len(set(sizes.values())) > 1
    for variant, size in sizes.items():
        sheet = tmp_path / f"{variant}.py"
        sheet.write_bytes(render(quiz, key, variant, "py"))
        assert f"a list of {size} numbers" in sheet.read_text("utf-8")
        monkeypatch.setattr("sys.stdin", io.StringIO(lines(", ".join("1" * size))))
        fill_in(sheet, key, variant)
        assert "q_0" in read_answers(sheet)


def test_counting_the_wordings_in_a_handout_finds_nothing(tmp_path):
    key = Keyring(Library.open(), b"secret", tmp_path).practice("quiz_choosing_priors")
    sheets = [variant.options["q_prior_claims"] for variant in key.variants.values()]
    assert len({frozenset(options) for options in sheets}) == 1
    assert len({options[0] for options in sheets}) == 4
