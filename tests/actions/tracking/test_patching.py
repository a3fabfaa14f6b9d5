import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.writing import edit
from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.outdated import outdated_lines
from muniment.models.errors import Refused
from tests.actions.tracking.conftest import AGENTS
from tests.support.repositories import Repository, fix, proposals, saying
from tests.support.sessions import Session


def supersede(bench, words, content, **fields):
    return bench.confirm(content, supersedes=saying(bench, words), **fields)


def test_an_outdated_line_is_listed_until_it_is_patched_and_the_patch_is_no_proposal(bench, shop):
    old = saying(bench, "with npm")
    new = supersede(bench, "with npm", "Use pnpm, never npm.")
    assert [(each.path, each.line, each.id, each.replaced_by) for each in outdated_lines(bench.workspace)] == [
        ("AGENTS.md", 3, old, new)
    ]
    fix(bench)
    assert shop.read() == AGENTS.replace("Install packages with npm.", "Use pnpm, never npm.")
    assert shop.git("status", "--short") == " M AGENTS.md\n"
    assert (outdated_lines(bench.workspace), proposals(bench), shop.track(bench, adopt=False).added) == ([], [], 0)
    shop.write({"AGENTS.md": shop.read().replace("Use pnpm, never", "Use yarn, never")})
    assert [edge.to for each in proposals(bench) for edge in each.edges] == [new]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("Tooling\n", "Tooling\r\n").encode(),
    ],
    ids=["crlf", "bom", "utf-16", "no final newline", "mixed endings"],
)
def test_every_other_byte_stays(bench, tmp_path, saved):
    shop = Repository(tmp_path / "shop", {"AGENTS.md": saved(AGENTS)})
    shop.track(bench)
    supersede(bench, "Fridays", "Tag releases on Mondays.")
    dispositions.retract(bench.reviewer, [saying(bench, "linter")])
    fix(bench)
    expected = AGENTS.replace("Fridays", "Mondays").replace("- Run the linter before each commit.\n", "")
    assert (shop.root / "AGENTS.md").read_bytes() == saved(expected)
    assert proposals(bench) == []


def test_every_file_that_says_it_is_patched_and_a_link_stays_a_link(bench, shop):
    shop.write({"GEMINI.md": AGENTS})
    (shop.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert proposals(bench) == []
    supersede(bench, "Fridays", "Tag releases on Mondays.")
    fix(bench)
    assert shop.read() == shop.read("GEMINI.md") == AGENTS.replace("Fridays", "Mondays")
    assert (shop.root / "CLAUDE.md").is_symlink()
    assert proposals(bench) == []


def test_a_file_that_changed_meanwhile_is_not_overwritten(bench, shop):
    supersede(bench, "Fridays", "Tag releases on Mondays.")
    patches = patching.fixes(bench.workspace)
    shop.write({"AGENTS.md": AGENTS + "- Mine.\n"})
    with pytest.raises(Refused, match="has changed"):
        patching.apply(bench.workspace, patches)
    assert shop.read() == AGENTS + "- Mine.\n"


@pytest.mark.parametrize("reach", [{"boundary": "confidential"}, {"scope": "another"}])
def test_text_that_is_not_for_the_files_readers_stays_out(bench, shop, reach):
    supersede(bench, "Fridays", "Releases wait for the merger.", **reach)
    fix(bench)
    assert shop.read() == AGENTS.replace("\n- Tag releases on Fridays.\n", "")
    assert proposals(bench) == []


def test_rejecting_an_edit_puts_the_old_line_back(bench, shop):
    shop.write({"AGENTS.md": AGENTS.replace("Fridays", "any day")})
    dispositions.reject(bench.reviewer, [each.id for each in proposals(bench)])
    fix(bench)
    assert shop.read() == AGENTS
    assert proposals(bench) == []


def test_a_new_version_with_the_same_words_outdates_nothing(bench, shop):
    edit(bench.reviewer, [saying(bench, "Fridays")], {"stakes": "high"})
    assert outdated_lines(bench.workspace) == []


def test_the_same_correction_made_by_hand_is_no_proposal(bench, shop):
    supersede(bench, "Fridays", "Tag releases on Mondays.")
    shop.write({"AGENTS.md": AGENTS.replace("Fridays", "Mondays")})
    assert (proposals(bench), outdated_lines(bench.workspace)) == ([], [])


@pytest.mark.parametrize("then", [("stash",), ("switch", "--create", "other")])
def test_a_patch_that_is_set_aside_brings_no_old_rule_back(bench, shop, then):
    supersede(bench, "Fridays", "Tag releases on Mondays.")
    fix(bench)
    assert proposals(bench) == []
    shop.git(*then)
    assert proposals(bench) == []


def test_the_bullets_under_a_reworded_lead_are_no_proposals(bench, tmp_path):
    text = "- Keep each commit small and focused.\n  - Split refactoring from features.\n"
    shop = Repository(tmp_path / "shop", {"AGENTS.md": text})
    shop.track(bench)
    (lead,) = (each for each in bench.in_force() if "Split" not in each)
    bench.confirm("Keep each commit tiny.", supersedes=bench.receipt(lead, scope="shop").id)
    fix(bench)
    assert shop.read() == text.replace("small and focused", "tiny")
    assert proposals(bench) == []


def test_a_session_is_told_which_loaded_line_no_longer_holds_even_one_that_we_wrote(bench, shop):
    new = supersede(bench, "Fridays", "Tag releases on Mondays.")
    shop.write({"AGENTS.md": "\n\n" + AGENTS})
    told = Session(bench, shop.root, "codex").start()
    assert "What AGENTS.md:10 says has been replaced" in told
    assert "Mondays" in told
    fix(bench)
    told = Session(bench, shop.root, "codex").start()
    assert "Mondays" not in told
    assert "Changed" not in told
    dispositions.retract(bench.reviewer, [new])
    assert "What AGENTS.md:10 says has been retracted" in Session(bench, shop.root, "codex").start()
