"""A damaged mirror is reported by name, and harms nothing here."""

import shutil
import subprocess

import pytest

from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.overview import status
from muniment.app.actions.team.sync import move_mirror
from muniment.app.ledger import age
from muniment.app.ledger.events import Position, exhibit, seal
from muniment.app.ledger.signatures import Signer
from muniment.app.mirror.files import KEYS, TIP, Layout, pack
from muniment.app.mirror.git import BRANCH
from muniment.app.mirror.keyrings import seal_keyring
from muniment.app.mirror.objects import Folder
from muniment.models.errors import Unavailable, UpgradeNeeded
from muniment.models.ledger.events import EventType
from muniment.models.mirror import Keyring, MirrorDamaged, Segment, Tip
from tests.support.team import Team, meet

HARMS = {
    "deleted": (lambda path: path.unlink(), "truncated"),
    "emptied": (lambda path: path.write_bytes(b""), "truncated"),
    "halved": (lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]), "truncated"),
    "flipped": (
        lambda path: path.write_bytes(path.read_bytes()[:-1] + bytes([path.read_bytes()[-1] ^ 1])),
        "corrupted",
    ),
    "swapped": (lambda path: shutil.copy(path.with_name("1"), path), "corrupted"),
}


def reported(seat, **options):
    before = seat.event_ids(), seat.in_force(), status(seat.workspace).last_sync
    seat.wait(1000)
    with pytest.raises(MirrorDamaged) as damage:
        seat.sync(**options)
    assert (seat.event_ids(), seat.in_force(), status(seat.workspace).last_sync) == before
    assert all(problem.file in str(damage.value) for problem in damage.value.problems)
    return {problem.file: problem.harm for problem in damage.value.problems}


def publish(team, *events):
    """A segment from a writer who holds the team key, whatever is in it."""
    layout, key = Layout(team.dana.workspace.id, 1), str(team.dana.team_keys()[0].to_public())
    files = Segment(name=layout.segment("other", 1), events=events), Tip(name=layout.indexed(TIP, "other"), count=1)
    Folder(team.url).put({each.name: pack(each, [key]) for each in files})
    return files[0].name


def first_event(team, signer, kind=EventType.MEMORY_REPEATED, workspace=None, chain="i-other"):
    at = Position(workspace or team.dana.workspace.id, chain, None, {}, (team.dana.now + 10**9, 0))
    return exhibit(seal(at, signer, kind, ["m-other"], None, None))


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_segment_is_named_both_by_those_who_had_read_it_and_those_who_had_not(team, harm):
    dana, eli = team.dana, team.add("eli")
    earlier = team.segments().keys()
    dana.confirm("Standup is at ten")
    dana.sync()
    (name,) = team.segments().keys() - earlier
    do, word = HARMS[harm]
    do(team.segments()[name])
    assert reported(eli) == reported(dana) == {name: word}


def test_a_damaged_tip_or_keyring_is_named(team):
    eli = team.add("eli")
    index = {name: path for name, path in team.files().items() if "/index/" in name}
    for path in index.values():
        HARMS["flipped"][0](path)
    assert reported(eli) == dict.fromkeys(index, "corrupted")


def test_background_checks_reach_every_old_segment_in_turn_and_then_keep_saying_so(team):
    dana = team.dana
    for number in range(5):
        dana.propose(f"Note {number}")
        dana.sync(recheck=0)
    name, oldest = next(iter(team.segments().items()))
    oldest.unlink()
    dana.sync(recheck=2)
    dana.sync(recheck=2)
    assert reported(dana, recheck=2) == reported(dana, recheck=0) == {name: "truncated"}


def test_a_rollback_is_noticed_by_writer_and_reader_and_a_repair_loses_nothing(team, tmp_path):
    dana, eli = team.dana, team.add("eli")
    shutil.copytree(team.url, tmp_path / "earlier")
    dana.confirm("Seen by both")
    meet(dana, eli)
    eli.confirm("Only eli has this")
    eli.sync()
    shutil.rmtree(team.url)
    shutil.copytree(tmp_path / "earlier", team.url)

    assert "rolled_back" in reported(dana).values()
    assert "rolled_back" in reported(eli).values()
    assert "rolled back" in status(eli.workspace).failure
    assert audit(eli.workspace).problems == ()
    dana.sync(repair=True)
    meet(eli, dana)
    assert dana.in_force() == team.add("fay").in_force() == {"Seen by both", "Only eli has this"}
    assert status(eli.workspace).failure is None


