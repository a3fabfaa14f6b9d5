"""This pytest plugin skips each test that runs git, on a system that has none. The Wine set-up is one."""

import inspect
import shutil
import subprocess

import pytest


@pytest.fixture(autouse=True)
def skip_where_git_is_needed(monkeypatch: pytest.MonkeyPatch) -> None:
    """Muniment's own calls go ahead, since it must cope with a missing git."""
    run = subprocess.run

    def run_unless_git(command: list[str], *more: object, **options: object) -> object:
        is_the_test_s = not inspect.stack(0)[1].frame.f_globals["__name__"].startswith("muniment.")
        if command[0] == "git" and is_the_test_s and not shutil.which("git"):
            pytest.skip("git is not installed")
        return run(command, *more, **options)

    monkeypatch.setattr(subprocess, "run", run_unless_git)
