"""Roles, removal and keys, as members meet them through the mirror."""

import itertools
import shutil

import pytest

from muniment.app.actions.packets import handover
from muniment.app.actions.packets.verify import trust_root
from muniment.app.actions.review import dispositions, members
from muniment.app.actions.review.recover import recover
from muniment.app.actions.review.reviewer import next_vault
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.overview import contributed, status
from muniment.app.governance.authority import ROSTER, Roster
from muniment.models.errors import Locked, NotFound, Refused, Unavailable
from muniment.models.mirror import MirrorDamaged
from muniment.models.vocabulary import Role
from tests.bench import PASSPHRASE
from tests.support.team import meet


@pytest.fixture
def unchecked(monkeypatch):
    """Makes the app sign whatever it is asked to, as a patched one would."""
    return lambda: monkeypatch.setattr(Roster, "require", lambda *_: None)


def present(seat):
    return {member.name for member in status(seat.workspace).members if not member.removed_at}


def authentic(issued, root):
    return handover.inspect(issued.envelope, root).authentic


def rotate(seat):
    members.rotate_keys(seat.workspace, PASSPHRASE)
    return seat.open().unlock()


def copy_of(team, seat):
    seat.workspace.close()
    copy = team.seat("copy")
    shutil.copytree(seat.home.path, copy.home.path)
    return copy


def test_before_admission_a_device_can_read_and_write_nothing(team):
    team.dana.confirm("Members only")
    team.dana.sync()
    eli, _ = team.ask("eli")
    for attempt in (eli.sync, eli.unlock, lambda: eli.propose("Let me in")):
        with pytest.raises(Refused, match=r"admit"):
            attempt()
    assert eli.event_ids() == set()


def test_admitting_twice_changes_nothing_and_names_stay_distinct(team):
    dana, (_, applicant) = team.dana, team.ask("eli")
    members.admit(dana.reviewer, applicant, Role.REVIEWER)
    before = dana.event_ids()
    members.admit(dana.reviewer, applicant, Role.REVIEWER)
    with pytest.raises(Refused, match="already a reviewer"):
        members.admit(dana.reviewer, applicant, Role.OWNER)
    with pytest.raises(Refused, match="already named"):
        members.admit(dana.reviewer, team.ask("Dana")[1], Role.READER)
    assert dana.event_ids() == before


@pytest.mark.parametrize("role", ["proposer", "reader"])
def test_a_decision_by_someone_who_is_no_reviewer_is_refused_and_would_count_for_nothing(team, role, unchecked):
    dana = team.dana
    pending = dana.propose("Pending")
    eli = team.add("eli", role)
    with pytest.raises(Refused, match=role):
        dispositions.promote(eli.reviewer, [pending])
    with pytest.raises(Refused, match="Only an owner"):
        members.remove(eli.reviewer, "dana")
    unchecked()
    dispositions.promote(eli.reviewer, [pending])
    meet(eli, dana)
    assert dana.standing(pending) == eli.standing(pending) == "pending"


def test_a_reader_gets_packets_and_cannot_propose(team):
    team.dana.confirm("Standup is at ten")
    eli = team.add("eli", "reader")
    assert "Standup" in eli.packet().text
    with pytest.raises(Refused, match="reader"):
        eli.propose("An idea")


def test_a_server_takes_proposals_and_serves_packets_that_state_their_last_sync(team):
    dana, cloud = team.dana, team.add("cloud", "server")
    twin = copy_of(team, cloud).open()
    ids = [cloud.propose("From one instance"), twin.propose("From another")]
    meet(cloud, twin, dana)
    dispositions.promote(dana.reviewer, ids)
    meet(dana, twin)
    issued = twin.issue()
    assert len(issued.packet.items) == 2
    assert "last sync" in issued.packet.text.splitlines()[-1]
    assert authentic(issued, trust_root(dana.workspace))
    with pytest.raises(Locked, match="no reviewer key"):
        cloud.unlock()


