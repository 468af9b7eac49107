import shutil
from functools import partial

import pytest

from bayeslab.course.folder import Course
from support_course import command
from support_marking import Visitor, make_app, make_essay_course, token_for


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    course = make_essay_course(tmp_path_factory.mktemp("essays"))
    course.blank("essay")
    course.db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return course.folder


@pytest.fixture
def course(pristine, tmp_path):
    return Course(shutil.copytree(pristine, tmp_path / "course"))


@pytest.fixture
def visitor(course):
    app = make_app(course)
    return lambda role, name, *sections: Visitor(app, token_for(course, role, name, sections))


@pytest.fixture
def cli(course):
    return partial(command, course)
