import pytest

from tests.bench import Cli
from tests.support.team import Team


@pytest.fixture
def team(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        yield team


@pytest.fixture
def cli_of(team, tmp_path, capsys):
    """The command line, on the founder's workspace."""
    return Cli(tmp_path, capsys)
