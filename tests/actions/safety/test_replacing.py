"""A restore over a workspace changes all of it or nothing, on Windows too, where an open file cannot be replaced."""

import os
from pathlib import Path

import pytest

from muniment.app.actions.workspace import Workspace


@pytest.fixture
def restore_over_later_work(cli, tmp_path):
    cli("backup", "-o", tmp_path / "backup")
    cli("propose", "This came after the backup.")

    def refused():
        error = cli("restore", tmp_path / "backup", "--replace", "--no-keyring", *cli.unlock, status=1).err
        assert "Nothing was changed" in error
        assert [each["content"] for each in cli.json("inbox")] == ["This came after the backup."]

    return refused


@pytest.mark.parametrize(
    ("step", "name"), [("unlink", "memory.db"), ("unlink", "device.key"), ("replace", "reviewer.vault")]
)
def test_a_restore_that_fails_half_way_puts_the_workspace_back(restore_over_later_work, monkeypatch, cli, step, name):
    real, failures = getattr(Path, step), [PermissionError(13, "The file is in use")]

    def failing(path, *more, **options):
        if path.name == name and failures:
            raise failures.pop()
        return real(path, *more, **options)

    monkeypatch.setattr(Path, step, failing)
    restore_over_later_work()
    assert cli.json("audit")["ok"]


@pytest.mark.skipif(os.name != "nt", reason="other systems replace an open file")
def test_a_workspace_that_an_agent_has_open_is_left_as_it_is(restore_over_later_work):
    with Workspace.open() as in_use:
        in_use.heads()
        restore_over_later_work()
