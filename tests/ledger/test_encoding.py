import json
from contextlib import nullcontext
from dataclasses import replace

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from muniment.app.ledger.encoding import canonical, from_base64, opaque_scope
from muniment.app.ledger.events import admit, check, exhibit, read
from muniment.app.packets.envelope import pre_authentication_encoding
from muniment.models.errors import Damaged, UpgradeNeeded
from muniment.models.ledger.events import Body
from tests.bench import DATA, needs_data
from tests.governance.simulator import replicas

signable = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=12,
)


@given(signable)
def test_signed_bytes_are_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_every_control_character_is_escaped_as_rfc_8785_says():
    text = "".join(map(chr, range(0x100))) + "\u2028\U0001f600"
    assert canonical(text) == rfc8785.dumps(text)


@needs_data
@pytest.mark.parametrize("name", ["arrays", "french", "unicode"])
def test_the_published_canonical_forms_come_out(name):
    value = json.loads((DATA / f"jcs/input/{name}.json").read_bytes())
    assert canonical(value) == (DATA / f"jcs/output/{name}.json").read_bytes()


def test_dsse_lengths_are_in_bytes():
    assert pre_authentication_encoding("t", "é".encode()) == b"DSSEv1 1 t 2 \xc3\xa9"


@needs_data
def test_the_published_dsse_encoding_comes_out():
    vector = json.loads((DATA / "dsse-vector.json").read_bytes())
    assert pre_authentication_encoding(vector["payload_type"], vector["body"].encode()) == vector["pae"].encode()


def test_base64_is_read_in_both_alphabets_and_has_no_second_spelling():
    assert from_base64("+/8=") == from_base64("-_8") == b"\xfb\xff"
    with pytest.raises(ValueError, match="stray"):
        from_base64("+/9=")


def test_opaque_scopes_nest_as_scopes_do():
    assert opaque_scope("w", "shop/api").startswith(opaque_scope("w", "shop") + "/")
    assert opaque_scope("w", "shop/api").split("/")[1] != opaque_scope("w", "site/api").split("/")[1]


def test_a_header_holds_no_text_and_still_checks_without_its_body():
    replica = replicas()[0]
    memory = replica.propose("Zebra", scope="zebra")
    event = replica.events[replica.state()[memory].event]
    assert b"zebra" not in event.signed.lower()
    assert admit(exhibit(event)) == replace(event, body=None)
    with pytest.raises(Damaged, match="body"):
        check(replace(event, body=Body(event.body.salt, event.body.data.replace(b"Zebra", b"Horse"))))
    with pytest.raises(Damaged, match="signature"):
        check(read(event.signed.replace(b'"internal"', b'"public"'), event.signature, event.body))


@pytest.mark.parametrize(
    ("changes", "stops"),
    [
        ({"type": "new.thing/1", "critical": False, "a_later_field": 1}, False),
        ({"type": "new.thing/1"}, True),
        ({"format": 3, "critical": False}, True),
    ],
)
def test_only_an_unknown_critical_event_or_a_newer_format_stops_writes(bench, changes, stops):
    header = json.loads(next(iter(replicas()[0].events.values())).signed) | {"subjects": ["later"]}
    with bench.workspace.writing() as change:
        change.add(read(canonical(header | changes), b"", None))
    with pytest.raises(UpgradeNeeded) if stops else nullcontext():
        assert bench.receipt("Written afterwards").state == "proposed"
