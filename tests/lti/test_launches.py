"""Registration and launches, with the server in this process."""

import re
import subprocess
import sys
import time
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
import joserfc.jwt
import jwt
import pytest
from flask import redirect
from joserfc.jwk import RSAKey

from bayeslab import lti
from bayeslab.course.lti_links import Links
from bayeslab.course.staff import appoint, dismiss
from bayeslab.course.tokens import visitor_with
from bayeslab.errors import UserError
from bayeslab.lti import seals
from bayeslab.lti.messages import role_among
from bayeslab.lti.origins import require_within
from bayeslab.lti.registering import tool_urls
from bayeslab.server.app import create_app
from bayeslab.server.site import Site
from support_course import command
from support_lti import CLAIM, CLIENT, DEPLOYMENT, ROLE, key_pair, person
from support_server import field

TOOL = "http://localhost"  # nothing listens there: Flask's test client answers for it
IN_TAB, IN_FRAME = ({"Sec-Fetch-Dest": place} for place in ("document", "iframe"))


@pytest.fixture
def app(course, lms):
    lms.know_tool(*tool_urls(TOOL).values())
    return create_app(Site(course, SimpleNamespace(backlog=0, faults={}), TOOL))


@pytest.fixture
def browser(app, course, lms):
    values = ("--lms", "moodle", "--client-id", CLIENT, "--deployment", DEPLOYMENT)
    command(course, "lti", "register", f"{lms.address}/", *values)
    Links(course).connect(1, "2", "Bayes 101")
    return app.test_client()


def form_for(browser, lms, user="u-ada", link="first", place=IN_TAB, context="2"):
    """What the LMS has the browser post at the end of a sign-in."""
    with httpx.Client(verify=False) as client:  # plain http: no certificates to load
        login = client.get(lms.opening(user, link, context)).headers["Location"]
        page = client.get(browser.get(login, headers=place).location).text
    return {name: field(name, page) for name in ("id_token", "state")}


def launch(browser, lms, *args, place=IN_TAB, **options):
    form = form_for(browser, lms, *args, place=place, **options)
    return browser.post("/lti/launch", data=form, headers=place)


def altered(form, key="lms", **changes):
    token = form["id_token"]
    claims = jwt.decode(token, options={"verify_signature": False}) | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    headers = jwt.get_unverified_header(token)
    signer = RSAKey.import_key(key_pair(key)[0])
    return form | {"id_token": joserfc.jwt.encode(headers, claims, signer)}


def signed_in(browser, course):
    with browser.session_transaction() as session:
        return (found := visitor_with(course, session.get("token", ""))) and tuple(found.holder)


@pytest.mark.parametrize(
    ("user", "holder", "landing"),
    [
        ("u-ada", ("student", "ada"), "/assignments/first"),
        ("u-tess", ("instructor", "Tess Teacher"), "/teach/first"),
    ],
)
def test_a_click_signs_in_and_lands_on_the_assignment(browser, lms, course, user, holder, landing):
    assert launch(browser, lms, user).location == landing
    assert signed_in(browser, course) == holder
    assert [column.url for column in Links(course).columns().values()] == [lms.column_url("first")]


def test_every_fault_in_a_launch_refuses_it(browser, lms, course):
    past = int(time.time()) - 60
    for cause, changes in [
        ("signature", {"key": "tool"}),
        ("issuer", {"iss": "https://other.example.edu"}),
        ("audience", {"aud": "other"}),
        ("audience", {"aud": [CLIENT, "other"], "azp": "other"}),
        ("audience", {"aud": [CLIENT, "other"], "azp": CLIENT}),
        ("deployment", {f"{CLAIM}deployment_id": "9"}),
        ("nonce", {"nonce": "other"}),
        ("nonce", {"nonce": None}),
        ("expired", {"exp": past, "iat": past - 60}),
        ("expired", {"iat": past + 3600}),
        ("expiry", {"exp": None}),
        ("not an LTI 1.3", {f"{CLAIM}version": "1.1"}),
        ("not a complete", {"sub": None}),
    ]:
        form = altered(form_for(browser, lms), **changes)
        reply = browser.post("/lti/launch", data=form, headers=IN_TAB)
        assert reply.status_code == 401 and cause in reply.text, changes
    form = form_for(browser, lms)
    unsigned = jwt.encode(
        jwt.decode(form["id_token"], options={"verify_signature": False}), None, "none"
    )
    for cause, changes in [
        ("signature", {"id_token": unsigned}),
        ("signature", {"id_token": "é.b"}),
        ("state", {"state": form["state"][:-9]}),
        ("state", {"state": ""}),
        ("nonce", {"state": form_for(browser, lms)["state"]}),
    ]:
        reply = browser.post("/lti/launch", data=form | changes, headers=IN_TAB)
        assert reply.status_code == 401 and cause in reply.text, changes
    assert not signed_in(browser, course)
    assert lms.seen.count("/mod/lti/certs.php") == 1
    assert browser.post("/lti/launch", data=form, headers=IN_TAB).status_code == 303


