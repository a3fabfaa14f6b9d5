"""A body that was left out on the way is reported, and comes back from whoever has it."""

import pytest

from muniment.app.actions.packets.exposure import exposure
from muniment.app.actions.review.erase import erase
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.overview import mirror_status
from muniment.app.mirror.files import pack, unpack
from muniment.app.store import mirrored
from muniment.models.mirror import MirrorDamaged, Segment
from tests.support.team import meet


def strip(team, words):
    """Rewrite the mirror as a member could, without the bodies that hold these words."""
    keys = team.dana.team_keys()
    for name, path in team.segments().items():
        segment = unpack(Segment, name, path.read_bytes(), keys)
        events = tuple(e.but(salt=None, body=None) if words in (e.body or "") else e for e in segment.events)
        path.write_bytes(pack(segment.but(events=events), [str(keys[0].to_public())]))


def warnings(seat):
    return mirror_status(seat.workspace).warnings


def test_a_stripped_body_is_reported_and_comes_back_once_from_any_member_who_has_it(team):
    dana, eli, fay = team.dana, team.add("eli"), team.add("fay")
    memory_id = dana.confirm("Standup is at ten")
    dana.confirm("Be on time", must_keep=True, depends_on=memory_id)
    packet = dana.packet("Standup")
    dana.sync()
    eli.sync()
    strip(team, "Standup")

    fay.sync()
    assert "Standup" not in fay.packet().text
    assert "without their text: 2" in warnings(fay)[0]
    meet(eli, fay)
    assert warnings(fay) == audit(fay.workspace).problems == ()
    assert [each.packet_id for each in exposure(fay.workspace, [memory_id]).packets] == [packet.id]
    assert fay.packet().text.splitlines()[:-1] == eli.packet().text.splitlines()[:-1]

    dana.sync()
    assert team.readable_by(dana).count("Standup is at ten") == 1
    assert team.add("gus").in_force() == {"Standup is at ten", "Be on time"}


def test_a_body_that_was_sent_again_is_erased_from_there_too(team):
    dana, eli = team.dana, team.add("eli")
    memory_id = dana.confirm("SECRET code")
    dana.sync()
    strip(team, "SECRET")
    meet(eli, dana)
    assert eli.in_force() == {"SECRET code"}
    erase(eli.reviewer, memory_id)
    meet(eli, dana)
    assert "SECRET" not in team.readable_by(dana)


def test_a_tombstone_ends_the_asking(team):
    dana, eli = team.dana, team.add("eli")
    memory_id = dana.confirm("SECRET code")
    dana.sync()
    strip(team, "SECRET")
    eli.sync()
    erase(dana.reviewer, memory_id)
    meet(dana, eli)
    assert warnings(eli) == ()
    assert b"SECRET" not in eli.bodies()


def test_a_private_body_is_not_missed_and_is_not_sent_to_a_member_who_asks(team):
    dana, eli = team.dana, team.add("eli")
    dana.confirm("SECRET diagnosis", boundary="private")
    dana.packet("SECRET purpose", boundary="private")
    meet(dana, eli)
    assert warnings(eli) == ()
    with eli.workspace.writing() as change:
        mirrored.keep_lacking(change, [event.id for event in change.ledger.events(receipts=True)])
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr("muniment.app.actions.team.mirroring.bodies.stop_asking_for_the_explained", lambda _: None)
        eli.sync()
    before = team.segments()
    dana.sync()
    assert team.segments().keys() > before.keys()
    assert "SECRET" not in team.readable_by(dana)


def test_a_change_of_membership_without_its_body_is_damage(team):
    eli = team.add("eli")
    team.add("fay")
    strip(team, "fay")
    with pytest.raises(MirrorDamaged, match="membership without its body"):
        eli.sync()
