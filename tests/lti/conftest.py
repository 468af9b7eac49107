import pytest
from joserfc.jwk import RSAKey

from bayeslab.course.lti_links import Links
from bayeslab.lti.signing import ToolKey
from support_course import make_course
from support_lti import Listening, Lms, key_pair, person


@pytest.fixture
def lms():
    with Lms() as running:
        yield running


@pytest.fixture
def elsewhere():
    """A server that is not the LMS, and that nothing may call."""
    with Listening() as running:
        yield running
    assert running.seen == []


@pytest.fixture
def course(tmp_path, coin_pack, lms):
    """Ada, Bob and Cy, in an LMS that knows the tool's key and has a link to `first`."""
    made = make_course(tmp_path, coin_pack)
    links = Links(made)
    links.private_key(lambda: RSAKey.import_key(key_pair("tool")[0]).as_pem(private=True).decode())
    lms.registration.set_tool_key_set(ToolKey(links).public_set())
    lms.enrol(*(person(f"u-{s.id}", s.name, email=s.email) for s in made.roster))
    lms.enrol(person("u-tess", "Tess Teacher", "Instructor"))
    lms.link("first")
    return made
