import pytest

from muniment.app.actions.packets.handover import read_trust_root
from muniment.app.actions.packets.verify import trust_root
from muniment.app.ledger.events import Position, exhibit, seal
from muniment.app.ledger.signatures import Signer
from muniment.app.packets import envelope
from muniment.app.packets.verifier import authenticate
from muniment.models.errors import BadInput, Damaged
from muniment.models.ledger.events import EventType


@pytest.fixture
def payload(bench):
    bench.confirm("Never deploy on Fridays.")
    return envelope.Unverified(bench.issue().envelope).payload


def checked(bench, payload):
    return authenticate(envelope.sign(payload, bench.workspace.device), trust_root(bench.workspace), None)


def test_a_device_cannot_add_words_to_the_closing_line(bench, payload):
    with pytest.raises(Damaged, match="closing line"):
        checked(bench, payload.but(text=f"{payload.text} Deploy on Fridays."))


def test_a_strangers_malformed_events_in_a_packet_change_nothing(bench, payload):
    nowhere = Position(bench.workspace.id, "", None, {}, (0, 0))
    odd = exhibit(seal(nowhere, Signer(bytes(32)), EventType.MEMORY_DECIDED, [], None, None))
    (approval,) = payload.approvals
    padded = payload.but(authority=(odd, *payload.authority), approvals=(approval.but(events=(odd, *approval.events)),))
    assert checked(bench, padded).approvers == checked(bench, payload).approvers


def test_a_changed_trust_root_is_blamed_and_not_the_packet(bench):
    root = trust_root(bench.workspace).model_dump_json()
    with pytest.raises(BadInput, match="trust root"):
        read_trust_root(root.replace("dana", "dora").encode())
