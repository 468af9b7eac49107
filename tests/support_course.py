"""Small courses for tests."""

import io
import itertools
import zipfile

from click.testing import CliRunner

from bayeslab.commands import program
from bayeslab.course.create import create_course
from bayeslab.course.folder import Course
from bayeslab.course.records import WorkFile
from bayeslab.course.scores import standing
from bayeslab.results import ExerciseResult, PartResult

NAMES = {"ada": "Ada Quill", "bob": "Bob Marsh", "cy": "Cy O'Dell"}
_serial = itertools.count()


def make_course(tmp_path, coin_pack, settings="", students=("ada", "bob", "cy"), roster=None):
    """A course in New York. `settings` are more keys of its assignment `first`, the coin."""
    if roster is None:
        roster = tmp_path / "roster.csv"
        rows = [f"{s},{NAMES.get(s, s.title())},{s}@example.edu\n" for s in students]
        roster.write_text("id,name,email\n" + "".join(rows), "utf-8")
    course = create_course(tmp_path / "course", roster, packs=[coin_pack])
    return configure(course, settings)


def configure(course, settings):
    """The course again, with these keys in place of those that `first` had."""
    exercises = "" if "exercises" in settings else 'exercises = ["coin"]\n'
    (course.folder / "course.toml").write_text(
        f'timezone = "America/New_York"\npacks = ["{course.settings.packs[0].as_posix()}"]\n'
        f"[assignments.first]\n{exercises}{settings}\n",
        "utf-8",
    )
    return Course(course.folder)


def command(course, *words, input="", status=0):
    """What the command prints. It runs in this process."""
    done = CliRunner().invoke(
        program, ["-C", str(course.folder), *map(str, words)], input=input, catch_exceptions=False
    )
    assert done.exit_code == status, done.output
    return done.output


def standing_of(course, student="ada", assignment="first"):
    return standing(course, course.assignment(assignment), course.roster.get(student))


def add_result(course, student, points, *, exercise="coin", data=None, assignment="first", **facts):
    """Store judged work without the judge.

    `points` maps a part to its points, a status or a PartResult; the other parts are not attempted.
    `facts` go to `Gradebook.store`: arrived_at, late_flag, source, prefix.
    """
    blank = course.blank(exercise)
    parts = [_part(part, points.get(part.id, "not_attempted")) for part in blank.parts]
    serial = next(_serial)
    file = WorkFile(f"{exercise}.py", data or f"# {serial}\n".encode(), [exercise])
    facts = {"token": str(serial), "source": "folder"} | facts
    submission = course.gradebook.store(student, assignment, [file], **facts)
    [work] = course.gradebook.work_in(submission.id)
    course.gradebook.record(
        [(work.id, ExerciseResult(exercise, blank.title, blank.version, parts))]
    )
    return course.gradebook.work(work.id)


def _part(blank, given):
    if isinstance(given, PartResult):
        return given
    if isinstance(given, str):
        return PartResult(blank.id, given, 0, blank.max_points, title=blank.title)
    status = "passed" if given == blank.max_points else "failed"
    return PartResult(blank.id, status, given, blank.max_points, title=blank.title)


def draw_as_another_numpy(monkeypatch):
    """The same seeds give other numbers from here on."""
    import numpy as np

    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: np.random.Generator(np.random.Philox(seed))
    )


def zipped(files):
    """The bytes of a zip of {name: text or bytes}."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write_tree(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def coin_code(score, note=""):
    """Work on the coin's functions that earns 0, 2, 3 or 4 of its 5 points."""
    update = "return a + k, b + n - k" if score else "return -1, -1"
    source = f"# {note}\ndef coin_update(k, n, a, b):\n    {update}\n"
    if score >= 3:
        source += "def coin_mean(k, n, a, b):\n    return (a + k) / (a + b + n)\n"
    if score >= 4:
        source += "def coin_odds(k, n, a, b):\n    return (a + k) / (b + n - k)\n"
    return source
