"""Say "never run npm here" once, and no connected agent does it again."""

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit
from muniment.app.actions.serving.delivery import guards
from muniment.app.governance.conditions.suggesting import suggested_condition
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.vocabulary import Guard
from tests.support.sessions import Session

NEVER = "Never run npm here."


@pytest.fixture
def shop(git):
    return git("shop", "init")


def guarded(bench, content, guard=Guard.BLOCK, **fields):
    on = None if fields else suggested_condition(content)
    return set_guard(bench.reviewer, bench.propose(content, kind="caution", **fields), guard, on=on, promoting=True)


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini", "cursor"])
def test_a_blocked_command_is_denied_every_time_with_the_memory_as_the_reason(bench, shop, client):
    session = Session(bench, shop, client).started()
    guarded(bench, NEVER)
    for reply in (session.run("cd web && CI=1 npm i"), session.run("npm test")):
        assert (reply.decision, NEVER in reply) == ("deny", True)
    assert [session.run(each).printed for each in ("echo npm", "pnpm i")] == ["", ""]
    assert [each.firings.blocked for each in guards(bench.workspace)] == [2]


def test_a_path_that_is_named_in_full_counts_from_its_repositorys_root(bench, shop):
    full = shop.as_posix()
    proposed = guarded(bench, "Leave the schema alone.", applies_when={"paths": [f"{full}/db/**", "/docs/*.md"]})
    assert bench.show(proposed.changed[0]).applies_when.paths == ("/db/**", "/docs/*.md")
    on = AppliesWhen(paths=(f"{full}/vendor/", f"!{full}/vendor/ours.py"))
    set_guard(bench.reviewer, bench.confirm("Do not touch the vendor folder."), Guard.BLOCK, on=on)
    session = Session(bench, shop).started()
    files = ("db/1.sql", "vendor/a.py", "vendor/ours.py", "web/vendor/a.py")
    assert [session.edit(each).decision for each in files] == ["deny", "deny", None, None]


@pytest.mark.parametrize(
    ("client", "decision"), [("claude-code", "ask"), ("gemini", "deny"), ("codex", "deny"), ("cursor", "deny")]
)
def test_asking_is_left_to_the_agent_where_the_client_cannot_ask(bench, shop, client, decision):
    guarded(bench, NEVER, Guard.ASK)
    session = Session(bench, shop, client).started()
    assert [session.run("npm i").decision for _ in range(2)] == [decision] * 2
    session.prompt("yes")
    assert session.run("npm i").decision == ("ask" if decision == "ask" else None)
    session.prompt("thanks")
    assert session.run("npm i").decision == decision


def test_a_subagent_that_had_to_ask_may_go_on_once_the_person_has_answered(bench, shop):
    guarded(bench, NEVER, Guard.ASK)
    session = Session(bench, shop, "codex").started()
    assert session.run("npm i", agent_id="helper").decision == "deny"
    session.prompt("yes")
    assert session.run("npm i", agent_id="helper").decision is None


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_a_guard_on_paths_stops_changes_and_stops_reading_only_if_it_says_so(bench, shop, client):
    guarded(bench, "Never edit `gen/` by hand.")
    guarded(bench, "Never read .env")
    session = Session(bench, shop, client).started()
    changes = [session.edit("gen/api.py"), session.run("echo x >> gen/api.py"), session.run("cd gen && rm api.py")]
    assert [each.decision for each in changes] == ["deny"] * 3
    assert [session.read(each).decision for each in ("gen/api.py", "web/.env")] == [None, "deny"]


def test_only_a_reviewer_sets_a_guard_and_only_in_its_project(bench, shop, agent, git):
    claimed = agent(folder=shop).propose(NEVER, commands=["npm"], guard="block")["id"]
    assert Session(bench, shop).run("npm i").printed == ""
    dispositions.promote(bench.reviewer, [claimed])
    assert Session(bench, shop).run("npm i").decision is None
    set_guard(bench.reviewer, claimed, Guard.BLOCK)
    assert [Session(bench, each).run("npm i").decision for each in (shop, git("site", "init"))] == ["deny", None]


def test_a_guard_outlives_an_edit_and_goes_with_an_undo(bench, shop):
    (first,) = guarded(bench, NEVER, commands=["npm"]).changed
    edit(bench.reviewer, [first], {"content": "Never run npm; use pnpm."})
    assert Session(bench, shop).run("npm i").decision == "deny"
    undo(bench.reviewer, guarded(bench, "Never run yarn here.").decision)
    assert Session(bench, shop).run("yarn").printed == ""


def test_a_guard_beyond_an_agents_grant_tells_it_nothing(bench, shop):
    guarded(bench, NEVER, commands=["npm"], boundary="private")
    assert Session(bench, shop).run("npm i").printed == ""


def test_the_command_names_what_the_words_suggest_and_lists_firings(cli, hook):
    memory = cli.json("propose", NEVER)["id"]
    assert "is pending" in cli("guard", memory, "block", *cli.unlock, status=1).err
    cli("promote", memory, *cli.unlock)
    assert "--command npm" in cli("guard", memory, "block", *cli.unlock, status=1).err
    (new,) = cli.json("guard", memory, "Block", "--command", "npm", *cli.unlock)["changed"]
    assert {key: cli.json("show", new)[key] for key in ("guard", "applies_when")} == {
        "guard": "block",
        "applies_when": {"paths": [], "commands": ["npm"], "topic": ""},
    }
    denied = hook(
        {"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "npm i"}}
    )
    assert denied["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert [(each["record"]["id"], each["firings"]["blocked"]) for each in cli.json("guard")] == [(new, 1)]


@pytest.mark.parametrize(
    "given", [None, 7, [], "npm i", {"command": {"a": 1}}, {"command": "\0\ud800 $("}, {"file_path": "\0"}]
)
def test_a_malformed_tool_call_is_never_allowed_and_never_crashes(bench, shop, given):
    guarded(bench, "Never run yarn here.")
    assert [Session(bench, shop).tool(name, given).decision for name in ("Bash", "Edit")] == [None, None]


def test_a_patch_that_a_command_applies_in_another_folder_trips_the_guard_on_its_files(bench, shop):
    guarded(bench, "Never edit `web/gen/` by hand.")
    session = Session(bench, shop, "codex").started()
    patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: gen/api.py\n@@\n-a\n+b\n*** End Patch\nEOF"
    replies = [session.tool("Bash", {"command": patch, "workdir": "web"}), session.run(f"cd web && {patch}")]
    assert [each.decision for each in replies] == ["deny", "deny"]
    assert session.run(patch).decision is None
