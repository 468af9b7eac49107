import shutil
from importlib.util import find_spec

import pytest

from support_sandbox import require
from support_server import PATIENCE_SECONDS, Server, make_served_course


@pytest.fixture(scope="session")
def server(tmp_path_factory, coin_pack):
    """Shared, so each test takes students of its own."""
    students = [f"s{number:02}" for number in range(180)]
    folder, sections = tmp_path_factory.mktemp("served"), ["North"] * 179 + ["South"]
    served = Server(make_served_course(folder, coin_pack, students, sections))
    yield served.start()
    assert served.stop() == 0
    assert "Traceback" not in served.log.read_text("utf-8")


@pytest.fixture
def own_server(tmp_path, coin_pack):
    """Not started, for tests that change its settings or kill it."""
    served = Server(make_served_course(tmp_path, coin_pack, ["ada", "bob", "cy"]))
    yield served
    served.stop()


@pytest.fixture(autouse=True)
def own_settings_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium is not installed")
    require(find_spec("playwright"), "Playwright is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def signed_in(browser):
    """Opens a private link on a phone. No page may raise, break its policy or load from outside."""
    contexts, faults, requests = [], [], []

    def open_link(client, width=360):
        contexts.append(browser.new_context(viewport={"width": width, "height": 740}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(client.link)
        page.get_by_role("heading", level=1, name="Assignments").wait_for()
        assert client.token not in page.url
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults
    assert all(url.startswith(("http://127.0.0.1:", "data:")) for url in requests)
