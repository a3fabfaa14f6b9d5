import os
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from muniment.app.importers.repository import repository_of
from muniment.app.mirror.aws import profile
from muniment.app.mirror.git import BRANCH, GitRemote
from muniment.app.mirror.objects import Bucket, Folder
from muniment.app.mirror.storage import connect, locate
from muniment.models.errors import BadInput, Unavailable
from tests.mirror.seaweed import CREDENTIALS


def git(repository, *arguments):
    return subprocess.run(["git", "-C", repository, *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def remote(tmp_path):
    GitRemote(str(tmp_path / "remote.git"), tmp_path / "first").create()
    return str(tmp_path / "remote.git")


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("git@git.example.org:shop/memory", GitRemote),
        ("HTTPS://git.example.org/shop/memory", GitRemote),
        ("file:///srv/memory", GitRemote),
        ("shared/memory.git/", GitRemote),
        (" s3://bucket/prefix ", Bucket),
        ("shared/memory", Folder),
        ("C:\\shared\\memory", Folder),
    ],
)
def test_an_address_names_its_kind_of_mirror(typed, kind, tmp_path):
    assert type(connect(locate(typed), tmp_path)) is kind


@pytest.mark.parametrize(
    "typed",
    ["", "--upload-pack=x", "ftp://example.org/x", "s3://", "https://a:secret@example.org/", "s3://b?key=secret"],
)
def test_an_unusable_address_is_refused_without_quoting_a_password(typed):
    with pytest.raises(BadInput) as refusal:
        locate(typed)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("name", ["unmounted", "gone.git"])
def test_a_mirror_that_is_not_there_is_unreachable_and_not_empty(name, tmp_path):
    with pytest.raises(Unavailable, match="cannot be reached"):
        connect(str(tmp_path / name), tmp_path / "cache").index("w/index")
    assert not (tmp_path / name).exists()


def test_git_is_told_no_name_and_other_branches_are_left_alone(remote, tmp_path):
    storage = GitRemote(remote, tmp_path / "cache")
    storage.put({"w/index/a": b"1"})
    git(remote, "branch", "main", BRANCH)
    git(remote, "branch", "muniment-notes", BRANCH)
    before = git(remote, "rev-parse", "main")
    storage.put({"w/index/b": b"2"})
    assert git(remote, "rev-parse", "main") == before
    assert len(GitRemote(remote, tmp_path / "other").index("w/index")) == 2
    assert set(git(remote, "log", "--format=%an%n%cn", BRANCH).split()) == {"Muniment"}


def test_a_branch_below_the_mirrors_name_is_not_taken_for_it(remote, tmp_path):
    GitRemote(remote, tmp_path / "cache").put({"w/index/a": b"1"})
    git(remote, "branch", "--move", "muniment", "muniment/setup")
    assert GitRemote(remote, tmp_path / "other").index("w/index") == {}


@pytest.mark.parametrize("left_behind", ["refs/fetched/muniment.lock", "HEAD"])
def test_a_clone_that_a_killed_sync_spoiled_is_put_right(left_behind, remote, tmp_path):
    GitRemote(remote, tmp_path / "cache").put({"w/index/a": b"1"})
    (tmp_path / "cache" / left_behind).write_text("")
    GitRemote(remote, tmp_path / "other").put({"w/index/b": b"2"})
    assert len(GitRemote(remote, tmp_path / "cache").index("w/index")) == 2


def test_a_push_that_landed_late_is_not_replaced(remote, tmp_path):
    behind = GitRemote(remote, tmp_path / "cache")
    behind.put({"w/1/1": b"first"})
    GitRemote(remote, tmp_path / "killed").put({"w/1/2": b"landed late"})
    with pytest.raises(Unavailable, match="changed during this sync"):
        behind.put({"w/1/2": b"another"})
    assert behind.get(["w/1/2"]) == {"w/1/2": b"landed late"}


