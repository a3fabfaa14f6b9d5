"""Inputs that the full fuzz run reaches and the short one may not."""

import json

import pytest

from muniment.app.actions.packets.verify import replay, trust_root, verify
from muniment.app.ledger.encoding import from_base64, to_base64
from muniment.app.packets.envelope import pre_authentication_encoding
from muniment.models.errors import Damaged
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Proposed
from muniment.models.packets.packet import PAYLOAD_TYPE


@pytest.mark.parametrize("seq", [2**53, 2**63, -(2**70)])
def test_a_well_signed_packet_with_an_impossible_head_is_refused(bench, seq):
    envelope = json.loads(bench.issue().envelope)
    payload = json.loads(from_base64(envelope["payload"]))
    next(iter(payload["manifest"]["snapshot"].values()))[0] = seq
    data = json.dumps(payload).encode()
    signature = bench.workspace.device.sign(pre_authentication_encoding(PAYLOAD_TYPE, data))
    file = json.dumps(envelope | {"payload": to_base64(data), "signatures": [{"sig": to_base64(signature)}]}).encode()
    assert verify(file, trust_root(bench.workspace)).verdict.authentic is False
    with pytest.raises(Damaged):
        replay(bench.workspace, file)


def test_a_signed_proposal_dated_outside_the_calendar_counts_for_nothing(bench):
    bench.propose("Never migrate on Fridays")
    facts = Proposed(boundary="internal", scope="").but(valid_from=-(2**52))
    with bench.workspace.writing() as change:
        change.append(EventType.MEMORY_PROPOSED, ["m-beforetime"], facts)
    assert bench.in_force(state="proposed") == {"Never migrate on Fridays"}
