import pytest

from tests.support.repositories import Repository

AGENTS = """\
# Tooling

- Install packages with npm.
- Run the linter before each commit.

# Releases

- Tag releases on Fridays.
"""


@pytest.fixture
def shop(bench, tmp_path):
    """A repository whose AGENTS.md is tracked and adopted."""
    repository = Repository(tmp_path / "shop", {"AGENTS.md": AGENTS})
    repository.track(bench)
    return repository
