"""What a member leaves behind when they are removed: tokens, packets, and events that nobody else understands."""

import json

import pytest

from muniment.app.actions.packets.verify import trust_root, verify
from muniment.app.actions.review import members, rules
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.safety.audit import audit, rebuild
from muniment.app.actions.serving.grants import bearer_of
from muniment.app.actions.team.overview import mirror_status
from muniment.app.packets import envelope
from muniment.models.errors import UpgradeNeeded
from muniment.models.instants import DAY
from muniment.models.review.delegation import RuleDraft
from tests.support.team import meet


def test_a_removal_ends_their_tokens_and_lists_their_grants_and_rules(team, cli_of):
    dana, eli = team.dana, team.add("eli")
    theirs, carried = (set_grant(eli.reviewer, agent, {}, new_token=True).token for agent in ("worker", "helper"))
    rule = rules.write_rule(eli.reviewer, RuleDraft.parse({"agent": "codex"}))
    meet(eli, dana)
    set_grant(dana.reviewer, "helper", {"rate": 5})
    ours = set_grant(dana.reviewer, "builder", {}, new_token=True).token
    assert bearer_of(dana.workspace, theirs) == "worker"

    said = cli_of("team", "remove", "eli", *cli_of.unlock).out
    assert [bearer_of(dana.workspace, token) for token in (theirs, carried, ours)] == [None, None, "builder"]
    for words in ("trust export", "gave worker has ended", "gave helper has ended", "grant to worker", rule.id):
        assert words in said
    assert "builder" not in said
    assert bearer_of(dana.workspace, set_grant(dana.reviewer, "worker", {}, new_token=True).token) == "worker"


def test_a_packet_from_before_a_removal_is_authentic_where_its_receipt_was_kept(team):
    dana, eli = team.dana, team.add("eli")
    eli.confirm("Standup is at ten")
    before = eli.issue().envelope
    meet(eli, dana)
    members.remove(dana.reviewer, "eli")
    payload = envelope.Unverified(before).payload
    prolonged = envelope.sign(payload.but(expires_at=payload.expires_at + DAY), eli.workspace.device)
    root = trust_root(dana.workspace)

    verdict = verify(before, root, workspace=dana.workspace).verdict
    assert (verdict.authentic, verdict.current, verdict.reproducible) == (True, True, True)
    assert "eli was revoked after it issued this" in verdict.notes[0]
    for later in (eli.issue("something else").envelope, prolonged):
        assert verify(later, root, workspace=dana.workspace).verdict.authentic is False
    assert verify(before, root).verdict.authentic is False


def test_removing_a_member_lifts_the_stop_that_their_unknown_event_put_on_everyone(team, monkeypatch):
    dana, eli, fay = team.dana, team.add("eli"), team.add("fay")
    eli.confirm("Standup is at ten")
    with monkeypatch.context() as newer_release:
        newer_release.setattr("muniment.app.store.ledger.Ledger.require_understood", lambda _: None)
        with eli.workspace.writing() as change:
            change.append("from.the.future/1", ["later"], reviewer=eli.reviewer.signer)
        eli.sync()
    for seat in (dana, fay):
        for stopped in (seat.sync, seat.packet):
            with pytest.raises(UpgradeNeeded):
                stopped()
    assert "signed by eli" in json.dumps(mirror_status(dana.workspace).warnings)
    with pytest.raises(UpgradeNeeded):
        members.remove(dana.reviewer, "fay")

    members.remove(dana.reviewer, "eli")
    meet(dana, fay)
    rebuild(dana.workspace)
    for seat in (dana, fay):
        assert "Standup is at ten" in seat.packet().text
        assert audit(seat.workspace).problems == ()
