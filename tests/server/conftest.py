import pytest

from support_server import Server, make_served_course


@pytest.fixture(scope="session")
def server(tmp_path_factory, coin_pack):
    """Shared, so each test takes students of its own."""
    students = [f"s{number:02}" for number in range(70)]
    served = Server(make_served_course(tmp_path_factory.mktemp("served"), coin_pack, students))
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
