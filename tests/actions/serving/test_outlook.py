"""A person can see what an agent will get, why something never reaches it, and mend a start that is overgrown."""

import subprocess

import pytest

from muniment.app.actions.library.browsing import details
from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.review.tidy import tidy
from muniment.app.actions.review.undo import undo
from muniment.app.actions.serving.outlook import outlook
from muniment.app.actions.serving.projects import project_of
from muniment.app.actions.serving.tidying import foreseen_tidying
from muniment.app.actions.tracking.folders import describe
from muniment.app.actions.tracking.following import track
from muniment.app.importers import notes
from tests.support.importing import adopt, write
from tests.support.sessions import Session


@pytest.fixture
def shop(bench, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "shop"], check=True)
    project_of(bench.workspace, tmp_path / "shop")
    return write(tmp_path / "shop/api/routes.py", "").parents[1]


def test_the_outlook_is_the_packet_that_the_next_session_gets(bench, shop):
    adopt(bench, shop / "CLAUDE.md", "Be brief.", scope="shop")
    adopt(bench, shop / "api/AGENTS.md", "Version every route.", scope="shop")
    bench.confirm("Use pnpm.", scope="shop")
    foreseen = outlook(bench.workspace, "shop", "claude-code", {})
    assert [(each.record.content, each.route) for each in foreseen.memories] == [
        ("Use pnpm.", "start"),
        ("Be brief.", "own_files"),
        ("Version every route.", "condition"),
    ]
    assert servings(bench.workspace) == []
    assert Session(bench, shop).start() == foreseen.text
    bench.issue(f"I need {foreseen.memories[2].record.id}", scope="shop", budget=190)
    quality = outlook(bench.workspace, "shop", "codex", {}).quality
    assert (quality.in_force, quality.asked_for, quality.served + quality.never_served) == (3, 1, 3)


def test_a_memory_says_when_it_was_last_served_or_why_it_never_is(bench, shop):
    adopt(bench, shop / "CLAUDE.md", "Be brief.", scope="shop")
    reasons = {
        bench.propose("Unreviewed."): "not_in_force",
        bench.confirm("Secret.", boundary="private"): "no_grant",
        bench.confirm("Elsewhere.", scope="shopp"): "no_project",
        bench.confirm("For Go.", scope="shop", paths="*.go"): "no_such_file",
        bench.confirm("For Python.", scope="shop", paths="*.py"): "condition_unmet",
        outlook(bench.workspace, "shop", "codex", {}).memories[0].record.id: "client_loads_it",
        (served := bench.confirm("Use pnpm.", scope="shop")): None,
    }
    assert details(bench.workspace, served).delivery.obstacle == "no_session"
    Session(bench, shop).start()
    assert {each: details(bench.workspace, each).delivery.obstacle for each in reasons} == reasons
    assert details(bench.workspace, served).delivery.recipient == "claude-code"


def test_one_decision_narrows_first_release_rules_and_brings_must_keep_within_its_share(bench, shop, tmp_path):
    old = {
        "content": "Version every route.",
        "use_guidance": "Applies to files under api/.",
        "source": "api/AGENTS.md:1",
    }
    rules = [{"content": f"Never touch the table of part {n} " + "by hand " * 12, "must_keep": True} for n in range(90)]
    adopt(bench, tmp_path / "old.jsonl", [old, *rules], scope="shop")
    ours = bench.confirm("Never deploy on Friday.", scope="shop", kind="caution")
    assert Session(bench, shop).start().startswith("INCOMPLETE")
    in_force = bench.in_force()

    decision = tidy(bench.reviewer, "shop").decision
    session = Session(bench, shop)
    assert session.start().holds("INCOMPLETE", "Version every", "Friday") == ["Friday"]
    assert "] Version every route.\n" in session.edit("api/routes.py")
    assert (bench.in_force(), bench.show(ours).must_keep, foreseen_tidying(bench.workspace, None)) == (
        in_force,
        True,
        [],
    )
    undo(bench.reviewer, decision)
    assert Session(bench, shop).start().startswith("INCOMPLETE")


def test_tracking_a_file_after_its_first_release_rules_were_tidied_proposes_nothing(bench, shop, monkeypatch):
    with monkeypatch.context() as first_release:
        first_release.setattr(notes, "_shared_fields", lambda *_: {"use_guidance": "Applies to files under api/."})
        adopt(bench, shop / "api/AGENTS.md", "Version every route.", scope="shop")
    assert len(tidy(bench.reviewer).changed) == 1
    assert track(bench.workspace, describe(bench.workspace, shop)).added == 0
