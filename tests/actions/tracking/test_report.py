import pytest

from muniment.app.actions.inbox.briefing import brief
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.slimming import slim, undo_slimming
from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.adding import addition
from muniment.app.actions.tracking.folders import tracked_at
from muniment.app.actions.tracking.report import report, slimmable
from muniment.models.errors import Refused
from tests.actions.tracking.conftest import AGENTS
from tests.support.repositories import Repository, proposals
from tests.support.sessions import Session

STYLES = "# Styles (`web/`)\n\n- Name classes after their component.\n\n"


def test_the_report_gives_costs_repeats_and_what_the_repository_once_had(bench, tmp_path):
    shop = Repository(tmp_path / "shop", {"tools/lint.sh": "true\n"})
    rule = "- Write a failing test before each fix.\n"
    shop.commit(
        {"tools/lint.sh": None, "AGENTS.md": f"- Run tools/lint.sh, not dist/lint.sh.\n{rule}", "web/AGENTS.md": rule}
    )
    shop.track(bench)
    found = report(bench.workspace, tracked_at(bench.workspace, shop.root))
    assert [(each.path, each.loaded_by) for each in found.files] == [
        ("AGENTS.md", ("Codex", "Cursor")),
        ("web/AGENTS.md", ()),
    ]
    assert found.start_costs["Codex"] == found.files[0].tokens > found.files[1].tokens
    assert [[place.label for place in each.places] for each in found.repetitions] == [
        ["AGENTS.md:2", "web/AGENTS.md:1"]
    ]
    assert [(each.line, each.why.split(" in commit")[0]) for each in found.stale] == [(1, "tools/lint.sh was removed")]


def test_a_memory_is_written_under_the_heading_that_suits_it_and_is_no_proposal(bench, shop):
    memory_id = bench.confirm("Pin the versions of new packages.", scope="shop")
    patching.apply(bench.workspace, [addition(bench.workspace, memory_id)])
    assert shop.read() == AGENTS.replace("commit.\n", "commit.\n- Pin the versions of new packages.\n")
    assert proposals(bench) == []
    with pytest.raises(Refused, match="says it already"):
        addition(bench.workspace, memory_id)


def test_a_memory_that_suits_no_heading_gets_its_own_and_keeps_its_condition(bench, shop):
    memory_id = bench.confirm("Quote every variable.", scope="shop", paths=["*.sh"])
    added = "\n## Notes\n\n- Quote every variable. (This applies to files *.sh.)\n"
    assert addition(bench.workspace, memory_id).after.decode() == AGENTS + added


@pytest.mark.parametrize("how", ["propose", "confirm"])
def test_unreviewed_or_confidential_text_is_never_added(bench, shop, how):
    fields = {"boundary": "confidential"} if how == "confirm" else {}
    with pytest.raises(Refused):
        addition(bench.workspace, getattr(bench, how)("Tag the merger's release.", scope="shop", **fields))


def test_a_slimmed_rule_stays_in_force_comes_when_it_applies_and_can_be_put_back(bench, shop):
    shop.commit({"AGENTS.md": STYLES + AGENTS, "web/site.css": "a {}\n"})
    shop.track(bench)
    tracked = tracked_at(bench.workspace, shop.root)
    found = slimmable(bench.workspace, tracked)
    assert [each.applies_when.label for each in found.moves] == ["to files web/**", "to the topic: Releases"]
    slim(bench.reviewer, found.moves[:1], found.patches(found.moves[:1]))
    assert (shop.read(), proposals(bench)) == (AGENTS, [])
    session = Session(bench, shop.root, "codex")
    assert "Name classes" not in session.start()
    assert "Name classes" in session.edit("web/site.css")
    undo_slimming(bench.reviewer, tracked)
    assert (shop.read(), proposals(bench), len(bench.in_force())) == (STYLES + AGENTS, [], 4)


def test_erasing_a_slimmed_rule_names_the_copy_that_was_kept_for_the_undo(bench, shop):
    shop.commit({"AGENTS.md": STYLES + AGENTS, "web/site.css": "a {}\n"})
    shop.track(bench)
    found = slimmable(bench.workspace, tracked_at(bench.workspace, shop.root))
    slim(bench.reviewer, found.moves[:1], found.patches(found.moves[:1]))
    (copy,) = bench.workspace.home.file_backups.iterdir()
    assert "Name classes" in copy.read_text()
    assert str(copy) in {each.where for each in erase(bench.reviewer, found.moves[0].ids[0]).beyond_reach}


@pytest.mark.parametrize(
    ("source", "evidence", "expected"),
    [
        ("config.py:2", "RETRIES  = 3", (True, True, 1)),
        ("config.py:1", 'It says "NAME = 4" there.', (True, True, 4)),
        ("config.py:2", "RETRIES = 5", (True, False, 1)),
        ("src/missing.py:2", "RETRIES = 3", (False, None, 1)),
        ("../outside.py:1", "RETRIES = 3", (False, None, 1)),
        ("link.py:1", "RETRIES = 3", (False, None, 1)),
    ],
)
def test_a_citation_is_checked_inside_the_repository_only(bench, shop, source, evidence, expected):
    shop.write({"config.py": "import os\nRETRIES = 3\n\n\nNAME = 4\n", "../outside.py": "RETRIES = 3\n"})
    (shop.root / "link.py").symlink_to("../outside.py")
    memory_id = bench.propose("Calls are retried.", scope="shop", source=source, evidence=evidence)
    citation = brief(bench.workspace, [memory_id])[0].citation
    assert (citation.exists, citation.quoted, citation.first_line) == expected
    assert bool(citation.lines) == citation.exists


def test_a_nested_file_that_only_includes_another_applies_to_its_folder(bench, tmp_path):
    shop = Repository(tmp_path / "shop", {"web/AGENTS.md": "- Use tabs.\n", "web/CLAUDE.md": "@AGENTS.md\n"})
    shop.track(bench)
    found = report(bench.workspace, tracked_at(bench.workspace, shop.root))
    assert [each.applies for each in found.files] == ["to files web/**"] * 2
