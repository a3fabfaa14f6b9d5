import base64
import json
import random
import subprocess

import pytest

from muniment.app.actions.packets.verify import device_pem, replay, trust_root, verify
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.erase import erase
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import from_base64
from muniment.app.packets import envelope
from muniment.app.packets.assembly import packet_id, text_hash
from muniment.app.packets.corpus import Weight
from muniment.models.errors import Damaged, UpgradeNeeded
from muniment.models.instants import DAY, FOREVER
from tests.bench import Bench


def sql(bench, statement, *parameters):
    with bench.workspace.database.transaction(write=True) as db:
        assert db.execute(statement, parameters).rowcount


def verdict(bench, signed, recipient=None, *, with_workspace=True):
    found = verify(signed, trust_root(bench.workspace), recipient, bench.workspace if with_workspace else None).verdict
    return found.authentic, found.current, found.reproducible


def test_setting_a_row_to_confirmed_gets_nothing_into_a_packet(bench):
    real, forged = bench.confirm("Real."), bench.propose("Forged.")
    sql(bench, "UPDATE memory SET standing = 'confirmed', promotion_state = 'confirmed', since = 0")
    sql(bench, "UPDATE memory SET data = replace(replace(data, 'pending', 'confirmed'), 'Real', 'Edited')")
    columns = "id, scope, boundary, since, until, weight, stakes, terms"
    insert = f"INSERT INTO entry ({columns}) VALUES (?, '', 1, 0, ?, ?, 1, ' forg ')"
    sql(bench, insert, forged, FOREVER, Weight.MUST_KEEP)
    assert [(item.id, item.content) for item in bench.packet().items] == [(real, "Real.")]


def test_lowering_a_rows_boundary_leaks_nothing(bench):
    bench.confirm("Secret.", boundary="private")
    sql(bench, "UPDATE entry SET boundary = 0")
    assert bench.packet().items == ()


def test_an_edited_event_stops_the_packet(bench):
    bench.confirm("Real.")
    sql(bench, "UPDATE event SET body = CAST(replace(CAST(body AS TEXT), 'Real', 'Fake') AS BLOB)")
    with pytest.raises(Damaged, match="not the one that was signed"):
        bench.packet()


def test_an_unknown_critical_event_stops_writes_and_packets(bench):
    sql(bench, "INSERT INTO critical_type VALUES ('from.the.future/1', 1)")
    for action in (bench.packet, lambda: bench.propose("More.")):
        with pytest.raises(UpgradeNeeded):
            action()


def test_openssl_verifies_the_envelope(bench, tmp_path):
    bench.confirm("Đà Nẵng.")
    signed = json.loads(bench.issue().envelope)
    payload, kind = base64.b64decode(signed["payload"]), signed["payloadType"].encode()
    (tmp_path / "message").write_bytes(b"DSSEv1 %d %s %d %s" % (len(kind), kind, len(payload), payload))
    (tmp_path / "signature").write_bytes(base64.b64decode(signed["signatures"][0]["sig"]))
    (tmp_path / "key").write_text(device_pem(bench.workspace))
    command = "openssl pkeyutl -verify -pubin -inkey key -rawin -in message -sigfile signature"
    assert b"Verified Successfully" in subprocess.check_output(command.split(), cwd=tmp_path)


def test_any_changed_byte_fails_verification(bench):
    bench.confirm("Real.")
    signed = bench.issue().envelope
    assert verdict(bench, signed, "codex") == (True, True, True)
    for place in [*range(15), *random.Random(0).sample(range(len(signed)), 60), *range(len(signed) - 190, len(signed))]:
        changed = signed[:place] + bytes([signed[place] ^ 1]) + signed[place + 1 :]
        assert verdict(bench, changed)[0] is False, place


def test_another_workspaces_root_or_the_wrong_recipient_is_not_authentic(bench, tmp_path):
    signed = bench.issue().envelope
    assert verdict(bench, signed, "cursor")[0] is False
    with Bench(Home(tmp_path / "other"), seed=1) as other:
        assert verdict(other, signed)[0] is False


def test_a_device_key_cannot_put_unapproved_words_into_a_signed_packet(bench):
    bench.confirm("Never deploy.")
    payload = envelope.Unverified(bench.issue().envelope).payload
    text = payload.text.replace("Never", "Always")
    salts = [from_base64(each.salt) for each in payload.approvals]
    manifest = payload.manifest.but(text=text_hash(text.rpartition("\n")[0] + "\n", salts))
    forged = payload.but(text=text, manifest=manifest, id=packet_id(manifest))
    for each in (forged, forged.but(items=(payload.items[0].but(content="Always deploy."),))):
        assert verdict(bench, envelope.sign(each, bench.workspace.device), with_workspace=False)[0] is False


def test_one_approval_is_proved_without_the_rest_of_its_batch(bench):
    shown, hidden = bench.propose("Shown."), bench.propose("Hidden.", boundary="private")
    dispositions.promote(bench.reviewer, [shown, hidden], reason="A private reason.")
    payload = base64.b64decode(json.loads(bench.issue().envelope)["payload"]).decode()
    assert shown in payload
    assert hidden not in payload
    assert "private reason" not in payload


def test_superseded_or_expired_is_not_current_and_still_replays(bench):
    old = bench.confirm("Old.")
    first = bench.issue()
    assert verdict(bench, first.envelope, with_workspace=False) == (True, None, None)
    bench.confirm("New.", supersedes=old)
    second = bench.issue()
    assert verdict(bench, first.envelope) == (True, False, True)
    assert replay(bench.workspace, first.packet.id[:10]).result == "identical"
    bench.wait(DAY)
    assert verdict(bench, second.envelope) == (True, False, True)


def test_replay_after_an_erasure_names_the_gap(bench):
    secret = bench.confirm("Secret.")
    issued = bench.issue()
    erase(bench.reviewer, secret)
    replayed = replay(bench.workspace, issued.envelope)
    assert replayed.result == "redacted"
    assert secret in replayed.causes[0]


def test_a_receipt_holds_no_memory_text_and_changes_no_packet(bench):
    bench.confirm("Zebra crossing.")
    assert bench.packet().id == bench.packet().id
    with bench.workspace.reading() as view:
        receipts = [event for event in view.ledger.events(receipts=True) if event.lane == "p"]
    assert len(receipts) == 2
    assert b"Zebra" not in receipts[0].body.data


def test_what_a_process_remembers_of_its_checks_gives_way_to_each_new_event(bench):
    old = bench.confirm("Old.")
    assert "Old." in bench.packet().text
    bench.propose("Unrelated.")
    assert "challenge" not in bench.packet().text
    new = bench.propose("New.", supersedes=old)
    assert "challenge pending" in bench.packet().text
    dispositions.reject(bench.reviewer, [new])
    assert "challenge" not in bench.packet().text


def test_a_recent_packet_verifies_without_a_reading_of_the_whole_ledger(bench, monkeypatch):
    old = bench.confirm("Deploy on Mondays.")
    signed = bench.issue().envelope
    bench.confirm("Deploy on Tuesdays.", supersedes=old)
    bench.confirm("Something else.")
    monkeypatch.delattr("muniment.app.store.ledger.Ledger.events")
    assert verdict(bench, signed) == (True, False, True)
