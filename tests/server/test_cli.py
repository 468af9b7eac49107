"""The real command line against the real server."""

import csv
import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from bayeslab.commands import program
from bayeslab.errors import UserError
from bayeslab.learner.remote import Remote, require_private
from support_course import coin_code
from support_server import Client


def solve(folder, score=4):
    with (folder / "coin.py").open("a") as file:
        file.write(coin_code(score))


def test_fetch_once_then_submit_and_status_need_no_flags(server, run, tmp_path):
    student, folder = server.student(), tmp_path / "work"
    fetched = run("fetch", "first", "--from", student.link, "--dir", folder)
    assert fetched.returncode == 0, fetched.stderr
    own = student.get("/assignments/first/files/coin.py").data
    assert (folder / "coin.py").read_bytes() == own
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in files if student.token.encode() in path.read_bytes()]
    assert "just as they were fetched" in run("submit", cwd=folder).stderr

    solve(folder)
    submitted = run("submit", cwd=folder)
    assert submitted.returncode == 0, submitted.stderr
    [stored] = server.course.gradebook.submissions("first", student.id)
    assert submitted.stdout.startswith(f"Receipt {stored.id}: first from {student.id}, received")
    assert "the best attempt counts" in submitted.stderr
    assert "4 of 5 points" in submitted.stdout
    shown = run("status", cwd=folder).stdout
    assert "first: 4 of 5" in shown and "due 2990-01-01 12:00 EST" in shown
    assert "secret" not in shown
    assert json.loads(run("status", "--json", cwd=folder).stdout)["assignments"][0]["total"] == 4
    assert "sketch.py" in run("fetch", "essay", cwd=folder).stdout
    assert "has no 'secret'" in run("fetch", "secret", cwd=folder).stderr

    with (folder / "coin.py").open("a") as file:
        file.write("\ndef coin_update(k, n, a, b):\n    return a + k, b + n + k\n")
    closer = run("submit", "first", cwd=folder).stdout.partition("A closer look at coin_update")[2]
    assert "return a + k, b + n + k" in closer

    assert run("tokens", "revoke", student.id, cwd=server.course.folder).returncode == 0
    refused = run("status", cwd=folder)
    assert refused.returncode == 2 and "Ask your instructor for a new one" in refused.stderr


def test_a_bare_address_asks_for_the_token_and_held_feedback_is_not_awaited(server, run, tmp_path):
    student = server.student()
    command = [sys.executable, "-m", "bayeslab", "fetch", "held", "--from", server.address]
    # In a session of its own, so that the prompt can't reach for the terminal of whoever tests.
    subprocess.run(
        command,
        input=f"{student.link}\n".encode(),
        cwd=tmp_path,
        capture_output=True,
        start_new_session=True,
        check=True,
    )
    solve(tmp_path)
    shown = run("submit", cwd=tmp_path).stdout
    assert "held until 2990-01-01" in shown and "points" not in shown


def test_teaching_commands_work_beside_the_server(server, run, tmp_path):
    student, folder = server.student(), server.course.folder
    student.hand_in("first", coin_code(4))
    assert run("-C", folder, "mark", "first", student.id, "coin_estimate", 1).returncode == 0
    assert student.progress("first")["total"] == 5
    busy = run("-C", folder, "serve", "--port", server.port)
    assert busy.returncode == 2 and "--port" in busy.stderr


def test_links_for_a_mail_merge(own_server, run, tmp_path):
    folder, out = own_server.start().course.folder, tmp_path / "links.csv"
    assert run("-C", folder, "tokens", "issue", "--out", out).returncode == 0
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["email"] for row in rows] == [f"{s}@example.edu" for s in ("ada", "bob", "cy")]
    assert out.stat().st_mode & 0o077 == 0
    address, _, token = rows[0]["link"].partition("/join#")
    assert address == own_server.address
    assert "exists" in run("-C", folder, "tokens", "issue", "--all", "--out", out).stderr
    run("-C", folder, "tokens", "revoke", "Bob Quill")
    assert "Nobody is without" in run("-C", folder, "tokens", "issue").stdout
    assert run("-C", folder, "tokens").stdout.split()[5::3] == ["works", "revoked", "works"]
    assert Client(own_server, "ada", token).get("/api/status").json["student"] == "ada"


def test_an_assistants_new_link_keeps_their_sections(server):
    def tokens(*words):
        return (
            CliRunner().invoke(program, ["-C", str(server.course.folder), "tokens", *words]).output
        )

    assert "Sections: North, South" in tokens("issue", "--assistant", "Kit", "--section", "East")
    tokens("issue", "--assistant", "Kit", "--section", "south")
    kit = Client(server, "Kit", tokens("issue", "--assistant", "Kit").split("#")[1].split()[0])
    assert "1 enrolled in South" in kit.read("/teach") and "assistant (South)" in tokens()
    tokens("revoke", "--assistant", "Kit")
    assert kit.get("/teach").status == 303


def test_students_commands_do_not_import_the_server():
    program = (
        "import sys, bayeslab.commands.fetch, bayeslab.commands.submit, bayeslab.commands.status;"
        "sys.exit(bool({'flask', 'waitress', 'bayeslab.server'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    "address",
    ["http://bayes.example", "http://127.0.0.1.example", "http://localhost@bayes.example"],
)
def test_no_token_goes_unencrypted_to_another_machine(address, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    with pytest.raises(UserError, match="unencrypted"):
        Remote(address, "abc123")
    require_private(address.replace("http:", "https:"))


@contextmanager
def stand_in(handle):
    """A server on this machine that passes each request to `handle`."""

    class Handler(BaseHTTPRequestHandler):
        do_GET = do_POST = handle

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}"
        listening.shutdown()


def test_neither_a_redirect_nor_a_proxy_setting_moves_the_token(monkeypatch):
    asked = []

    def redirect(request):
        asked.append(request.path)
        request.send_response(302)
        request.send_header("Location", "/elsewhere")
        request.end_headers()

    with stand_in(redirect) as address, pytest.raises(UserError, match="redirects"):
        monkeypatch.setenv("http_proxy", address)  # a proxy would be asked for the whole address
        monkeypatch.setenv("no_proxy", "")
        Remote(address, "abc123").status()
    assert asked == ["/api/status"]


def test_a_receipt_lost_on_the_way_back_does_not_count_twice(server):
    student, passed_on, warnings = server.student(), [], []

    def drop_the_first_answer(request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        passed_on.append(student.ask("POST", request.path, body))
        if len(passed_on) > 1:
            request.send_response(passed_on[-1].status)
            request.end_headers()
            request.wfile.write(passed_on[-1].data)

    with stand_in(drop_the_first_answer) as address:
        remote = Remote(address, student.token, warnings.append)
        receipt = remote.submit("limited", "coin.py", coin_code(4).encode())
    [stored] = server.course.gradebook.submissions("limited", student.id)
    assert (len(passed_on), len(warnings), receipt.id) == (2, 1, stored.id)
