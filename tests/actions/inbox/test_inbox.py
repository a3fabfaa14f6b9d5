import subprocess
import sys

import pytest

from muniment.app.actions.analysis import comparing
from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.inbox.queues import inbox, inbox_items, inbox_rows, waiting
from muniment.app.actions.intake.links import LinkRequest, propose_link
from muniment.app.actions.intake.propose import as_agent, propose
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.bulk import promote_routine, reject_routine
from muniment.app.actions.review.undo import undo
from muniment.app.governance import triage
from muniment.app.governance.gate import Proposer
from muniment.models.files.imports import IMPORTER
from muniment.models.instants import DAY
from muniment.models.memories.claim import Draft
from muniment.models.review.inbox import Matter, Waiting
from muniment.models.vocabulary import Queue
from tests.support.day import TRIVIA, live_a_day


def queued(bench, queue=Queue.NEEDS_YOU):
    return [item.id for item in inbox(bench.workspace) if item.queue is queue]


def neighbours(bench, memory_id):
    (item,) = inbox_items(bench.workspace, [memory_id])
    return {each.id: each.relation for each in item.neighbours}


def test_a_day_of_200_proposals_leaves_at_most_25_rows_and_misses_nothing_grave(bench):
    planted = live_a_day(bench)
    urgent = queued(bench)
    assert len(urgent) <= 25
    assert set(urgent[:5]) == planted.cautions
    assert len(planted.conflicts.intersection(urgent)) >= 8
    assert waiting(bench.workspace) == Waiting(needs_you=len(urgent), routine=len(queued(bench, Queue.ROUTINE)))


@pytest.mark.parametrize("kind", ["caution", "fact"])
def test_one_caution_stands_alone_above_a_flood_of_trivia_whatever_it_is_called(bench, kind):
    for text in TRIVIA:
        bench.propose(text)
    caution = bench.propose("never migrate on Fridays", kind=kind)
    first, *rest = inbox(bench.workspace)
    assert (first.id, first.queue) == (caution, Queue.NEEDS_YOU)
    assert {item.queue for item in rest} == {Queue.ROUTINE}


def test_the_command_shows_neighbours_though_nothing_was_analysed(cli):
    known = cli.json("propose", "Migrations may run on the replica")["id"]
    cli("promote", known, *cli.unlock)
    for text in ("Migrations may not run on the replica", "Migrations may be run on a replica", "The replica lags"):
        cli("propose", text)
    found = [
        (item["queue"], each["relation"])
        for item in cli.json("inbox")
        for each in item["neighbours"]
        if each["id"] == known
    ]
    assert found == [("needs_you", "conflict"), ("needs_you", "duplicate"), ("routine", "related")]
    assert f"likely conflict: {known}" in cli("inbox").out
    assert cli.json("show", known)["in_force"]


def test_rivals_are_listed_together_and_the_newest_has_no_advantage(bench):
    first = bench.propose("The API listens on port 8080.")
    between = bench.propose("The disks are old.", stakes="high")
    last = bench.propose("The API listens on port 9090.", agent="cursor", stakes="high")
    rows = inbox_rows(bench.workspace)
    assert [(row.id, row.cluster) for row in rows] == [(between, ""), (first, first), (last, first)]
    assert neighbours(bench, first) == {last: "conflict"}
    assert neighbours(bench, last) == {first: "conflict"}


def test_a_conflict_ends_with_its_other_side_and_returns_on_undo(bench):
    one, other = bench.propose("Indent with tabs"), bench.propose("Indent with spaces")
    analyse(bench.workspace)
    dispositions.reject(bench.reviewer, [other])
    assert (queued(bench), neighbours(bench, one)) == ([], {other: "related"})
    undo(bench.reviewer)
    assert queued(bench) == [one, other]


@pytest.mark.parametrize(
    ("known", "proposed", "meets"),
    [
        ({"scope": "shop"}, {"scope": "shop/api"}, True),
        ({"scope": "shop/api"}, {}, True),
        ({"scope": "shop"}, {"scope": "shopping"}, False),
        ({"valid_to": "2099-01-01"}, {"valid_from": "2099-01-02"}, False),
        ({"valid_from": "2001-01-01", "valid_to": "2002-01-01"}, {}, False),
    ],
)
def test_only_what_could_share_a_packet_is_compared(bench, known, proposed, meets):
    bench.confirm("Indent with tabs", **known)
    assert bool(neighbours(bench, bench.propose("Indent with spaces", **proposed))) == meets


