import pytest

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.analysis.sweep import sweep
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.inbox.topics import topic_of, twins_elsewhere
from muniment.app.actions.review import dispositions, regrouping
from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.review.undo import undo
from muniment.app.governance import topics
from muniment.models.errors import Refused
from muniment.models.review.inbox import Likeness
from muniment.models.review.topics import Fate
from muniment.models.vocabulary import Guard

OLD, NEW = "Lint with `make lint` before you push.", "Lint with `just lint` before you push."


def test_picking_a_wording_settles_its_whole_topic_in_one_decision(bench):
    known = bench.confirm(OLD, must_keep=True)
    rival, picked = bench.propose("Lint with `task lint` before you push."), bench.propose(NEW)
    repeat = bench.propose("Before you push, lint with `just lint`.")
    plan = topic_of(bench.workspace, [rival, picked]).plans[picked]
    assert plan == {known: Fate.SUPERSEDED, rival: Fate.SUPERSEDED, picked: Fate.PICKED, repeat: Fate.MERGED}
    regrouping.decide_topic(bench.reviewer, plan)
    assert (bench.in_force(), bench.show(picked).must_keep, inbox(bench.workspace)) == ({NEW}, True, [])
    undo(bench.reviewer)
    assert (bench.in_force(), len(inbox(bench.workspace))) == ({OLD}, 3)


@pytest.mark.parametrize(("tie", "fate"), [(Likeness.REVISES, Fate.LEFT), (Likeness.CONFLICT, Fate.SUPERSEDED)])
def test_what_is_in_force_is_not_ended_by_two_guesses_in_a_row(bench, tie, fate):
    known, between, picked = ids = bench.confirm("One."), bench.propose("Two."), bench.propose("Three.")
    with bench.workspace.reading() as view:
        members = [view.memory(each) for each in ids]
    relations = {frozenset((picked, between)): Likeness.REVISES, frozenset((between, known)): tie}
    assert topics.plan(members[-1], members, relations) == {known: fate, between: Fate.SUPERSEDED, picked: Fate.PICKED}


def test_keeping_what_is_in_force_rejects_its_challengers(bench):
    known, challenger = bench.confirm(OLD), bench.propose(NEW)
    regrouping.decide_topic(bench.reviewer, topic_of(bench.workspace, [challenger]).plans[known])
    assert (bench.in_force(), bench.show(challenger).standing) == ({OLD}, "rejected")


def test_one_projects_wording_takes_no_rule_from_the_others(bench):
    bench.confirm(OLD)
    picked = bench.propose(NEW, scope="shop")
    regrouping.decide_topic(bench.reviewer, topic_of(bench.workspace, [picked]).plans[picked])
    assert OLD in bench.packet("lint", scope="blog").text
    assert "conflicts with" in bench.packet("lint", scope="shop").text


def test_a_proposal_goes_on_opposing_what_replaced_its_opponent(bench):
    known, waiting = bench.confirm(OLD), bench.propose(NEW)
    other = bench.propose("Static checks are the server's job.")
    analyse(bench.workspace)
    dispositions.supersede(bench.reviewer, known, other)
    (item,) = inbox(bench.workspace)
    assert (item.id, item.bulk, item.neighbours[0].id, item.neighbours[0].relation) == (
        waiting,
        False,
        other,
        "revises",
    )


def test_combining_keeps_the_most_of_everything(bench):
    wide = bench.confirm("Ask before migrating.", scope="shop", stakes="low")
    grave = bench.confirm(
        "Never drop tables.", True, scope="shop/db", kind="caution", stakes="high", boundary="private"
    )
    new = bench.show(regrouping.combine(bench.reviewer, [wide, grave], "Ask first, and never drop tables.").id)
    assert (new.scope, new.kind, new.stakes, new.boundary, new.must_keep) == (
        "shop",
        "caution",
        "high",
        "private",
        True,
    )
    assert bench.in_force() == {new.content}


