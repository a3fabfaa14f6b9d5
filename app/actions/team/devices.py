"""These functions read which devices belong to this person, and whether private memory travels between them."""

from collections.abc import Sequence
from typing import TypeVar

from muniment.app.actions.workspace import Workspace
from muniment.app.governance.authority import Roster
from muniment.app.governance.roles import Member
from muniment.app.ledger.events import body_of, facts_of
from muniment.app.store import mirrored
from muniment.app.store.memories import contributions
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput, NotFound
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Named
from muniment.models.team.devices import DEVICES, Device, OwnDevices, PrivateSync

SHORT_ID = 8

N = TypeVar("N", Device, Member)


def own_devices(workspace: Workspace) -> OwnDevices:
    with workspace.reading() as view:
        return OwnDevices(
            mirror=view.settings.get(mirrored.URL, None),
            private_sync=syncs_private(view, workspace.device.key),
            devices=tuple(devices_in(view, workspace.device.key)),
        )


def devices_in(view: ReadTransaction, this: str) -> list[Device]:
    """List the devices of the person whose device `this` is, oldest first, removed ones included."""
    roster, tallies = view.roster, contributions.tallies(view)
    names = {
        event.header.actor: named.name
        for event in sorted(view.ledger.about(DEVICES), key=lambda event: event.order)
        if event.type == EventType.DEVICE_NAMED and roster.permits(event) and (named := body_of(event, Named))
    }
    devices = (
        Device(
            id=key,
            name=names.get(key, key[:SHORT_ID]),
            this=key == this,
            since=roster.grounds[key][-1].at,
            last_active=max((tally.latest for tally in tallies if tally.actor == key), default=None),
            removed=key in roster.cuts,
        )
        for key in _same_person(roster, this)
    )
    return sorted(devices, key=lambda device: device.since)


def find_device(view: ReadTransaction, this: str, name: str) -> Device:
    """Find one of this person's present devices by its name, in any letter case, or by the start of its id."""
    found = answering_to(name, [each for each in devices_in(view, this) if not each.removed])
    if len(found) > 1:
        ids = ", ".join(each.id[:SHORT_ID] for each in found)
        raise BadInput(f"More than one of your devices is named {found[0].name}.", f"Give one of their ids: {ids}.")
    if not found:
        raise NotFound(f"None of your devices is named {name[:80]!r}.", "See `muniment devices list`.")
    return found[0]


def answering_to(name: str, candidates: Sequence[N]) -> list[N]:
    """Return those that have this name, in any letter case, or else those whose id starts with it."""
    wanted = " ".join(name.split()).casefold()
    named = [each for each in candidates if each.name.casefold() == wanted]
    return named or [each for each in candidates if len(wanted) >= SHORT_ID and each.id.startswith(wanted)]


def private_recipients(view: ReadTransaction, this: str) -> tuple[str, ...]:
    """Return the devices that may read this one's private memory, itself included. There are none unless asked for."""
    live = sorted(key for key in _same_person(view.roster, this) if key not in view.roster.cuts)
    return tuple(live) if len(live) > 1 and this in live and syncs_private(view, this) else ()


def syncs_private(view: ReadTransaction, this: str) -> bool:
    choices = private_sync_choices(view, this).values()
    return bool(choices) and all(choice.on for choice in choices)


def private_sync_choices(view: ReadTransaction, this: str) -> dict[str, PrivateSync]:
    """Return, by event id, the choices that this person signed and that no later one replaces."""
    roster = view.roster
    choices = {
        event.id: choice
        for event in view.ledger.about(DEVICES)
        if event.type == EventType.PRIVATE_SYNC_SET and roster.permits(event)
        if roster.members[event.header.actor] == roster.devices.get(this)
        if (choice := facts_of(check_once(event), PrivateSync))
    }
    replaced = {earlier for choice in choices.values() for earlier in choice.after}
    return {event_id: choice for event_id, choice in choices.items() if event_id not in replaced}


def _same_person(roster: Roster, device: str) -> list[str]:
    return [key for key, member in roster.devices.items() if member == roster.devices.get(device)]
