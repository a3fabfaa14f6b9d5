"""This pytest plugin skips each test that runs git, on a system that has none. The Wine set-up is one."""

import inspect
import shutil
import subprocess

import pytest


@pytest.fixture(autouse=True)
def skip_where_git_is_needed(monkeypatch: pytest.MonkeyPatch) -> None:
    """Apart from a git mirror's, Muniment's own calls go ahead, since it must cope with a missing git."""
    run = subprocess.run

    def run_unless_git(command: list[str], *more: object, **options: object) -> object:
        if command[0] == "git" and not shutil.which("git"):
            modules = (each.frame.f_globals["__name__"] for each in inspect.stack(0)[1:])
            caller = next(each for each in modules if each != "muniment.app.git")
            if caller == "muniment.app.mirror.git" or not caller.startswith("muniment."):
                pytest.skip("git is not installed")
        return run(command, *more, **options)

    monkeypatch.setattr(subprocess, "run", run_unless_git)
