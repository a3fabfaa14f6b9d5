"""Concurrent decisions are held until a reviewer settles them. Nothing is last-writer-wins."""

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.settle import settle
from muniment.app.actions.review.undo import undo
from muniment.app.actions.team.overview import disputes
from muniment.models.errors import Refused
from muniment.models.instants import DAY
from tests.support.team import meet


@pytest.fixture
def pair(team):
    return team.dana, team.add("eli")


@pytest.fixture
def rivals(pair):
    dana, eli = pair
    old = dana.confirm("Builds run on runner A")
    meet(dana, eli)
    ids = dana.confirm("Builds run on runner B", supersedes=old), eli.confirm("Builds run on runner C", supersedes=old)
    meet(dana, eli)
    return ids


def settled(pair):
    meet(*pair)
    assert [disputes(seat.workspace) for seat in pair] == [[], []]
    assert pair[0].in_force() == pair[1].in_force()
    return {content[-1] for content in pair[0].in_force()}


@pytest.mark.parametrize("skew", [-DAY, DAY])
def test_a_promotion_and_a_rejection_are_held_and_marked_whichever_clock_is_ahead(pair, skew):
    dana, eli = pair
    memory_id = dana.propose("Use plan X")
    meet(dana, eli)
    eli.wait(skew)
    dispositions.promote(dana.reviewer, [memory_id])
    dispositions.reject(eli.reviewer, [memory_id], reason="Too dear")
    meet(dana, eli)
    for seat in pair:
        (dispute,) = disputes(seat.workspace)
        assert dispute.ids == (memory_id,)
        assert {(side.by, side.disposition) for side in dispute.sides} == {("dana", "promote"), ("eli", "reject")}
        assert seat.in_force() == set()
        assert "Disputed, not settled" in seat.packet("plan").text
    settle(eli.reviewer, [memory_id])
    assert settled(pair) == {"X"}


def test_rival_successors_are_one_dispute_and_neither_holds(pair, rivals):
    for seat in pair:
        assert [set(each.ids) for each in disputes(seat.workspace)] == [set(rivals)]
        assert seat.in_force() == set()


def test_keeping_one_rival_supersedes_the_other_and_can_be_undone(pair, rivals):
    settle(pair[0].reviewer, [rivals[1]])
    assert settled(pair) == {"C"}
    undo(pair[0].reviewer)
    assert len(disputes(pair[0].workspace)) == 1


def test_both_rivals_can_be_kept(pair, rivals):
    settle(pair[1].reviewer, rivals)
    assert settled(pair) == {"B", "C"}


@pytest.mark.parametrize("verb", [dispositions.reject, dispositions.retire, dispositions.retract])
def test_turning_one_rival_down_leaves_the_other(pair, rivals, verb):
    verb(pair[0].reviewer, [rivals[1]])
    assert settled(pair) == {"B"}


def test_settling_in_opposite_ways_at_once_is_a_dispute_again(pair, rivals):
    for seat, choice in zip(pair, rivals, strict=True):
        settle(seat.reviewer, [choice])
    meet(*pair)
    assert [set(each.ids) for each in disputes(pair[0].workspace)] == [set(rivals)]
    settle(pair[0].reviewer, [rivals[0]])
    assert settled(pair) == {"B"}


@pytest.mark.parametrize("kept", [1, 2])
def test_a_cycle_is_settled_by_keeping_one_or_both(pair, kept):
    dana, eli = pair
    ids = dana.confirm("Plan A"), dana.confirm("Plan B")
    meet(dana, eli)
    dispositions.supersede(dana.reviewer, *ids)
    dispositions.supersede(eli.reviewer, *reversed(ids))
    meet(dana, eli)
    settle(dana.reviewer, ids[:kept])
    assert settled(pair) == set("AB"[:kept])


def test_only_a_dispute_can_be_settled(pair, rivals):
    dana = pair[0]
    other = dana.propose("Unrelated")
    with pytest.raises(Refused, match="not in dispute"):
        settle(dana.reviewer, [other])
    with pytest.raises(Refused, match="no rival"):
        settle(dana.reviewer, [rivals[0], other])
