from muniment.app.git import run_git
from muniment.app.importers.worktree import observe


def test_inside_another_repositorys_git_hook_the_named_folder_is_still_the_one_observed(tmp_path, monkeypatch):
    for name in ("ours", "theirs"):
        run_git("init", "--quiet", f"--initial-branch={name}", str(tmp_path / name))
        (tmp_path / name / f"{name}.py").touch()
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "theirs" / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(tmp_path / "theirs"))

    observed = observe(tmp_path / "ours")

    assert (observed.branch, [each.path for each in observed.files]) == ("ours", ["ours.py"])
