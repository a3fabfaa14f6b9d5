import pytest

from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.intake.hearing import REMINDER, hear
from muniment.app.actions.review import dispositions, rules
from muniment.app.governance.quoting import looks_like_a_correction
from muniment.models.instants import DAY
from muniment.models.review.delegation import RuleDraft
from tests.support.sessions import Session

OLD, NEW = "Install packages with npm.", "Packages are installed with pnpm here."
PROMPT = "No, don't use npm in this repository, because the lockfile is pnpm's. Now fix the flamingo test."
SAID = "Don't use npm in this repository."


def test_a_receipt_shows_only_similar_memories_that_a_packet_could_carry(bench, agent):
    known = bench.confirm(OLD, scope="shop")
    bench.confirm("Install packages from the mirror.", scope="shop", boundary="confidential")
    bench.confirm("Install packages with yarn.", scope="blog")
    bench.confirm("The logo is blue.", scope="shop")
    bench.propose("Install packages with bun.", scope="shop")
    assert agent(scope="shop").propose(NEW)["similar"] == [{"id": known, "content": OLD}]


def test_naming_what_a_proposal_replaces_makes_no_second_row(bench, agent):
    known, codex = bench.confirm(OLD), agent()
    codex.propose(NEW, kind="decision", evidence="pnpm-lock.yaml")
    codex.propose(NEW, supersedes=[known])
    (item,) = inbox(bench.workspace)
    assert (item.supersedes, item.kind, item.provenance.evidence) == ((known,), "decision", "pnpm-lock.yaml")
    assert (item.neighbours[0].declared, bench.in_force()) == (True, {OLD})


def test_an_agent_withdraws_its_own_proposal_and_no_other(bench, agent):
    codex = agent()
    codex.propose(NEW)
    assert "proposed nothing" in agent("cursor")("propose", failed=True, content=NEW, withdraw=True)
    assert codex.propose(NEW, withdraw=True)["state"] == "withdrawn"
    assert inbox(bench.workspace) == []
    dispositions.promote(bench.reviewer, [codex.propose(NEW)["id"]])
    assert "cannot be withdrawn" in codex("propose", failed=True, content=NEW, withdraw=True)


def test_a_progress_note_is_noticed_and_left_out_of_bulk_promotion(bench, agent):
    assert "progress note" in agent().propose("Finished the parser refactor; all tests pass.")["note"]
    assert "note" not in agent().propose("Fixed seeds are needed because the sampler is random.")
    assert [each.bulk for each in inbox(bench.workspace)] == [False, True]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"content": SAID}, SAID),
        ({"content": "Never run npm; use pnpm.", "evidence": f'The user said "{SAID}"'}, SAID),
        ({"content": "Use npm in this repository."}, None),
        ({"content": "Use npm here.", "evidence": SAID}, None),
        ({"content": "Never review releases.", "evidence": SAID}, None),
        ({"content": "Don't use yarn in this repository."}, None),
    ],
)
def test_the_person_is_credited_only_with_whole_clauses_that_were_heard(bench, fields, words):
    hear(bench.workspace, PROMPT)
    heard = bench.show(bench.propose(**fields)).provenance.heard
    assert (heard and (heard.person, heard.words)) == (words and ("dana", words))


def test_a_packet_credits_the_person_and_nothing_of_the_prompt_is_kept(bench):
    hear(bench.workspace, PROMPT)
    bench.confirm(SAID, kind="caution")
    assert "said by dana" in bench.packet("npm").text
    assert not any(b"flamingo" in path.read_bytes() for path in bench.workspace.heard.folder.iterdir())
    bench.wait(DAY)
    assert bench.show(bench.propose("Now fix the flamingo test.")).provenance.heard is None
    bench.workspace.heard.forget_old(bench.now)
    assert not any(bench.workspace.heard.folder.iterdir())


def test_a_rule_keyed_on_the_persons_words_takes_nothing_reworded(bench):
    rule = rules.write_rule(bench.reviewer, RuleDraft(own_words=True, stakes="medium"))
    rules.turn_on(bench.reviewer, rule.id)
    hear(bench.workspace, "Our releases are cut on Mondays. The staging host is called heron.")
    verbatim = bench.propose("Our releases are cut on Mondays.")
    bench.propose("Staging runs on the host heron and is public.", evidence="The staging host is called heron")
    assert apply_rules(bench.workspace) == [verbatim]


@pytest.mark.parametrize(
    ("prompt", "corrects"),
    [
        (PROMPT, True),
        ("use uv instead of pip", True),
        ("From now on, squash before merging.", True),
        ("I told you not to touch the lockfile", True),
        ("No thanks, that's all.", False),
        ("Why does the build never finish?", False),
        ("Fix this:\n```\nerror: never type\n```", False),
    ],
)
def test_a_correction_is_told_from_an_ordinary_prompt(prompt, corrects):
    assert looks_like_a_correction(prompt) == corrects


def test_the_hook_hears_a_correction_and_reminds_the_agent_in_one_line(bench, tmp_path):
    session = Session(bench, tmp_path)
    session.start()
    assert session.prompt("What does this function return?").printed == ""
    assert session.prompt(PROMPT) == REMINDER
    assert bench.show(bench.propose(SAID)).provenance.heard.person == "dana"
