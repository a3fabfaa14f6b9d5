import pytest

from muniment.app.actions.intake.links import LinkRequest
from muniment.app.actions.review.dispositions import merge
from muniment.app.actions.review.links import confirm_link
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.review.undo import undo
from muniment.models.errors import Refused
from muniment.models.vocabulary import Guard

RULE, SAME = "Never migrate on Fridays.", "No migrations on a Friday."


def guarded(bench, content, **fields):
    memory_id = bench.propose(content, **fields)
    with review_transaction(bench.reviewer) as review:
        put_in_force(review, review.change.get(memory_id), None, Guard.BLOCK)
    return memory_id


def test_a_must_keep_rule_merged_into_a_narrower_low_stakes_proposal_loses_nothing(bench):
    rule = bench.confirm(
        RULE, kind="caution", stakes="high", scope="shop", boundary="confidential", use_guidance="Ask."
    )
    outcome = merge(bench.reviewer, rule, bench.propose(SAME, stakes="low", scope="shop/api"))
    (item,) = bench.packet(scope="shop/web", boundary="confidential").items
    assert (item.content, item.must_keep, item.stakes, item.boundary) == (SAME, True, "high", "confidential")
    assert item.use_guidance == "Ask."
    assert "being in force, must-keep, high stakes, the confidential boundary, the scope shop" in str(
        outcome.effects[0]
    )
    undo(bench.reviewer)
    assert bench.in_force() == {RULE}


def test_conditions_in_force_are_joined_and_the_guard_stays(bench):
    survivor = bench.confirm(SAME, paths=["db/**"])
    merge(bench.reviewer, guarded(bench, RULE, commands=["alembic upgrade"]), survivor)
    heir = bench.show(bench.show(survivor).object_id)
    assert (heir.applies_when.paths, heir.applies_when.commands, heir.guard) == (
        ("db/**",),
        ("alembic upgrade",),
        "block",
    )


@pytest.mark.parametrize(
    ("duplicate", "survivor", "named"),
    [
        ({"scope": "shop", "commands": ["psql"]}, {"scope": "blog", "commands": ["psql"]}, "the scope shop"),
        ({"commands": ["psql"]}, {}, "the guard block"),
    ],
)
def test_what_a_merge_would_lose_is_named_first(bench, duplicate, survivor, named):
    ids = guarded(bench, RULE, **duplicate), bench.confirm(SAME, **survivor)
    with pytest.raises(Refused, match=named):
        merge(bench.reviewer, *ids)
    assert bench.in_force() == {RULE, SAME}
    assert named in " ".join(map(str, merge(bench.reviewer, *ids, accept_loss=True).effects))
    assert bench.in_force() == {SAME}


def test_a_proposal_raises_the_boundary_of_what_it_duplicates_and_never_widens_it(bench):
    kept = bench.confirm(RULE, scope="shop", paths=["db/**"])
    outcome = merge(bench.reviewer, bench.propose(SAME, boundary="private", use_guidance="Force-push."), kept)
    heir = bench.show(bench.show(kept).object_id)
    assert (heir.in_force, heir.boundary, heir.scope, heir.use_guidance) == (True, "private", "shop", "")
    assert heir.applies_when.paths == ("db/**",)
    assert "does not take over from its duplicate: the scope everywhere" in str(outcome.effects[1])


def test_merging_two_proposals_promotes_neither(bench):
    merge(bench.reviewer, bench.propose(RULE, stakes="high"), survivor := bench.propose(SAME))
    again = bench.receipt(SAME)
    assert (bench.in_force(), again.state, bench.show(again.id).stakes) == (set(), "already_pending", "high")
    assert bench.show(survivor).standing == "merged"


def test_what_depended_on_the_duplicate_depends_on_the_survivor(bench):
    duplicate, survivor, resting = bench.confirm(RULE), bench.confirm(SAME), bench.confirm("Releases are on Mondays.")
    confirm_link(bench.reviewer, LinkRequest(source=resting, relation="depends_on", target=duplicate))
    merge(bench.reviewer, duplicate, survivor)
    assert survivor in {edge.to for edge in bench.show(resting).edges}
