"""Every test runs in a temporary HOME, with the real database and real keys."""

import os

import pytest
from hypothesis import HealthCheck, settings

from muniment.app.keys import vault
from muniment.app.keys.home import Home
from muniment.app.runtime.control import stop_service
from muniment.app.runtime.service_files import SWITCH
from tests.bench import Bench, Cli

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--service", action="store_true", help="Let agents use the resident service, which is slower.")


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch, request):
    (tmp_path / "user").mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "MUNIMENT_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "CLINE_", "DBUS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "user"))
    for name, folder in (("APPDATA", "Roaming"), ("LOCAL_APPDATA", "Local")):  # Windows' own do not follow the above.
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(tmp_path / "user" / "AppData" / folder))
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    # A slot records its own costs, so child processes unlock it cheaply too. The vault's tests use the real ones.
    monkeypatch.setattr(vault, "NEW_SLOT", vault.Slot(salt="", iterations=1, memory_kib=32))
    monkeypatch.setenv(SWITCH, "on" if request.config.getoption("--service") else "off")
    yield
    for folder in (*tmp_path.glob("*/service/"), *tmp_path.glob("*/*/service/")):
        stop_service(Home(folder.parent))


@pytest.fixture
def bench(tmp_path):
    """A workspace at MUNIMENT_HOME whose clock stands still until `bench.wait` moves it."""
    with Bench(Home(tmp_path / "home")) as bench:
        yield bench


@pytest.fixture
def cli(tmp_path, capsys):
    """The command line, on a new workspace at MUNIMENT_HOME."""
    cli = Cli(tmp_path, capsys)
    cli("init", "--reviewer", "dana", "--no-keyring", *cli.unlock)
    return cli
