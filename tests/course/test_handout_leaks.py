"""No route hands students a copy of the reference."""

import bz2
import gzip
import io
import json
import lzma
import shutil
import tarfile
import zipfile

import pytest

from bayeslab.course.handouts import class_handout
from bayeslab.handout import archives
from bayeslab.handout.leaks import leaks_of
from bayeslab.pack import Library
from support_course import command, make_course, write_tree, zipped
from support_marking import Visitor, make_app, token_for


def course_with(tmp_path, coin_pack, files):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    write_tree(pack / "files/coin", files)
    return make_course(tmp_path, pack)


@pytest.mark.parametrize("name", ["solution.py", "coin.py~", "old/notes.txt", "coin.ipynb"])
def test_a_copy_of_the_reference_is_refused(tmp_path, coin_pack, name):
    copy = (coin_pack / "reference/coin.py").read_text("utf-8")
    if name.endswith(".ipynb"):
        copy = json.dumps({"cells": [{"source": copy.splitlines(keepends=True)}]})
    course = course_with(tmp_path, coin_pack, {name: copy})
    assert "holds a copy of reference/coin.py" in command(course, "handout", "first", status=2)
    assert not (course.folder / "first.zip").exists()
    ada = Visitor(make_app(course), token_for(course, "student", "ada"))
    for path in ("handout", "files/coin.zip", f"exercises/coin/{name}"):
        assert ada.get(f"/assignments/first/{path}").status_code == 500


def tarred(data):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        entry = tarfile.TarInfo("old/coin.py")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKINGS = {
    "zip": lambda data: zipped({".ipynb_checkpoints/coin.py": data}),
    "nested": lambda data: zipped({"inner.zip": zipped({"coin.py": data})}),
    "tar": tarred,
    "tgz": lambda data: gzip.compress(tarred(data)),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "utf16": lambda data: data.decode().encode("utf-16"),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_archives_are_searched(tmp_path, coin_pack, packing):
    pack = PACKINGS[packing]
    files = {"a.dat": pack(b"1,2\n"), "b.dat": pack((coin_pack / "reference/coin.py").read_bytes())}
    said = command(course_with(tmp_path, coin_pack, files), "handout", "first", status=2)
    assert "b.dat" in said and "holds a copy of reference/coin.py" in said


@pytest.mark.parametrize(
    "data",
    [b"7z\xbc\xaf\x27\x1c", zipped({"a": "1"})[:-30], gzip.compress(b"1" * 2000)],
    ids=["7z", "damaged", "large"],
)
def test_an_archive_that_cannot_be_searched_is_refused(tmp_path, coin_pack, monkeypatch, data):
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    course = course_with(tmp_path, coin_pack, {"data.bin": data})
    assert "can't be searched" in command(course, "handout", "first", status=2)


LINE = "return sum(face * count for face, count in enumerate(counts, 1)) / sum(counts)"
DICE = {
    "exercises/dice.py": "# %%\ndef mean_face(counts):\n    raise NotImplementedError\n",
    "reference/dice.py": f"def mean_face(counts):\n    {LINE}\nfirst = 12345\nsecond = 23456\n",
    "reference/test_dice.py": "def test_it(submission):\n    assert submission.mean_face([1]) == 1",
}


@pytest.mark.parametrize("source", [*list(DICE)[1:], "line", "quizzes/coins.py", "built-in"])
def test_other_exercises_answers_are_refused(tmp_path, coin_pack, source):
    copy = DICE | {
        "line": f"def helper(counts):\n    {LINE}\n",
        "quizzes/coins.py": (coin_pack / "quizzes/coins.py").read_bytes(),
        "built-in": Library.open().exercises["log_grid"].reference_text,
    }
    course = course_with(tmp_path, coin_pack, {"extra.py": copy[source]})
    write_tree(tmp_path / "pack", DICE)
    assert "extra.py" in command(course, "handout", "first", status=2)
    ada = Visitor(make_app(course), token_for(course, "student", "ada"))
    assert ada.get("/assignments/first/exercises/coin/extra.py").status_code == 500


def test_what_the_stub_gives_and_unfinished_exercises_stop_no_handout(tmp_path, coin_pack):
    helper = f"def mean_face(counts):\n    {LINE}\n"
    course = course_with(tmp_path, coin_pack, {"data.zip": zipped({"dice.py": helper})})
    stub = (coin_pack / "exercises/coin.py").read_text("utf-8") + f"\n# %%\n{helper}"
    unfinished = dict.fromkeys(["exercises/a.py", "exercises/b.py", "reference/b.py"], "def (")
    write_tree(tmp_path / "pack", DICE | unfinished | {"exercises/coin.py": stub})
    command(course, "handout", "first")


def test_editors_backups_are_not_handed_out(tmp_path, coin_pack):
    names = ["flips.csv", "flips.csv~", "#flips.csv#", "flips.csv.bak"]
    course = course_with(tmp_path, coin_pack, dict.fromkeys(names, "1\n"))
    ada = Visitor(make_app(course), token_for(course, "student", "ada"))
    served = ada.get("/assignments/first/files/coin.zip").data
    for data in (served, class_handout(course, course.assignment("first"))):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            assert sum("flips" in name for name in archive.namelist()) == 1


def test_no_built_in_exercise_is_refused():
    assert not [leak for each in Library.open().exercises.values() for leak in leaks_of(each)]
