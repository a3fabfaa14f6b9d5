import pytest

from muniment.app.actions.intake.links import LinkRequest, pending_links, propose_link
from muniment.app.actions.intake.propose import as_agent
from muniment.app.actions.review.links import confirm_link, reject_link
from muniment.models.errors import Refused


def proposed(bench, relation):
    link = LinkRequest(source=bench.confirm("Indent with spaces"), relation=relation, target=bench.confirm("Use tabs"))
    propose_link(bench.workspace, link, as_agent("codex"))
    return link


def test_a_link_counts_only_once_confirmed(bench):
    link = proposed(bench, "contradicts")
    assert [(each.source, each.target) for each in pending_links(bench.workspace)] == [(link.source, link.target)]
    assert "conflicts with" not in bench.packet().text
    confirm_link(bench.reviewer, link)
    assert pending_links(bench.workspace) == []
    assert f"conflicts with {link.target}" in bench.packet().text


def test_a_rejected_link_does_not_return_to_the_queue(bench):
    link = proposed(bench, "supports")
    reject_link(bench.reviewer, link)
    assert propose_link(bench.workspace, link, as_agent("codex")).state == "rejected"
    assert pending_links(bench.workspace) == []


def test_confirming_supersedes_replaces_and_only_undo_takes_that_back(bench):
    link = proposed(bench, "supersedes")
    confirm_link(bench.reviewer, link)
    assert bench.in_force() == {"Indent with spaces"}
    with pytest.raises(Refused, match="Undo"):
        reject_link(bench.reviewer, link)


def test_a_memory_cannot_be_linked_to_itself(bench):
    memory = bench.confirm("Alone")
    with pytest.raises(Refused, match="different"):
        confirm_link(bench.reviewer, LinkRequest(source=memory, relation="supports", target=memory))
