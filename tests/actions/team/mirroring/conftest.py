import pytest

from tests.support.team import Team


@pytest.fixture
def team(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        yield team
