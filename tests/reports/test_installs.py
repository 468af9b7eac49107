"""Gradescope's scripts and the Dockerfile's steps, as root and without Landlock, in a scratch
folder. They install packages, which is slow.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from bayeslab.resources import DATA
from support_course import coin_code, make_course, write_tree
from support_reports import submit_to_gradescope

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux"),
]
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
    "BAYESLAB_CONFINEMENT": "user",
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
}


@pytest.fixture
def root():
    """Unlike tmp_path, an unprivileged user may enter it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def right_only_if_confined(paths):
    """Work that earns 4 points unless it runs as root or can open one of these."""
    assert all(path.exists() for path in paths)
    return f"""
def is_confined():
    import os
    for path in {[str(path) for path in paths]!r}:
        try:
            os.close(os.open(path, os.O_RDONLY))
            return False
        except OSError:
            pass
    return os.getuid() != 0

{coin_code(4).replace("return ", "assert is_confined(); return ")}"""


def peak_megabytes(command, **options):
    """Run it, sampling the memory of all its processes with shared pages counted once."""
    process, peak = psutil.Popen(command, **options), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.02)
    assert process.wait() == 0
    return peak / 2**20


def test_gradescope_scripts(root, tmp_path, coin_pack, run):
    course = make_course(tmp_path, coin_pack)
    run("export", "first", "--to", "gradescope", "--out", str(root / "a.zip"), cwd=course.folder)
    with zipfile.ZipFile(root / "a.zip") as archive:
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    options = {"cwd": root, "env": ENVIRONMENT | {"AUTOGRADER_ROOT": str(root)}}
    subprocess.run(["bash", "source/setup.sh"], check=True, **options)

    (root / "results").mkdir()
    hidden = [root / "results", root / "source/course/private/secret"]
    hidden += [next(root.glob("venv/lib/*/site-packages/bayeslab/bundled/reference/*.py"))]
    hog = (
        "def coin_odds(k, n, a, b):\n    x = []\n    while True:\n        x.append(b'x' * 10**7)\n"
    )
    for extra, score in (("", 4), (hog, 3)):
        files = {"coin.py": right_only_if_confined(hidden) + extra}
        submit_to_gradescope(root, ["ada@example.edu"], files, "2027-03-01T12:00:00-08:00")
        peak = peak_megabytes([root / "run_autograder"], **options)
        print(f"peak memory {peak:.0f} MB")
        assert json.loads((root / "results/results.json").read_text())["score"] == score
        assert peak < 768


def test_dockerfile_steps(root, tmp_path, coin_pack):
    def moved(text):
        text = re.sub(r"(?<![\w/])/(opt|private)\b", rf"{root}/\1", text)
        return text.replace("python -m", "python3 -m")

    environment = ENVIRONMENT | {"REQUIRES": "emcee"}  # as --build-arg would; PyMC is large
    steps = (DATA / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    for verb, _, rest in (moved(step).partition(" ") for step in steps):
        if verb == "RUN" and "apt-get" not in rest:  # that one would change this machine
            subprocess.run(["sh", "-c", rest], check=True, env=environment, umask=0o022)
        elif verb == "COPY":
            copy_context(Path(rest.split()[1]))
        elif verb == "WORKDIR":
            mount = Path(rest)
        elif verb == "ENTRYPOINT":
            entry = json.loads(rest)

    def container(*arguments):
        # Docker Desktop may show every mounted file as open to all.
        subprocess.run(["chmod", "-R", "a+rwX", mount], check=True)
        options = {"cwd": mount, "env": ENVIRONMENT, "stdout": subprocess.PIPE, "check": True}
        return subprocess.run([*entry, *arguments], **options).stdout

    assert list(root.glob("opt/bayeslab/lib/*/site-packages/emcee"))
    shutil.copytree(coin_pack, mount / "pack")
    course = make_course(mount, mount / "pack")
    hidden = [course.private / "secret", mount / "pack/reference/coin.py", mount / "roster.csv"]
    hidden += root.rglob("reference/shrinkage.py")
    write_tree(mount, {"work/ada/coin.py": right_only_if_confined(hidden)})
    [result] = json.loads(container("-C", "course", "grade", "first", "work", "--json"))["results"]
    assert result["score"] == 4


def copy_context(target):
    target.mkdir()
    for name in re.findall(r"^!(.+)", (DATA / ".dockerignore").read_text(), re.MULTILINE):
        if (DATA / name).is_dir():
            shutil.copytree(
                DATA / name, target / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        elif (DATA / name).exists():
            shutil.copy(DATA / name, target)
