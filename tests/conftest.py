"""Every test runs in a temporary HOME, with the real database and real keys."""

import os

import pytest
from hypothesis import HealthCheck, settings

from muniment.app.keys import vault
from muniment.app.keys.home import Home
from tests.bench import Bench, Cli

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    (tmp_path / "user").mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "MUNIMENT_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "CLINE_", "DBUS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "user"))
    monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    # A slot records its own costs, so child processes unlock it cheaply too. The vault's tests use the real ones.
    monkeypatch.setattr(vault, "NEW_SLOT", vault.Slot(salt="", iterations=1, memory_kib=32))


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