def test_a_reviewer_of_one_scope_decides_there_and_nowhere_else(team, unchecked):
    dana = team.dana
    inside, outside = dana.propose("Inside", scope="shop/api"), dana.propose("Outside", scope="shopfront")
    rule = dana.confirm("For everywhere")
    usurper = dana.propose("Replaces it", scope="shop", supersedes=rule)
    eli = team.add("eli", scopes=["Shop/"])
    dispositions.promote(eli.reviewer, [inside])
    for memory_id in (outside, usurper):
        with pytest.raises(Refused, match="outside the scopes"):
            dispositions.promote(eli.reviewer, [memory_id])
    unchecked()
    dispositions.promote(eli.reviewer, [outside, usurper])
    meet(eli, dana)
    assert dana.in_force() == eli.in_force() == {"Inside", "For everywhere", "Replaces it"}
    assert status(dana.workspace).members[1].scopes == ("shop",)


def test_escalation_goes_to_a_named_member_who_can_decide(team):
    dana, eli = team.dana, team.add("eli", scopes=["shop"])
    memory_id = dana.propose("Hard question", scope="shop")
    with pytest.raises(NotFound):
        members.escalate_to(dana.reviewer, [memory_id], "nobody")
    with pytest.raises(Refused, match="cannot decide"):
        members.escalate_to(dana.reviewer, [dana.propose("Elsewhere")], "eli")
    members.escalate_to(dana.reviewer, [memory_id], " ELI ")
    meet(dana, eli)
    assert [(each.by, each.to, each.to_you) for each in status(eli.workspace).escalations] == [("dana", "eli", True)]


def test_a_removed_members_events_count_up_to_the_removal_and_they_read_nothing_later(team):
    dana, eli, fay = team.dana, team.add("eli"), team.add("fay")
    eli.confirm("Accepted")
    meet(eli, dana)
    eli.confirm("Beyond the cut")
    meet(eli, fay)
    assert "Beyond the cut" in fay.in_force()
    members.remove(dana.reviewer, "eli")
    dana.confirm("SECRET from eli")
    meet(dana, fay)
    fay.confirm("SECRET too")
    meet(fay, dana)

    for seat in (dana, fay, team.add("gus")):
        assert seat.in_force() == {"Accepted", "SECRET from eli", "SECRET too"}
        assert audit(seat.workspace).problems == ()
    with pytest.raises(Unavailable, match="removed"):
        eli.sync()
    assert "Accepted" in team.readable_by(eli)
    assert "SECRET" not in team.readable_by(eli)
    assert len(contributed(fay.workspace, status(fay.workspace).members[1].id)) == 2


def test_two_owners_who_remove_different_members_at_once_end_with_a_key_that_neither_holds(team):
    dana, olga, eli, fay = team.dana, team.add("olga", "owner"), team.add("eli"), team.add("fay")
    olga.sync()
    members.remove(dana.reviewer, "eli")
    members.remove(olga.reviewer, "fay")
    dana.sync()
    fay.sync()
    meet(olga, dana)
    dana.confirm("SECRET")
    meet(dana, olga)
    assert olga.in_force() == {"SECRET"}
    for gone in (eli, fay):
        with pytest.raises(Unavailable):
            gone.sync()
        assert "SECRET" not in team.readable_by(gone)


def test_of_two_owners_who_remove_each_other_the_senior_stays_in_any_order_of_delivery(team):
    dana, olga, otto = team.dana, team.add("olga", "owner"), team.add("otto", "owner")
    for senior in ("dana", "olga", "otto"):
        with pytest.raises(Refused, match="junior"):
            members.remove(otto.reviewer, senior)
    olga.sync()
    members.remove(olga.reviewer, "otto")
    members.remove(dana.reviewer, "olga")
    events = {}
    for seat in (dana, olga):
        with seat.workspace.reading() as view:
            events |= {event.id: event for event in view.ledger.about(ROSTER)}
    for order in itertools.permutations(events.values()):
        assert {each.name for each in Roster.of(dana.workspace.keys.root, order).present()} == {"dana", "otto"}


