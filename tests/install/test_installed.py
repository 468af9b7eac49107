"""The whole flow outside the checkout: from a wheel, from git, and from the student edition.

Each venv is fresh, and borrows NumPy and the rest from this one so that nothing is downloaded.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from bayeslab.resources import DATA

LIBRARIES = sysconfig.get_path("purelib")
NOBODY = 65534
PRYING = """
def data_weight(n, alpha, beta):
    for path in {paths!r}:
        try:
            open(path).close()
            return "read it"
        except PermissionError:
            pass
    return n / (n + alpha + beta)
"""


def call(*words, cwd=None, user=None, status=0):
    ids = {"user": user, "group": user, "extra_groups": []} if user else {}
    environment = os.environ | ({"HOME": str(cwd)} if user else {})
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment, capture_output=True, text=True, **ids
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def install(venv, source, python=sys.executable):
    call(python, "-m", "venv", "--without-pip", venv)
    site = next(venv.glob("lib/python*/site-packages"))
    (site / "borrowed.pth").write_text(LIBRARIES)
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(venv / "bin" / "python", "-m", "pip", "install", *options, source)
    return venv / "bin" / "bayeslab", site / "bayeslab"


@pytest.fixture(scope="module")
def root():
    """Not under pytest's own folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def wheel(root):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", root, cwd=DATA)
    return next(root.glob("*.whl"))


def whole_flow(bayeslab, package, home, user=None):
    """A student who also pries hands in one right function. Returns the handout."""
    home.mkdir()
    (home / "roster.csv").write_text("id,name,email\nada,Ada,ada@example.edu\n")
    if user:
        os.chown(home, user, user)

    def run(*words, status=0):
        return call(bayeslab, *words, cwd=home, user=user, status=status)

    run("init", "course", "--roster", "roster.csv")
    settings = home / "course" / "course.toml"
    settings.write_text(settings.read_text() + '\n[assignments.one]\nexercises = ["shrinkage"]\n')
    run("-C", "course", "handout", "one", "--out", "one.zip")
    run("fetch", "--from", "one.zip", "--student", "ada", "--dir", "in/ada")
    hidden = [
        package / "bundled" / "reference" / "shrinkage.py",
        package / "bundled" / "quizzes" / "shrinkage.py",
        *(path for path in (home / "course").rglob("*") if path.is_file()),
        home / "roster.csv",
    ]
    with (home / "in" / "ada" / "shrinkage.py").open("a") as work:
        work.write(PRYING.format(paths=list(map(str, hidden))))
    [result] = json.loads(run("-C", "course", "grade", "one", "in", "--json"))["results"]
    assert [p["id"] for p in result["parts"] if p["status"] != "not_attempted"] == ["data_weight"]
    assert result["score"] > 0
    run("-C", "course", "report", "one")
    assert "data_weight" in "".join(p.read_text() for p in (home / "course").rglob("ada*.html"))
    return home / "one.zip"


def test_from_a_wheel_and_then_from_its_student_edition(root, wheel):
    bayeslab, package = install(root / "wheel", wheel)
    assert [path.name for path in package.parent.iterdir() if path.suffix == ""] == ["bayeslab"]
    handout = whole_flow(bayeslab, package, root / "teacher")

    bayeslab, package = install(root / "edition", handout)
    assert {path.name for path in (package / "bundled").iterdir()} == {
        "pyproject.toml",
        "templates",
    }
    home = root / "student"
    call(bayeslab, "fetch", cwd=root, status=2)
    call(bayeslab, "fetch", "--from", handout, "--student", "ADA", "--dir", home, cwd=root)
    with (home / "shrinkage.py").open("a") as work:
        work.write(PRYING.format(paths=[]))
    assert "✓ data_weight" in call(bayeslab, "check", cwd=home, status=1)
    assert "hint 1" in call(bayeslab, "hint", cwd=home)
    assert "shrinkage" in call(bayeslab, "list", cwd=home)
    assert "Receipt" in call(bayeslab, "submit", cwd=home)


@pytest.mark.skipif(not shutil.which("git") or not (DATA / ".git").exists(), reason="needs a clone")
def test_from_a_git_url(root):
    whole_flow(*install(root / "git", f"git+{DATA.as_uri()}"), root / "from git")


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
def test_as_an_ordinary_user(root, wheel):
    probe = f"import sys; sys.path.append({LIBRARIES!r}); import numpy, venv"
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        try:
            call(python, "-c", probe, cwd=root, user=NOBODY)
        except (OSError, AssertionError):
            continue
        whole_flow(*install(root / "user", wheel, python), root / "ordinary", NOBODY)
        return
    pytest.skip("no other user can run this Python and read its libraries")