def test_s3_credentials_come_from_the_aws_file_and_wrong_ones_are_explained(s3_url, tmp_path, monkeypatch):
    file = tmp_path / "credentials"
    file.write_text("[default]\n" + "".join(f"{name.lower()} = {value}\n" for name, value in CREDENTIALS.items()))
    os.environ.update(AWS_SHARED_CREDENTIALS_FILE=str(file), AWS_SECRET_ACCESS_KEY="wrong")  # Undone by `s3_url`.
    with pytest.raises(Unavailable, match="S3 credentials"):
        Bucket(s3_url).index("w/index")
    # The wrong variables stay set, so that the client never goes looking for credentials elsewhere.
    monkeypatch.setattr("muniment.app.mirror.aws._CLIENT_SOURCES", ())
    monkeypatch.setattr("botocore.credentials.EnvProvider.load", lambda _: None)
    os.utime(file, ns=(0, 0))
    assert Bucket(s3_url).index("w/index") == {}


def test_the_endpoint_in_an_address_outranks_the_variables(s3_url, s3_endpoint):
    Bucket(s3_url).put({"w/index/a": b"1"})
    os.environ.update(AWS_ENDPOINT_URL_S3=f"{s3_endpoint}/elsewhere")  # Undone by `s3_url`.
    assert Bucket(f"{s3_url}?endpoint={s3_endpoint}").get(["w/index/a"]) == {"w/index/a": b"1"}


@pytest.mark.parametrize(
    "half", ["AWS_ACCESS_KEY_ID", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI"]
)
def test_half_a_source_of_credentials_is_none(half, tmp_path):
    only = {half: "invented", "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "absent"), "HOME": str(tmp_path)}
    only["USERPROFILE"] = only["HOME"]
    with mock.patch.dict(os.environ, only, clear=True), pytest.raises(Unavailable, match="AWS_SECRET_ACCESS_KEY"):
        profile()


def demanding(remote, test, complaint):
    """Make the host refuse each push whose newest commit fails a shell test."""
    hook = Path(remote, "hooks", "pre-receive")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(
        f"#!/bin/sh\nread old new ref\ngit cat-file commit $new | {test} || {{ echo '{complaint}'; exit 1; }}\n"
    )
    hook.chmod(0o755)


def configure(**settings):
    for name, value in settings.items():
        git(".", "config", "--global", name.replace("_", "."), str(value))


def test_a_host_that_wants_a_known_committer_or_a_signature_gets_the_users_own(remote, tmp_path):
    storage = GitRemote(remote, tmp_path / "cache")
    configure(user_name="Dana", user_email="dana@example.org", push_pushOption="ci.skip")
    demanding(remote, "grep -q '^committer .*@example.org'", "GitLab: Committer email is not verified")
    storage.put({"w/index/a": b"1"})

    demanding(remote, "grep -q ^gpgsig", "error: GH006: Commits must have verified signatures.")
    with pytest.raises(Unavailable, match="only signed commits"):
        storage.put({"w/index/b": b"2"})
    signer = tmp_path / "invented-gpg"
    signer.write_text("#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED ' >&2\necho invented signature\n")
    signer.chmod(0o755)
    configure(gpg_program=signer, commit_gpgSign="true")
    storage.put({"w/index/b": b"2"})
    assert len(GitRemote(remote, tmp_path / "other").index("w/index")) == 2


def test_a_hosts_other_rule_is_quoted_and_learns_no_name(remote, tmp_path):
    configure(user_name="Dana", user_email="dana@example.org")
    demanding(remote, "grep -q Dana", "Commit message must name a ticket")
    with pytest.raises(Unavailable, match=r"rule of its own.*must name a ticket"):
        GitRemote(remote, tmp_path / "cache").put({"w/index/a": b"1"})


def test_the_placeholder_of_a_reftable_repository_is_not_taken_for_its_branch(tmp_path):
    made = subprocess.run(["git", "init", "-qb", "work", "--ref-format=reftable", tmp_path / "r"], capture_output=True)
    if made.returncode:  # Git before 2.45 can neither make nor read one.
        (tmp_path / "r" / ".git").mkdir(parents=True)
        (tmp_path / "r" / ".git" / "HEAD").write_text("ref: refs/heads/.invalid\n")
    assert repository_of(tmp_path / "r").branch == ("" if made.returncode else "work")
