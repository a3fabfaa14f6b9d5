"""One person's devices share a memory, and on request its private part, which nobody else can read."""

from contextlib import closing

import pytest

from muniment.app.actions.review import devices, dispositions, members
from muniment.app.actions.review.erase import erase
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.devices import own_devices
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import Locked, NotFound, Unavailable
from muniment.models.instants import DAY
from tests.bench import PASSPHRASE
from tests.support.team import meet


def test_the_commands_add_list_and_remove_a_device_without_a_team(cli, tmp_path, monkeypatch):
    def at(home):
        monkeypatch.setenv("MUNIMENT_HOME", str(tmp_path / home))

    for text, boundary in (("Standup is at ten", "internal"), ("I take insulin", "private")):
        cli("promote", cli.json("propose", text, "--boundary", boundary)["id"], *cli.unlock)
    assert "need a mirror" in cli("devices", "add", *cli.unlock, status=1).err
    code = cli.json("devices", "add", tmp_path / "stick", "--name", "desk", "--private", *cli.unlock)["code"]
    at("laptop")
    cli("devices", "join", tmp_path / "stick", "--code", code.upper(), "--name", "Laptop", "--no-keyring", *cli.unlock)
    for home in ("home", "laptop"):
        at(home)
        cli("sync")
    assert {each["content"] for each in cli.json("list")} == {"Standup is at ten", "I take insulin"}
    assert [each["name"] for each in cli.json("team", "status")["members"]] == ["dana"]

    assert "cannot remove itself" in cli("devices", "remove", "laptop", *cli.unlock, status=1).err
    cli("devices", "remove", "desk", *cli.unlock)
    listed = cli.json("devices")["devices"]
    assert [(each["name"], each["this"], each["removed"]) for each in listed] == [
        ("desk", False, True),
        ("Laptop", True, False),
    ]


def test_a_code_needs_the_passphrase_and_works_once_within_a_day(team):
    def join(name, code, passphrase=PASSPHRASE, wait=0):
        seat = team.seat(name)
        seat.wait(wait)
        try:
            devices.join_as_own_device(seat.home, team.url, code, passphrase, use_keyring=False, world=seat.world)
        finally:
            team.seats.remove(seat)

    code = devices.invite_device(team.dana.reviewer).code
    with pytest.raises(NotFound, match="no invitation"):
        join("guess", "aaaa-" * 6)
    with pytest.raises(NotFound, match="expired"):
        join("late", code, wait=2 * DAY)
    with pytest.raises(Locked):
        join("laptop", code, "not the passphrase")
    join("laptop", code)
    with pytest.raises(NotFound, match="has been used"):
        join("again", code)


def test_private_memory_travels_only_on_request_and_only_to_ones_own_devices(team):
    dana, eli, server = team.dana, team.add("eli"), team.add("cloud", "server")
    laptop, phone = team.add_device(eli, "laptop"), team.add_device(dana, "phone")
    everyone = dana, eli, server, laptop, phone
    memory_id = eli.propose("SECRET diagnosis", boundary="private")
    meet(*everyone)
    assert b"SECRET" not in laptop.bodies()

    devices.set_private_sync(dana.reviewer, on=True)
    meet(*everyone)
    assert b"SECRET" not in laptop.bodies()

    devices.set_private_sync(eli.reviewer, on=True)
    meet(eli, laptop)
    dispositions.promote(laptop.reviewer, [memory_id], reason="SECRET reason")
    meet(laptop, *everyone)
    assert "SECRET diagnosis" in laptop.packet(boundary="private").text
    assert b"SECRET reason" in eli.bodies()
    assert "SECRET" in team.readable_by(laptop)
    for other in (dana, server, phone):
        assert b"SECRET" not in other.bodies()
        assert "SECRET" not in team.readable_by(other)
    assert [audit(seat.workspace).problems for seat in (dana, laptop)] == [(), ()]

    tablet = team.add_device(laptop, "tablet")
    meet(laptop, tablet)
    assert tablet.in_force() == {"SECRET diagnosis"}


def test_an_erasure_takes_a_sealed_body_out_of_the_mirror_and_the_other_device(team):
    dana, laptop = team.dana, team.add_device(team.dana, "laptop")
    devices.set_private_sync(dana.reviewer, on=True)
    erased, _ = (dana.confirm(text, boundary="private") for text in ("SECRET code", "A private note"))
    meet(dana, laptop)
    erase(laptop.reviewer, erased)
    meet(laptop, dana)
    assert b"SECRET" not in dana.bodies()
    assert "SECRET" not in team.readable_by(dana)
    assert "A private note" in team.readable_by(dana)


def test_a_removed_device_reads_nothing_new_and_its_later_proposals_count_for_nothing(team):
    dana, laptop = team.dana, team.add_device(team.dana, "laptop")
    devices.set_private_sync(dana.reviewer, on=True)
    kept = laptop.propose("Written before")
    meet(laptop, dana)
    devices.remove_device(dana.reviewer, "laptop")
    late = laptop.propose("Written after")
    laptop.sync()
    dana.confirm("SECRET plan")
    dana.confirm("SECRET diagnosis", boundary="private")
    dana.sync()

    with pytest.raises(Unavailable, match="removed"):
        laptop.sync()
    assert "SECRET" not in team.readable_by(laptop)
    assert dana.standing(kept) == "pending"
    with pytest.raises(NotFound):
        dana.show(late)


def test_nobody_can_remove_a_teammates_device(team):
    dana, eli = team.dana, team.add("eli")
    with pytest.raises(NotFound):
        devices.remove_device(eli.reviewer, dana.workspace.device.key)
    members.remove(dana.reviewer, "eli")
    assert [each.removed for each in own_devices(dana.workspace).devices] == [False]


def test_a_private_proposal_made_during_a_long_write_reaches_ones_other_devices(team, monkeypatch):
    monkeypatch.setattr("muniment.app.actions.workspace._PROMPTLY", 0)
    dana, phone = team.dana, team.add_device(team.dana, "phone")
    devices.set_private_sync(dana.reviewer, on=True)
    meet(dana, phone)
    ours = dana.workspace
    with closing(Workspace(ours.home, ours.keys, ours.world)) as other, other.writing():
        dana.propose("SECRET diagnosis", boundary="private")
    meet(dana, phone)
    assert b"SECRET" in phone.bodies()
