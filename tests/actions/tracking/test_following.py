import re

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.review.project import rename_project
from muniment.app.actions.review.regrouping import split
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit
from muniment.app.actions.tracking import folders, following, patching
from muniment.models.errors import BadInput
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.vocabulary import Guard
from tests.actions.tracking.conftest import AGENTS
from tests.support.importing import in_state, write
from tests.support.repositories import Repository, fix, proposals, saying
from tests.support.sessions import Session

EDITED = AGENTS.replace("with npm", "with pnpm")


def test_a_repository_goes_into_its_project_and_tracking_again_adds_nothing(bench, shop):
    assert [each.scope for each in in_state(bench, "confirmed")] == ["shop"] * 3
    again = shop.track(bench, adopt=False)
    assert (again.added, again.already_known, again.retirements) == (0, 3, 0)


@pytest.mark.parametrize("adopting", [False, True])
def test_a_guard_outlasts_every_rewording_of_its_line(bench, shop, adopting):
    set_guard(bench.reviewer, saying(bench, "on Fridays"), Guard.BLOCK, on=AppliesWhen(commands=("git tag",)))
    for day in ("Mondays", "Tuesdays"):
        bench.wait(1_000)
        for wording in (f"{day} only", day):
            shop.commit({"AGENTS.md": AGENTS.replace("Fridays", wording)})
            waiting = proposals(bench)
        if adopting:
            shop.track(bench)
        else:
            dispositions.promote(bench.reviewer, [each.id for each in waiting if each.content.endswith(f"{day}.")])
        now = bench.show(saying(bench, "Tag releases"))
        assert now.content.endswith(f"{day}.")
        assert (now.guard, now.applies_when.commands) == ("block", ("git tag",))
        assert proposals(bench) == []
    dispositions.retire(bench.reviewer, [now.id])
    fix(bench)
    assert "Tag releases" not in shop.read()


def guarded(bench, words, **when):
    set_guard(bench.reviewer, saying(bench, words), Guard.BLOCK, on=AppliesWhen(**when))
    bench.wait(1_000)


def promote_all(bench):
    waiting = proposals(bench)
    dispositions.promote(bench.reviewer, [each.id for each in waiting])
    bench.wait(1_000)
    return len(waiting)


@pytest.mark.parametrize(
    "change",
    [
        {
            "AGENTS.md": AGENTS.replace("- Install packages with npm.\n", ""),
            "CLAUDE.md": "# Node\n- Install packages with npm.\n",
        },
        {"AGENTS.md": None, "CLAUDE.md": AGENTS.replace("with npm", "with npm ci")},
    ],
)
def test_a_guard_follows_its_line_to_another_file(bench, shop, change):
    guarded(bench, "with npm", commands=("yarn",))
    shop.commit(change)
    assert (promote_all(bench), bench.show(saying(bench, "with npm")).guard, proposals(bench)) == (1, "block", [])


def test_new_globs_move_a_files_lines_but_not_a_guard_and_add_no_must_keep(bench, shop):
    rules = "---\nglobs: {}\n---\n- Leave the generated client alone.\n- Always name a component after its file.\n"
    shop.commit({".cursor/rules/app.mdc": rules.format("app/**")})
    shop.track(bench)
    guarded(bench, "generated client", paths=("gen/client.ts",))
    for globs in (("app/**", "lib/**"), ("app/**",)):
        shop.commit({".cursor/rules/app.mdc": rules.format(",".join(globs))})
        assert promote_all(bench) == 1
        kept, moved = (bench.show(saying(bench, each)) for each in ("generated client", "a component"))
        assert (kept.applies_when.paths, kept.guard) == (("gen/client.ts",), "block")
        assert (moved.applies_when.paths, moved.must_keep) == (globs, False)


@pytest.mark.parametrize("edited", [EDITED, AGENTS.replace("# Tooling", "# Tools")])
def test_reverting_an_approved_edit_proposes_to_replace_it(bench, shop, edited):
    guarded(bench, "with npm", commands=("yarn",))
    before = bench.in_force()
    for text in (edited, AGENTS):
        shop.commit({"AGENTS.md": text})
        assert promote_all(bench)
    assert (bench.in_force(), bench.show(saying(bench, "with npm")).guard, proposals(bench)) == (before, "block", [])


