import errno
import gc
import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime

import pytest

from bayeslab.course import database
from bayeslab.course.create import create_course
from bayeslab.course.folder import Course
from bayeslab.course.intake import receive
from bayeslab.course.policy import attempts_used
from bayeslab.errors import UserError
from bayeslab.keys.model import cases_in
from support_course import (
    add_result,
    coin_code,
    configure,
    draw_as_another_numpy,
    make_course,
    standing_of,
    zipped,
)


@pytest.fixture
def course(tmp_path, coin_pack):
    return make_course(tmp_path, coin_pack)


def upload(course, token, score=2, now=None):
    files = [("a.zip", zipped({"a.py": coin_code(score, token), "notes.txt": "hello"}))]
    when = now and datetime.fromisoformat(now)
    return receive(course, course.assignment("first"), "ada", files, token=token, now=when)


def test_course_files_are_private_and_out_of_git(course):
    add_result(course, "ada", {})
    files = [path for path in course.private.rglob("*") if path.is_file()]
    assert not any(path.stat().st_mode & 0o077 for path in [course.folder, course.private, *files])
    subprocess.run(["git", "init", "-q"], cwd=course.folder, check=True)
    seen = subprocess.check_output(
        ["git", "ls-files", "-o", "--exclude-standard"], cwd=course.folder
    )
    assert seen.split() == [b".gitignore", b"course.toml"]


def test_init_never_replaces_a_course_and_a_bad_roster_leaves_nothing(course, tmp_path):
    secret = course.secret
    with pytest.raises(UserError, match="already a course"):
        create_course(course.folder)
    assert Course(course.folder).secret == secret
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    with pytest.raises(UserError, match="no header row"):
        create_course(tmp_path / "other", tmp_path / "bad.csv")
    assert not (tmp_path / "other").exists()


def test_a_newer_gradebook_is_refused(course):
    course.db.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match=r"format 99.*Upgrade"):
        Course(course.folder)


def test_an_older_gradebook_is_copied_and_migrated_all_or_nothing(course, monkeypatch):
    work, known = add_result(course, "ada", {"coin_update": 2}), database.MIGRATIONS
    step = "ALTER TABLE students ADD COLUMN pronouns"
    monkeypatch.setattr(database, "MIGRATIONS", [*known, f"{step}; SELECT nonsense"])
    with pytest.raises(sqlite3.OperationalError):
        Course(course.folder)
    monkeypatch.setattr(database, "MIGRATIONS", [*known, step])
    migrated = Course(course.folder)
    assert migrated.db.value("PRAGMA user_version") == len(known) + 1
    assert migrated.gradebook.work(work.id) == work
    with closing(sqlite3.connect(f"{course.db.path}.format-{len(known)}")) as copy:
        assert copy.execute("SELECT count(*) FROM work").fetchone() == (1,)


def test_an_upload_is_stored_before_grading_and_once(course):
    first = upload(course, "token")
    assert upload(course, "token") == first
    [work] = Course(course.folder).gradebook.work_in(first.id)
    assert course.gradebook.queue() == [work.id]
    assert course.gradebook.data(work).decode() == coin_code(2, "token")
    assert [file.name for file in first.unused] == ["a.zip/notes.txt"]


def test_uploads_are_taken_only_between_release_and_close(course):
    course = configure(course, "release = 2027-02-01\nclose = 2027-02-02")
    with pytest.raises(UserError, match="not released"):
        upload(course, "a", now="2027-02-01 04:59Z")
    first = upload(course, "a", now="2027-02-01 05:00Z")
    with pytest.raises(UserError, match="closed at 2027-02-02 23:59 EST"):
        upload(course, "b", now="2027-02-03 05:00Z")
    assert upload(course, "a", now="2027-02-03 05:00Z") == first


def test_racing_uploads_cannot_pass_the_attempt_limit(course):
    course = configure(course, "max_attempts = 2")

    def attempt(token):
        with suppress(UserError):
            upload(course, token)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(attempt, "abcdefgh"))
    assert attempts_used(course, course.assignment("first"), "ada") == {"coin": 2}


