"""What `--out` may write over, and what is said when it can't write."""

import errno

import pytest

from bayeslab.files import write_atomically
from support_course import add_result, command, make_course


@pytest.fixture
def folder(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack).folder


@pytest.mark.parametrize("command", ["handout", "export"])
def test_out_replaces_an_earlier_output_but_not_the_settings(run, folder, command):
    settings = (folder / "course.toml").read_bytes()
    done = run(command, "first", "--out", "course.toml", cwd=folder)
    assert done.returncode == 2 and "another name" in done.stderr
    assert (folder / "course.toml").read_bytes() == settings
    for _ in range(2):
        assert run(command, "first", "--out", "new/", cwd=folder).returncode == 0
    assert len(list((folder / "new").iterdir())) == 1


def test_a_path_that_cannot_be_written_comes_with_a_next_step(run, folder):
    done = run("export", "first", "--out", "course.toml/a/grades.csv", cwd=folder)
    assert done.returncode == 2 and "Check the path" in done.stderr


def test_a_refused_write_names_the_file_and_not_its_draft(tmp_path, monkeypatch):
    def refuse(dir, prefix):
        raise PermissionError(errno.EACCES, "Permission denied", f"{dir}/{prefix}x")

    monkeypatch.setattr("tempfile.mkstemp", refuse)
    with pytest.raises(PermissionError) as raised:
        write_atomically(tmp_path / "grades.csv", b"")
    assert raised.value.filename == str(tmp_path / "grades.csv")


@pytest.mark.parametrize("words", [["export", "first"], ["export", "--course"]])
def test_out_never_replaces_a_file_that_the_course_has_read(tmp_path, coin_pack, words):
    course, out = make_course(tmp_path, coin_pack), tmp_path / "mine.csv"
    for _ in range(2):
        command(course, *words, "--out", out)
    out.write_bytes(roster := course.roster.export().data)
    assert "another name" in command(course, *words, "--out", out, status=2)
    assert out.read_bytes() == roster


def test_a_csv_is_not_written_under_a_workbooks_name(tmp_path, coin_pack):
    course, out = make_course(tmp_path, coin_pack), tmp_path / "grades.xlsx"
    assert ".csv file" in command(course, "export", "first", "--out", out, status=2)
    assert not out.exists()


def test_an_unknown_arrival_is_not_shown_as_a_time(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack)
    add_result(course, "ada", {})
    assert "unknown (graded 2" in command(course, "withdraw", "first", "ada")
