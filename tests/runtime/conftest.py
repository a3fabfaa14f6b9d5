import pytest

from muniment.app.runtime.service_files import SWITCH
from tests.bench import Cli


@pytest.fixture(autouse=True)
def with_the_service(isolated_home, monkeypatch):
    monkeypatch.delenv(SWITCH, raising=False)


@pytest.fixture
def cli_on(bench, tmp_path, capsys):
    """The command line, on the workspace of `bench`."""
    return Cli(tmp_path, capsys)