@pytest.mark.parametrize(("source", "relation"), [("AGENTS.md:9", "conflict"), ("CLAUDE.md:9", "related")])
def test_headings_tell_subjects_apart_only_within_one_file(bench, source, relation):
    def imported(content, source):
        return propose(
            bench.workspace, Draft(content=content, kind="instruction", source=source), Proposer(IMPORTER)
        ).id

    known = imported("Git rules: Do not amend commits.", "CLAUDE.md:3")
    dispositions.promote(bench.reviewer, [known])
    assert neighbours(bench, imported("Release workflow: Always amend commits.", source)) == {known: relation}


def test_a_revision_needs_a_person_and_no_bulk_decision_takes_it(bench):
    known = bench.confirm("Before a release, regenerate the client with `make sdk` and commit the result.")
    plain = bench.propose("The logo is blue.")
    revision = bench.propose("Regenerate the client with `just codegen` before a release.")
    assert neighbours(bench, revision) == {known: "revises"}
    assert {each.id: (each.queue, each.bulk) for each in inbox(bench.workspace)} == {
        revision: (Queue.NEEDS_YOU, False),
        plain: (Queue.ROUTINE, True),
    }
    assert promote_routine(bench.reviewer, [plain, revision]).changed == (plain,)


@pytest.mark.parametrize(("ruled_out", "queue"), [(True, Queue.NEEDS_YOU), (False, Queue.ROUTINE)])
def test_a_reworded_idea_that_was_turned_down_does_not_come_back_in_bulk(bench, ruled_out, queue):
    idea = bench.propose("Cache the product pages in the browser for speed.")
    dispositions.reject(bench.reviewer, [idea], ruled_out=ruled_out)
    again = bench.propose("Product pages would load faster with a browser cache.")
    (item,) = inbox(bench.workspace)
    assert (item.queue, item.bulk, neighbours(bench, again)) == (queue, False, {idea: "revises"})
    assert not promote_routine(bench.reviewer, [again]).changed


def test_comparisons_that_an_earlier_edition_stored_are_made_again(bench):
    known, proposal = bench.confirm("Indent with tabs"), bench.propose("Indent with spaces")
    analyse(bench.workspace)
    with bench.workspace.writing() as change:
        change.settings.remove("pairs edition")
        change.db.execute("UPDATE pair SET relation = 'related', reason = 'It shares words.'")
    assert analyse(bench.workspace).compared == 1
    assert neighbours(bench, proposal) == {known: "conflict"}


@pytest.mark.parametrize("others", [0, 3])
def test_a_proposal_meets_memory_that_came_into_force_after_it_was_compared(bench, others):
    proposal = bench.propose("Indent with spaces")
    analyse(bench.workspace)
    for text in TRIVIA[:others]:
        bench.confirm(text)
    later = bench.confirm("Indent with tabs")
    assert neighbours(bench, proposal) == {later: "conflict"}
    assert analyse(bench.workspace).compared == 1
    assert analyse(bench.workspace).compared == 0
    assert neighbours(bench, proposal) == {later: "conflict"}


def test_a_stale_replacement_is_shown_against_what_stands_there_now(bench):
    old = bench.confirm("The plan is alpha.")
    first, second = (bench.propose(text, supersedes=old) for text in ("Beta it is.", "Go with gamma."))
    assert {row.cluster for row in inbox_rows(bench.workspace)} == {first}
    dispositions.promote(bench.reviewer, [first])
    (item,) = inbox(bench.workspace)
    assert (item.id, item.flags, item.neighbours[0].id) == (second, ("target_changed",), first)


def test_an_agent_looping_against_a_memory_takes_one_row_and_hides_no_other_agent(bench):
    known = bench.confirm("The rate limit is 100 requests.")
    loop = [bench.propose(f"The rate limit is {n} requests.") for n in range(200, 240)]
    other = bench.propose("The rate limit is 7 requests.", agent="cursor")
    urgent = queued(bench)
    assert (urgent[0], urgent[-1], len(urgent)) == (loop[0], other, 2)
    assert next(iter(neighbours(bench, loop[-1]).items())) == (known, "conflict")


def test_a_loop_cannot_fill_needs_you_by_claiming_high_stakes_and_never_lapses(bench):
    first, *rest = (bench.propose(f"Build {n} is broken!", stakes="high") for n in range(30))
    bench.wait(30 * DAY)
    assert queued(bench) == [first]
    assert [(row.id, row.follows) for row in inbox_rows(bench.workspace)[1:]] == [(each, first) for each in rest]
    assert not promote_routine(bench.reviewer, rest).changed
    assert reject_routine(bench.reviewer, [first, *rest]).changed == tuple(rest)


def test_a_claim_that_independent_agents_repeat_takes_one_row(bench):
    folded = bench.propose("The build is slow.")
    bench.propose("The build is slow.")
    assert queued(bench) == []
    bench.propose("The build is slow.", agent="cursor")
    unaware = (Proposer(f"agent:{name}", sees_unreviewed=False) for name in ("one", "two"))
    first, twin = (propose(bench.workspace, Draft(content="Disks are full."), each).id for each in unaware)
    assert queued(bench) == [folded, first]
    assert neighbours(bench, twin) == {first: "duplicate"}


