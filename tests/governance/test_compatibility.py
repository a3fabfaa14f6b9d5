"""The first release stops at format 2, so exactly the events that it would misread are written in that format."""

from muniment.app.actions.review import members
from muniment.models.vocabulary import Level


def test_only_a_condition_or_a_wait_for_a_second_approval_raises_an_events_format(bench):
    members.set_two_person_policy(bench.reviewer, Level.HIGH)
    plain, conditional = bench.confirm("Standup is at ten"), bench.confirm("Use the fixtures", paths=["tests/**"])
    waiting = bench.confirm("Refunds need a manager", stakes="high")
    with bench.workspace.reading() as view:
        formats = [[event.header.format for event in view.ledger.about(each)] for each in (plain, conditional, waiting)]
    assert formats == [[1, 1], [2, 1], [1, 2]]