def test_a_launch_works_once_and_not_late(browser, lms, monkeypatch):
    form = form_for(browser, lms, place=IN_FRAME)
    assert "Open the course" in browser.post("/lti/launch", data=form, headers=IN_FRAME).text
    assert "used before" in browser.post("/lti/launch", data=form, headers=IN_FRAME).text
    monkeypatch.setitem(seals.LIFETIMES, "state", -1)
    assert "ten minutes old" in launch(browser, lms).text


@pytest.mark.parametrize("began", [IN_TAB, IN_FRAME])
def test_one_browsers_launch_does_not_sign_in_another(app, browser, lms, course, began):
    other, form = app.test_client(), form_for(browser, lms, place=began)
    assert other.post("/lti/launch", data=form, headers=IN_TAB).status_code == 401
    assert not signed_in(other, course)


def test_a_new_key_of_the_lms_is_fetched(browser, lms):
    launch(browser, lms)
    lms.use_key("tool")
    assert launch(browser, lms).status_code == 303


def test_an_unregistered_lms_is_sent_nowhere(browser, elsewhere):
    asked = {"iss": elsewhere.address, "login_hint": "1", "target_link_uri": elsewhere.address}
    assert browser.get("/lti/login", query_string=asked).status_code == 400


def test_a_teacher_of_another_class_needs_the_code(browser, lms, course):
    assert launch(browser, lms, "u-ada", context="3").status_code == 403
    sealed = field("launch", launch(browser, lms, "u-tess", context="3").text)

    def connect(code):
        return browser.post("/lti/connect", data={"launch": sealed, "code": code}, headers=IN_TAB)

    for wrong in ("", "é", seals.connection_code(course, days_ago=9)):
        assert connect(wrong).status_code == 401
    assert browser.post("/lti/pick", data={"launch": sealed}).status_code == 403
    assert not signed_in(browser, course)
    assert connect(f" {seals.connection_code(course, 6).upper()}").location == "/teach/first"
    assert launch(browser, lms, "u-ada", context="3").status_code == 303


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], "student"),
        (
            [
                f"{ROLE}Learner",
                "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
            ],
            "student",
        ),
        ([f"{ROLE}Instructor", f"{ROLE[:-1]}/Instructor#TeachingAssistant"], "assistant"),
        ([f"{ROLE[:-1]}/Instructor#PrimaryInstructor"], "instructor"),
        (
            [f"{ROLE}Mentor", "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"],
            None,
        ),
    ],
)
def test_only_a_role_in_the_class_counts(roles, role):
    assert role_among(roles) == role


def test_staff_keep_their_own_names_and_an_appointment_stands(browser, lms, course):
    lms.enrol(person("u-2", "Tess Teacher", "Instructor"), person("u-3", "Pa Rent", "Mentor"))
    appoint(course, "Tess Teacher")
    launch(browser, lms, "u-tess")
    assert signed_in(browser, course) == ("assistant", "Tess Teacher")
    assert launch(browser, lms, "u-tess", "pick").status_code == 403
    launch(browser, lms, "u-2")
    assert signed_in(browser, course) == ("instructor", "Tess Teacher (2)")
    assert "Only the class" in launch(browser, lms, "u-3").text
    assert launch(browser, lms, "u-ada", "pick").status_code == 403


def launch_from_moodle(browser, lms, user, link="first"):
    """Gives the last step of a launch that calls them a teacher, whatever the class list says."""
    claims = {f"{CLAIM}roles": [f"{ROLE}Instructor"], f"{CLAIM}ext": {"lms": "moodle-2"}}
    form = altered(form_for(browser, lms, user, link), **claims)
    return lambda: browser.post("/lti/launch", data=form, headers=IN_TAB)


@pytest.mark.parametrize(
    ("listed", "role"), [("Instructor", "instructor"), ("Learner", "assistant"), ("", "instructor")]
)
def test_moodles_class_list_tells_who_cannot_edit(browser, lms, course, listed, role):
    for _ in range(2):
        lms.enrol(person("u-ned", "Ned Helper", listed))
        click = launch_from_moodle(browser, lms, "u-ned")
        if not listed:  # as a manager of the site is not
            del lms.people["u-ned"]
        click()
        assert signed_in(browser, course) == (role, "Ned Helper")
        dismiss(course, "Ned Helper")


