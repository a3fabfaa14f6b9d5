import pytest

from muniment.app.actions.library.branches import branches
from muniment.app.actions.library.diff import compare
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.branches import abandon_branch, merge_branch
from muniment.app.actions.review.undo import undo

SPIKE = {"branch": "spike", "branch_status": "experimental"}


@pytest.fixture
def spike(bench):
    rest = bench.confirm("The API is REST")
    first_try = bench.confirm("The API is gRPC", supersedes=rest, **SPIKE)
    graphql = bench.confirm("The API is GraphQL", supersedes=first_try, **SPIKE)
    bench.propose("Resolvers batch their queries", depends_on=graphql, **SPIKE)
    return rest


def listed(bench):
    return [(each.name, each.status, each.holding, each.pending) for each in branches(bench.workspace)]


def carried(bench, **request):
    return {item.content for item in bench.packet(**request).items}


def test_a_branch_is_listed_and_compared_and_stays_out_of_canonical_packets(bench, spike):
    assert listed(bench) == [("spike", "experimental", 1, 1)]
    assert (carried(bench), carried(bench, branch="spike")) == ({"The API is REST"}, {"The API is GraphQL"})
    assert bench.in_force(branch="spike") == {"The API is GraphQL"}
    changes = [(each.type, each.content) for each in compare(bench.workspace, "canonical", "branch:Spike")]
    assert changes == [
        ("superseded", "The API is REST"),
        ("added", "The API is GraphQL"),
        ("proposed", "Resolvers batch their queries"),
    ]


def test_abandoning_takes_it_out_of_its_own_packets_and_can_be_undone(bench, spike):
    abandon_branch(bench.reviewer, "spike")
    assert listed(bench) == [("spike", "abandoned", 0, 0)]
    assert carried(bench, branch="spike") == {"The API is REST"}
    assert bench.receipt("Resolvers batch their queries").state == "proposed"
    undo(bench.reviewer)
    assert listed(bench) == [("spike", "experimental", 1, 1)]


def test_merging_makes_proposals_that_keep_their_links_and_puts_nothing_in_force(bench, spike):
    graphql, resolvers = merge_branch(bench.reviewer, "spike").changed
    assert listed(bench) == [("spike", "merged", 0, 0)]
    assert carried(bench) == {"The API is REST"}
    assert bench.show(graphql).supersedes == (spike,)
    assert [(edge.type, edge.to) for edge in bench.show(resolvers).edges] == [("depends_on", graphql)]
    assert merge_branch(bench.reviewer, "spike").decision is None

    dispositions.promote(bench.reviewer, [graphql, resolvers])
    assert carried(bench) == {"The API is GraphQL", "Resolvers batch their queries"}
    assert "withheld" not in bench.packet().text


def test_merging_what_the_canonical_line_already_says_adds_nothing(bench):
    bench.confirm("Tests use pytest", **SPIKE)
    canonical = bench.confirm("Tests use pytest")
    outcome = merge_branch(bench.reviewer, "spike")
    assert (outcome.changed, outcome.unchanged) == ((), (canonical,))


def test_a_merge_can_be_undone(bench, spike):
    merge_branch(bench.reviewer, "spike")
    undo(bench.reviewer)
    assert carried(bench, branch="spike") == {"The API is GraphQL"}
    assert bench.in_force(state="proposed") == {"Resolvers batch their queries"}