def test_a_grader_error_uses_no_attempt(course):
    course = configure(course, "max_attempts = 1")
    add_result(course, "ada", {"coin_update": "grader_error"})
    upload(course, "a")
    with pytest.raises(UserError, match="no attempts left"):
        upload(course, "b")


def test_a_lost_secret_or_an_empty_gradebook_is_never_replaced(course):
    secret, original = course.private / "secret", course.secret
    secret.unlink()
    with pytest.raises(UserError, match="secret is gone"):
        create_course(course.folder)
    secret.write_bytes(bytes(32))
    with pytest.raises(UserError, match="another course's"):
        Course(course.folder).keyring.variant_of("ada")
    secret.write_bytes(original)
    course.db.connection.close()
    course.db.path.write_bytes(b"")
    with pytest.raises(UserError, match=r"it is empty\. Restore"):
        Course(course.folder)
    assert not course.db.path.stat().st_size


def test_a_full_disk_is_not_called_damage(course, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(database.tempfile, "TemporaryFile", full)
    course.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match=r"No space left on device\. Free some space"):
        add_result(course, "ada", {}, data=bytes(100_000))


@pytest.mark.parametrize("kept", [0, 100])
def test_any_damaged_page_gives_a_message_or_does_no_harm(course, kept):
    work = add_result(course, "ada", {"coin_update": 2}, data=b"# x" * 5000)
    gc.collect()  # only the last connection to close moves the log into the file
    course.db.connection.close()
    whole, refused = course.db.path.read_bytes(), 0
    for start in range(0, len(whole), 4096):
        damaged = whole[: start + kept] + b"\xa7" * (4096 - kept) + whole[start + 4096 :]
        course.db.path.write_bytes(damaged)
        try:
            again = Course(course.folder)
            again.library = course.library
            with closing(again.db.connection):
                assert (standing_of(again).total, again.task(work).data) == (2, b"# x" * 5000)
        except UserError as error:
            refused += "is damaged" in str(error)
    assert refused > 5


def test_a_truncated_key_is_rebuilt(course):
    key = course.keyring.grading("coin")
    for path in course.private.glob("ca*/*"):
        path.write_bytes(path.read_bytes()[:50])
    assert Course(course.folder).keyring.grading("coin") == key


def test_a_copied_course_notices_a_fix_to_a_file_that_its_reference_reads(tmp_path, coin_pack):
    pack = shutil.copytree(coin_pack, tmp_path / "old/pack")
    reference = pack / "reference/coin.py"
    reads = 'return a / b * float(open(__file__ + ".txt").read())'
    reference.write_text(reference.read_text().replace("return a / b", reads))
    (pack / "reference/coin.py.txt").write_text("1")
    course = make_course(tmp_path / "old", pack)
    (course.folder / "course.toml").write_text('packs = ["../pack"]')
    [first, *_] = cases_in(course.keyring.grading("coin"))["coin_odds"]
    new = shutil.copytree(tmp_path / "old", tmp_path / "new")
    for factor in (2, 3):
        (new / "pack/reference/coin.py.txt").write_text(str(factor))
        [fixed, *_] = cases_in(Course(new / "course").keyring.grading("coin"))["coin_odds"]
        assert fixed.want == pytest.approx(factor * first.want)


def test_cases_outlive_the_cache_and_a_fix_to_the_reference(tmp_path, coin_pack, monkeypatch):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    course = make_course(tmp_path, pack)

    def cases():
        shutil.rmtree(course.private / "cache", ignore_errors=True)
        return cases_in(Course(course.folder).keyring.grading("coin"))["coin_odds"]

    def edit(name, old, new):
        (pack / name).write_text((pack / name).read_text().replace(old, new))

    first = cases()
    draw_as_another_numpy(monkeypatch)
    assert cases() == first
    edit("reference/coin.py", "return a / b", "return b / a")
    assert [case.arguments for case in cases()] == [case.arguments for case in first]
    assert cases()[0].want == pytest.approx(1 / first[0].want)
    edit("graders/test_coin.py", "integers(5, 40)", "integers(500, 600)")
    assert min(case.arguments["n"] for case in cases()) >= 500