def test_nobody_becomes_an_instructor_because_moodles_list_fails(browser, lms, course):
    lms.interfere = lambda: ("", 403) if lms.seen[-1] == "/members" else None
    assert "class list" in launch_from_moodle(browser, lms, "u-tess")().text
    assert not signed_in(browser, course)
    assert launch_from_moodle(browser, lms, "u-tess", "pick")().status_code == 200
    appoint(course, "Tess Teacher")
    launch_from_moodle(browser, lms, "u-tess")()
    assert signed_in(browser, course) == ("assistant", "Tess Teacher")


def test_a_doubtful_student_is_let_in_once_the_instructor_has_said_who(app, browser, lms, course):
    lms.enrol(person("u-ada", "Ada Quill", email="other@example.edu"))
    assert "not matched" in launch(browser, lms).text
    assert "u-ada  Ada Quill" in command(course, "lti")
    teacher = app.test_client()
    launch(teacher, lms, "u-tess")
    page = teacher.get("/lms").text
    assert "They may be ada" in page
    teacher.post("/lms", data={"csrf": field("csrf", page), "subject": "u-ada", "student": "ada"})
    launch(browser, lms)
    assert signed_in(browser, course) == ("student", "ada")


def test_a_choice_goes_back_only_to_the_lms(browser, lms, elsewhere):
    settings = {"deep_link_return_url": elsewhere.address, "accept_types": ["ltiResourceLink"]}
    claim = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
    form = altered(form_for(browser, lms, "u-tess", "pick"), **{claim: settings})
    assert "was not used" in browser.post("/lti/launch", data=form, headers=IN_TAB).text


def register(app, course, lms, configuration=None, link=None):
    said = command(course, "lti", "register", lms.address, "--url", TOOL)
    link = link or re.search(r"\S+/lti/register/\S+", said)[0]
    asked = {"registration_token": "once"}
    asked["openid_configuration"] = configuration or f"{lms.address}/configuration"
    return link, app.test_client().get(link, query_string=asked)


def test_a_registration_link_works_once(app, course, lms):
    link, reply = register(app, course, lms)
    assert "is registered" in reply.text
    [platform] = Links(course).platforms().values()
    assert platform.registration.deployments == [DEPLOYMENT]
    assert "has been used" in register(app, course, lms, link=link)[1].text
    assert "has been used" in register(app, course, lms, link=link[:-5])[1].text
    login = app.test_client().post("/lti/login", data={"iss": lms.address, "login_hint": "a b"})
    asked = dict(parse_qsl(urlsplit(login.location).query))
    assert (asked["client_id"], asked["login_hint"], asked["prompt"]) == (CLIENT, "a b", "none")


def test_registration_calls_only_the_lms_that_was_named(app, course, lms, elsewhere):
    assert register(app, course, lms, elsewhere.address)[1].status_code == 422
    for endpoint in ("issuer", "registration_endpoint", "token_endpoint", "jwks_uri"):
        lms.configuration = {endpoint: elsewhere.address}
        assert "was made for" in register(app, course, lms)[1].text
    lms.interfere = lambda: redirect(elsewhere.address, 307)
    assert "never followed" in register(app, course, lms)[1].text
    assert not Links(course).platforms()


@pytest.mark.parametrize(
    "url",
    [
        *("https://lms.example.edu.other.example/", "https://lms.example.edu@other.example/"),
        *("https://lms.example.edu\\@other.example", "https://lms.example.edu:8443/"),
        *("http://lms.example.edu/", "//lms.example.edu/", "https://lms.example.edu/\n"),
    ],
)
def test_an_address_that_only_looks_like_the_lmss_is_refused(url):
    origins = ["https://lms.example.edu"]
    assert require_within("HTTPS://LMS.example.edu:443/a?b=c", origins)
    with pytest.raises(UserError):
        require_within(url, origins)


def test_a_removed_registration_lets_nobody_in(browser, lms, course):
    form = form_for(browser, lms)
    command(course, "lti", "remove", "--yes")
    assert browser.post("/lti/launch", data=form, headers=IN_TAB).status_code == 401
    assert "No LMS is registered" in command(course, "lti")


def test_without_the_extra_lti_says_what_to_install(app, course, monkeypatch):
    monkeypatch.setattr(lti, "find_spec", lambda name: None)
    assert "pip install httpx joserfc" in app.test_client().get("/lti/keys").text
    assert "pip install httpx joserfc" in command(course, "lti", status=2)


def test_the_server_imports_without_the_extra():
    blocked = "import sys; sys.modules.update(httpx=None, joserfc=None)\n"
    code = blocked + "import bayeslab.server.serving, bayeslab.commands.lti"
    subprocess.run([sys.executable, "-c", code], check=True)
