import pytest

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.project import rename_project
from muniment.app.actions.serving.projects import project_of, projects


def test_worktrees_share_a_project_and_namesakes_do_not(bench, agent, git, tmp_path):
    first, namesake = git("a/api", "init"), git("b/api", "init")
    git("a/api", "commit", "--allow-empty", "-m", "First")
    git("a/api", "worktree", "add", "-b", "spike", tmp_path / "elsewhere")
    (first / "src").mkdir()
    folders = first / "src", namesake, tmp_path / "elsewhere", tmp_path
    assert [project_of(bench.workspace, each) for each in folders] == ["api", "api-2", "api", ""]

    decided = agent(folder=tmp_path / "elsewhere").propose("Use SQLite")["id"]
    dispositions.promote(bench.reviewer, [decided])
    assert (bench.show(decided).branch, bench.show(decided).branch_status) == ("spike", "canonical")
    assert "Use SQLite" in agent(folder=first)("get_packet", purpose="sqlite")
    assert "SQLite" not in agent(folder=namesake)("get_packet", purpose="sqlite")


def test_a_project_survives_a_move_and_is_shared_by_clones(bench, git, tmp_path):
    assert project_of(bench.workspace, git("shop", "init")) == "shop"
    (tmp_path / "shop").rename(tmp_path / "moved")
    assert project_of(bench.workspace, tmp_path / "moved") == "shop"
    git("clone", "init")
    for folder, url in (
        ("moved", "git@example.org:acme/Shop.git"),
        ("clone", "https://me:secret@example.org/acme/shop"),
    ):
        assert project_of(bench.workspace, git(folder, "remote", "add", "origin", url)) == "shop"
    assert "secret" not in str(projects(bench.workspace))


@pytest.mark.parametrize(
    ("folder", "scope"), [("My App (old)", "my app -old"), ("商店", "商店"), ("###", "project"), ("user", "")]
)
def test_any_folder_name_makes_a_scope_and_the_home_folder_none(bench, git, folder, scope):
    assert project_of(bench.workspace, git(folder, "init")) == scope


def test_renaming_a_project_moves_its_memory_and_decides_nothing(bench, agent, git):
    codex = agent(folder=git("api", "init"))
    rule, idea = (codex.propose(each)["id"] for each in ("Never deploy on Friday", "Move to GraphQL"))
    dispositions.promote(bench.reviewer, [rule], must_keep=True)
    dispositions.reject(bench.reviewer, [idea], ruled_out=True)
    codex.propose("Still undecided", scope="api/v2")
    rename_project(bench.reviewer, "api", "Shop/API")
    packet = codex.packet()
    assert all(words in packet for words in ("for shop/api", "Must keep", "Never deploy", "Ruled out", "GraphQL"))
    waiting = [(each.content, each.scope, each.provenance.author) for each in inbox(bench.workspace)]
    assert waiting == [("Still undecided", "shop/api/v2", "agent:codex")]
