"""Runs every `$ bayeslab` line of the manual, in order, beside the files that it names."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from bayeslab.commands import SECTIONS
from support_course import zipped

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORK = "def posterior(prior, likelihood):\n    return prior * likelihood / (prior @ likelihood)\n"
ROSTER = "id,name,email\nada,Ada Quill,a@x.edu\nbob,Bob Marsh,b@x.edu\nslee2,Sam Lee,s@x.edu\n"
FILES = {
    "roster.csv": ROSTER.encode(),
    "gradebook.csv": ROSTER.encode(),
    "submissions.zip": zipped({"ada/hw.py": WORK}),
    "work.zip": zipped({"ada/hw.py": WORK, "Sam Lee_7312_assignsubmission_file/hw.py": WORK}),
    "times.csv": b"id,submitted_at\nada,2026-02-02 08:15\n",
}


def commands_in(page):
    lines = re.findall(r"^\$ bayeslab (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def furnish(folder):
    for name, data in FILES.items():
        (folder / name).write_bytes(data)


def set_policy(course):
    settings = course / "course.toml"
    text = re.sub(
        r"(?m)^#? ?timezone =.*", 'timezone = "UTC"', settings.read_text("utf-8"), count=1
    )
    header = "[assignments.foundations]\n"
    settings.write_text(text.replace(header, f'{header}due = "2027-02-01"\n'), "utf-8")
    furnish(course)


@pytest.fixture(scope="module")
def graded_course(run, tmp_path_factory):
    """For the pages that begin with a course."""
    home = tmp_path_factory.mktemp("docs")
    furnish(home)
    run("init", "stat101", "--roster", "roster.csv", cwd=home)
    run("-C", "stat101", "handout", "foundations", "--out", "foundations.zip", cwd=home)
    run("-C", "stat101", "grade", "foundations", "submissions.zip", cwd=home)
    return home


def start_server(words, folder, stack):
    command = [sys.executable, "-m", "bayeslab", *words, "--port", "0"]
    server = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE))
    stack.callback(server.terminate)
    assert b"Serving" in server.stdout.readline()


@pytest.mark.parametrize("page", [p for p in PAGES if commands_in(p)], ids=lambda page: page.name)
def test_the_commands_run_as_shown(page, run, graded_course, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))  # where a token is saved
    commands, course = commands_in(page), tmp_path / "stat101"
    furnish(tmp_path)
    shutil.copy(graded_course / "foundations.zip", tmp_path)
    if not any("init" in words for words in commands):
        shutil.copytree(graded_course / "stat101", course)
    with ExitStack() as stack:
        for words in commands:
            if "serve" in words:
                start_server(words, tmp_path, stack)
                continue
            if words[-1].endswith("#TOKEN"):
                with (tmp_path / "links.csv").open(encoding="utf-8-sig") as links:
                    words[-1] = next(csv.DictReader(links))["link"]
            if words[0] == "submit":  # there has to be work to hand in
                if not (tmp_path / "discrete_updating.py").exists():
                    run("fetch", "discrete_updating", cwd=tmp_path)
                with (tmp_path / "discrete_updating.py").open("a") as work:
                    work.write(WORK)
            in_course = words[0] in SECTIONS["Teaching"] and words[0] != "init"
            done = run(*words, cwd=course if in_course else tmp_path, input="skip\n" * 9)
            assert done.returncode == (words[0] == "check"), [words, done.stdout, done.stderr]
            assert done.stdout
            if words[0] == "init":
                set_policy(course)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r".*bin/pytest.*", (ROOT / "README.md").read_text("utf-8"))
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
