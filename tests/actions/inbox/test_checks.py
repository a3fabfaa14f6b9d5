import pytest

from muniment.app.actions.inbox.checks import due
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.renewal import renew
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit
from muniment.models.errors import Refused
from muniment.models.instants import DAY, to_datetime


def occasions(bench):
    return {each.id: [cause.occasion for cause in each.causes] for each in due(bench.workspace)}


def test_a_review_date_brings_a_decision_back_and_renewing_starts_it_afresh(bench):
    memory = bench.confirm("Deploy from main", kind="decision", stakes="high")
    bench.wait(89 * DAY)
    assert occasions(bench) == {}
    bench.wait(DAY)
    assert occasions(bench) == {memory: ["review_date"]}

    renew(bench.reviewer, [memory])
    assert occasions(bench) == {}
    assert (bench.show(memory).review_by, bench.show(memory).must_keep) == (bench.now + 90 * DAY, True)
    undo(bench.reviewer)
    assert occasions(bench) == {memory: ["review_date"]}


def test_what_expires_comes_back_and_renewing_puts_it_in_force_again(bench):
    memory = bench.confirm("The freeze is on", valid_to=bench.now + DAY)
    bench.confirm("The old office was in Leeds", valid_from="2001-01-01", valid_to="2002-01-01")
    bench.wait(2 * DAY)
    assert (occasions(bench), bench.in_force()) == ({memory: ["expired"]}, set())

    (renewed,) = renew(bench.reviewer, [memory], until=bench.now + DAY).changed
    assert (occasions(bench), bench.in_force()) == ({}, {"The freeze is on"})
    bench.wait(2 * DAY)
    dispositions.retire(bench.reviewer, [renewed])
    assert occasions(bench) == {}


@pytest.mark.parametrize("relation", ["depends_on", "derived_from"])
def test_each_upset_of_a_dependency_brings_its_dependant_back_once(bench, relation):
    base = bench.confirm("We run on Postgres")
    dependant = bench.confirm("Queues use LISTEN", **{relation: base})
    assert occasions(bench) == {}

    successor = bench.confirm("We run on MySQL", supersedes=base)
    (found,) = due(bench.workspace)
    assert (found.id, found.causes[0].memory) == (dependant, successor)
    renew(bench.reviewer, [dependant])
    dispositions.promote(bench.reviewer, [dependant], must_keep=True)
    assert occasions(bench) == {}

    dispositions.retract(bench.reviewer, [successor])
    assert "was retracted" in due(bench.workspace)[0].causes[0].why


def test_a_new_version_in_the_same_words_upsets_nothing(bench):
    base = bench.confirm("We run on Postgres")
    bench.confirm("Queues use LISTEN", depends_on=base)
    edit(bench.reviewer, [base], {"tags": "db"})
    assert occasions(bench) == {}


@pytest.mark.parametrize("pattern", ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%B %Y"])
def test_a_date_in_a_reopen_condition_is_read_however_it_is_written(bench, pattern):
    date = to_datetime(bench.now + 60 * DAY).strftime(pattern)
    memory = bench.confirm("Pin Node 20", reopen_conditions=f"When the contract ends ({date}).")
    bench.wait(25 * DAY)
    assert occasions(bench) == {}
    bench.wait(35 * DAY)
    assert occasions(bench) == {memory: ["condition"]}
    renew(bench.reviewer, [memory])
    assert occasions(bench) == {}


def test_a_reopen_condition_fires_on_a_reviewed_memory_in_its_words_and_else_in_due_course(bench):
    memory = bench.confirm("Queues use LISTEN", reopen_conditions="If we move off Postgres", scope="shop")
    bench.confirm("The blog moved off Postgres", scope="blog")
    news = bench.propose("We moved off Postgres in May", scope="shop")
    assert occasions(bench) == {}
    dispositions.promote(bench.reviewer, [news])
    assert due(bench.workspace)[0].causes[0].memory == news

    renew(bench.reviewer, [memory])
    assert occasions(bench) == {}
    bench.wait(180 * DAY)
    assert occasions(bench) == {memory: ["condition"]}


def test_a_proposal_cannot_be_renewed_into_force(bench):
    with pytest.raises(Refused, match="pending"):
        renew(bench.reviewer, [bench.propose("Unreviewed")])
