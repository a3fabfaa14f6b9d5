"""What never leaves a device, what the host cannot see, and what never comes back."""

import shutil

from muniment.app.actions.review import dispositions, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.safety.audit import audit
from tests.support.team import meet


def test_the_host_sees_no_text_scope_or_name(team):
    eleanor = team.add("eleanor")
    eleanor.confirm("Invoices are kept for seven years", scope="billing", agent="ledgerbot")
    meet(eleanor, team.dana)
    seen = b"".join(name.encode() + path.read_bytes() for name, path in team.files().items())
    assert [word for word in (b"Invoices", b"billing", b"eleanor", b"ledgerbot", b"memory.") if word in seen] == []
    assert "Invoices" in team.readable_by(team.dana)


def test_nothing_that_could_quote_a_private_memory_leaves_the_device(team):
    dana, eli = team.dana, team.add("eli")
    private = dana.propose("SECRET diagnosis", boundary="private")
    shared = dana.propose("Standup is at ten")
    dana.propose("SECRET diagnosis", boundary="private", agent="SECRET-agent")
    dispositions.promote(dana.reviewer, [private, shared], reason="SECRET reason, on both")
    dana.issue("SECRET purpose", boundary="private")
    meet(dana, eli)

    assert "SECRET" not in team.readable_by(dana)
    assert b"SECRET" not in eli.bodies()
    assert eli.event_ids() == dana.event_ids()
    assert eli.packet().text.splitlines()[:-1] == dana.packet().text.splitlines()[:-1]
    assert "withheld" in eli.packet(boundary="private").text
    assert audit(eli.workspace).problems == ()


def test_words_made_private_before_a_sync_are_not_sent_in_their_earlier_version(team):
    dana, eli = team.dana, team.add("eli")
    writing.edit(dana.reviewer, [dana.confirm("SECRET salary")], {"boundary": "private"})
    meet(dana, eli)
    assert "SECRET" not in team.readable_by(dana)
    assert audit(eli.workspace).problems == ()


def test_text_erased_before_a_sync_is_never_sent(team):
    erase(team.dana.reviewer, team.dana.confirm("SECRET code"))
    team.dana.sync()
    assert "SECRET" not in team.readable_by(team.dana)


def test_an_erasure_reaches_teammates_the_mirror_and_later_members(team):
    dana, eli = team.dana, team.add("eli")
    memory_id = dana.confirm("SECRET code")
    dana.confirm("Standup is at ten")
    meet(dana, eli)
    erase(eli.reviewer, memory_id)
    dispositions.retire(dana.reviewer, [memory_id], reason="SECRET reason, written meanwhile")
    meet(eli, dana)

    for seat in (dana, eli, team.add("fay")):
        assert b"SECRET" not in seat.bodies()
        assert seat.standing(memory_id) == "erased"
        assert seat.in_force() == {"Standup is at ten"}
        assert audit(seat.workspace).problems == ()
    assert "SECRET" not in team.readable_by(dana)


def test_erased_text_does_not_come_back_from_an_old_copy_of_a_segment(team, tmp_path):
    dana = team.dana
    memory_id = dana.confirm("SECRET code")
    dana.sync()
    old = {path: path.read_bytes() for path in team.segments().values()}
    erase(dana.reviewer, memory_id)
    dana.sync()
    for path, data in old.items():
        path.write_bytes(data)
    assert "SECRET" in team.readable_by(dana)

    assert b"SECRET" not in team.add("eli").bodies()
    assert "SECRET" not in team.readable_by(dana)


def test_a_copy_made_before_an_erasure_does_not_send_the_text(team):
    dana = team.dana
    memory_id = dana.confirm("SECRET code")
    dana.workspace.close()
    copy = team.seat("copy")
    shutil.copytree(dana.home.path, copy.home.path)
    erase(dana.reviewer, memory_id)
    dana.sync()
    copy.open().sync()
    assert b"SECRET" not in copy.bodies()
    assert "SECRET" not in team.readable_by(dana)