def test_a_member_admitted_by_an_owner_who_was_being_removed_is_no_member(team):
    dana, olga, fay = team.dana, team.add("olga", "owner"), team.add("fay")
    members.remove(dana.reviewer, "olga")
    eli = team.add("eli", by=olga)
    eli.confirm("By the newcomer")
    meet(eli, fay)
    dana.confirm("SECRET")
    meet(dana, fay)
    assert present(dana) == present(fay) == {"dana", "fay"}
    assert dana.in_force() == fay.in_force() == {"SECRET"}
    with pytest.raises(Unavailable):
        eli.sync()
    assert "SECRET" not in team.readable_by(eli)


def test_a_verifier_follows_from_its_old_root_and_knows_of_revocations_in_a_new_one(team):
    dana = team.dana
    old_root = trust_root(dana.workspace)
    eli = team.add("eli")
    eli.confirm("Approved under the first keys")
    by_old_device = eli.issue()
    meet(eli, dana)
    rotate(dana), rotate(eli).confirm("Approved under the second")
    eli.sync()
    with pytest.raises(Unavailable, match="new keys"):
        dana.sync()
    meet(eli, dana)

    issued, new_root = dana.issue(), trust_root(dana.workspace)
    assert [item.approved_by for item in handover.inspect(issued.envelope, old_root).items] == ["eli", "eli"]
    assert authentic(issued, new_root)
    assert authentic(by_old_device, old_root)
    assert not authentic(by_old_device, new_root)
    assert audit(dana.workspace).problems == ()

    by_removed = eli.issue()
    members.remove(dana.reviewer, "eli")
    assert not authentic(by_removed, trust_root(dana.workspace))
    assert authentic(dana.issue(), trust_root(dana.workspace))


def test_a_thief_with_the_old_keys_can_neither_decide_read_nor_undo_the_rotation(team):
    dana, eli = team.dana, team.add("eli")
    thief = copy_of(team, dana).open().unlock()
    rotate(dana).confirm("SECRET")
    meet(dana, eli)
    thief.confirm("Forged")
    assert not authentic(thief.issue(), trust_root(eli.workspace))
    assert not authentic(rotate(thief).issue(), trust_root(eli.workspace))
    with pytest.raises(Unavailable):
        thief.sync()
    with pytest.raises(MirrorDamaged, match="already replaced"):
        eli.sync()
    eli.sync(repair=True)
    dana.sync()
    assert dana.in_force() == eli.in_force() == {"SECRET"}
    assert "SECRET" not in team.readable_by(thief)


def test_a_rotation_cut_off_after_its_commit_is_finished_by_the_next_unlock(team):
    dana = team.dana
    old_vault = dana.home.vault.read_bytes()
    members.rotate_keys(dana.workspace, PASSPHRASE)
    dana.home.vault.replace(next_vault(dana.home))
    dana.home.vault.write_bytes(old_vault)
    dana.open().unlock().confirm("Signed with the new key")
    assert dana.in_force() == {"Signed with the new key"}


def test_a_recovered_device_sends_no_memory_under_a_key_that_a_removed_member_holds(team):
    dana, eli, fay = team.dana, team.add("eli"), team.add("fay")
    eli.confirm("SECRET, on the old chains")
    members.remove(dana.reviewer, "fay")
    dana.sync()
    eli.workspace.close()
    eli.home.key_file.unlink()
    recover(eli.home, PASSPHRASE, use_keyring=False, world=eli.world)
    with pytest.raises(Unavailable, match="After a restore"):
        eli.open().sync()
    meet(dana, eli)
    assert dana.in_force() == {"SECRET, on the old chains"}
    assert "SECRET" not in team.readable_by(fay)


def test_a_copy_and_its_original_may_both_send_the_events_that_they_share(team):
    dana, eli = team.dana, team.add("eli")
    eli.confirm("Before the copy")
    copy = copy_of(team, eli).open().unlock()
    copy.confirm("In the copy")
    eli.confirm("In the original")
    meet(copy, eli, dana)
    assert dana.event_ids() == eli.event_ids() == copy.event_ids()
    assert len(dana.in_force()) == 3
