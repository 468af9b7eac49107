"""No route hands students a copy of the reference."""

import io
import json
import shutil
import zipfile

import pytest

from bayeslab.course.handouts import class_handout
from bayeslab.handout.leaks import leaks_of
from bayeslab.pack import Library
from support_course import command, make_course, write_tree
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