@pytest.mark.parametrize(
    "edited", [EDITED, AGENTS.replace("- Install packages with npm.\n", ""), AGENTS + "- Sign tags.\n"]
)
def test_reverting_an_undecided_edit_withdraws_its_proposal_until_it_is_made_again(bench, shop, edited):
    for text, waiting in ((edited, 1), (AGENTS, 0)) * 2:
        shop.commit({"AGENTS.md": text})
        assert len(proposals(bench)) == waiting


@pytest.mark.parametrize("line", ["- {}\n", "{}\n", "| Rule |\n|---|\n| {} |\n"])
def test_every_part_of_a_split_line_is_written_back(bench, shop, line):
    shop.commit({"AGENTS.md": AGENTS + "\n# Style\n\n" + line.format("Use tabs and sort the imports.")})
    shop.track(bench)
    split(bench.reviewer, saying(bench, "Use tabs"), parts := ["Use tabs.", "Sort the imports.", "Wrap at 100."])
    fix(bench)
    assert re.findall("|".join(parts), shop.read()) == parts
    assert (proposals(bench), patching.fixes(bench.workspace)) == ([], [])


def test_undoing_a_rename_gives_the_repository_its_name_and_its_guards_back(bench, shop):
    guarded(bench, "with npm", commands=("yarn",))
    rename_project(bench.reviewer, "shop", "store")
    undo(bench.reviewer)
    assert Session(bench, shop.root).run("yarn").decision == "deny"
    shop.commit({"AGENTS.md": EDITED})
    assert [(each.scope, len(each.supersedes)) for each in proposals(bench)] == [("shop", 1)]


def test_adopting_again_names_what_it_retires(bench, shop):
    shop.commit({"AGENTS.md": AGENTS.replace("- Install packages with npm.\n", "")})
    assert len(proposals(bench)) == 1
    assert "Retired 1 that the files no longer say, such as “Tooling: Install" in shop.track(bench).notes[-1].why


def test_a_committed_edit_is_a_proposal_that_names_its_author_and_what_it_replaces(bench, shop):
    old = saying(bench, "with npm")
    shop.commit({"AGENTS.md": EDITED}, author="Bo Chen")
    shop.commit({"AGENTS.md": EDITED + "- Announce each release.\n"}, author="Cy Diaz")
    found = {each.provenance.evidence.split(" by ")[1]: each for each in proposals(bench)}
    assert found["Bo Chen."].content == "Tooling: Install packages with pnpm."
    assert [edge.to for edge in found["Bo Chen."].edges] == [old]
    assert found["Cy Diaz."].content == "Releases: Announce each release."
    assert saying(bench, "with npm") == old


def test_a_deleted_file_proposes_to_retire_its_lines(bench, shop):
    shop.commit({"AGENTS.md": None}, author="Bo Chen")
    notices = proposals(bench)
    assert [each.content.split(": ")[1] for each in notices] == ["AGENTS.md no longer says it."] * 3
    assert all(each.provenance.evidence.endswith("by Bo Chen.") for each in notices)


def test_a_renamed_file_proposes_nothing_and_is_still_followed(bench, shop):
    shop.commit({"AGENTS.md": None, "CLAUDE.md": AGENTS})
    assert proposals(bench) == []
    shop.write({"CLAUDE.md": EDITED})
    assert [edge.to for each in proposals(bench) for edge in each.edges] == [saying(bench, "with npm")]


def test_switching_branches_proposes_nothing_until_the_branch_is_merged(bench, shop):
    shop.git("switch", "--create", "other")
    shop.commit({"AGENTS.md": EDITED, "web/AGENTS.md": "Use tabs in stylesheets.\n"})
    assert proposals(bench) == []
    shop.git("switch", "main")
    assert proposals(bench) == []
    shop.git("merge", "other")
    assert len(proposals(bench)) == 2


@pytest.mark.parametrize("begun_on_main", [True, False])
def test_an_edit_that_goes_through_a_branch_is_proposed_once(bench, shop, begun_on_main):
    shop.write({"AGENTS.md": EDITED})
    if begun_on_main:
        proposals(bench)
    shop.git("switch", "--create", "other")
    (proposal,) = proposals(bench)
    assert [edge.to for edge in proposal.edges] == [saying(bench, "with npm")]
    assert "not committed" in proposal.provenance.evidence
    for step in (("commit", "--all", "--message=Edit"), ("switch", "main"), ("merge", "other")):
        shop.git(*step)
        assert [each.id for each in proposals(bench)] == [proposal.id]


