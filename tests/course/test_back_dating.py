"""No time that a student writes is believed."""

import io
import json
import os
import zipfile
from datetime import UTC, datetime

from bayeslab.course.batch import take_in
from bayeslab.course.intake import receive
from support_course import make_course
from support_judge import RIGHT


def back_dated():
    receipt = {"student": "ada", "assignment": "first", "submitted_at": "2001-01-01T00:00:00Z"}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in (("coin.py", RIGHT), ("bayeslab-receipt.json", json.dumps(receipt))):
            archive.writestr(zipfile.ZipInfo(name, (2001, 1, 1, 0, 0, 0)), text)
    return buffer.getvalue()


def test_a_batch_leaves_the_time_unknown(tmp_path, coin_pack):
    course, upload = make_course(tmp_path, coin_pack), tmp_path / "in" / "ada" / "work.zip"
    upload.parent.mkdir(parents=True)
    upload.write_bytes(back_dated())
    os.utime(upload, (0, 0))
    take_in(course, course.assignment("first"), [tmp_path / "in"])
    assert [found.arrived_at for found in course.gradebook.submissions("first", "ada")] == [None]


def test_the_server_uses_its_own_clock(tmp_path, coin_pack):
    course, before = make_course(tmp_path, coin_pack), datetime.now(UTC)
    files = [("work.zip", back_dated())]
    assert receive(course, course.assignment("first"), "ada", files, token="t").arrived_at >= before
