import pytest

from muniment.app.actions.delegation.cooling import cool
from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.library.diff import between_times, compare
from muniment.app.actions.library.timeline import timeline
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.cooling import set_cooling
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.rules import revoke_rule, turn_on, write_rule
from muniment.app.actions.review.undo import undo
from muniment.models.errors import BadInput, NotFound
from muniment.models.instants import DAY, FOREVER, iso
from muniment.models.review.delegation import CoolingPolicy, RuleDraft


def typed(changes):
    return sorted((each.type.value, each.content) for each in changes)


def test_changes_between_two_times_are_typed_and_net(bench):
    old, false, done, plain, secret = (bench.confirm(word) for word in ("Old", "False", "Done", "Plain", "Secret"))
    bench.confirm("Untouched")
    bench.confirm("Brief", valid_to=bench.now + DAY)
    bench.confirm("Planned", valid_from=bench.now + DAY)
    start = bench.now
    bench.wait(2 * DAY)
    new = bench.confirm("New", supersedes=old, depends_on=plain)
    bench.propose("Waiting")
    dispositions.reject(bench.reviewer, [bench.propose("Silly")], ruled_out=True)
    dispositions.retract(bench.reviewer, [false], reason="It never was.")
    dispositions.promote(bench.reviewer, [plain], must_keep=True)
    dispositions.retire(bench.reviewer, [done])
    undo(bench.reviewer)
    erase(bench.reviewer, secret)
    end = bench.now
    bench.wait(DAY)
    dispositions.retire(bench.reviewer, [new])

    changes = between_times(bench.workspace, start, end)
    assert typed(changes) == [
        ("erased", ""),
        ("expired", "Brief"),
        ("linked", "New"),
        ("must_keep_set", "Plain"),
        ("promoted", "New"),
        ("proposed", "Waiting"),
        ("retracted", "False"),
        ("ruled_out", "Silly"),
        ("superseded", "Old"),
        ("took_effect", "Planned"),
    ]
    by_type = {each.type: each for each in changes}
    assert (by_type["superseded"].other, by_type["retracted"].why) == (new, "It never was.")
    assert typed(between_times(bench.workspace, end)) == [("retired", "New")]


def test_changes_that_name_no_memory_are_found_too(bench):
    rule = turn_on(bench.reviewer, write_rule(bench.reviewer, RuleDraft(agent="codex")).id)
    bench.propose("By rule", stakes="low")
    apply_rules(bench.workspace)
    bench.confirm("Cold")
    set_cooling(bench.reviewer, CoolingPolicy(medium=1))
    bench.wait(DAY)
    cool(bench.workspace)
    start = bench.now
    bench.wait(1)
    revoke_rule(bench.reviewer, rule.id)
    set_cooling(bench.reviewer, CoolingPolicy())
    assert typed(between_times(bench.workspace, start)) == [("reopened", "By rule"), ("warmed", "Cold")]


def test_a_bare_date_counts_its_whole_day(bench):
    bench.confirm("Today's")
    today = iso(bench.now)[:10]
    assert typed(compare(bench.workspace, today, today)) == [("promoted", "Today's")]
    assert compare(bench.workspace, iso(bench.now)) == []


def test_two_packets_differ_item_by_item_with_the_cause(bench):
    old = bench.confirm("Builds run on runner A")
    bench.confirm("Only the API cares", scope="api")
    first = bench.packet(scope="api")
    new = bench.confirm("Builds run on runner B", supersedes=old)
    second = bench.packet()

    why = {each.content: (each.type, each.why) for each in compare(bench.workspace, first.id, second.id)}
    assert why == {
        "": ("request_changed", "The scope changed from “api” to “none”."),
        "Builds run on runner B": ("added", "Promoted in between."),
        "Builds run on runner A": ("removed", f"Superseded ({new}) in between."),
        "Only the API cares": ("removed", "It is outside the scope, boundary or branch of the second packet."),
    }
    assert compare(bench.workspace, second.id) == []


def test_an_item_that_lost_its_place_to_the_budget_says_so(bench):
    for number in range(12):
        bench.confirm(f"Note {number} is about as long as any other note in this test")
    changes = compare(bench.workspace, bench.packet().id, bench.packet(budget=200).id)
    assert {each.why for each in changes if each.id} == {
        "Others ranked above it in the second packet, whose budget was full."
    }


@pytest.mark.parametrize(
    ("sides", "error"),
    [
        (("2026-05-03", "2026-05-01"), BadInput),
        (("2026-05-03", "p-1"), BadInput),
        (("p-1",), NotFound),
        (("branch:x",), NotFound),
    ],
)
def test_sides_that_cannot_be_compared_are_refused(bench, sides, error):
    with pytest.raises(error):
        compare(bench.workspace, *sides)


def test_a_timeline_gives_what_held_when_at_each_time_of_knowing(bench):
    start = bench.now
    old = bench.confirm("Runner A")
    bench.wait(10 * DAY)
    new = bench.confirm("Runner B", supersedes=old, valid_from=start + 3 * DAY)
    periods = [
        (period.known_from, [(each.id, each.since, each.until) for each in period.held])
        for period in timeline(bench.workspace, old)
    ]
    assert periods == [
        (start, [(old, start, FOREVER)]),
        (bench.now, [(old, start, start + 3 * DAY), (new, start + 3 * DAY, FOREVER)]),
    ]