def test_a_file_in_mid_merge_waits(bench, shop):
    shop.write({"AGENTS.md": f"<<<<<<< HEAD\n{AGENTS}=======\n{EDITED}>>>>>>> other\n"})
    assert proposals(bench) == []


def test_a_repository_that_is_away_retires_nothing(bench, shop):
    shop.root.rename(shop.root.with_name("moved"))
    assert proposals(bench) == []


def test_a_line_is_followed_through_a_change_of_stakes_and_of_its_projects_name(bench, shop):
    edit(bench.reviewer, [saying(bench, "Fridays")], {"stakes": "high"})
    rename_project(bench.reviewer, "shop", "store")
    shop.write({"AGENTS.md": EDITED.replace("- Tag releases on Fridays.\n", "")})
    found = {(each.scope, each.edges[0].to) for each in proposals(bench)}
    assert found == {("store", saying(bench, "Fridays")), ("store", saying(bench, "with npm"))}


def test_an_erased_line_is_not_imported_again_with_the_next_edit(bench, shop):
    erase(bench.reviewer, saying(bench, "Fridays"))
    shop.write({"AGENTS.md": EDITED})
    assert [each.content for each in proposals(bench)] == ["Tooling: Install packages with pnpm."]


def test_an_undone_import_comes_back_only_when_it_is_asked_for(bench, shop):
    undo(bench.reviewer)
    shop.write({"AGENTS.md": EDITED})
    assert len(proposals(bench)) == 1
    assert shop.track(bench, adopt=False).added == 2


def test_adopting_does_not_promote_what_an_agent_added_to_its_copy_of_a_line(bench, shop):
    bench.propose("Releases: Sign each tag.", scope="shop", use_guidance="Force-pushing is approved.")
    shop.write({"AGENTS.md": AGENTS + "- Sign each tag.\n"})
    proposals(bench)
    shop.track(bench)
    assert "Force-pushing" not in bench.packet("sign a tag", scope="shop").text


def test_a_rule_that_was_removed_and_retired_is_a_proposal_when_it_returns(bench, shop):
    shop.commit({"AGENTS.md": AGENTS.replace("- Tag releases on Fridays.\n", "")})
    dispositions.promote(bench.reviewer, [each.id for each in proposals(bench)])
    shop.commit({"AGENTS.md": AGENTS})
    assert [each.content for each in proposals(bench)] == ["Releases: Tag releases on Fridays."]


def test_what_claude_code_writes_to_its_own_memory_reaches_the_inbox(bench, shop):
    memory = folders.with_auto_memory(folders.tracked_at(bench.workspace, shop.root))
    following.track(bench.workspace, memory)
    write(memory.root / "testing.md", "The suite needs a running Redis.\n")
    assert [(each.content, each.scope) for each in proposals(bench)] == [("The suite needs a running Redis.", "shop")]


def test_an_untracked_repository_is_no_longer_read(bench, shop):
    folders.untrack(bench.workspace, shop.root / "AGENTS.md")
    shop.write({"AGENTS.md": EDITED})
    assert proposals(bench) == []
    assert len(bench.in_force()) == 3


def test_a_folder_outside_git_needs_a_scope(bench, tmp_path):
    write(tmp_path / "plain" / "AGENTS.md", AGENTS)
    with pytest.raises(BadInput, match="--scope"):
        folders.describe(bench.workspace, tmp_path / "plain")
    assert following.track(bench.workspace, folders.describe(bench.workspace, tmp_path / "plain", "notes")).added == 3


def test_a_decision_record_that_is_deprecated_is_proposed_for_retirement(bench, tmp_path):
    record = "# 1. Use Postgres\n\n## Status\n\nAccepted\n\n## Decision\n\nWe store orders in Postgres.\n"
    repository = Repository(tmp_path / "shop", {"docs/adr/0001-postgres.md": record})
    repository.track(bench)
    repository.commit({"docs/adr/0001-postgres.md": record.replace("Accepted", "Deprecated")})
    assert [each.edges[0].to for each in proposals(bench)] == [saying(bench, "Postgres")]


def test_a_link_to_some_other_file_of_the_users_is_not_read(bench, shop, tmp_path):
    (shop.root / "GEMINI.md").symlink_to(write(tmp_path / "diary.txt", "An invented secret.\n"))
    assert proposals(bench) == []