def test_an_emptied_mirror_is_reported_and_can_be_replaced_by_another(team, tmp_path):
    dana, eli = team.dana, team.add("eli")
    for seat in (dana, eli):
        move_mirror(seat.workspace, str(tmp_path / "elsewhere"))
    assert "rolled_back" in reported(dana).values()
    dana.confirm("After the move")
    dana.sync(repair=True)
    eli.sync()
    assert eli.in_force() == {"After the move"}


def test_work_goes_on_offline(team, tmp_path):
    dana, eli = team.dana, team.add("eli")
    shutil.move(team.url, tmp_path / "away")
    dana.confirm("Written on a train")
    with pytest.raises(Unavailable):
        dana.sync()
    assert status(dana.workspace).unmirrored == 2
    shutil.move(tmp_path / "away", team.url)
    meet(dana, eli)
    assert eli.in_force() == {"Written on a train"}
    assert status(dana.workspace).unmirrored == 0


def test_an_event_with_a_bad_signature_spoils_its_whole_segment(team):
    sound = first_event(team, team.dana.workspace.device)
    name = publish(team, sound, sound.but(header=sound.header.replace("m-other", "m-forged")))
    assert reported(team.dana) == {name: "corrupted"}


def test_an_event_of_another_workspace_is_refused(team):
    name = publish(team, first_event(team, team.dana.workspace.device, workspace="w-another"))
    assert reported(team.dana) == {name: "corrupted"}


def test_a_second_version_of_a_chain_is_a_fork(team):
    dana = team.dana
    (chain,) = dana.workspace.heads()
    name = publish(team, first_event(team, dana.reviewer.signer, chain=chain))
    assert reported(dana) == {name: "forked"}


def test_a_segment_whose_predecessors_are_missing_is_named(team):
    dana, eli = team.dana, team.add("eli")
    eli.propose("One")
    eli.propose("Two")
    with eli.workspace.reading() as view:
        second = next(view.ledger.events(newest_first=True))
    name = publish(team, exhibit(second))
    assert reported(dana) == {name: "truncated"}


def test_a_strangers_event_is_not_stored_and_stops_nothing(team):
    publish(team, first_event(team, Signer(bytes(32)), kind="from.the.future/1"))
    assert team.dana.sync().received == 0
    assert team.dana.confirm("Still writable")


def test_a_members_unknown_critical_event_is_stored_and_then_stops_writes(team):
    dana = team.dana
    before = dana.event_ids()
    publish(team, first_event(team, dana.workspace.device, kind="from.the.future/1"))
    with pytest.raises(UpgradeNeeded):
        dana.sync()
    assert len(dana.event_ids() - before) == 1
    with pytest.raises(UpgradeNeeded):
        dana.propose("Too late")


def test_a_keyring_from_a_stranger_is_never_written_with(team):
    dana, stranger, secret = team.dana, Signer(bytes(32)), age.new_secret()
    name = Layout(dana.workspace.id, 1).indexed(KEYS, "planted")
    keyring = Keyring(secrets=(secret,), recipients=(dana.workspace.device.key,), barred=(), by=stranger.key)
    Folder(team.url).put({name: seal_keyring(name, keyring, stranger)})
    dana.confirm("For members only")
    dana.sync()
    assert "members only" in team.readable_by(dana)
    dana.team_keys = lambda: [age.identity_of(secret)]
    assert team.readable_by(dana) == ""


def test_a_git_branch_that_was_forced_back_and_a_rotten_git_object_are_reported(bench, tmp_path):
    remote = tmp_path / "mirror.git"
    with Team(bench, tmp_path, str(remote)) as team:
        dana = team.dana
        dana.confirm("Standup is at ten")
        dana.sync()
        subprocess.run(["git", "-C", remote, "update-ref", BRANCH, f"{BRANCH}~1"], check=True)
        assert "rolled_back" in reported(dana).values()
        dana.sync(repair=True)
        for path in remote.glob("objects/??/*"):
            path.chmod(0o600)
            HARMS["halved"][0](path)
        with pytest.raises(Unavailable, match="corrupted"):
            dana.sync(recheck=None)
        assert dana.in_force() == {"Standup is at ten"}