def test_combining_names_a_scope_that_it_would_lose(bench):
    ids = [bench.confirm("Indent with tabs.", scope="shop"), bench.confirm("Tabs, please.", scope="blog")]
    with pytest.raises(Refused, match="the scope blog"):
        regrouping.combine(bench.reviewer, ids, "Use tabs.")
    assert len(bench.in_force()) == 2


def test_the_commands_split_combine_and_supersede_several(cli):
    whole = cli.json("propose", "Use uv. Use ruff.", "--stakes", "high")["id"]
    cli("promote", whole, *cli.unlock)
    parts = cli.json("split", whole, "--into", "Use uv.", "--into", "Use ruff.", *cli.unlock)["changed"]
    assert {(each["id"], each["must_keep"]) for each in cli.json("list")} == {(part, True) for part in parts}
    combined = cli.json("combine", *parts, "--content", "Use uv and ruff.", *cli.unlock)["id"]
    other, last = (cli.json("propose", text)["id"] for text in ("Pin versions.", "Use the standard tools."))
    cli("supersede", combined, other, "--with", last, *cli.unlock)
    assert [(each["id"], each["must_keep"]) for each in cli.json("list")] == [(last, True)]
    assert cli.json("sweep") == []
    assert cli.json("audit")["ok"]


def test_what_two_projects_hold_can_be_made_to_hold_for_all(bench):
    theirs = bench.confirm("Never force-push to main.", True, scope="blog")
    bench.confirm("Never force-push to release.", scope="wiki")
    ours = bench.propose("Don't force push to main.", scope="shop")
    assert [each.id for each in twins_elsewhere(bench.workspace, bench.show(ours))] == [theirs]
    (new,) = regrouping.for_all_projects(bench.reviewer, [ours, theirs]).changed
    assert (bench.show(new).scope, bench.show(new).must_keep, bench.show(theirs).in_force) == ("", True, False)


def test_repeats_of_what_is_in_force_are_merged_together(bench):
    bench.confirm("Priya owns billing.")
    repeat, plain = bench.propose("Billing is owned by Priya."), bench.propose("The logo is blue.")
    assert regrouping.merge_repeats(bench.reviewer, [repeat, plain]).changed == (repeat,)


def test_a_sweep_lists_contradictions_and_repeats_until_they_are_ruled_on(bench):
    tabs, spaces = bench.confirm("Indent with tabs"), bench.confirm("Indent with spaces")
    for text in ("Priya owns billing.", "Billing is owned by Priya.", "The logo is blue."):
        bench.confirm(text)
    assert [each.relation for each in sweep(bench.workspace)] == ["conflict", "duplicate"]
    dispositions.keep_both(bench.reviewer, tabs, spaces, contradict=False)
    assert [each.relation for each in sweep(bench.workspace)] == ["duplicate"]


def test_a_successor_that_the_reviewer_chose_keeps_the_boundary_condition_and_guard_that_it_did_not_name(bench):
    old = bench.confirm(OLD, scope="shop", boundary="confidential", applies_when={"commands": ["git push"]})
    set_guard(bench.reviewer, old, Guard.ASK)
    outcome = dispositions.supersede(bench.reviewer, old, named := bench.propose(NEW))
    now = bench.show(outcome.changed[0])
    assert (now.content, now.scope, now.boundary, now.guard) == (NEW, "shop", "confidential", "ask")
    assert (now.provenance.author, bench.show(named).boundary) == ("agent:codex", "confidential")
    assert "applies in shop, to running git push, and is confidential" in str(outcome.effects[0])
    assert not bench.packet("lint", scope="blog", boundary="confidential").items
    undo(bench.reviewer)
    assert (bench.in_force(), [each.id for each in inbox(bench.workspace)]) == ({OLD}, [named])


def test_a_successor_with_only_a_wider_scope_keeps_its_id_and_the_reviewer_is_told(bench):
    outcome = dispositions.supersede(bench.reviewer, bench.confirm(OLD, scope="shop"), named := bench.propose(NEW))
    assert outcome.changed == (named,)
    assert "applies everywhere, though what it replaces applied only in shop" in str(outcome.effects[0])