def test_when_many_claims_are_repeated_only_the_most_repeated_stand_out(bench):
    ids = [bench.propose(text, agent=agent) for agent in ("one", "two") for text in TRIVIA[:8]]
    bench.propose(TRIVIA[3], agent="three")
    assert queued(bench) == [ids[3]]


def test_routine_lapses_after_14_days_without_a_rejection(bench):
    routine, grave = bench.propose("The logo is blue."), bench.propose("Disks are full.", stakes="high")
    bench.wait(14 * DAY - 1)
    assert queued(bench, Queue.ROUTINE) == [routine]
    bench.wait(1)
    assert (queued(bench, Queue.LAPSED), queued(bench)) == ([routine], [grave])
    assert bench.show(routine).promotion_state == "proposed"


def test_a_snooze_ends_in_needs_you(bench):
    dated, open_ended = bench.propose("The logo is blue."), bench.propose("Disks are full.", stakes="high")
    dispositions.defer(bench.reviewer, [dated], until=bench.now + 20 * DAY)
    dispositions.defer(bench.reviewer, [open_ended])
    assert queued(bench, Queue.SNOOZED) == [dated, open_ended]
    bench.wait(20 * DAY)
    assert (queued(bench), queued(bench, Queue.SNOOZED)) == ([dated], [open_ended])


def test_checks_and_proposed_links_need_you_too(bench):
    due = bench.confirm("Deploy from main.", kind="decision")
    source, target = bench.confirm("The logo is blue."), bench.confirm("Disks are cheap.")
    propose_link(bench.workspace, LinkRequest(source=source, relation="supports", target=target), as_agent("codex"))
    bench.wait(200 * DAY)
    check, link = inbox(bench.workspace)
    assert (check.id, check.matter, link.id, link.matter) == (due, Matter.CHECK, source, Matter.LINK)
    assert link.links[0].target == link.neighbours[0].id == target
    assert waiting(bench.workspace).needs_you == 2


def test_a_bulk_promotion_leaves_what_deserves_a_look_and_says_why(bench):
    known = bench.confirm("Indent with tabs")
    plain = bench.propose("The cache is stored in Redis.")
    left = {
        bench.propose("Indent with spaces"): "conflict",
        bench.propose("Disks are full.", stakes="high"): "high stakes",
        bench.propose("We keep the cache in Redis."): f"duplicates {plain}",
        known: "no longer awaits review",
    }
    outcome = promote_routine(bench.reviewer, [plain, *left])
    assert outcome.changed == (plain,)
    assert [each.where for each in outcome.skipped] == list(left)
    assert all(left[each.where] in each.why for each in outcome.skipped)
    undo(bench.reviewer, outcome.decision)
    assert bench.in_force() == {"Indent with tabs"}


def test_counting_for_the_hook_imports_nothing_heavy():
    heavy = "{'sqlalchemy', 'numpy', 'onnxruntime', 'muniment.app.comparison'}"
    script = f"import sys, muniment.app.actions.inbox; print({heavy} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


def test_a_card_as_listed_shows_what_was_decided_since_without_a_new_listing(bench, monkeypatch):
    old = bench.propose("Metadata is version one.")
    new = bench.propose("Packages describe themselves anew.", supersedes=old)
    inbox_rows(bench.workspace)
    monkeypatch.setattr(triage, "arrange", None)
    assert [each.id for each in inbox_items(bench.workspace, [old], as_listed=True)[0].neighbours] == [new]
    dispositions.reject(bench.reviewer, [new])
    assert [(each.id, each.neighbours) for each in inbox_items(bench.workspace, [old, new], as_listed=True)] == [
        (old, ())
    ]


def test_behind_the_analysis_a_card_is_compared_once_and_loses_a_rival_that_is_rejected(bench, monkeypatch):
    for number in range(30):
        bench.propose(f"Helper{number} is in lib/part{number}.py", stakes="low")
    ours, rival = bench.propose("The cache holds 100 entries."), bench.propose("The cache holds 500 entries.")
    compared, compare = [], comparing.compare_by_words
    monkeypatch.setattr(comparing, "compare_by_words", lambda view, ids: compared.extend(ids) or compare(view, ids))
    assert neighbours(bench, ours) == {rival: "conflict"}
    dispositions.reject(bench.reviewer, [rival])
    assert (neighbours(bench, ours), compared) == ({rival: "related"}, [ours])
    known = bench.confirm("The cache holds 900 entries.")
    assert neighbours(bench, ours) == {known: "conflict", rival: "related"}
