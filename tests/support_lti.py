"""An LMS on this machine. The protocol is lti1p3platform's; only storage and pages are ours."""

import random
import threading
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

from flask import Flask, abort, make_response, redirect, render_template_string, request
from joserfc.jwk import RSAKey
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import WSGIRequestHandler, make_server

from bayeslab.course import lti_links
from bayeslab.lti.messages import COLUMNS

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
CLIENT, DEPLOYMENT = "client-7", "8"
PAGE_SIZE = 40
POSTED = """<form method="post" action="{{ launch_url }}">
<input type="hidden" name="id_token" value="{{ id_token }}">
<input type="hidden" name="state" value="{{ state }}"></form>
<script>document.forms[0].submit()</script>"""
FRAME = """<h1>An LMS</h1><iframe src="{{ src }}" width="700" height="500"></iframe><script>
addEventListener("message", (event) => { document.title = event.data.subject })</script>"""


@cache
def key_pair(_name="lms"):
    key = RSAKey.generate_key(2048)
    return key.private_key, key.as_pem(private=False).decode()


def person(subject, name, role="Learner", **facts):
    return {"user_id": subject, "name": name, "roles": [ROLE + role], **facts}


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Listening:
    """A Flask app on a free port. It notes every request, and `interfere` may answer it."""

    def __init__(self, host="localhost"):
        self.app, self.seen, self.interfere = Flask("lms"), [], lambda: None
        self.app.before_request(lambda: self.seen.append(request.path) or self.interfere())
        self._server = make_server("127.0.0.1", 0, self.app, True, request_handler=_Quiet)
        self.address = f"http://{host}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Settings(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Request(Request):
    def build_metadata(self, asked):
        query = {k: int(v) if k in ("page", "limit") else v for k, v in asked.args.items()}
        query.pop("type_id", None)
        return {
            "method": asked.method,
            "get_data": query,
            "form_data": asked.form.to_dict(),
            "headers": asked.headers,
            "json": asked.get_json(silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return redirect(url)


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return render_template_string(POSTED, **launch_data)


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="2", label="STAT101", title="Bayes 101")

    def get_member_data_page(self, page=1, limit=None, role=None):
        people = [each for each in self.lms.people.values() if not role or role in each["roles"]]
        start, end = (page - 1) * PAGE_SIZE, page * PAGE_SIZE
        return {"content": people[start:end], "has_next": end < len(people)}


class _Gradebook(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self):
        lms = self.lms
        items = [i["lineItem"] | {"id": lms.column_url(n)} for n, i in lms.links.items()]
        return {"content": items, "has_next": False}

    def update_score(self, line_item_id, score):
        if line_item_id not in self.lms.links:
            raise LineItemNotFoundException
        place, stamp = (line_item_id, score["userId"]), datetime.fromisoformat(score["timestamp"])
        if place in self.lms.stamps and stamp < self.lms.stamps[place]:
            return UpdateScoreStatus.OLD_TIMESTAMP
        self.lms.stamps[place], self.lms.scores[place] = stamp, score
        return UpdateScoreStatus.SUCCESS


class Lms(Listening):
    def __init__(self):
        super().__init__()
        self.people, self.links, self.scores, self.stamps = {}, {}, {}, {}
        self.configuration, self.tool_description = {}, None
        self.registration = Registration().set_iss(self.address).set_client_id(CLIENT)
        self.registration.set_deployment_id(DEPLOYMENT)
        self.use_key("lms")
        for path, view in {
            "/frame": lambda: render_template_string(FRAME, src=request.args["src"]),
            "/open": self._open,
            "/mod/lti/auth.php": self._authorize,
            "/mod/lti/certs.php": lambda: self.settings.get_jwks(),
            "/mod/lti/token.php": lambda: self.settings.get_access_token(request.form),
            "/configuration": self._configuration,
            "/registration": self._register,
            "/picked": self._picked,
            "/members": self._members,
            "/columns": self._columns,
            "/columns/<link>/scores": self._score,
        }.items():
            self.app.add_url_rule(path, path.replace(".", ""), view, methods=["GET", "POST"])

    @property
    def settings(self):
        return _Settings(registration=self.registration)

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)
        # The library would read the private key anew, and slowly, for each signature.
        self.registration.get_kid = lambda: Registration.get_jwk(public)["kid"]

    def know_tool(self, login, launch, keys):
        self.registration.set_oidc_login_url(login).set_tool_key_set_url(keys)
        self.registration.set_launch_url(launch).set_deeplink_launch_url(launch)

    def enrol(self, *people):
        self.people |= {each["user_id"]: each for each in people}

    def link(self, assignment):
        """As picking it would."""
        self.links[assignment] = {
            "custom": {"assignment": assignment},
            "lineItem": {"resourceId": assignment, "scoreMaximum": 5},
        }

    def column_url(self, link):
        return f"{self.address}/columns/{link}?type_id=8"

    def opening(self, user, link="pick", context="2"):
        return f"{self.address}/open?{urlencode({'user': user, 'hint': f'{context} {link}'})}"

    def framed(self, url):
        return f"{self.address}/frame?{urlencode({'src': url})}"

    def grades(self, link):
        return {u: s.get("scoreGiven") for (n, u), s in dict(self.scores).items() if n == link}

    def fail_a_third(self, seed):
        """Of all the server's calls: some before they take effect, and some after."""
        rng, self.failed = random.Random(seed), 0

        def interfere():
            if rng.random() >= 1 / 3:
                return None
            self.failed += 1
            if rng.random() < 0.3:
                self.app.dispatch_request()
            status = rng.choice([500, 502, 503, 504, 429])
            return "", status, {"Retry-After": "0"} if status == 429 else {}

        self.interfere = interfere

    def connect(self, course):
        """As pasting the values, and then an instructor's first launch, would."""
        urls = (f"{self.address}/mod/lti/{page}.php" for page in ("auth", "token", "certs"))
        links = lti_links.Links(course)
        links.register(
            lti_links.Registration(self.address, CLIENT, *urls, [self.address], [DEPLOYMENT])
        )
        [platform] = links.platforms()
        links.connect(platform, "2", "Bayes 101")
        lms_class = links.lms_class(platform, "2").id
        links.set_services(lms_class, f"{self.address}/members", f"{self.address}/columns", COLUMNS)

    def _open(self):
        login = _Login(request, self.settings)
        login.set_lti_message_hint(request.args["hint"])
        return login.initiate_login(request.args["user"])

    def _authorize(self):
        assert request.args["redirect_uri"] == self.registration.get_launch_url()
        who = self.people[request.args["login_hint"]]
        context, link = request.args["lti_message_hint"].split()
        launch = _Launch(_Request(request), self.settings)
        launch.set_user_data(who["user_id"], who["roles"], who["name"], who.get("email"))
        launch.set_launch_context_claim(context, context_title="Bayes 101")
        launch.set_nrps(f"{self.address}/members")
        launch.set_ags(f"{self.address}/columns", None if link == "pick" else self.column_url(link))
        if link == "pick":
            launch.set_dl(f"{self.address}/picked", extra_data={"form": 17})
        else:
            launch.set_resource_link_claim(link)
            launch.set_custom_parameters_claim(self.links[link]["custom"])
        return launch.lti_launch()

    def _configuration(self):
        return {
            "issuer": self.address,
            "authorization_endpoint": f"{self.address}/mod/lti/auth.php",
            "token_endpoint": f"{self.address}/mod/lti/token.php",
            "jwks_uri": f"{self.address}/mod/lti/certs.php",
            "registration_endpoint": f"{self.address}/registration",
        } | self.configuration

    def _register(self):
        if request.headers.get("Authorization") != "Bearer once":
            abort(401)
        tool = self.tool_description = request.json
        self.know_tool(tool["initiate_login_uri"], tool["redirect_uris"][0], tool["jwks_uri"])
        made = {"deployment_id": DEPLOYMENT}
        return {"client_id": CLIENT, "https://purl.imsglobal.org/spec/lti-tool-configuration": made}

    def _picked(self):
        self.answer = self.settings.tool_validate_and_decode(request.form["JWT"])
        items = self.settings.validate_deeplinking_resp(request.form)
        self.links |= {item["custom"]["assignment"]: item for item in items}
        return f"<p>Added {len(items)}</p>"

    def _members(self):
        service = _Roster(_Request(request), self.settings, f"{self.address}/members")
        service.lms = self
        answer = service.handle_resp(service.handle_get_members)
        response = make_response(answer.result or "", answer.code)
        if answer.result and "next" in answer.result:
            response.headers["Link"] = generate_next_link(answer.result["next"])
        return response

    def _gradebook(self):
        service = _Gradebook(_Request(request), self.settings, f"{self.address}/columns")
        service.lms = self
        return service

    def _columns(self):
        service = self._gradebook()
        answer = service.handle_resp(service.handle_get_lineitems)
        return answer.result["content"] if answer.result else "", answer.code

    def _score(self, link):
        assert request.args["type_id"] == "8"
        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        service = self._gradebook()
        answer = service.handle_resp(service.handle_update_score, line_item_id=link)
        return answer.message, answer.code
